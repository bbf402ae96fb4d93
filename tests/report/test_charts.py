from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from matplotlib.text import Text

from stylevote.errors import NotEstimable
from stylevote.report import charts
from stylevote.report.charts import look

LONG = "a-model-with-a-very-long-name-2026-instruct-preview"

pytestmark = pytest.mark.filterwarnings("error")


def estimates(labels, **columns):
    values = np.random.default_rng(0).normal(1000, 80, len(labels))
    return pd.DataFrame({"label": labels, "value": values, "low": values - 20, "high": values + 20, **columns})


def names(count):
    return [LONG, *(f"model-{number}" for number in range(count - 1))]


def curves(panels):
    x = np.array([1000, 3000, 10_000, 100_000])
    return pd.concat(pd.DataFrame({"x": x, "y": x**0.1, "series": s, "panel": p}) for s in "ab" for p in panels)


def drawn_boxes(figure, monkeypatch):
    """Where each piece of text lands, by its words."""
    boxes = []

    def record(text, renderer):
        if text.get_visible() and text.get_text():
            boxes.append((text.get_text(), text.get_window_extent(renderer)))

    with look.styled():
        monkeypatch.setattr(Text, "draw", record)
        figure.draw_without_rendering()
    return boxes


CHARTS = {
    "few rows": lambda: charts.intervals(estimates(names(1)), "A long label for the axis " * 4),
    "many rows": lambda: charts.intervals(estimates(names(120)), "Rating"),
    "panels": lambda: charts.intervals(
        pd.concat(estimates(names(4), series=s, panel=p) for s in (LONG, "b") for p in ("Bold", "Code blocks", "c")),
        "Rating",
        reference=None,
    ),
    "stacked": lambda: charts.intervals(estimates(names(6), panel=list("aaaabb"), group=list("xyxyxy")), "Rating"),
    "groups": lambda: charts.intervals(
        estimates(names(5), group=["Formatting", "Length", "Readability", "Sentences", "Vocabulary"]), "Rating"
    ),
    "bars": lambda: charts.bars(estimates(names(8)).assign(value=lambda frame: 300 * frame["value"]), "Battles"),
    "scatter": lambda: charts.scatter(
        estimates(names(60)).rename(columns={"value": "x", "low": "y"}), "Raw", "Adjusted", diagonal=True
    ),
    "lines": lambda: charts.lines(curves("pqrst"), "Votes", "Power", logx=True, reference=2),
    "one log panel": lambda: charts.lines(curves("p"), "Votes", "Power", logx=True),
    "dates": lambda: charts.lines(
        pd.DataFrame({"x": pd.date_range("2025-01-01", periods=89, freq="W", tz="UTC"), "y": range(89)}), "Week", "n"
    ),
    "specifications": lambda: charts.specification_curve(
        estimates(names(8), mark=["Ours"] + [None] * 7),
        pd.DataFrame({"Cap": [True, False] * 4, "Controls": list("aabbccdd")}),
        "Change in odds (%)",
    ),
}


@pytest.mark.parametrize("name", CHARTS)
def test_labels_neither_overlap_nor_leave_the_figure(name, monkeypatch):
    figure = CHARTS[name]()
    boxes = drawn_boxes(figure, monkeypatch)
    assert len(boxes) > 3
    assert [(a, b) for (a, one), (b, other) in combinations(boxes, 2) if one.padded(-0.5).overlaps(other)] == []
    assert [words for words, box in boxes if figure.bbox.padded(1).count_contains(box.corners()) < 4] == []


def test_names_show_as_typed(awkward_names):
    svg = look.to_svg(charts.intervals(estimates(awkward_names, group="_hidden by matplotlib"), "x"))
    written = {element.text for element in ElementTree.fromstring(svg).findall(".//{*}text")}
    assert {*awkward_names, "_hidden by matplotlib"} <= written


def test_an_end_off_the_scale_is_an_arrow_and_no_interval_is_none():
    frame = pd.DataFrame(
        {"label": list("abcd"), "value": [1, 2, 3, 4], "low": [-1e9, 1, None, 3], "high": [2, np.inf, None, 5]}
    )
    (ax,) = charts.intervals(frame, "x").axes
    rows = dict(zip(ax.get_yticks(), "abcd", strict=True))
    arrows = {
        line.get_marker(): [rows[y] for y in line.get_ydata()] for line in ax.lines if line.get_marker() in ("<", ">")
    }
    assert arrows == {"<": ["a"], ">": ["b"]}
    assert -1 < ax.get_xlim()[0] < 0 and 5 < ax.get_xlim()[1] < 6


def test_each_estimate_is_drawn_on_its_own_row():
    frame = pd.DataFrame({"label": list("abba"), "value": [1, 2, 3, 4], "series": list("ppqq")})
    (ax,) = charts.intervals(frame, "x", reference=None).axes
    points = [point for line in ax.lines for point in line.get_xydata()]
    nearest = {x: ax.get_yticklabels()[np.abs(ax.get_yticks() - y).argmin()].get_text() for x, y in points}
    assert nearest == {1: "a", 2: "b", 3: "b", 4: "a"}


def test_a_group_keeps_its_colour_whatever_the_order_of_rows():
    frame = pd.DataFrame({"label": list("abc"), "value": [1, 2, 3], "group": list("zxy")})
    figures = [charts.intervals(rows, "x", reference=None) for rows in (frame, frame[::-1])]
    first, second = ({line.get_xdata()[0]: line.get_color() for line in figure.axes[0].lines} for figure in figures)
    assert first == second
    assert len(set(first.values())) == 3


def test_a_specification_stays_above_its_choices():
    frame = pd.DataFrame({"value": [3, 1, 2], "low": 0, "high": 4}, index=[7, 8, 9])
    top, grid = charts.specification_curve(frame, pd.DataFrame({"Cap": ["on", "off", "off"]}, [7, 8, 9]), "y").axes
    assert list(top.lines[0].get_ydata()) == [1, 2, 3]
    assert [list(line.get_xdata()) for line in grid.lines] == [[2], [0, 1]]


@pytest.mark.parametrize("chart", [charts.intervals, charts.bars])
def test_an_empty_chart_is_refused(chart):
    with pytest.raises(NotEstimable, match="nothing to draw"):
        chart(estimates([]), "x")


def test_the_same_chart_is_the_same_file():
    assert look.to_svg(CHARTS["few rows"]()) == look.to_svg(CHARTS["few rows"]())


def test_a_halving_and_a_doubling_are_equally_far_from_zero_beside_a_large_estimate():
    (axes,) = charts.estimates(pd.Series({"half": -50.0, "double": 100.0, "large": 900.0}, name="odds_pct")).axes
    drawn = next(line.get_xdata() for line in axes.lines if len(line.get_xdata()) == 3)
    np.testing.assert_allclose(drawn, np.log([0.5, 2, 10]))
    assert dict(zip(axes.get_xticks(), axes.get_xticklabels(), strict=True))[np.log(2)].get_text() == "100"
