# ---
# jupyter:
#   kernelspec:
#     display_name: Python (stylevote)
#     language: python
#     name: stylevote
# ---

# %% [markdown]
# # 4.6 External rankings
#
# Adjusting for style changes the ranking. Does it improve it? If style were only a distraction, the adjusted ranking
# should agree better with benchmarks that involve no voters at all.

# %% tags=["parameters"]
source = "demo"  # or "paper", "comparia", a file, a folder, an hf:// address
method = None  # "paper" or "corrected"; None: the source's own
seed = 0
min_battles = None  # battles that a model needs
cap = None  # True or False: cap extreme contrasts in every fit, or in none
n_bootstrap = None  # None: the paper's number for each bootstrap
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
from stylevote.analyses.external import external
from stylevote.report.chapters import external as chapter

page = sv.Page(globals())
page.lead(chapter.paper)

# %% [markdown]
# ## Against benchmarks
#
# We correlate three rankings with each benchmark, always on the same models: raw, adjusted for formatting, and
# adjusted for everything. The paper uses capability scores gathered by [Epoch AI](../book/references.md#epoch2026),
# which do not all measure the same skill ([Ho et al. 2025](../book/references.md#ho2025)). It also uses [LMArena's
# rankings](../book/references.md#arena2026), which are preferences, and so may share the taste for style.

# %%
compared = page.run(external)
page.show(chapter.agreement, compared)

# %%
page.show(chapter.sensitivity, compared)

# %%
page.show(chapter.matches, compared)
page.recall(chapter.paper)

# %% [markdown]
# A name matches only if it is the same but for case and punctuation, or is listed in `aliases`. A near miss is
# usually another model.
#
# ## A live leaderboard

# %%
page.show(chapter.live)

# %% [markdown]
# ## Try it
#
# Set `benchmarks` to a table of your own with the columns `model`, `benchmark` and `score`, where a higher score is
# better.

# %%
page.finish()
