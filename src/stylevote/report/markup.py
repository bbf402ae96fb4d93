"""Keeping users' text as text, in Markdown, HTML and spreadsheets."""

from __future__ import annotations

import csv
import html
import io
import re
import string
from collections.abc import Iterable
from functools import cache
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd
    from markdown_it import MarkdownIt

_BACKSLASHED = str.maketrans({mark: "\\" + mark for mark in string.punctuation})
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ufffe\uffff]+")
_FORMULA = re.compile(r"[\t\r]|\s*[=+\-@＝＋－＠]")
_SIGNED_NUMBER = re.compile(r"[+-][0-9]+(\.[0-9]+)?")


def one_line(text: object) -> str:
    """`text` with a space for each run of line breaks and control characters."""
    return _UNPRINTABLE.sub(" ", str(text)).strip()


def escape(text: object) -> str:
    """Markdown that shows `text` as typed. Not for use inside backticks, where everything is literal already."""
    return one_line(text).translate(_BACKSLASHED)


def anchor(name: str) -> str:
    """The id of the table or figure called `name`."""
    if not re.fullmatch(r"[A-Za-z0-9][\w.-]*", name, re.ASCII):
        raise ValueError(f"A table or figure is named with letters, digits, '.', '_' and '-', not {name!r}.")
    return f"exhibit-{name}"


def ref(name: str) -> str:
    """A link to a table or figure of the same page. The book shows its number, and JupyterLab its name."""
    return f"[“{escape(name)}”](#{anchor(name)})"


def credited(caption: str, whose: str | None) -> str:
    """A caption that ends by saying whose numbers it is about."""
    return f"{caption.rstrip('.')}. *{escape(whose)}.*" if whose else caption


def literal_html(text: object) -> str:
    """HTML that shows `text` as typed."""
    return _hide_from_mathjax(html.escape(one_line(text)))


def to_html(markdown: str, *, inline: bool = False) -> str:
    """Markdown as HTML for JupyterLab, which typesets the maths in it."""
    return _parser().renderInline(markdown) if inline else _parser().render(markdown)


def csv_rows(rows: Iterable[Iterable[object]]) -> str:
    """The rows as CSV. Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(_defuse, row) for row in rows)
    return text.getvalue()


def csv_text(frame: pd.DataFrame) -> str:
    """`frame` through `csv_rows`, without its index."""
    columns = []
    for header, values in frame.items():
        if values.dtype.kind == "f" and values.abs().max() < 2**53:  # a count with gaps is held as floats
            values = values.convert_dtypes()
        columns.append([str(header), *values.astype(object).where(values.notna(), None)])
    return csv_rows(zip(*columns, strict=True))


def _defuse(cell: object) -> object:
    if not isinstance(cell, str):
        return cell
    # The CSV writer leaves a lone carriage return unquoted, and a spreadsheet would start a row there.
    text = re.sub(r"\r\n?", "\n", cell)
    return f"'{text}" if _FORMULA.match(text) and not _SIGNED_NUMBER.fullmatch(text) else text


def _hide_from_mathjax(escaped: str) -> str:
    # MathJax never pairs delimiters that lie in different elements.
    return re.sub(r"[$\\]", r"<span>\g<0></span>", escaped)


@cache
def _parser() -> MarkdownIt:
    from markdown_it import MarkdownIt
    from mdit_py_plugins.dollarmath import dollarmath_plugin

    def maths(content: str, options: dict[str, Any]) -> str:
        fence = "$$" if options["display_mode"] else "$"
        return fence + html.escape(content) + fence

    def text(_renderer: Any, tokens: Any, index: int, *_: Any) -> str:
        return _hide_from_mathjax(html.escape(tokens[index].content))

    parser = MarkdownIt("commonmark").enable("table").use(dollarmath_plugin, renderer=maths)
    parser.add_render_rule("text", text)
    return parser
