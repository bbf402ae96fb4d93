# ---
# jupyter:
#   kernelspec:
#     display_name: Python (stylevote)
#     language: python
#     name: stylevote
# ---

# %% [markdown]
# # 1 Introduction
#
# An arena ranks language models by asking people. A visitor types a prompt, two unnamed models answer, and the
# visitor picks one. Enough such *battles* make a leaderboard, which is then read as a measure of quality. But a vote
# is a quick judgement, and two answers differ in more than their merit.

# %% tags=["parameters", "hide-input"]
source = "demo"  # or "paper", "vicuna80", a file, a folder, an hf:// address

# %% tags=["hide-input"]
import pandas as pd

import stylevote as sv

study = sv.Study(globals())

# %% [markdown]
# ## The same answer, twice
#
# Here are two answers that we wrote to the question of how to keep bread fresh. They give the same advice.

# %%
plain = """
Keep the loaf in a paper bag.
Freeze what you will not eat soon.
The fridge makes it stale sooner.
"""
marked_up = """
## Keeping bread fresh 🍞
- Keep the loaf in a **paper bag**.
- **Freeze** what you will not eat soon.
- The fridge makes it stale __sooner__.
"""
answers = pd.Series({"Plain": plain, "Marked up": marked_up})
counts = sv.measure(answers, method=study.method)

# %% tags=["hide-input"]
sv.say("A voter sees the second like this:\n" + marked_up.rstrip().replace("\n", "\n> "))
sv.say(f"{sv.ref('example-counts')} is all that the study keeps of their looks.")
sv.table(
    counts[list(sv.FORMATTING)].T.rename_axis("feature"),
    f"The five formatting counts of the two answers, under the method `{study.method}`.",
    name="example-counts",
    whose="An example of our own",
)

# %% [markdown]
# If voters prefer the second, a model can climb the leaderboard by changing its manner alone. Yet in real battles the
# content is never the same, and a well-organised answer may simply be the better one. The whole study lives between
# those two readings.
#
# ## What was known
#
# Models that act as judges tend to favour the longer answer ([Zheng et al. 2023](../book/references.md#zheng2023);
# [Saito et al. 2023](../book/references.md#saito2023)), and can rate style above accuracy ([Wu and Aji
# 2025](../book/references.md#wu2025)). Training on preferences rewards length too ([Singhal et al.
# 2024](../book/references.md#singhal2024)). Leaderboards have answered with regression: [Dubois et al.
# (2024)](../book/references.md#dubois2024) control for length in AlpacaEval, and [Li et al.
# (2024)](../book/references.md#li2024) for length and markdown in Chatbot Arena.
#
# ## What the paper asks
#
# [Zilinskas, Farzana and Benavent (2026)](../book/references.md#zilinskas2026) take the question to French votes.
# They add measures of vocabulary, readability and sentence structure, and they take care to measure only the text
# that the voter had seen. Their questions are our chapters:
#
# 1. Which features go with winning: [formatting](04_formatting.ipynb), or [length and language](05_language.ipynb)?
# 2. Does that change with the [depth](06_depth.ipynb) of the conversation, or with its [topic and
#    task](07_topics.ipynb), and does it [survive other choices](08_robustness.ipynb)?
# 3. Is a ranking that is adjusted for style [closer to outside benchmarks](09_external.ipynb)?
#
# In short, they find that bold and a varied vocabulary go with winning, that bold counts for less in longer
# conversations, and that adjusting moves many models without bringing them detectably nearer to benchmarks.
#
# ## How to read this book
#
# We are not the paper's authors, and the words and the code here are our own. Two voices run through the pages. *The
# paper reports* introduces a figure that the authors published. *In this run* introduces one that was computed when
# the book was built, from the data that the page names. The words around such a figure are computed too, so
# they stay true when you change the data.
#
# In a figure, a hollow mark always means that its 95% interval includes zero.
#
# Each page shows the cells that define and fit its models. To change one, open the page's notebook in JupyterLab:
# `make lab` does that in a checkout. The manual has a [short tutorial](../book/manual/tutorial.md).

# %% [markdown]
# ## Try it
#
# The second answer writes its last bold word with underscores. The method `paper` misses that one, and `corrected`
# counts it. Add `method = "corrected"` to this notebook's first cell, or run:
#
# ```console
# stylevote build --source demo --only introduction --out _build/try -p method corrected
# ```
