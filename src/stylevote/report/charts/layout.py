"""The parts that every chart is laid out with: panels, axes, guides and legends."""

from __future__ import annotations

import textwrap
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import cycle
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from stylevote.errors import NotEstimable
from stylevote.report.charts.look import GREY, LINE, WIDTH, styled
from stylevote.report.markup import one_line

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.axis import Axis
    from matplotlib.figure import Figure


def canvas(height: float, panels: int = 1, columns: int = 1, **grid: Any) -> tuple[Figure, list[Axes]]:
    """A figure of the book's width, and its panels in reading order."""
    from stylevote.report.charts.canvas import Chart

    figure = Chart(figsize=(WIDTH, height))
    axes = list(figure.subplots(-(-panels // columns), columns, squeeze=False, **grid).flat)
    figure.set_layout_engine("constrained", wspace=0.05)
    for spare in range(panels, len(axes)):
        axes[spare].remove()
        axes[spare - columns].tick_params(labelbottom=True)
    return figure, axes[:panels]


@contextmanager
def blank(height: float = 4.0) -> Iterator[Axes]:
    """Empty axes of the book's width and `height` inches, for seaborn or matplotlib to draw on in the book's style."""
    with styled():
        yield canvas(height)[1][0]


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
