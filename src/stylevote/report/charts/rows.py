"""Charts with a labelled row for each thing compared. They grow with their rows, so labels never meet."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from stylevote.estimates import Estimates, tidy
from stylevote.report import words
from stylevote.report.charts import layout, look
from stylevote.report.words import Labels

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_DODGE = 0.12  # inches between the series of a row
_LARGEST_ON_LINEAR_SCALE = 200  # percent change in the odds: beside a larger one, −50% would look like nothing
_LOG_TICKS = np.array([-99, -90, -75, -50, 0, 100, 300, 900, 2900, 9900])
_TALL = 30  # rows from which the scale is repeated on top


def estimates(
    results: Estimates | Mapping[str, Estimates],
    xlabel: str = "Change in the odds of winning, % per standard step",
    *,
    labels: Labels | None = None,
    groups: Labels | None = None,
    **guides: Any,
) -> Figure:
    """A result's rows with their intervals, or those of several named results side by side.

    `labels` names the rows, `groups` colours them, and `guides` go to `intervals`.
    """
    parts = []
    for series, result in results.items() if isinstance(results, Mapping) else [("", results)]:
        rows = tidy(result)
        rows["label"] = [words.row_label(row, rows.index.name, labels) for row in rows.index]
        parts.append(rows.assign(series=series, group=rows.index.map(groups or {})))
    frame = pd.concat(parts)
    is_wide = (frame["unit"].dropna() == "odds_pct").all() and frame["value"].max() > _LARGEST_ON_LINEAR_SCALE
    return intervals(frame, xlabel, log=bool(is_wide), **guides)


@look.styled()
def intervals(
    frame: pd.DataFrame, xlabel: str, *, reference: float | None = 0.0, line: float | None = None, log: bool = False
) -> Figure:
    """Estimates and their intervals, a row for each `label`, in the order given.

    `frame` has label and value, and optionally low and high, series (dodged within the row), group (colour) and
    panel. An end that is missing, infinite or far off the scale is an arrow; with both ends missing
    there is no interval. `reference` is a solid vertical line, and `line` a dashed one.
    A mark is hollow if its interval holds the reference. `log` draws percent changes on the scale of their ratios.
    """
    frame = layout.complete(frame, low=np.nan, high=np.nan, series="", group="", panel="")
    frame = frame.astype({"value": float, "low": float, "high": float})
    frame["muted"] = reference is not None and (frame["low"] <= reference) & (reference <= frame["high"])
    if log:
        frame[["value", "low", "high"]] = _log_ratio(frame[["value", "low", "high"]])
    guides = [at if at is None or not log else _log_ratio(at) for at in (reference, line)]
    # A label that comes twice gets two rows.
    repeat = frame.groupby(["panel", "series", "label"], sort=False, dropna=False).cumcount()
    frame["row"] = pd.factorize(pd.Series(list(zip(frame["label"], repeat, strict=True))))[0]
    panels = dict(list(frame.groupby("panel", sort=False)))
    # Panels with the same rows stand side by side; others are stacked, each with its own.
    shared = frame["row"].nunique() <= 1.5 * max(part["row"].nunique() for part in panels.values())
    columns = layout.columns_for(len(panels)) if shared else 1
    rows = [(frame if shared else part).drop_duplicates("row") for part in panels.values()]
    labels = [[layout.wrap(label, 30 if columns == 1 else 25) for label in part["label"]] for part in rows]

    series, groups = list(frame["series"].unique()), sorted(frame["group"].unique(), key=str)
    # Groups go in alphabetical order, so that each keeps its look from one figure to the next.
    hue, colours = ("group", groups) if groups != [""] else ("series", series)
    shape, markers = ("series", series) if series != [""] else ("group", groups)
    colour_of, marker_of = layout.assign(colours, look.COLOURS), layout.assign(markers, look.MARKERS)
    heights = [np.maximum(_heights(names), _DODGE * len(series) + 0.12) for names in labels]
    tiers = [height.sum() for height in heights[::columns]]
    titles = 0.5 * len(tiers) * (len(panels) > 1)
    figure, axes = layout.canvas(
        sum(tiers) + titles + 0.8, len(panels), columns, sharex=True, sharey=shared, height_ratios=tiers
    )
    limits = _limits(frame, guides)
    offsets = {name: (place - (len(series) - 1) / 2) * _DODGE for place, name in enumerate(series)}
    for ax, (title, part), own, names, height in zip(axes, panels.items(), rows, labels, heights, strict=True):
        centres = dict(zip(own["row"], _label_rows(ax, names, height), strict=True))
        if len(series) > 1:
            _shade_rows(ax, height)
        placed = part.assign(y=part["row"].map(centres) + part["series"].map(offsets))
        for (form, tint, muted), marks in placed.groupby([placed[shape], placed[hue], "muted"], sort=False):
            # A muted mark keeps its colour where the colour says something.
            colour = look.GREY if muted and len(colours) == 1 else colour_of[tint]
            _draw_marks(ax, marks, limits, colour, marker_of[form], hollow=bool(muted))
        layout.guide(ax, x=guides[0])
        layout.guide(ax, x=guides[1], dashed=True)
        if log:
            ax.set_xticks(_log_ratio(_LOG_TICKS), map(words.number, _LOG_TICKS))
        else:
            layout.plain_numbers(ax.xaxis, {1: 6, 2: 4, 3: 3}[columns])
        ax.set(xlim=limits, title=layout.wrap(title, 42 // columns))
    layout.label_x(figure, axes, xlabel + " (log scale)" * log)

    key: dict[Any, dict[str, Any]] = {name: {"color": look.INK, "marker": mark} for name, mark in marker_of.items()}
    key |= {name: {"color": colour, "marker": marker_of.get(name, "")} for name, colour in colour_of.items()}
    if frame["muted"].any():
        key[f"Hollow: interval includes {reference:g}"] = {"color": look.GREY, "marker": "o", "mfc": "white", "ls": ""}
    layout.legend(figure, key)
    return figure


@look.styled()
def bars(frame: pd.DataFrame, xlabel: str) -> Figure:
    """A horizontal bar for each `label`, as long as its `value`, in the order given."""
    frame = layout.complete(frame)
    labels = [layout.wrap(label, 30) for label in frame["label"]]
    heights = _heights(labels)
    figure, (ax,) = layout.canvas(heights.sum() + 0.8)
    ax.barh(_label_rows(ax, labels, heights), frame["value"].astype(float), height=0.17, color=look.COLOURS[0])
    layout.guide(ax, x=0)
    layout.plain_numbers(ax.xaxis, 5)
    layout.label_x(figure, [ax], xlabel)
    return figure


def _log_ratio(percent: Any) -> Any:
    return np.log(np.maximum(1 + percent / 100, 1e-300))


def _heights(labels: list[str]) -> np.ndarray:
    return np.array([look.LINE * (label.count("\n") + 1) + 0.08 for label in labels])


def _label_rows(ax: Axes, labels: list[str], heights: np.ndarray) -> np.ndarray:
    """Name the rows from the top down, and return their centres."""
    centres = heights.cumsum() - heights / 2
    ax.set_yticks(centres, labels)
    ax.set_ylim(heights.sum(), 0)
    ax.grid(axis="y", linestyle=":")
    ax.tick_params(labeltop=len(labels) >= _TALL)
    return centres


def _shade_rows(ax: Axes, heights: np.ndarray) -> None:
    """Band every other row, to show which marks belong together."""
    ax.grid(False, axis="y")
    for bottom, height in zip(heights.cumsum()[::2], heights[::2], strict=True):
        ax.axhspan(bottom - height, bottom, color=look.FAINT, alpha=0.4, linewidth=0, zorder=0)


def _limits(frame: pd.DataFrame, guides: list[float | None]) -> tuple[float, float]:
    """A scale that holds every estimate, and every end that would not squeeze the rest into a line."""
    values = np.append(frame["value"], np.array(guides, float))
    values = values[np.isfinite(values)] if np.isfinite(values).any() else np.zeros(1)
    widths = frame["high"] - frame["low"]
    reach = 3 * np.fmax(np.ptp(values), widths[np.isfinite(widths)].quantile(interpolation="lower"))
    ends = frame[["low", "high"]].to_numpy().ravel()
    shown = np.append(values, ends[(ends >= values.min() - reach) & (ends <= values.max() + reach)])
    margin = 0.07 * (np.ptp(shown) or 1)
    return shown.min() - margin, shown.max() + margin


def _draw_marks(
    ax: Axes, marks: pd.DataFrame, limits: tuple[float, float], colour: str, marker: str, *, hollow: bool
) -> None:
    left, right = np.add(limits, np.array([0.02, -0.02]) * np.ptp(limits))
    spans = marks.dropna(subset=["low", "high"], how="all")
    low, high = spans["low"].fillna(-np.inf), spans["high"].fillna(np.inf)
    ax.hlines(spans["y"], low.clip(left, right), high.clip(left, right), color=colour, linewidth=1 if hollow else 1.7)
    for beyond, edge, arrow in ((low < left, left, "<"), (high > right, right, ">")):
        if beyond.any():
            ax.plot(np.full(beyond.sum(), edge), spans["y"][beyond], arrow, color=colour, markersize=5)
    face = "white" if hollow else colour
    ax.plot(marks["value"], marks["y"], marker, color=colour, markerfacecolor=face, markersize=5.5, zorder=3)
