# ---
# jupyter:
#   kernelspec:
#     display_name: Python (stylevote)
#     language: python
#     name: stylevote
# ---

# %% [markdown]
# # Leaderboard
#
# A rank looks exact, and seldom is. Here are the raw and the adjusted ranking side by side, with how far each can be
# trusted. The command `stylevote rank` prints the same fit.

# %% tags=["parameters"]
source = "demo"  # or "paper", "comparia", a file, a folder, an hf:// address
method = None  # "paper" or "corrected"; None: the source's own
seed = 0
min_battles = None  # battles that a model needs
cap = None  # True or False: cap extreme contrasts in every fit, or in none
cluster = None  # a column whose groups are resampled whole, or "none"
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
from stylevote.analyses.leaderboard import leaderboard
from stylevote.report.chapters import leaderboard as chapter

page = sv.Page(globals())

# %% [markdown]
# ## Which ranks could each model hold?
#
# A model's *rank set* runs from its best possible place to its worst. We compare every pair of models, and count one
# as ahead only if its lead passes a threshold that allows for all the comparisons at once. So, with 95% confidence,
# every model's true rank lies in its set at the same time.

# %%
board = page.run(leaderboard, controls, recipe)
page.show(chapter.standings, board)

# %% [markdown]
# ## Which moves are real?
#
# Both ratings come from the same battles, so their errors largely cancel. A change in rating can therefore be certain
# even when neither rank is. In a crowded field, a few points are worth many places.

# %%
page.show(chapter.moves, board)

# %% [markdown]
# **Read the answers behind a large move.** Style can stand in for broken output. In the crowd votes of LLMFAO (Dmitry
# Ustalov, CC BY 4.0), the largest adjustments go to models that get stuck repeating headings. Voters dislike those
# answers, the fit blames the headings, and the adjustment then excuses the models for their own failure.
#
# ## Try it
#
# Set `recipe` to `"lmarena"` to adjust as LMArena does, or name your own `controls`, such as `"length"`.

# %%
page.finish()
