"""A command's result, and the formats that it can be written in."""

import html
import json
import math
import re
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from importlib.resources import files
from typing import Any

import pandas as pd
from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from stylevote.console import printable
from stylevote.report.markup import csv_text, one_line

# Only what would start markup or a link, so that the source stays readable: people paste it and edit it.
_ACTIVE_IN_MARKDOWN = re.compile(r"[\\`*\[\]<>|&~$#@]|\b_|_\b|:(?=\S)|(?<=www)\.|^[-+](?=[ -])")


@dataclass(frozen=True)
class Grid:
    """A table of figures as text. A narrow terminal splits it between its `blocks` of columns."""

    corner: str
    names: list[str]
    blocks: list[dict[str, list[str]]]

    @property
    def columns(self) -> dict[str, list[str]]:
        return {header: cells for block in self.blocks for header, cells in block.items()}

    @property
    def rows(self) -> list[tuple[str, ...]]:
        """With the headers first."""
        return [(self.corner, *self.columns), *zip(self.names, *self.columns.values(), strict=True)]


class Heading(str):
    """Plain text that opens a part."""


Part = Heading | Grid | list[str]  # a list holds sentences in plain text


@dataclass(frozen=True)
class Document:
    title: str
    parts: list[Part]
    account: list[str]  # where every row went, and what to beware of. A terminal gets it on standard error
    origin: list[str]  # the dates, the method and the checksums, for a page that will be read on its own
    table: pd.DataFrame  # for CSV
    record: dict[str, Any]  # for JSON

    @property
    def whole(self) -> list[Part]:
        said = {line for part in self.parts if isinstance(part, list) for line in part}
        rest = [line.replace("`", "") for line in self.origin + self.account if line not in said]
        return [*self.parts, Heading("About these votes"), rest]


def as_text(document: Document) -> str:
    width, console = shutil.get_terminal_size().columns, Console()

    def lines(part: Part) -> list[str]:
        if isinstance(part, Grid):
            return _aligned(part, width)
        sentences = [part] if isinstance(part, str) else part
        return [line.plain.rstrip() for text in sentences for line in Text(printable(text)).wrap(console, width)]

    return "\n\n".join("\n".join(lines(part)) for part in [Heading(document.title), *document.parts] if part) + "\n"


def as_markdown(document: Document) -> str:
    def escape(text: str) -> str:
        return _ACTIVE_IN_MARKDOWN.sub(r"\\\g<0>", one_line(text))

    def written(part: Part) -> str:
        if isinstance(part, Grid):
            header, *rows = (f"| {' | '.join(escape(_tight(cell)) for cell in row)} |" for row in part.rows)
            return "\n".join([header, "|:--|" + "--:|" * len(part.columns), *rows])
        return f"## {escape(part)}" if isinstance(part, str) else "\n".join(f"- {escape(line)}" for line in part)

    return "\n\n".join([f"# {escape(document.title)}", *map(written, filter(None, document.whole))]) + "\n"


def as_html(document: Document) -> str:
    """One page that needs no other file and runs no script."""

    def element(tag: str, text: str, attributes: str = "") -> str:
        return f"<{tag}{attributes}>{html.escape(one_line(text))}</{tag}>"

    def figure(cell: str) -> str:
        value, bracket, interval = _tight(cell).partition(" (")
        return f"<td>{html.escape(value)}{element('small', '(' + interval) if bracket else ''}</td>"

    def written(part: Part) -> str:
        if isinstance(part, Grid):
            header, *rows = part.rows
            headers = "".join(element("th", text) for text in header)
            body = (element("th", name, ' scope="row"') + "".join(map(figure, cells)) for name, *cells in rows)
            return (
                f'<div tabindex="0"><table>\n<thead><tr>{headers}</tr></thead>\n'
                + "".join(f"<tr>{row}</tr>\n" for row in body)
                + "</table></div>"
            )
        return element("h2", part) if isinstance(part, str) else "\n".join(element("p", line) for line in part)

    head = ['<meta charset="utf-8">', '<meta name="viewport" content="width=device-width, initial-scale=1">']
    style = (files(__package__) / "page.css").read_text("utf-8")
    head += [element("title", document.title), f"<style>\n{style}</style>"]
    body = [element("h1", document.title), *map(written, filter(None, document.whole))]
    return "\n".join(["<!doctype html>", '<html lang="en">', *head, "<main>", *body, "</main>", "</html>\n"])


def as_json(document: Document) -> str:
    """Strict JSON: a missing figure is null, and an unbounded end is the text "inf" or "-inf"."""

    def records(table: pd.DataFrame) -> list[dict[str, Any]]:
        return [
            {name: str(value) if value in (math.inf, -math.inf) else value for name, value in row.items()}
            for row in table.astype(object).where(table.notna(), None).to_dict("records")
        ]

    return json.dumps(document.record, indent=2, allow_nan=False, default=records) + "\n"


FORMATS: dict[str, Callable[[Document], str]] = {
    "table": as_text,
    "csv": lambda document: csv_text(document.table),
    "json": as_json,
    "markdown": as_markdown,
    "html": as_html,
}


def with_intervals(figures: pd.DataFrame, written: Callable[[float], str]) -> list[str]:
    """For each row of a value and two ends: those as text, with the intervals padded so that the values line up."""
    rows = list(figures.itertuples(index=False))
    intervals = ["" if pd.isna(low) else f"({written(low)}, {written(high)})" for _, low, high in rows]
    width = max(map(len, intervals), default=0)
    values = ["" if pd.isna(value) else written(value) for value, *_ in rows]
    return [f"{value} {interval:>{width}}" for value, interval in zip(values, intervals, strict=True)]


def _tight(cell: str) -> str:
    return " ".join(cell.split())


def _aligned(grid: Grid, width: int) -> list[str]:
    """Names on the left and figures on the right. No name is cut: one too long for its column gets its own line."""
    names = [printable(name) for name in (grid.corner, *grid.names)]
    tables: list[list[str]] = []
    for block in grid.blocks:
        columns = [[printable(header), *cells] for header, cells in block.items()]
        widths = [2 + max(map(len, column)) for column in columns]
        padded = ([cell.rjust(size) for cell in column] for column, size in zip(columns, widths, strict=True))
        figures = list(map("".join, zip(*padded, strict=True)))
        if tables and max(map(cell_len, names)) + len(tables[-1][0]) + len(figures[0]) <= width:
            figures = list(map("".join, zip(tables.pop(), figures, strict=True)))
        tables.append(figures)
    lines = []
    for figures in tables:
        used = max(size for size in map(cell_len, names) if size <= max(width - len(figures[0]), len(names[0])))
        for name, row in zip(names, figures, strict=True):
            lines += (
                [name + " " * (used - cell_len(name)) + row] if cell_len(name) <= used else [name, " " * used + row]
            )
        lines.append("")
    return [line.rstrip() for line in lines[:-1]]
