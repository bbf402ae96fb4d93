# ---
# jupyter:
#   kernelspec:
#     display_name: Python (stylevote)
#     language: python
#     name: stylevote
# ---

# %% [markdown]
# # 4.2 Length and language
#
# A longer answer has more room for headings and bold, so some of what looked like formatting may be length. And an
# answer has a manner beyond its markup: plain or dense, varied or repetitive. What is left when all of these compete?

# %% tags=["parameters"]
source = "demo"  # or "paper", "comparia", a file, a folder, an hf:// address
method = None  # "paper" or "corrected"; None: the source's own
seed = 0
min_battles = None  # battles that a model needs
cap = None  # True or False: cap extreme contrasts in every fit, or in none
cluster = None  # a column whose groups are resampled whole, or "none"
n_bootstrap = None  # None: the paper's number for each bootstrap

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
from stylevote.analyses.joint import joint
from stylevote.report.chapters import language as chapter

page = sv.Page(globals())
page.lead(chapter.paper)

# %% [markdown]
# ## All features at once
#
# The *joint* model holds formatting, length and the seven language measures together. Length may be padding or it may
# be completeness, so holding it equal can remove merit as well as bias.

# %%
fitted = page.run(joint)
page.show(chapter.coefficients, fitted)

# %% [markdown]
# ## How much of formatting was length?
#
# We add the features in three steps, always on the same battles, so that a change in an estimate is not a change of
# sample. Where features overlap, the model has to divide their shared credit, and no single share should be read too
# closely.

# %%
page.show(chapter.shrinkage, fitted)

# %% [markdown]
# ## What happens to the ranking?
#
# The joint model rates each model as if its answers matched its rival's on every measure. We compare that with the
# raw ranking of the same battles.

# %%
page.show(chapter.ranking, fitted)
page.recall(chapter.paper)

# %% [markdown]
# ## Try it
#
# On the demo, or any source with text, set `mattr_window` to 100. A wider window sees repetition over a longer
# stretch, and loses more of the short answers. The paper's tables hold no text: there, set `cap` to `False`.

# %%
page.finish()
