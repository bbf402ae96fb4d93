"""The front page's ranking: an Altair chart with a switch between views, and a still of it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import pandas as pd

from stylevote.report.charts import layout, look
from stylevote.report.charts.rows import intervals
from stylevote.report.markup import one_line

if TYPE_CHECKING:
    from matplotlib.figure import Figure

TOP = 20  # models that fit on one screen
TOP_IN_STILL = 10


def still(frame: pd.DataFrame) -> Figure:
    """The leaders of the first view, with their rating in every view."""
    rated = _rated(frame)
    leaders = rated["model"].drop_duplicates().head(TOP_IN_STILL)
    shown = rated[rated["model"].isin(leaders)].rename(columns={"model": "label", "rating": "value", "view": "series"})
    return intervals(shown, _axis_title(rated, TOP_IN_STILL), reference=None)


def interactive(frame: pd.DataFrame) -> dict[str, Any]:
    """The Vega-Lite specification. Each view shows its own leaders, and how far they are from the first view."""
    import altair as alt

    rated = _rated(frame)
    views = list(rated["view"].unique())
    rows = _rows(rated, views[0])
    ends = rows[["rating", "low", "high", "start"]].stack().dropna()
    margin = 0.03 * (ends.max() - ends.min() or 1)
    scale = alt.Scale(domain=[ends.min() - margin, ends.max() + margin], nice=False)
    view = alt.param(name="view", value=views[0], bind=alt.binding_radio(options=views, name="Ranking "))
    label_room = alt.ExprRef(expr="max(130, containerSize()[0] * 0.4)")
    base = alt.Chart().encode(
        y=alt.Y("label:N", sort=None, title=None, axis=alt.Axis(labelLimit=label_room, ticks=False, domain=False))
    )

    def x(field: str) -> alt.X:
        return alt.X(f"{field}:Q", scale=scale, title=_axis_title(rated, TOP), axis=alt.Axis(tickCount=5, format="d"))

    hints = [alt.Tooltip(f"{name}:N") for name in ("Model", "Rank", "Rating", "95% interval")]
    key = f"○ {views[0].lower()} rating; ▲▼ ranks gained or lost"
    chart = alt.layer(
        base.mark_rule(color=look.COLOURS[0], strokeWidth=2).encode(x=x("low"), x2="high:Q"),
        base.mark_point(color=look.GREY, size=45, strokeWidth=1.2).encode(x=x("start")),
        base.mark_circle(color=look.COLOURS[0], size=75, opacity=1).encode(x=x("rating")),
        base.mark_text(align="left", dx=6, color="currentColor", x="width").encode(text="move:N"),
        # The whole row answers the pointer, since a dot is hard to hit with a finger.
        base.mark_bar(opacity=0.001, x=0, x2="width").encode(tooltip=hints),
        title=alt.Title(key, orient="bottom", anchor="end", color="currentColor", fontSize=11, fontWeight="normal"),
        data=alt.InlineData(values=rows.astype(object).where(rows.notna(), None).to_dict("records")),
    )
    height = 80 + 15 * int(rows["view"].value_counts().max())
    ink = {"labelColor": "currentColor", "titleColor": "currentColor", "labelFontSize": 12, "titleFontSize": 12}
    return (
        chart.add_params(view)
        .transform_filter(alt.datum.view == view)
        .properties(width="container", height=height, autosize=alt.AutoSizeParams(type="fit-x", resize=True))
        .configure(background="transparent", font="system-ui, sans-serif")
        .configure_axis(**ink, titleFontWeight="normal", gridColor=look.GREY, gridOpacity=0.25)
        .configure_view(stroke=None)
        .to_dict()
    )


def _rated(frame: pd.DataFrame) -> pd.DataFrame:
    """The rows with a rating, view by view, best first."""
    rated = layout.complete(frame.dropna(subset=["rating", "rank"]))
    rated = rated.astype(dict.fromkeys(["rating", "low", "high", "rank"], float))
    return pd.concat(part.sort_values("rank") for _, part in rated.groupby("view", sort=False))


def _axis_title(rated: pd.DataFrame, top: int) -> str:
    models = rated["model"].nunique()
    return "Rating (points)" + (f", top {top} of {models:,}" if models > top else "")


def _rows(rated: pd.DataFrame, first_view: str) -> pd.DataFrame:
    first = rated[rated["view"] == first_view].set_index("model")
    top = rated.groupby("view", sort=False).head(TOP)
    names = top["model"].map(one_line)
    # A phone shows only the start of a label, so it should not be spent on "provider/".
    short = names.str.replace(r"^[^/\s]+/(?=.)", "", regex=True)
    labels = short if short.nunique() == names.nunique() else names
    climbs = top["model"].map(first["rank"]) - top["rank"]
    bounded = top[["low", "high"]].abs().lt(float("inf")).all(axis=1)
    return top[["view", "rating"]].assign(
        low=top["low"].where(bounded),
        high=top["high"].where(bounded),
        start=top["model"].map(first["rating"]),
        label=[f"{rank:.0f}. {name}" for rank, name in zip(top["rank"], labels, strict=True)],
        move=[f"▲ {climb:.0f}" if climb > 0 else f"▼ {-climb:.0f}" if climb < 0 else "" for climb in climbs],
        Model=names,
        Rank=top["rank"].map("{:.0f}".format),
        Rating=top["rating"].map("{:.0f}".format),
        **{"95% interval": top.apply("{0.low:.0f} to {0.high:.0f}".format, axis=1).where(bounded, "none")},
    )
