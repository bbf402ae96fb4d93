# ---
# jupyter:
#   kernelspec:
#     display_name: Python (stylevote)
#     language: python
#     name: stylevote
# ---

# %% [markdown]
# # Stress tests
#
# Every analysis makes choices that could have gone another way. This page varies seven of them. None of the questions
# is a charge against the paper: they are what a careful reader asks of any such study, and a fit now costs so little
# that we can try each alternative.

# %% tags=["parameters"]
source = "demo"  # or "paper", "comparia", a file, a folder, an hf:// address
method = None  # "paper" or "corrected"; None: the source's own
seed = 0
min_battles = None  # battles that a model needs
cap = None  # True or False: cap extreme contrasts in every fit, or in none
cluster = None  # a column whose groups are resampled whole, or "none"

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
from stylevote.analyses.convergence import convergence
from stylevote.analyses.stress import curve, interactions, methods, prediction, scale, vocabulary
from stylevote.report.chapters import stress, stress_curve, stress_fitting, stress_prediction

page = sv.Page(globals())
page.show(stress.standing)

# %% [markdown]
# ## Is the depth effect a matter of scale?
#
# Counts add up over turns, yet [section 4.3](06_depth.ipynb) measures short and long conversations with one standard
# deviation. Suppose that voters never change, and judge the markup in a typical turn. Then ten more bold spans mean
# less over five turns than in one, and the slope falls with depth by arithmetic alone.
#
# We refit that model on four scales: the paper's *total* difference $a - b$; the same *uncapped*, since a cap mostly
# clips long conversations; the *per-turn* difference; and the *relative* one, $(a - b) / (a + b)$. A wrong scale can
# invent a depth effect or hide one, so we also ask which scale the votes prefer.

# %%
page.show(stress.depth, page.run(scale.depth_scales))

# %% [markdown]
# ## Is MATTR standing in for length?
#
# The paper fits MATTR only beside TTR, the share of distinct words, which falls as an answer grows. If voters respond
# to length along a curve, TTR can supply the bend that a straight line lacks, and MATTR can earn a coefficient merely
# by cancelling the rest of TTR. So we take TTR out, and supply the bend ourselves with log length. Where there is
# text we also try HD-D ([McCarthy and Jarvis 2010](../book/references.md#mccarthy2010)), which the paper leaves
# untested.

# %%
page.show(stress.vocabulary, page.run(vocabulary.vocabulary))

# %% [markdown]
# ## Do features interact?
#
# For two features $x$ and $y$, the paper multiplies their contrasts: $(x_A - x_B)(y_A - y_B)$. Swap the two answers
# and this term keeps its sign, while any preference between them must change sign. If bold is worth more in an answer
# with headings, the term that says so is $x_A y_A - x_B y_B$, which treats the two sides alike. We fit each in turn.

# %%
page.show(stress.pairs, page.run(interactions.interactions))

# %% [markdown]
# ## Did the fit converge?
#
# The authors use scikit-learn's L-BFGS, which stops once the gradient of the *mean* loss is small. A model with few
# battles adds little to that mean, so its rating may still be on its way. We solve the three main models again with
# those settings. Where the [scorecard](11_scorecard.ipynb) finds a difference from the paper, this is the first
# suspect.

# %%
page.show(stress_fitting.stops, page.run(convergence))

# %% [markdown]
# ## Does the method matter?
#
# The `paper` method follows the authors' code. The `corrected` method counts markup as it is rendered, treats the two
# sides alike, keeps ties and rare models, and allows for repeated voters and prompts. The more ties there are,
# the more it pulls the odds towards zero by counting them. The
# [manual](../book/manual/methods.md) lists every difference.

# %%
page.show(stress_fitting.methods, page.run(methods.methods))

# %% [markdown]
# ## Does the recipe matter?
#
# Each leaderboard adjusts for style in its own way. Instead of choosing, we cross four contrasts (raw, capped,
# relative and log) with twelve sets of features and two rules for ties, and mark the recipes of four other
# leaderboards. All these fits share their votes, so agreement shows that a result survives our choices, and is no
# further evidence that it is true.

# %%
fits = page.run(curve.curve)
page.show(stress_curve.odds, fits)

# %%
page.show(stress_curve.ranks, fits)

# %% [markdown]
# ## Does style predict unseen votes?
#
# The paper scores its models on the votes that they were fitted to, where another feature can only raise the
# likelihood. We score them on votes held back. Ratings, caps and standard deviations are learnt from the training
# part alone. Where many voters or prompts repeat, the folds keep one of the two whole, under either method.

# %%
held_out = page.run(prediction.cross_validated)
page.show(stress_prediction.folds, held_out)

# %% [markdown]
# Random folds let a fit learn from the future. An arena has only its past, while models and tastes move on.

# %%
later = page.run(prediction.forward)
page.show(stress_prediction.forward, later)

# %%
page.show(stress_prediction.calibration, held_out, later=later)

# %% [markdown]
# Prediction is not cause: style can foretell a vote because it goes with a better answer. The
# [next page](14_known_truth.ipynb) takes up that question.
#
# ## Try it
#
# Set `seed` to another number. It deals new folds and, on the demo, simulates a new arena. An answer that changes with
# it was luck. To see a whole leaderboard under one recipe, run `stylevote rank demo -p recipe lmarena`.

# %%
page.finish()
