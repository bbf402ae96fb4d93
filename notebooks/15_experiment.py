# ---
# jupyter:
#   kernelspec:
#     display_name: Python (stylevote)
#     language: python
#     name: stylevote
# ---

# %% [markdown]
# # An experiment
#
# Everything so far is association: answers with more markup differ in other ways too. The paper's third recommendation
# is to randomise. This page plans that experiment, and rehearses it on simulated voters. **It has not been run on
# people.**

# %% tags=["parameters"]
effect = 10.0  # the change in odds, in percent, that the experiment must detect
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
from stylevote.analyses.experiment import plan, trial
from stylevote.report.chapters import experiment as chapter

page = sv.Page(globals())

# %% [markdown]
# ## The design
#
# Show a voter one answer twice: once with its headings, bullets and bold, and once stripped of them. Toss a coin for
# the sides. The words and the model are the same, so a preference that outlasts chance is caused by the markup. Take
# one vote from each person, so that the votes are independent, and fix their number in advance.
#
# There are two questions. Does markup win votes? And does its pull fade in longer conversations, as the paper's
# signalling hypothesis predicts?
#
# ## How many votes?
#
# The effect here is that of all the markup against none, not of one standard deviation as elsewhere in the book.

# %%
page.show(chapter.size, page.run(plan, page.parameters.effect))

# %% [markdown]
# ## What would the result look like?
#
# The analysis needs no ratings and no controls. With $m$ votes for the marked-up version and $p$ for the plain one, the
# log-odds are $\ln(m/p)$, with a standard error of $\sqrt{1/m + 1/p}$. We compute them at each depth and take the
# difference.

# %%
page.show(chapter.outcome, page.run(trial, page.parameters.effect))

# %% [markdown]
# Two questions would stay open. The coin chooses the markup but voters choose the depth, so a fading effect could
# reflect who stays for a second turn. And a vote caused by markup may still be a good vote. The trial can show that
# markup is more than a [sign of quality](14_known_truth.ipynb). To tell bias from real help, it must also measure
# something beyond the vote, such as what the reader understood.
#
# ## Try it
#
# Halve `effect`. For modest effects, half the size takes nearly four times the votes.

# %%
page.finish()
