# ---
# jupyter:
#   kernelspec:
#     display_name: Python (stylevote)
#     language: python
#     name: stylevote
# ---

# %% [markdown]
# # 4.3 Conversation depth
#
# After one exchange, a voter has little to go on but the look of two answers. After several, they have seen each
# model follow up and take correction. Does formatting then count for less?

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
from stylevote.analyses.depth import depth, joint_depth
from stylevote.report.chapters import depth as chapter

page = sv.Page(globals())
page.lead(chapter.paper)

# %% [markdown]
# ## One turn against several
#
# We let each feature's slope change by $\delta$ when the vote came after two turns or more:
#
# $$ \log \frac{P(\text{A wins})}{P(\text{B wins})} = \beta_A - \beta_B +
# \sum_f (\gamma_f + \delta_f \, [\text{turns} \ge 2]) \, z_f \tag{depth} $$
#
# In equation [(depth)](#equation-depth) both groups share the strengths and the unit of $z$, so a negative $\delta$
# means that the same difference in markup goes with less advantage in a longer conversation.

# %%
page.show(chapter.formatting, page.run(depth))

# %% [markdown]
# ## With length and language as well
#
# A longer conversation holds more text as well as more markup. So we ask again in the joint model, where every
# feature has a δ of its own.

# %%
page.show(chapter.joint, page.run(joint_depth))
page.recall(chapter.paper)

# %% [markdown]
# Nobody is assigned a depth. People go on talking because of their task, or because the first answers fell short, so
# a difference between the groups does not show that talking longer changes a voter.
#
# ## Try it
#
# Counts add up over turns, so the cap falls hardest on long conversations. Set `cap` to `False` and see how much of
# $\delta$ depends on it.

# %%
page.finish()
