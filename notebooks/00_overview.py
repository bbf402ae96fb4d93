# ---
# jupyter:
#   kernelspec:
#     display_name: Python (stylevote)
#     language: python
#     name: stylevote
# ---

# %% [markdown]
# # What wins a vote?
#
# Does a chatbot win votes by its substance, or by its bold type and its length? This book independently repeats the
# study by [Zilinskas, Farzana and Benavent (2026)](../book/references.md#zilinskas2026), and runs it on any arena's
# votes. What it finds are associations, not causes.

# %% tags=["parameters"]
source = "demo"  # or "paper", "comparia", a file, a folder, an hf:// address
method = None  # "paper" or "corrected"; None: the source's own
seed = 0
min_battles = None  # battles that a model needs
cap = None  # True or False: cap extreme contrasts in every fit, or in none
cluster = None  # a column whose groups are resampled whole, or "none"
n_bootstrap = None  # None: the paper's number for each bootstrap
controls = None  # such as "bold,length"
recipe = None  # "lmarena", "comparia", "arena_hard" or "alpaca_eval"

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
from stylevote.analyses.leaderboard import rankings
from stylevote.analyses.recovery import recovery
from stylevote.report.chapters import overview as chapter

page = sv.Page(globals())
page.lead(chapter.paper)

# %%
page.show(chapter.findings, page.run(rankings, controls, recipe), joint=page.run(joint))

# %%
page.show(chapter.recovered, recovery=page.run(recovery))
page.recall(chapter.paper)

# %% [markdown]
# ## Where to go next
#
# - **To understand the paper,** start at the [introduction](01_introduction.ipynb). Every page is a notebook: open
#   *Code* to see where a number comes from.
# - **To check it,** run `stylevote build --source paper` and read the [scorecard](11_scorecard.ipynb), then the
#   [stress tests](13_stress_tests.ipynb).
# - **To see how much of your own leaderboard is presentation,** read [your own votes](../book/manual/own-votes.md).
#
# Or try a parameter: set `controls` to `"length"`, and see how much of the adjustment length makes by itself.

# %%
page.finish()
