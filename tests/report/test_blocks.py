import json

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from rendered_book import shown_by

import stylevote as sv
from stylevote.report import charts, markup
from stylevote.report.blocks import BLOCK_MIME, Figure, Note, Table, Text


def cells(values):
    bundle = Table("t", pd.DataFrame({"x": values}), "Caption")._repr_mimebundle_()
    return BeautifulSoup(bundle["text/html"], "html.parser").select("td")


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
    assert all(cell["class"] == ["word"] for cell in cells(["01-ai", "7b-chat", "4o", "124 voters and 13 prompts"]))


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


def test_row_names_that_start_with_a_number_are_words():
    frame = pd.DataFrame({"Section": ["2 Data", "4.1 Formatting"], "Figures": [1, 2]})
    row = BeautifulSoup(Table("t", frame, "Caption")._repr_mimebundle_()["text/html"], "html.parser").tbody.tr
    assert [cell["class"] for cell in row] == [["word", "row-name"], ["number"]]


def test_counts_with_gaps_are_saved_as_whole_numbers():
    assert markup.csv_text(pd.DataFrame({"n": [3, None], "x": [0.5, np.inf]})) == "n,x\n3,0.5\n,inf\n"


def test_a_ranking_needs_no_intervals_and_keeps_models_without_a_rating():
    view = pd.DataFrame({"score": [np.nan, 990, 1010], "rank": [np.nan, 2, 1]}, ["new", "b", "a"])
    block = shown_by(sv.ranking, {"Raw": view}, "Caption", "Alt", name="published")._repr_mimebundle_()[BLOCK_MIME]
    models = json.loads(json.dumps(block, allow_nan=False))["ranking"]["models"]
    assert [model["places"] for model in models] == [
        [None],
        [{"rank": 2, "rating": 990}],
        [{"rank": 1, "rating": 1010}],
    ]
    assert block["csv"] == "Model,Raw rank,Raw rating (rating points)\na,1,1010\nb,2,990\nnew,,\n"
