# ---
# jupyter:
#   kernelspec:
#     display_name: Python (stylevote)
#     language: python
#     name: stylevote
# ---

# %% [markdown]
# # 4.4 Topic and task
#
# A table suits a comparison and spoils a poem. Might the pooled estimates be the work of a few subjects, or hide
# opposite tastes?

# %% tags=["parameters"]
source = "demo"  # or "paper", "comparia", a file, a folder, an hf:// address
method = None  # "paper" or "corrected"; None: the source's own
seed = 0
min_battles = None  # battles that a model needs
cap = None  # True or False: cap extreme contrasts in every fit, or in none
cluster = None  # a column whose groups are resampled whole, or "none"
n_bootstrap = None  # None: the paper's number for each bootstrap
min_stratum = None  # battles that a topic or a task needs

# How the source is read
demo_battles = 50000
keep_language = None
text_language = None
mattr_window = 50
columns = None
labels = None
repository = None
revision = None

results = None  # a CSV file to write this page's figures to

# %%
import stylevote as sv
from stylevote.analyses.depth import depth, depth_with_topics
from stylevote.analyses.strata import tasks, topics
from stylevote.report.chapters import topics as chapter

page = sv.Page(globals())
page.lead(chapter.paper)

# %% [markdown]
# ## Within each topic
#
# We refit the formatting model inside each large topic, with strengths of its own. Small topics give noisy estimates,
# and the highest and lowest of many will look further apart than they are.

# %%
page.show(chapter.by_topic, page.run(topics, min_stratum))

# %% [markdown]
# ## Is depth just topic?
#
# Some subjects invite longer conversations. If that were behind the differences of [section 4.3](06_depth.ipynb),
# they would shrink once each topic has slopes of its own.

# %%
page.show(chapter.depth_and_topic, page.run(depth), page.run(depth_with_topics))

# %% [markdown]
# ## Within each task
#
# A topic is what a prompt is about; a task is what it asks for. Unless the data names the task, we guess it from
# keywords in the opening prompt. Nobody has validated that guess, so treat this part as exploratory.

# %%
page.show(chapter.by_task, page.run(tasks, min_stratum))
page.recall(chapter.paper)

# %% [markdown]
# ## Try it
#
# Lower `min_stratum`, the number of battles that a topic needs: on the demo, try 1000. Smaller topics come in, with
# wider intervals.

# %%
page.finish()
