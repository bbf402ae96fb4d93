"""What a notebook calls to put a sentence, a table or a figure on its page."""

import re
from collections.abc import Mapping
from typing import Any, Literal

import pandas as pd
from IPython.display import display

from stylevote import paper_figures
from stylevote.errors import ParameterError
from stylevote.estimates import Estimates
from stylevote.report import words
from stylevote.report.blocks import Figure, Note, Ranking, Table, Text
from stylevote.report.columns import columns_of, is_published, lay_out
from stylevote.report.words import Labels


def say(*sentences: str) -> None:
    """Show a paragraph of Markdown. Empty sentences are left out. Pass users' text through `escape` or `names`."""
    display(Text(" ".join(filter(None, sentences))))


def answer(finding: str, *sentences: str) -> None:
    """As `say`, led by the finding in bold. The book repeats it at the top of the page, beside the heading above it."""
    display(Text(" ".join(filter(None, [f"**{finding}**", *sentences])), finding))


def note(title: str, points: list[str], kind: Literal["note", "warning", "tip"] = "note") -> None:
    """Show a box of plain sentences, if there are any."""
    if points:
        display(Note("\n".join(f"- {words.message(point)}" for point in dict.fromkeys(points)), title, kind))


def cautions(*results: pd.DataFrame) -> None:
    """Show what a reader must know before trusting these tables from `summary` or `compare`, if anything."""
    note("Reading this result", [caution for result in results for caution in result.attrs["cautions"]])


def table(
    columns: Estimates | Mapping[str, Estimates],
    caption: str,
    *,
    name: str | None = None,
    published: str | None = None,
    labels: Labels | None = None,
    whose: str | None = None,
) -> None:
    """Show a numbered table, which the book lets readers sort, search and download.

    columns: a DataFrame, or a dictionary from each header to a result. A result with `low` and `high` shows its
        interval. The rows are matched on their index, which is shown if it has a name.
    caption: Markdown. A DataFrame from `summary` or `compare` adds its sample and the source of its intervals.
    name: for `ref` and for the file. By default, the caption's first words.
    published: the ids of the paper's figures to set beside these rows, as `sv.published` takes them.
    labels: what to call the rows.
    whose: whose numbers these are, if not this run's.
    """
    if isinstance(columns, pd.Series | pd.DataFrame):
        if "basis" in columns.attrs:
            caption = f"{caption.rstrip('.')}. {words.basis(columns)}"
        columns = columns_of(columns)
    elif not isinstance(columns, Mapping):
        raise ParameterError(
            f"A table is made from results such as `fit.summary()`, not from a {type(columns).__name__}."
        )
    beside = {"Paper": paper_figures.published(published)} if published else {}
    if beside and beside["Paper"].empty:
        raise ParameterError(f"No figure of the paper has an id that fits {published!r}.")
    shown, numbers = lay_out({**columns, **beside}, labels)
    levels = sum(map(bool, next(iter(columns.values())).index.names))
    is_mixed = not whose and any(map(is_published, [*columns.values(), *beside.values()]))
    also = words.PAPERS_PART if is_mixed else None
    display(Table(name or _name_from(caption), shown, caption, numbers, whose, 2 if levels > 1 else 1, also))


def figure(
    chart: Any, caption: str, alt: str | None = None, *, name: str | None = None, whose: str | None = None
) -> None:
    """Show a numbered figure: one from `charts`, any matplotlib figure, or the axes that seaborn returns.

    alt: what it shows, for readers who cannot see it. By default, the caption.
    name, whose: as in `table`.
    """
    drawn = chart.figure
    display(Figure(name or _name_from(caption), drawn, caption, alt or caption, whose))
    if drawn.canvas.manager:  # or pyplot would show it again
        import matplotlib.pyplot

        matplotlib.pyplot.close(drawn)


def ranking(
    views: Mapping[str, pd.DataFrame], caption: str, alt: str, *, name: str = "ranking", whose: str | None = None
) -> None:
    """Show a ranking that readers can switch between views, search and download.

    views: by title, a frame indexed by model. Its first column is the rating, and it has a `rank`. With `low` and
        `high` it also has 95% intervals. Ranks gained are counted from the first view.
    alt, name, whose: as in `figure`.
    """
    parts = (rows.rename(columns={rows.columns[0]: "rating"}).assign(view=view) for view, rows in views.items())
    frame = pd.concat(parts).reindex(columns=["view", "rank", "rating", "low", "high"])
    display(Ranking(name, frame.rename_axis("model").reset_index(), caption, alt, whose))


def _name_from(caption: str) -> str:
    return "-".join(re.findall(r"[a-z0-9]+", caption.lower())[:6]) or "exhibit"
