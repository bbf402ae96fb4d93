import json

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup

from stylevote.report import charts, markup
from stylevote.report.blocks import BLOCK_MIME, Figure, Note, Ranking, Table, Text


def cells(values):
    bundle = Table("t", pd.DataFrame({"x": values}), "Caption")._repr_mimebundle_()
    return BeautifulSoup(bundle["text/html"], "html.parser").select("td")


def ranking(models):
    ratings = 1500.0 - np.arange(models)
    names = [f"m{place}" for place in range(models)]
    views = [
        pd.DataFrame({"model": order, "view": view, "rating": ratings, "rank": range(1, models + 1)})
        for view, order in (("Raw", names), ("Adjusted", names[::-1]))
    ]
    frame = pd.concat(views)
    return frame.assign(low=frame["rating"] - 5, high=frame["rating"] + 5)


@pytest.mark.parametrize(
    ("values", "shown"),
    [
        ([1200, -3], ["1,200", "−3"]),
        ([1.234, None, -0.001], ["1.23", "–", "0.00"]),
        ([0.04, 1e-9], ["0.040", "<0.001"]),
        ([0.5, np.inf], ["0.500", "∞"]),
        (pd.array([1, None], dtype="Int64"), ["1", "–"]),
        ([True, False], ["yes", "no"]),
        (["007", None], ["007", "–"]),
        ([], []),
    ],
)
def test_cells_read_well_by_default(values, shown):
    assert [cell.text for cell in cells(values)] == shown


def test_written_estimates_sort_by_their_leading_number():
    column = cells(["−3.1% [−5.0, −1.2]", "+1,200 points", "<0.001", "3–7", "not run"])
    assert [cell.get("data-value") for cell in column] == ["-3.1", "1200", "0.001", "3", None]
    assert all(cell["class"] == ["number"] for cell in column)


def test_names_that_start_with_digits_are_words():
    assert all(cell["class"] == ["word"] for cell in cells(["01-ai", "7b-chat", "4o"]))


def test_the_csv_holds_the_data_behind_the_table():
    table = Table("t", pd.DataFrame({"Odds": ["+3%"]}), "Caption", data=pd.DataFrame({"odds": [3.04]}))
    assert table._repr_mimebundle_()[BLOCK_MIME]["csv"] == "odds\n3.04\n"


def test_jupyterlab_sees_no_raw_markup():
    words = f"See **this** and {markup.ref('t')}."
    frame = pd.DataFrame({"label": ["a"], "value": [1.0]})
    figure = Figure("f", charts.bars(frame, "x"), words, "Bars")
    for block in (Text(words), Note(words, "Title", "tip"), Table("t", frame, words), figure):
        page = BeautifulSoup(block._repr_mimebundle_()["text/html"], "html.parser")
        assert "See this and “t”." in page.get_text()
        assert page.a["href"] == "#exhibit-t"


@pytest.mark.parametrize(("models", "shown"), [(5, 5), (500, 20)])
def test_the_ranking_holds_each_views_own_leaders(models, shown):
    chart = Ranking("r", ranking(models), "Caption", "Alt")._repr_mimebundle_()[BLOCK_MIME]["chart"]
    (rows,) = chart["datasets"].values()
    adjusted = [row for row in rows if row["view"] == "Adjusted"]
    assert len(adjusted) == shown
    assert (adjusted[0]["label"], adjusted[0]["move"]) == (f"1. m{models - 1}", f"▲ {models - 1}")
    assert adjusted[0]["95% interval"] == "1495 to 1505"
    assert (f"top 20 of {models}" in json.dumps(chart)) == (shown < models)


def test_the_ranking_takes_models_without_a_rating_or_an_interval():
    frame = ranking(3).reset_index(drop=True)
    frame.loc[0, "high"] = np.inf
    frame.loc[1, ["rating", "low", "high", "rank"]] = np.nan
    bundle = Ranking("r", frame, "Caption", "Alt")._repr_mimebundle_()
    (rows,) = json.loads(json.dumps(bundle, allow_nan=False))[BLOCK_MIME]["chart"]["datasets"].values()
    assert [(row["Model"], row["95% interval"]) for row in rows[:2]] == [("m0", "none"), ("m2", "1493 to 1503")]
