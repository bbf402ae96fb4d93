"""The scatter plot, and where its labels go."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from stylevote.report.charts import layout, look

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_DIRECTIONS = ((1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (-1, 1), (1, -1), (-1, -1))
_DISTANCES = (6, 16, 30, 48)  # points
_MAY_COVER = 1  # a label that would hide more of the points is left out


@look.styled()
def scatter(frame: pd.DataFrame, xlabel: str, ylabel: str, *, diagonal: bool = False) -> Figure:
    """Points at `x` and `y`, optionally by `series`. A row with a `label` is named if there is room, first come."""
    frame = layout.complete(frame, label="", series="").astype({"x": float, "y": float})
    frame = frame[np.isfinite(frame["x"]) & np.isfinite(frame["y"])]
    colours, markers = layout.assign(frame["series"], look.COLOURS), layout.assign(frame["series"], look.MARKERS)
    figure, (ax,) = layout.canvas(4.4)
    size = 36 if len(frame) < 150 else 16
    for name, part in frame.groupby("series", sort=False):
        ax.scatter(part["x"], part["y"], size, colours[name], marker=markers[name], alpha=0.85, edgecolors="white")
    ax.margins(0.08)
    if diagonal:
        layout.diagonal_guide(ax)
    ax.set(xlabel=layout.wrap(xlabel, 60), ylabel=layout.wrap(ylabel, 44))
    layout.plain_numbers(ax.xaxis)
    layout.plain_numbers(ax.yaxis)
    layout.legend(figure, {name: {"color": colours[name], "marker": markers[name], "ls": ""} for name in colours})
    if (frame["label"] != "").any():
        # Labels are placed by measuring, so nothing may move afterwards.
        figure.draw_without_rendering()
        figure.set_layout_engine("none")
        _name_points(ax, frame, figure.dpi / 72)
    return figure


def _name_points(ax: Axes, frame: pd.DataFrame, pixels_per_point: float) -> None:
    """Put each label in the nearest place that is inside the axes, clear of other labels and over fewest points."""
    from matplotlib.transforms import Bbox

    points = ax.transData.transform(frame[["x", "y"]].to_numpy())
    taken: list[Bbox] = []
    for label, point in zip(frame["label"], points, strict=True):
        if label == "":
            continue
        text = ax.text(0, 0, layout.wrap(label, 26, 2), fontsize=9, ha="center", va="center")
        half = np.array(text.get_window_extent().size) / 2 + 2
        centres = [
            point + np.multiply(direction, half + distance * pixels_per_point / np.hypot(*direction))
            for distance in _DISTANCES
            for direction in _DIRECTIONS
        ]
        boxes = [Bbox([centre - half, centre + half]) for centre in centres]
        free = [box for box in boxes if ax.bbox.count_contains(box.corners()) == 4 and not box.count_overlaps(taken)]
        covered = [box.padded(3).count_contains(points) for box in free]
        if not free or min(covered) > _MAY_COVER:
            text.remove()
            continue
        box = free[np.argmin(covered)]
        taken.append(box)
        centre, start, end = ax.transData.inverted().transform([half + box.min, point, point.clip(box.min, box.max)])
        text.set_position(centre)
        ax.plot(*zip(start, end, strict=True), color=look.GREY, linewidth=0.6, scalex=False, scaley=False)
