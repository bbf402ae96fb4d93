# ---
# jupyter:
#   kernelspec:
#     display_name: Python (stylevote)
#     language: python
#     name: stylevote
# ---

# %% [markdown]
# # 3 Methods
#
# We need three things: measures of an answer's style, a way to tell a model's strength from its style, and an
# account of the uncertainty.

# %% tags=["parameters"]
source = "demo"  # or "paper", "comparia", a file, a folder, an hf:// address
method = None  # "paper" or "corrected"; None: the source's own
seed = 0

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
from stylevote.analyses.typical import typical
from stylevote.report.chapters import methods as chapter

page = sv.Page(globals())

# %% [markdown]
# ## Thirteen measures of an answer
#
# *Formatting* is five counts: headers, list items, bold spans, code blocks and emoji. *Length* is the number of
# tokens or, where the data has no token counts, of characters. *Language* is seven measures:
#
# - **Readability:** reading ease as adapted to French, or REL ([Kandel and Moles
#   1958](../book/references.md#kandel1958)), and two school grades made for English ([Coleman and Liau
#   1975](../book/references.md#coleman1975); [Kincaid et al. 1975](../book/references.md#kincaid1975)).
# - **Variety of words:** the type-token ratio, or TTR, is the share of an answer's words that are distinct. It falls
#   as a text grows. Its moving average, MATTR, takes that share in every window of 50 words, and so does not
#   ([Covington and McFall 2010](../book/references.md#covington2010)).
# - **Sentences:** their mean length, and the share that are longer than 25 words.
#
# The manual has the [exact definitions](../book/manual/measures.md).
#
# ## Strength and style
#
# In the model of [Bradley and Terry (1952)](../book/references.md#bradley1952), each model has a strength $\beta$,
# and the log-odds that A beats B is the gap between their strengths. To adjust for style, we add a term for each
# feature $f$:
#
# $$ \log \frac{P(\text{A wins})}{P(\text{B wins})} = \beta_A - \beta_B + \sum_f \gamma_f z_f \tag{model} $$
#
# The *contrast* $z_f$ is A's value minus B's, in standard deviations (SD). Without the sum, equation
# [(model)](#equation-model) gives the *raw* strengths. With it, they are *adjusted*: what is left of a model's
# advantage between answers that are presented alike. That is not pure skill, for it may have lost real merit that
# came with the style. We fit by maximum likelihood, with no intercept and no penalty, until no parameter moves by
# $10^{-8}$.
#
# Two rescalings make the results easier to read:
#
# $$ \text{rating} = 1000 + \frac{400}{\ln 10} (\beta - \bar\beta), \qquad
# \text{odds change} = e^{\gamma} - 1 \tag{scales} $$
#
# By equation [(scales)](#equation-scales), a lead of 400 points means odds of ten to one. An odds change of +20%
# turns an even battle into one that is won about 55 times in 100.
#
# ## How large is one standard deviation?
#
# Counts have long tails: one answer may hold hundreds of bold spans. Some fits therefore *cap* the most extreme 2% of
# each contrast before scaling it. As in the paper, the joint, depth and topic models do so.

# %%
page.show(chapter.units, page.run(typical))

# %% [markdown]
# ## How sure can we be?
#
# For the main results we resample the battles with replacement, refit the model each time, and take the middle 95% of
# the estimates ([Efron 1979](../book/references.md#efron1979)). Where several features are tested at once,
# *significant* means after the correction of [Benjamini and Hochberg (1995)](../book/references.md#benjamini1995) at
# 5%. Where the paper gives a bare estimate, we add a *sandwich* interval, which comes from the fit's own residuals
# and needs no refitting.
#
# A model that never lost has no finite rating, and neither has a feature that always sides with the winner. We set
# such cases aside by name. When one arises in a resample it counts as infinite, so an interval can be unbounded.
#
# ## Two methods
#
# The method `paper` computes what the authors' code computes, quirks included, because a replication must. The method
# `corrected` mends those quirks, and is the default for other people's votes. The manual lists [every
# difference](../book/manual/methods.md).

# %%
page.show(chapter.rules)

# %% [markdown]
# ## Try it
#
# Set `method` to the one that this run does not use. On a source with text, the counts themselves change; on any
# with ties, so do the battles behind each unit.

# %%
page.finish()
