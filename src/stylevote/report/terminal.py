"""What `stylevote rank` prints: the leaderboard as a table, CSV or JSON, and an account of the rows behind it."""

import io
import json
import math
import shutil
from collections import Counter
from collections.abc import Callable, Iterable
from itertools import chain
from typing import Any

import pandas as pd
from rich.cells import cell_len
from rich.console import Console, RenderableType
from rich.table import Column, Table

from stylevote.analyses.leaderboard import PROVISIONAL, Leaderboard
from stylevote.console import printable
from stylevote.provenance import Provenance
from stylevote.report.markup import csv_text
from stylevote.report.words import count

SIMULATED = "These votes are simulated: they are no evidence about real models."
_UNLIMITED = 10_000  # columns of a terminal


def as_table(board: Leaderboard, provenance: Provenance) -> str:
    """One table if the terminal is wide enough, else one for ranks and one for ratings. No name is ever cut."""
    width = shutil.get_terminal_size().columns
    rated, views = board.rated, board.views[::-1]
    marks = rated["provisional"].map({True: "? ", False: "  " if rated["provisional"].any() else ""})
    names = list(marks + rated.index.map(printable))
    ranks = {f"{view.title()} rank": _with_interval(board, f"rank_{view}") for view in views}
    ranks |= {"Move": _with_interval(board, "move", "+z.0f")} if board.controls else {}
    ratings = {f"{view.title()} rating": _with_interval(board, f"rating_{view}") for view in views}
    ratings["Battles"] = [f"{battles:,}" for battles in rated["battles"]]
    whole = _lay_out(names, ranks | ratings, _UNLIMITED)
    fits = max(map(cell_len, whole)) <= width
    tables = [whole] if fits else [_lay_out(names, ranks, width), _lay_out(names, ratings, width)]

    title = f"{provenance.name}: {count(len(rated), 'model')}, {count(len(board.adjusted.sample), 'battle')}"
    legend = ["In brackets: 95% intervals. Those of ranks hold for all models at once."]
    if board.controls:
        legend.append("Move is the adjusted rating minus the raw one. Style goes with winning; it may not cause it.")
    if rated["provisional"].any():
        legend.append(f"? marks a rating that is {PROVISIONAL}.")
    notes = board.table.set_index("model")["note"].str.replace(f"(; )?{PROVISIONAL}", "", regex=True).str.lstrip("; ")
    heading = [title, *[SIMULATED] * provenance.simulated, _adjustment(board, provenance)]
    remarks = [*legend, *(f"{model}: {note}" for model, note in notes.items() if note)]
    parts = [_rendered(map(printable, heading), width), *tables, _rendered(map(printable, remarks), width)]
    return "\n\n".join("\n".join(lines) for lines in parts) + "\n"


def as_csv(board: Leaderboard, provenance: Provenance) -> str:
    return csv_text(board.table.assign(simulated=provenance.simulated))


def as_json(board: Leaderboard, provenance: Provenance) -> str:
    """Strict JSON: a missing figure is null, and an unbounded end is the text "inf" or "-inf"."""
    document = {
        "source": provenance.name,
        "simulated": provenance.simulated,
        "controls": list(board.controls),
        "length_unit": provenance.length_unit,
        "rows": provenance.rows,
        "battles": len(board.adjusted.sample),
        "left_out": _left_out(board, provenance),
        "notes": [*provenance.notes, *board.notes],
        "models": _records(board.table),
    }
    return json.dumps(document, indent=2, allow_nan=False) + "\n"


FORMATS: dict[str, Callable[[Leaderboard, Provenance], str]] = {"table": as_table, "csv": as_csv, "json": as_json}


def account(board: Leaderboard, provenance: Provenance) -> list[str]:
    """Lines that say where every row went, and what a reader of the figures should know."""
    left_out = _left_out(board, provenance)
    return [
        f"Read {count(provenance.rows, 'row')}: {count(len(board.adjusted.sample), 'battle')} fitted,"
        f" {count(sum(left_out.values()), 'row')} left out.",
        *(f"  {reason}: {rows:,}" for reason, rows in left_out.items()),
        *[SIMULATED] * provenance.simulated,
        _adjustment(board, provenance),
        *provenance.notes,
        *board.notes,
    ]


def _left_out(board: Leaderboard, provenance: Provenance) -> dict[str, int]:
    return dict(Counter(provenance.dropped) + Counter(board.adjusted.sample.dropped))


def _adjustment(board: Leaderboard, provenance: Provenance) -> str:
    if not board.controls:
        return "Raw ratings only: no feature was adjusted for."
    unit = f" (in {provenance.length_unit})" if provenance.length_unit else ""
    return f"Adjusted for {', '.join(name + unit * (name == 'length') for name in board.controls)}."


def _records(table: pd.DataFrame) -> list[dict[str, Any]]:
    return [
        {name: str(value) if value in (math.inf, -math.inf) else value for name, value in row.items()}
        for row in table.astype(object).where(table.notna(), None).to_dict("records")
    ]


def _with_interval(board: Leaderboard, column: str, form: str = ".0f") -> list[str]:
    """Each value and its interval, with the intervals padded so that the values line up."""
    rows = list(board.with_interval(column).itertuples(index=False))
    intervals = ["" if pd.isna(low) else f"({low:{form}}, {high:{form}})" for _, low, high in rows]
    width = max(map(len, intervals))
    return [f"{row[0]:{form}} {interval:>{width}}" for row, interval in zip(rows, intervals, strict=True)]


def _lay_out(names: list[str], columns: dict[str, list[str]], width: int) -> list[str]:
    """Names on the left and figures on the right. A name too long for its column gets a line of its own."""
    room = width - sum(2 + max(map(len, [header, *cells])) for header, cells in columns.items())
    table = Table("Model", *(Column(header, justify="right") for header in columns), box=None, pad_edge=False)
    for name, *cells in zip(names, *columns.values(), strict=True):
        table.add_row(name if cell_len(name) <= room else "", *cells)
    header, *rows = _rendered([table], _UNLIMITED)
    named = ([row] if cell_len(name) <= room else [name, row] for name, row in zip(names, rows, strict=True))
    return [header, *chain.from_iterable(named)]


def _rendered(parts: Iterable[RenderableType], width: int) -> list[str]:
    """As plain lines, in which users' text is never taken for rich's markup."""
    text = io.StringIO()
    console = Console(file=text, width=width, color_system=None, markup=False, emoji=False, force_jupyter=False)
    for part in parts:
        console.print(part, crop=False)
    return [line.rstrip() for line in text.getvalue().splitlines()]
