"""What `stylevote rank` prints: the leaderboard as a table, CSV or JSON, and an account of the rows behind it."""

from __future__ import annotations

import json
import math
import shutil
import textwrap
from collections import Counter
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import pandas as pd
from rich.cells import cell_len

from stylevote.console import printable
from stylevote.provenance import Provenance
from stylevote.report.markup import csv_text
from stylevote.report.words import count

if TYPE_CHECKING:
    from stylevote.analyses.leaderboard import Leaderboard

Columns = dict[str, list[str]]

GAP = "  "
SIMULATED = "These votes are simulated: they are no evidence about real models."


def as_table(board: Leaderboard, provenance: Provenance) -> str:
    """One table if the terminal is wide enough, else one for ranks and one for ratings. No name is ever cut."""
    width = shutil.get_terminal_size().columns
    rows = _records(board.table)
    ranked = [row for row in rows if row["rating_raw"] is not None]
    names = [("? " if row["provisional"] else "  ") + printable(row["model"]) for row in ranked]
    if not any(row["provisional"] for row in ranked):
        names = [name[2:] for name in names]
    ranks, ratings = _columns(ranked)
    whole = _lay_out(names, ranks | ratings, math.inf)
    fits = max(map(cell_len, whole)) <= width
    tables = [whole] if fits else [_lay_out(names, ranks, width), _lay_out(names, ratings, width)]

    title = f"{printable(provenance.name)}: {count(len(ranked), 'model')}, {count(board.battles, 'battle')}"
    heading = [title, *_wrapped([SIMULATED] * provenance.simulated + [_adjustment(board, provenance)], width)]
    legend = ["In brackets: 95% intervals. Those of ranks hold for all models at once."]
    if board.controls:
        legend.append("Move is the adjusted rating minus the raw one. Style goes with winning; it may not cause it.")
    legend += dict.fromkeys(f"? marks a rating that is {row['note']}." for row in ranked if row["provisional"])
    notes = [printable(f"{row['model']}: {row['note']}") for row in rows if row["note"] and not row["provisional"]]
    return "\n\n".join("\n".join(part) for part in (heading, *tables, _wrapped(legend, width), notes) if part) + "\n"


def as_csv(board: Leaderboard, provenance: Provenance) -> str:
    return csv_text(board.table.assign(simulated=provenance.simulated))


def as_json(board: Leaderboard, provenance: Provenance) -> str:
    """Strict JSON: a missing figure is null, and an unbounded end is the text "inf" or "-inf"."""
    models = [
        {name: str(value) if value in (math.inf, -math.inf) else value for name, value in row.items()}
        for row in _records(board.table)
    ]
    document = {
        "source": provenance.name,
        "simulated": provenance.simulated,
        "controls": list(board.controls),
        "length_unit": provenance.length_unit,
        "rows": provenance.rows,
        "battles": board.battles,
        "left_out": _left_out(board, provenance),
        "notes": [*provenance.notes, *board.notes],
        "models": models,
    }
    return json.dumps(document, indent=2, allow_nan=False) + "\n"


FORMATS: dict[str, Callable[[Leaderboard, Provenance], str]] = {"table": as_table, "csv": as_csv, "json": as_json}


def account(board: Leaderboard, provenance: Provenance) -> list[str]:
    """Lines that say where every row went, and what a reader of the figures should know."""
    left_out = _left_out(board, provenance)
    return [
        f"Read {count(provenance.rows, 'row')}: {count(board.battles, 'battle')} fitted,"
        f" {count(sum(left_out.values()), 'row')} left out.",
        *(f"  {reason}: {rows:,}" for reason, rows in left_out.items()),
        *[SIMULATED] * provenance.simulated,
        _adjustment(board, provenance),
        *provenance.notes,
        *board.notes,
    ]


def _left_out(board: Leaderboard, provenance: Provenance) -> dict[str, int]:
    return dict(Counter(provenance.dropped) + Counter(board.dropped))


def _adjustment(board: Leaderboard, provenance: Provenance) -> str:
    if not board.controls:
        return "Raw ratings only: no feature was adjusted for."
    unit = f" (in {provenance.length_unit})" if provenance.length_unit else ""
    return f"Adjusted for {', '.join(name + unit * (name == 'length') for name in board.controls)}."


def _records(table: pd.DataFrame) -> list[dict[str, Any]]:
    return table.astype(object).where(table.notna(), None).to_dict("records")


def _columns(rows: list[dict[str, Any]]) -> tuple[Columns, Columns]:
    """The columns about ranks, and those about ratings."""

    def column(name: str, low: str, high: str, form: str = ".0f") -> list[str]:
        values = [_figure(row[name], form) for row in rows]
        ranges = [f"({_figure(row[f'{name}_{low}'], form)}, {_figure(row[f'{name}_{high}'], form)})" for row in rows]
        return [f"{value} {span}" for value, span in zip(_padded(values), _padded(ranges), strict=True)]

    battles = {"Battles": [f"{row['battles']:,.0f}" for row in rows]}
    raw_rank = {"Raw rank": column("rank_raw", "best", "worst")}
    raw_rating = {"Raw rating": column("rating_raw", "low", "high")}
    if all(row["rating_adjusted"] is None for row in rows):
        return raw_rank, raw_rating | battles
    ranks = {"Adjusted rank": column("rank_adjusted", "best", "worst")} | raw_rank
    ranks["Move"] = column("move", "low", "high", "+z.0f")
    return ranks, {"Adjusted rating": column("rating_adjusted", "low", "high")} | raw_rating | battles


def _figure(value: float | None, form: str) -> str:
    return "-" if value is None else format(value, form)


def _padded(cells: list[str]) -> list[str]:
    width = max(map(len, cells), default=0)
    return [cell.rjust(width) for cell in cells]


def _lay_out(names: list[str], columns: Columns, width: float) -> list[str]:
    """Names on the left and figures on the right. A name too long for its column gets a line of its own."""
    figures = [GAP.join(cells) for cells in zip(*(_padded([head, *c]) for head, c in columns.items()), strict=True)]
    room = width - len(GAP + figures[0])
    name_width = max([len("Model"), *(size for size in map(cell_len, names) if size <= room)])
    lines = []
    for name, row in zip(["Model", *names], figures, strict=True):
        if cell_len(name) > name_width:
            lines += [name, " " * name_width + GAP + row]
        else:
            lines.append(name + " " * (name_width - cell_len(name)) + GAP + row)
    return lines


def _wrapped(sentences: list[str], width: int) -> list[str]:
    return [line for text in sentences for line in textwrap.wrap(printable(text), width, break_long_words=False)]
