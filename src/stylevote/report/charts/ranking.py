"""A ranking under several views: as data for `book/static/ranking.js` to draw, as a download, and as a still."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

import pandas as pd

from stylevote.report.charts import layout
from stylevote.report.charts.rows import intervals
from stylevote.report.markup import one_line

if TYPE_CHECKING:
    from matplotlib.figure import Figure

TOP_IN_STILL = 10
_HEADERS = {
    "rank": "{} rank",
    "rating": "{} rating (rating points)",
    "low": "{} rating, low",
    "high": "{} rating, high",
}


def still(frame: pd.DataFrame) -> Figure:
    """The leaders of the first view, with their rating in every view."""
    rated = _rated(frame)
    models = rated["model"].drop_duplicates()
    shown = rated[rated["model"].isin(models.head(TOP_IN_STILL))]
    title = "Rating (points)" + (f", top {TOP_IN_STILL} of {len(models):,}" if len(models) > TOP_IN_STILL else "")
    labelled = shown.rename(columns={"model": "label", "rating": "value", "view": "series"})
    return intervals(labelled, title, reference=None)


def places(frame: pd.DataFrame) -> dict[str, Any]:
    """The views, and every model with its place in each: None where the view does not rate it."""
    rated = _rated(frame)
    views = list(rated["view"].unique())
    found = {(row.model, row.view): _place(row) for row in rated.itertuples()}
    models = [
        {"name": one_line(model), "places": [found.get((model, view)) for view in views]}
        for model in frame["model"].unique()
    ]
    return {"views": list(map(one_line, views)), "models": models}


def numbers(frame: pd.DataFrame) -> pd.DataFrame:
    """A row for each model, with the columns of each view side by side."""
    rated = _rated(frame)
    columns = {
        header.format(view): rows.set_index("model")[name]
        for view, rows in rated.groupby("view", sort=False)
        for name, header in _HEADERS.items()
        if rows[name].notna().any()
    }
    best_first = pd.concat([rated["model"], frame["model"]]).unique()
    return pd.DataFrame(columns).reindex(best_first).rename_axis("Model").reset_index()


def _rated(frame: pd.DataFrame) -> pd.DataFrame:
    """The rows with a rating, view by view, best first."""
    rated = layout.complete(frame.dropna(subset=["rating", "rank"])).astype(dict.fromkeys(_HEADERS, float))
    return pd.concat(part.sort_values("rank") for _, part in rated.groupby("view", sort=False))


def _place(row: Any) -> dict[str, Any]:
    place = {"rank": int(row.rank), "rating": row.rating}
    if math.isnan(row.low) and math.isnan(row.high):
        return place
    # JSON has no infinity, but JavaScript reads these words as numbers.
    return place | {
        "low": row.low if math.isfinite(row.low) else "-Infinity",
        "high": row.high if math.isfinite(row.high) else "Infinity",
    }
