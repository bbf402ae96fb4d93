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
source = "demo"  # or "paper", "vicuna80", a file, a folder, an hf:// address
controls = {"paper": "formatting,length", "corrected": "formatting,length,position"}
recipe = None  # or "lmarena", "comparia", "arena_hard", "alpaca_eval"
cap = {"controls": True, "recipe": False}
seed = 0

# %% tags=["hide-input"]
import stylevote as sv
from stylevote import paper
from stylevote.model.comparison import split_moves
from stylevote.report import charts, sentences, words

study = sv.Study(globals())
battles = study.battles

# %% [markdown]
# ## Which ranks could each model hold?
#
# `sv.leaderboard` calls `sv.fit` with the controls, and again without them on the same battles. It then finds each
# model's *rank set*, from its best possible place to its worst. For that it compares every pair of models, and counts
# one as ahead only if its lead passes a threshold that allows for all the comparisons at once. So, with 95% confidence,
# every model's true rank lies in its set at the same time. These are the simultaneous sets of
# [Wilhelm and Morgen's csranks](../book/references.md#csranks), in their single-step form.

# %%
board = sv.leaderboard(battles, study.pick(controls), recipe, cap=study.pick(cap, "recipe" if recipe else "controls"))
study.record("leaderboard", board.results())

# %% tags=["hide-input"]
ranks = board.with_interval(f"rank_{board.views[-1]}")
width = round((ranks["high"] - ranks["low"] + 1).median())
sv.answer(
    *sentences.leaders(board),
    f"The typical model's rank set spans {words.count(width, 'place')} ({sv.ref('leaderboard')}).",
)
every_model = board.table.set_index("model")
figures = {
    f"{view.title()} {figure}": board.with_interval(f"{figure}_{view}")
    for view in board.views[::-1]
    for figure in ("rank", "rating")
}
sv.table(
    figures | {"Battles": every_model["battles"], "Note": every_model["note"].replace("", None)},
    f"Ranks with their simultaneous 95% sets, and ratings. {words.message(board.adjusted.intervals().basis)}.",
    name="leaderboard",
)
sv.note("Reading this ranking", board.notes)

# %% [markdown]
# ## Which moves are real?
#
# Both ratings come from the same battles, so their errors largely cancel. A change in rating can therefore be certain
# even when neither rank is. In a crowded field, a few points are worth many places.

# %%
sv.need(board.controls, "There is no feature to control for, so no model moves.")
raw = sv.fit(board.adjusted.battles)
moves = sv.compare(raw, board.adjusted)
by_feature = split_moves(raw, board.adjusted)

# %% tags=["hide-input"]
moves = moves.sort_values("move", key=abs, ascending=False)
largest = by_feature.sum(axis=1).abs().idxmax()
cause = by_feature.loc[largest].abs().idxmax()
sv.answer(
    "The interval of the change in rating excludes zero for "
    f"{words.out_of(moves['significant'].sum(), len(moves), 'model')}.",
    f"{sv.ref('largest-moves')} shows the largest in this run.",
    sentences.large_moves(moves["rank_change"]),
    f"Under its full adjustment, the paper reports that {paper('joint.moved_10')} of {paper('joint.models')} models "
    "move by ten ranks or more, and gives no intervals for them.",
)
sv.figure(
    charts.estimates(moves.head(16).sort_values("move", ascending=False), "Adjusted minus raw rating, points"),
    "The largest changes in rating, with paired 95% intervals.",
    "The largest changes in rating, each with its interval.",
    name="largest-moves",
)
sv.say(
    f"{sv.ref('move-split')} splits each change by feature. The largest is that of {sv.escape(largest)}, "
    f"{sv.estimate(moves, largest, interval=False)} points, and its largest part, "
    f"{words.signed(by_feature.at[largest, cause])}, goes with {words.terms([cause])}."
)
sv.table(
    {"Ranks gained": moves["rank_change"], "Change": moves}
    | {f"From {words.term(name)}": part.rename("move") for name, part in by_feature.items()},
    "Each model's change in rating, split by feature. The parts add up to the change, but for rounding.",
    name="move-split",
)

# %% [markdown]
# **Read the answers behind a large move.** Style can stand in for broken output. In the crowd votes of LLMFAO (Dmitry
# Ustalov, CC BY 4.0), the largest adjustments go to models that get stuck repeating headings. Voters dislike those
# answers, the fit blames the headings, and the adjustment then excuses the models for their own failure.

# %% [markdown]
# ## Try it
#
# To adjust as LMArena does, set `recipe = "lmarena"` in this notebook's first cell, or run:
#
# ```console
# stylevote build --source demo --only leaderboard --out _build/try -p recipe lmarena
# ```
