# ---
# jupyter:
#   kernelspec:
#     display_name: Python (stylevote)
#     language: python
#     name: stylevote
# ---

# %% [markdown]
# # 4.5 Robustness
#
# The main estimates could be artefacts of who chose the models, of when people voted, or of how variety of words is
# measured. We change each of these in turn.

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
from stylevote.analyses.diversity import alternatives, halves, lengths
from stylevote.analyses.formatting import formatting
from stylevote.analyses.joint import joint
from stylevote.analyses.robustness import random_pairs, weekly
from stylevote.report.chapters import robustness as chapter

page = sv.Page(globals())
page.lead(chapter.paper)

# %% [markdown]
# ## Random pairs only
#
# A visitor who picks the two models may know their styles and have a favourite. So we refit on the battles where the
# arena drew the pair.

# %%
main = {"formatting": page.run(formatting), "joint": page.run(joint)}
page.show(chapter.random_pairs, page.run(random_pairs), **main)

# %% [markdown]
# ## Whole weeks
#
# Votes from one week share a roster of models and often a crowd, such as a class of students. If they are alike, they
# carry less information than their number suggests. Resampling whole weeks allows for that.

# %%
page.show(chapter.weekly, page.run(weekly), **main)

# %% [markdown]
# ## Is MATTR length in disguise?
#
# MATTR is built not to depend on length, but that can be checked.

# %%
page.show(chapter.lengths, page.run(lengths))
page.show(chapter.halves, page.run(halves))

# %% [markdown]
# ## Other measures of variety
#
# MATTR could owe its estimate to its fixed window, to function words, or to proper names. MTLD has no window
# ([McCarthy and Jarvis 2010](../book/references.md#mccarthy2010)), and two variants of MATTR leave out those kinds of
# word.

# %%
page.show(chapter.alternatives, page.run(alternatives))
page.recall(chapter.paper)

# %% [markdown]
# ## Try it
#
# Set `seed` to 1. On real votes only the resamples change, which shows how many digits of an interval deserve belief.
# On the demo it simulates a new arena, so the estimates move too.

# %%
page.finish()
