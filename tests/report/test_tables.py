"""From results to a table, a figure and their files."""

import io

import numpy as np
import pandas as pd
import pytest
from notebook_runner import run_cells

from stylevote.report import charts
from stylevote.report.columns import by_feature, columns_of, lay_out
from stylevote.report.results import result_rows

ODDS = pd.DataFrame(
    {"odds_pct": [11.04, -2.0], "low": [8.8, -np.inf], "high": [13.6, 1.0], "significant": [True, False]},
    pd.Index(["bold", "apology"], name="feature"),
)


def test_the_download_has_the_pages_rows_and_columns_as_numbers():
    shown, numbers = lay_out(columns_of(ODDS), None)
    assert shown.to_dict("list") == {
        "Feature": ["Bold", "Apology"],
        "Odds change": ["+11.0% [+8.8%,\xa0+13.6%]", "−2.0% [unbounded,\xa0+1.0%]"],
        "Significant": [True, False],
    }
    assert numbers.iloc[0].to_dict() == {
        "Feature": "Bold",
        "Odds change (% change in odds)": 11.04,
        "Odds change, low": 8.8,
        "Odds change, high": 13.6,
        "Significant": True,
    }


def test_a_column_of_lower_ends_is_no_interval():
    assert lay_out({"Best": ODDS["low"].head(1)}, None)[1].to_dict("list") == {"Feature": ["Bold"], "Best": [8.8]}


def test_a_narrow_column_has_stars():
    shown, _ = lay_out(by_feature(pd.concat({"law": ODDS.assign(battles=9)}, names=["topic"])), {"law": "Law"})
    assert shown.iloc[0].tolist() == ["Law", "9", "+11.0%*", "−2.0%"]


def test_the_papers_figures_join_by_name_and_add_no_row():
    page = run_cells(
        [
            "import pandas as pd, stylevote as sv",
            "odds = pd.Series({'Law & Justice': 1.0, 'Bees': 2.0}, name='odds_pct').rename_axis('topic')",
            "sv.table(odds, 'Bold by topic', published='topic.{}.bold')",
        ]
    )
    table = pd.read_csv(io.StringIO(page.tables["bold-by-topic"]["csv"]), index_col="Topic")
    assert table["Paper (% change in odds)"].notna().to_dict() == {"Law & Justice": True, "Bees": False}


def test_results_take_their_ids_and_units_from_their_shape():
    rows = result_rows("own", {"odds": ODDS, "battles": 7, "absent": np.nan}, None)
    assert [(row["id"], row["value"], row["low"], row["unit"]) for row in rows] == [
        ("own.odds.bold", 11.04, 8.8, "odds_pct"),
        ("own.odds.apology", -2.0, "-inf", "odds_pct"),
        ("own.battles", 7, None, "count"),
    ]
    assert result_rows("a.{}.b", pd.Series({"x": 0.5}), "correlation")[0]["id"] == "a.x.b"


@pytest.mark.filterwarnings("error")
def test_a_figure_can_be_saved_as_pdf(tmp_path):
    charts.estimates(ODDS, labels={"bold": r"$\frac$"}).savefig(tmp_path / "odds.pdf")
    assert (tmp_path / "odds.pdf").read_bytes().startswith(b"%PDF")
