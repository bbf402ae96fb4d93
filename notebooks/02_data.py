# ---
# jupyter:
#   kernelspec:
#     display_name: Python (stylevote)
#     language: python
#     name: stylevote
# ---

# %% [markdown]
# # 2 Data
#
# The paper's votes come from [Compar:IA](../book/references.md#comparia2026), an arena run by the French state. A
# visitor talks with two unnamed models for as many turns as they like, may vote at any turn, and learns the names
# afterwards. The arena usually draws the pair at random, but visitors can also choose it.

# %% tags=["parameters"]
source = "demo"  # or "paper", "comparia", a file, a folder, an hf:// address
method = None  # "paper" or "corrected"; None: the source's own
seed = 0
min_battles = None  # battles that a model needs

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
from stylevote.analyses.data import data
from stylevote.report.chapters import data as chapter

page = sv.Page(globals())
page.lead(chapter.paper)

# %% [markdown]
# ## What is in the table?
#
# Whatever the source, it becomes one table with a row for each battle: two models, a winner, and the measures of each
# side's answers. The table holds no text.

# %%
described = page.run(data)
page.show(chapter.contents, described)

# %% [markdown]
# ## From rows to samples
#
# A fit uses the battles that have all of its features on both sides. The language measures need a few dozen words, so
# the model that includes them loses the short answers.

# %%
page.show(chapter.flow, described)

# %% [markdown]
# ## What had the voter seen?
#
# Compar:IA's release has a row for each turn, and every row repeats the whole conversation, even what was said after
# the vote. Measuring all of it would explain a vote by text that did not yet exist. So we keep a conversation's last
# decisive vote, cut both sides at that turn, and add up the token counts only that far.

# %%
page.show(chapter.timing, described)

# %% [markdown]
# ## Hidden reasoning
#
# Some models think aloud between `<think>` tags, or in a field of their own, and voters do not read that as the
# answer. We never measure the field, and we remove each complete span. Reasoning that carries no tag cannot be
# recognised, and stays.

# %%
page.show(chapter.reasoning, described)
page.recall(chapter.paper)

# %% [markdown]
# Compar:IA's release has two further limits. Token counts can include hidden reasoning, and some older
# votes were derived from a like or a dislike of one answer, not from a choice between two. Both come from a reading
# of the platform's code, and neither is confirmed on the data.
#
# ## Try it
#
# Set `min_battles` to 500, and watch models and their battles leave the samples.

# %%
page.finish()
