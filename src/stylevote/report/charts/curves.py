"""Charts that are read from left to right."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from stylevote.report.charts import layout, look

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_MARKED_UP_TO = 15  # points on a line


@look.styled()
def lines(
    frame: pd.DataFrame,
    xlabel: str,
    ylabel: str,
    *,
    reference: float | None = None,
    diagonal: bool = False,
    logx: bool = False,
) -> Figure:
    """`y` against `x` (numbers, dates or words), optionally with a band from low to high, by series and by panel."""
    from matplotlib import dates, ticker

    frame = layout.complete(frame, low=np.nan, high=np.nan, series="", panel="")
    frame = frame.astype({"y": float, "low": float, "high": float})
    panels = dict(list(frame.groupby("panel", sort=False)))
    columns = layout.columns_for(len(panels))
    height = 3.6 if len(panels) == 1 else 0.7 + 2.1 * -(-len(panels) // columns)
    figure, axes = layout.canvas(height, len(panels), columns, sharex=True, sharey=True)
    colours, dashes, markers = (layout.assign(frame["series"], x) for x in (look.COLOURS, look.DASHES, look.MARKERS))
    sparse = frame.groupby(["panel", "series"]).size().max() <= _MARKED_UP_TO
    looks: dict[Any, dict[str, Any]] = {
        name: {"color": colours[name], "ls": dashes[name], "marker": markers[name] if sparse else "", "markersize": 4.5}
        for name in colours
    }
    ticks = {1: 6, 2: 4, 3: 3}[columns]
    scale = frame["x"].infer_objects().dtype.kind
    for ax, (title, part) in zip(axes, panels.items(), strict=True):
        if logx:
            _log_scale(ax, frame["x"], ticks)
        for name, curve in part.groupby("series", sort=False):
            curve = curve if scale == "O" else curve.sort_values("x")
            ax.plot(curve["x"], curve["y"], **looks[name])
            ax.fill_between(curve["x"], curve["low"], curve["high"], color=colours[name], alpha=0.18, linewidth=0)
        layout.guide(ax, y=reference)
        ax.set_title(layout.wrap(title, 54 // columns))
        layout.plain_numbers(ax.yaxis)
        if scale == "M":
            locator = dates.AutoDateLocator(minticks=2, maxticks=ticks + 1)
            ax.xaxis.set_major_locator(locator)
            ax.xaxis.set_major_formatter(dates.ConciseDateFormatter(locator))
        elif scale == "O":
            ax.xaxis.set_major_locator(ticker.MaxNLocator(ticks, integer=True))
        else:
            layout.plain_numbers(ax.xaxis, ticks)
    for ax in axes if diagonal else ():
        layout.diagonal_guide(ax)
    layout.label_x(figure, axes, xlabel)
    figure.supylabel(layout.wrap(ylabel, int(11 * height)), fontsize="medium", multialignment="center")
    layout.legend(figure, looks)
    return figure


def _log_scale(ax: Axes, x: pd.Series, ticks: int) -> None:
    """A logarithmic axis, with as many round ticks to a decade as have room."""
    from matplotlib.ticker import LogLocator, NullLocator

    decades = np.ptp(np.log10(x[x > 0].astype(float)))
    steps = next((steps for steps in ((1, 2, 5), (1, 3)) if decades * len(steps) < ticks), (1,))
    ax.set_xscale("log")
    ax.xaxis.set_major_locator(LogLocator(subs=steps, numticks=ticks + 2))
    ax.xaxis.set_minor_locator(NullLocator())


@look.styled()
def specification_curve(estimates: pd.DataFrame, choices: pd.DataFrame, ylabel: str) -> Figure:
    """Every specification's estimate, in rising order, above the choices that make it.

    `estimates` has value, low and high, and optionally `mark`, a name for a row that is to stand out. `choices` has
    the same index and a column for each decision.
    """
    estimates = estimates.dropna(subset="value").sort_values("value")
    options = {name: list(column.dropna().unique()) for name, column in choices.items()}
    choices = choices.loc[estimates.index]
    estimates = layout.complete(estimates, mark="").astype({"value": float, "low": float, "high": float})
    grid_height = look.LINE * sum(len(levels) + 1 for levels in options.values())
    figure, (top, grid) = layout.canvas(2.8 + grid_height, 2, sharex=True, height_ratios=[2.4, grid_height])
    size = float(np.clip(260 / max(len(estimates), 1), 1.5, 5))

    top.vlines(estimates.index, estimates["low"], estimates["high"], color=look.COLOURS[0], alpha=0.3, lw=size / 2)
    top.plot(estimates["value"], "o", color=look.COLOURS[0], markersize=size)
    layout.guide(top, y=0)
    top.set_ylabel(layout.wrap(ylabel, 26))
    layout.plain_numbers(top.yaxis)
    top.grid(False, axis="x")

    marked = estimates[estimates["mark"] != ""]
    colours, markers = (layout.assign(marked["mark"], looks[1:]) for looks in (look.COLOURS, look.MARKERS))
    key: dict[Any, dict[str, Any]] = {name: {"color": colours[name], "marker": markers[name]} for name in colours}
    for place, row in marked.iterrows():
        top.vlines(place, row["low"], row["high"], color=colours[row["mark"]])
        top.plot(place, row["value"], **key[row["mark"]])
        grid.axvline(place, color=colours[row["mark"]], linewidth=0.8)

    labels: list[str] = []
    headings = []
    for decision, levels in options.items():
        headings.append(len(labels))
        labels.append(layout.wrap(decision, 28, 1))
        for level in levels:
            places = np.flatnonzero(choices[decision].isin([level]))
            grid.plot(places, np.full(len(places), len(labels)), "|", color=look.INK, ms=7, markeredgewidth=size / 2)
            labels.append(layout.wrap(level, 30, 1))
    grid.set_yticks(range(len(labels)), labels)
    for heading in headings:
        grid.get_yticklabels()[heading].set_fontweight("bold")
    grid.set(ylim=(len(labels) - 0.4, -0.6), xticks=[], xlabel=f"{len(estimates):,} specifications, by estimate")
    grid.grid(False)
    layout.legend(figure, key)
    return figure
