# ---
# jupyter:
#   kernelspec:
#     display_name: Python (stylevote)
#     language: python
#     name: stylevote
# ---

# %% [markdown]
# # 4.1 Formatting
#
# Put two answers side by side, one in plain paragraphs and one with headings, bullets and bold. Does the second win
# more often, once we allow for which model wrote it?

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
from stylevote.analyses.formatting import formatting, position, products
from stylevote.report.chapters import formatting as chapter

page = sv.Page(globals())
page.lead(chapter.paper)

# %% [markdown]
# ## Which features go with winning?
#
# We fit each of the five markdown counts alone, and then all five together. Answers that use one kind of markup tend
# to use the others, so a feature fitted alone also collects credit that is not its own.

# %%
fitted = page.run(formatting)
page.show(chapter.coefficients, fitted)

# %% [markdown]
# ## Who moves when formatting is held equal?
#
# The adjusted rating asks how a model would fare if both answers were formatted alike. Both ratings are refitted on
# the same resamples, so the interval of their difference is usually much narrower than that of either.

# %%
page.show(chapter.ranking, fitted)

# %% [markdown]
# ## Does the side of the screen matter?
#
# The model has no term for the side on which an answer is shown, so we check whether voters favour one.

# %%
page.show(chapter.sides, page.run(position))

# %% [markdown]
# ## Do features act in pairs?
#
# Bold might count for less in an answer that is already full of headings. To find out, we add the product of each two
# features to the model. Rare and correlated features make this a weak test; the [stress tests](13_stress_tests.ipynb)
# return to it.

# %%
page.show(chapter.pairs, page.run(products))
page.recall(chapter.paper)

# %% [markdown]
# ## Try it
#
# By default these fits leave extreme contrasts as they are, so a few heavily marked answers can carry real weight.
# Set `cap` to `True` and see which estimates hold.

# %%
page.finish()
