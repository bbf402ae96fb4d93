# ---
# jupyter:
#   kernelspec:
#     display_name: Python (stylevote)
#     language: python
#     name: stylevote
# ---

# %% [markdown]
# # Replication scorecard
#
# Which of the paper's figures come back when we compute them afresh?

# %% tags=["parameters"]
source = "demo"  # or "paper", "comparia", a file, a folder, an hf:// address
method = None  # "paper" or "corrected"; None: the source's own
seed = 0
min_battles = None  # battles that a model needs
cap = None  # True or False: cap extreme contrasts in every fit, or in none
cluster = None  # a column whose groups are resampled whole, or "none"
n_bootstrap = None  # None: the paper's number for each bootstrap
min_stratum = None  # battles that a topic or a task needs
benchmarks = None  # a table of model, benchmark, score
aliases = None  # "their name=our name,..."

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
from stylevote.analyses.scorecard import scorecard
from stylevote.report.chapters import scorecard as chapter

page = sv.Page(globals())

# %%
card = page.run(scorecard)
page.show(chapter.summary, card)

# %% [markdown]
# ## The rules
#
# A verdict is given only when the input's checksums are those of the paper's data and the parameters are the paper's.

# %%
page.show(chapter.margins)

# %% [markdown]
# Some gaps are to be expected. Our resamples are not the authors', and their optimiser stops a little short of the
# maximum that ours reaches. That barely touches the main estimates, but it can swap models whose ratings are nearly
# equal.
#
# ## Every figure

# %%
page.show(chapter.figures, card)

# %% [markdown]
# ## Try it
#
# On the paper's data, change `seed`. A verdict that changes with it rests on the luck of the resamples.
#
# ## The record of this run

# %%
page.show(chapter.record)
page.finish()
