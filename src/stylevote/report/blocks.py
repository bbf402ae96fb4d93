"""What a page is made of. Each block displays itself in JupyterLab, and leaves in its output what the book needs."""

from __future__ import annotations

import base64
import html
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

from stylevote.report import markup

if TYPE_CHECKING:
    import matplotlib.figure
    import pandas as pd

BLOCK_MIME = "application/vnd.stylevote.block+json"
SVG_MIME = "image/svg+xml"

Bundle = dict[str, Any]


@dataclass(frozen=True)
class Text:
    """Markdown, with `$maths$`, headings, code and links. Pass users' text through `markup.escape`."""

    markdown: str
    answer: str | None = None  # its opening sentence, if the page's summary is to repeat that

    def _repr_mimebundle_(self, **_: Any) -> Bundle:
        shown = markup.to_html(self.markdown)
        return _bundle(self.markdown, shown, kind="text", markdown=self.markdown, answer=self.answer)


@dataclass(frozen=True)
class Note:
    """A boxed aside. Its title and its body are Markdown."""

    markdown: str
    title: str
    kind: Literal["note", "warning", "tip"] = "note"

    def _repr_mimebundle_(self, **_: Any) -> Bundle:
        markdown = f"**{self.title}**\n\n{self.markdown}"
        tone = {"note": "info", "warning": "warning", "tip": "success"}[self.kind]
        box = f'<div class="alert alert-block alert-{tone}">{markup.to_html(markdown)}</div>'
        return _bundle(markdown, box, kind="note", markdown=self.markdown, title=self.title, tone=self.kind)


@dataclass(frozen=True, eq=False)
class Table:
    """A numbered table. Headers and cells are plain text, the caption is Markdown, and the index is not shown.

    `data` is the frame for the CSV, if it differs. `whose` says whose numbers it holds, if not the run's. The first
    `name_columns` name the rows, and stay in view when the table scrolls sideways.
    """

    name: str
    frame: pd.DataFrame
    caption: str
    data: pd.DataFrame | None = None
    whose: str | None = None
    name_columns: int = 1
    also_whose: str | None = None  # for a table that has other numbers beside the run's

    def _repr_mimebundle_(self, **_: Any) -> Bundle:
        from stylevote.report.cells import table_html

        table = table_html(self.frame, self.name_columns)
        caption = _caption("Table", self.name, self.caption, self.whose or self.also_whose)
        return _bundle(
            self.caption,
            f'{caption}<div style="max-height:32em;overflow:auto">{table}</div>',
            kind="table",
            name=self.name,
            caption=self.caption,
            whose=self.whose,
            also_whose=self.also_whose,
            html=table,
            csv=markup.csv_text(self.frame if self.data is None else self.data),
        )


@dataclass(frozen=True, eq=False)
class Figure:
    """A numbered figure from `charts`. The caption is Markdown, and the alternative text is plain."""

    name: str
    figure: matplotlib.figure.Figure
    caption: str
    alt: str
    whose: str | None = None

    def _repr_mimebundle_(self, **_: Any) -> Bundle:
        from stylevote.report.charts.look import to_svg

        svg, alt = to_svg(self.figure), markup.one_line(self.alt)
        address = f"data:{SVG_MIME};base64,{base64.b64encode(svg.encode()).decode()}"
        image = f'<img src="{address}" alt="{html.escape(alt)}">' + _caption(
            "Figure", self.name, self.caption, self.whose
        )
        bundle = _bundle(
            self.caption, image, kind="figure", name=self.name, caption=self.caption, whose=self.whose, alt=alt
        )
        return bundle | {SVG_MIME: svg}


@dataclass(frozen=True, eq=False)
class Ranking:
    """The ranking, with a switch between views. JupyterLab gets a still of the leaders in every view.

    `frame` has model, view (raw first, then each adjustment), rating, low, high and rank.
    """

    name: str
    frame: pd.DataFrame
    caption: str
    alt: str
    whose: str | None = None

    def _repr_mimebundle_(self, **_: Any) -> Bundle:
        from stylevote.report.charts import ranking

        bundle = Figure(self.name, ranking.still(self.frame), self.caption, self.alt, self.whose)._repr_mimebundle_()
        bundle[BLOCK_MIME] |= {
            "ranking": ranking.places(self.frame),
            "csv": markup.csv_text(ranking.numbers(self.frame)),
        }
        return bundle


def _bundle(words: str, shown: str, **for_book: str | None) -> Bundle:
    return {"text/markdown": words, "text/html": shown, BLOCK_MIME: for_book}


def _caption(kind: str, name: str, caption: str, whose: str | None) -> str:
    caption = markup.credited(caption, whose)
    return f'<p id="{markup.anchor(name)}"><b>{kind} “{name}”.</b> {markup.to_html(caption, inline=True)}</p>'
