"""The leaderboard page, and the ranking on the front page."""

from collections.abc import Iterator

import pandas as pd

from stylevote.analyses.leaderboard import Leaderboard, Rankings
from stylevote.report import charts, estimates, words
from stylevote.report.blocks import Block, Figure, Note, Ranking, Table, Text
from stylevote.report.context import Context
from stylevote.report.markup import escape, ref
from stylevote.report.words import paper as p

_VIEWS = {"formatting": "Formatting only", "joint": "Every feature"}
_MOVES_SHOWN = 16


def _rank_set(board: Leaderboard, fit: str) -> pd.Series:
    rank, best, worst = (board.rated[f"rank_{fit}{end}"].astype(str) for end in ("", "_best", "_worst"))
    return rank + " [" + best + "–\N{WORD JOINER}" + worst + "]"


def _adjustment(board: Leaderboard) -> str:
    return words.terms(board.controls) + (f", by the recipe `{board.recipe}`" if board.recipe else "")


def leaders(board: Leaderboard) -> str:
    """Markdown: who leads, before and after, and how sure that is."""
    rated, fit = board.rated, "adjusted" if board.controls else "raw"
    raw, final = (list(rated.index[rated[f"rank_{name}"] == 1]) for name in ("raw", fit))
    sentence = f"The raw ranking of {words.count(len(rated), 'model')} is led by {words.names(raw)}."
    if board.controls:
        after = "does not change" if raw == final else f"passes to {words.names(final)}"
        sentence += f" After adjusting for {_adjustment(board)}, the lead {after}."
    contenders = (rated[f"rank_{fit}_best"] == 1).sum()
    if contenders == 1:
        return f"{sentence} It is larger than chance would give."
    return f"{sentence} Allowing for chance, {'either' if contenders == 2 else 'any'} of {contenders} could be first."


def notes(board: Leaderboard) -> Iterator[Block]:
    if board.notes:
        yield Note("\n".join(f"- {words.message(note)}" for note in board.notes), "Reading this ranking")


def figure(context: Context, rankings: Rankings) -> Ranking:
    board = rankings.board
    views = [("Raw", board, "raw"), *([("Adjusted", board, "adjusted")] if board.controls else [])]
    views += [(_VIEWS[name], other, "adjusted") for name, other in rankings.others.items()]
    frame = pd.concat(
        shown.figures(f"rating_{fit}").assign(view=title, rank=shown.rated[f"rank_{fit}"].astype(int))
        for title, shown, fit in views
    )
    caption = (
        f"{'Simulated votes. ' * context.provenance.simulated}Ratings with {estimates.interval_source(board.estimate)}."
    )
    if board.controls:
        caption = f"Who would lead if all answers were presented alike? {caption}"
        caption += f" *Adjusted* holds equal {_adjustment(board)}."
    if (joint := rankings.others.get("joint")) and joint.battles != board.battles:
        caption += f" *Every feature* rests on the {words.share(joint.estimate.share)} of the votes that have them all."
    alt = f"The models in order of rating, each with its interval. {board.rated.index[0]} is first."
    return Ranking("ranking", frame.rename(columns={"value": "rating"}).reset_index(), caption, alt)


def standings(context: Context, board: Leaderboard) -> Iterator[Block]:
    fit = "adjusted" if board.controls else "raw"
    width = (board.rated[f"rank_{fit}_worst"] - board.rated[f"rank_{fit}_best"] + 1).median()
    yield Text(
        f"{leaders(board)} The typical model's rank set spans {words.count(round(width), 'place')} "
        f"({ref('leaderboard')})."
    )
    columns = {}
    for name in dict.fromkeys((fit, "raw")):
        columns[f"{name.title()} rank"] = _rank_set(board, name)
        columns[f"{name.title()} rating"] = estimates.cells(board.figures(f"rating_{name}"), words.number)
    columns["Battles"] = board.table.set_index("model")["battles"]
    if (board.table["note"] != "").any():
        columns["Note"] = board.table.set_index("model")["note"]
    yield Table(
        "leaderboard",
        estimates.labelled(pd.DataFrame(columns, board.table["model"]), "Model", str),
        f"Ratings with {estimates.interval_source(board.estimate)}, and ranks with their simultaneous 95% sets, from "
        f"{words.count(board.battles, 'battle')}.",
        data=board.table,
    )
    yield from notes(board)


def moves(context: Context, board: Leaderboard) -> Iterator[Block]:
    if not board.controls:
        yield Text("*Not computed in this run.* No feature could be held equal, so no model moves.")
        return
    figures, large = board.moves, board.large_moves
    sentence = estimates.large_moves("In this run", len(large), len(figures))
    if len(large):
        certain = words.of_them(large["clear"].sum(), len(large))
        sentence += f"The interval of the change in rating excludes zero for {certain}. "
    yield Text(
        f"{sentence}Under its full adjustment, the paper reports that {p('joint.moved_10')} of {p('joint.models')} "
        f"models move by ten ranks or more, and gives no intervals for them. {ref('largest-moves')} shows the largest "
        "changes in this run."
    )
    order = figures["value"].abs().sort_values(ascending=False).index
    largest = figures.loc[order[:_MOVES_SHOWN]].sort_values("value", ascending=False)
    yield Figure(
        "largest-moves",
        charts.intervals(estimates.chart_rows(largest, str), "Adjusted minus raw rating, points"),
        "Changes in rating, with paired 95% intervals. Hollow marks have an interval that includes zero.",
        f"The {len(largest)} largest changes in rating, each with its interval.",
    )
    parts = board.split.loc[order[0]]
    main = parts.abs().idxmax()
    yield Text(
        f"{ref('move-split')} says where each change comes from. The largest is that of {escape(order[0])}, "
        f"{words.signed(figures.at[order[0], 'value'])} points, and its largest part, "
        f"{words.signed(parts[main])}, comes from {words.terms([main])}."
    )
    columns = {
        "Ranks gained": board.rated["rank_change"].map(words.signed),
        "Change": estimates.cells(figures, words.signed),
    }
    columns |= {f"From {words.term(name)}": board.split[name].map(words.signed) for name in board.split}
    yield Table(
        "move-split",
        estimates.labelled(pd.DataFrame(columns, order), "Model", str),
        "Each model's change in rating, split by feature. The parts add up to the change, but for rounding.",
        data=figures.join(board.split.add_prefix("from_")).reset_index(),
    )
