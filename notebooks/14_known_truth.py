# ---
# jupyter:
#   kernelspec:
#     display_name: Python (stylevote)
#     language: python
#     name: stylevote
# ---

# %% [markdown]
# # Known truth
#
# Real votes cannot say which ranking is nearer the truth, because nobody knows the true one. So here we invent the
# models and the voters, and keep the answer in a drawer.
#
# **Every arena on this page is simulated**. The data named below, on which the rest of the book is built, plays no
# part in it.

# %% tags=["parameters"]
n_arenas = 60  # simulated arenas behind each average
seed = 0

# How the source is read
source = "demo"  # or "paper", "comparia", a file, a folder, an hf:// address
method = None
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
from stylevote.analyses.coverage import coverage
from stylevote.analyses.truth import lookalikes, mixtures
from stylevote.report.chapters import truth as chapter

page = sv.Page(globals())

# %% [markdown]
# ## Can the votes tell bias from quality?
#
# Our models differ in strength and in their habit of formatting, and the stronger ones tend to format a little more.
# Formatted answers win more often. The worlds differ only in why.
#
# - **Bias.** Markup sways the voter and adds nothing to the answer.
# - **Carrier.** Markup makes the answer better, and the voter is right to reward it.
# - **Sign.** The voter ignores markup and rewards the care behind an answer, which also leaves markup as its trace.
# - **Mixture.** Half bias, half sign.
#
# A model's true rank is that of its quality: whatever wins it votes, less the bias. In each world we run the three
# descriptive tests of [the discussion](10_discussion.ipynb), which the authors themselves say cannot settle the matter.

# %%
page.show(chapter.worlds, page.run(lookalikes))

# %% [markdown]
# ## When does adjusting help?
#
# A real arena probably lies somewhere between. Let a growing share of formatting's effect be quality that it carries.
# The votes stay the same all the way, and so do both rankings. Only the truth moves.

# %%
page.show(chapter.mixture, page.run(mixtures, page.parameters.n_arenas))

# %% [markdown]
# The exact figures belong to these simulated arenas. The lesson is general: the choice between the two rankings rests
# on a share that votes do not reveal. That is the reason to publish both, and to run
# [an experiment](15_experiment.ipynb).
#
# ## Do our own intervals keep their word?
#
# A 95% interval should hold the truth 95 times in 100, and here we can count. We do so with independent votes, and
# again with returning voters, each with lasting tastes in models and in style. The rank sets of
# [the leaderboard](12_leaderboard.ipynb) promise more: to hold every model's true rank at once. They are cautious by
# construction, so for them 95% is a floor.

# %%
page.show(chapter.intervals, page.run(coverage, page.parameters.n_arenas))

# %% [markdown]
# In these arenas the fitted model is the true one. That checks our arithmetic, and says nothing of whether the model
# suits real voters.
#
# ## Try it
#
# Raise `n_arenas` to narrow the simulation's error. In a checkout, `python benchmarks/coverage.py` runs the full study
# of coverage, which adds the bootstrap and the interval of each model's move.

# %%
page.finish()
