"""The type and colours of every chart, and the SVG that it becomes."""

from __future__ import annotations

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from matplotlib.figure import Figure

WIDTH = 6.2  # inches: narrow enough for the type to be read on a phone
LINE = 0.18  # inches that a line of type takes
INK, GREY, FAINT = "#222222", "#808080", "#e4e4e4"
# Okabe and Ito's colours, without the yellow that vanishes on white. Shapes and dashes repeat what colours say.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", INK)
MARKERS = ("o", "s", "D", "^", "v", "P", "X", "*")
DASHES = ("-", "--", "-.", ":")

_SETTINGS = {
    "font.family": ["DejaVu Sans", "sans-serif"],
    "font.sans-serif": ["DejaVu Sans", "Verdana", "Arial"],
    **dict.fromkeys(["font.size", "axes.labelsize", "axes.titlesize"], 10.5),
    **dict.fromkeys(["xtick.labelsize", "ytick.labelsize", "legend.fontsize"], 10),
    **dict.fromkeys(["text.color", "axes.labelcolor", "xtick.color", "ytick.color"], INK),
    **dict.fromkeys(["axes.spines.top", "axes.spines.right", "axes.spines.left", "legend.frameon"], False),
    "axes.edgecolor": GREY,
    "legend.columnspacing": 0.9,
    "legend.handlelength": 1.5,
    "legend.handletextpad": 0.4,
    "lines.markeredgewidth": 1,
    "axes.titleweight": "bold",
    "grid.color": FAINT,
    "text.parse_math": False,  # a model may be called $1$
    "svg.fonttype": "none",  # the browser sets the type, so it shows any script and can be searched
    "svg.hashsalt": "stylevote",  # the same chart is the same file
}


@contextmanager
def styled() -> Iterator[None]:
    """Draw in the book's style, and leave matplotlib's own settings as they were. Also a decorator."""
    import matplotlib.style

    # matplotlib's copy of seaborn's theme spares most pages the second or two that seaborn takes to import.
    with matplotlib.style.context(["default", "seaborn-v0_8-whitegrid", _SETTINGS]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", r"Glyph \d+ .*missing from|Matplotlib currently does not support")
        yield


@styled()
def to_svg(figure: Figure) -> str:
    """The figure as a file's text."""
    buffer = io.StringIO()
    figure.savefig(buffer, format="svg", metadata={"Date": None, "Creator": None})
    return buffer.getvalue()
