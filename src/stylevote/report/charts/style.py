"""What every chart shares: size, type, colours, legends and the SVG that it becomes."""

from __future__ import annotations

import io
import textwrap
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import cycle
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from stylevote.errors import NotEstimable
from stylevote.report.markup import one_line

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.axis import Axis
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


def canvas(height: float, panels: int = 1, columns: int = 1, **grid: Any) -> tuple[Figure, list[Axes]]:
    """A figure of the book's width, and its panels in reading order."""
    from matplotlib.figure import Figure

    figure = Figure(figsize=(WIDTH, height))
    axes = list(figure.subplots(-(-panels // columns), columns, squeeze=False, **grid).flat)
    figure.set_layout_engine("constrained", wspace=0.05)
    for spare in range(panels, len(axes)):
        axes[spare].remove()
        axes[spare - columns].tick_params(labelbottom=True)
    return figure, axes[:panels]


def columns_for(panels: int) -> int:
    """How many small multiples go side by side."""
    return 2 if panels == 4 else min(panels, 3)


def complete(frame: pd.DataFrame, **defaults: object) -> pd.DataFrame:
    """`frame` with a default wherever an optional column, or a value in one, is absent. It must have rows."""
    if frame.empty:
        raise NotEstimable("There is nothing to draw.")
    filled = frame.reset_index(drop=True)
    for name, default in defaults.items():
        given = filled[name].astype(object) if name in filled else pd.Series(default, filled.index, object)
        filled[name] = given.where(given.notna(), default).infer_objects()
    return filled


def assign(names: Iterable[Any], looks: Sequence[str]) -> dict[Any, str]:
    """A colour, marker or dash for each distinct name, in order of appearance."""
    return dict(zip(dict.fromkeys(names), cycle(looks)))


def wrap(text: object, width: int, max_lines: int = 3) -> str:
    """`text` on lines of at most `width` characters."""
    return "\n".join(textwrap.wrap(one_line(text), width, max_lines=max_lines, placeholder="…"))


def plain_numbers(axis: Axis, ticks: int = 6) -> None:
    """A few round ticks, written out in full."""
    from matplotlib.ticker import MaxNLocator

    if axis.get_scale() == "linear":
        axis.set_major_locator(MaxNLocator(ticks, steps=[1, 2, 5, 10]))
    axis.set_major_formatter(lambda value, _: f"{round(value, 10):z,.10g}".replace("-", "−"))


def guide(axes: Axes, *, x: float | None = None, y: float | None = None, dashed: bool = False) -> None:
    """A line to read the estimates against."""
    for draw, at in ((axes.axvline, x), (axes.axhline, y)):
        if at is not None and np.isfinite(at):
            draw(at, color=GREY, linewidth=1, linestyle="--" if dashed else "-", zorder=1.5)


def diagonal_guide(axes: Axes) -> None:
    """The line of equality, on axes with the same range."""
    ends = (*axes.get_xlim(), *axes.get_ylim())
    span = (min(ends), max(ends))
    axes.plot(span, span, color=GREY, linewidth=1, linestyle="--", zorder=1.5)
    axes.set(xlim=span, ylim=span)


def legend(figure: Figure, entries: dict[Any, dict[str, Any]]) -> None:
    """A key above the panels, from each name to the look of its line. The figure grows to hold it."""
    from matplotlib.lines import Line2D

    named = [(wrap(name, 60), Line2D([], [], **look)) for name, look in entries.items() if name != ""]
    if not named:
        return
    labels, handles = zip(*named, strict=True)
    widths = sorted((len(label) + 5 for label in labels), reverse=True)
    columns = max(1, int((np.cumsum(widths) <= 72).sum()))
    figure.legend(handles, labels, loc="outside upper center", ncols=columns)
    height = -(-len(labels) // columns) + sum(label.count("\n") for label in labels)
    figure.set_figheight(figure.get_figheight() + 0.1 + 1.2 * LINE * height)


def label_x(figure: Figure, panels: Sequence[Axes], label: str) -> None:
    """One label under the panels, centred on the figure if there are several or it is long."""
    if len(panels) == 1 and len(label) <= 40:
        panels[0].set_xlabel(one_line(label))
    else:
        figure.supxlabel(wrap(label, 70), fontsize="medium")
