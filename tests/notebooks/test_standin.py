"""The paper's chapters, built on a table of the authors' layout, against the values that their own code gives."""

import os
import shutil
from pathlib import Path

import pandas as pd
import pytest

from stylevote import published

# Only turn rows give the first two, and the paper's comparison with a rule that it gave up is quoted.
NOT_IN_THE_TABLES = {"data.turn_rows", "data.blank_with_reasoning", "data.think_rule.gained", "data.think_rule.lost"}


@pytest.fixture(scope="module")
def book(tmp_path_factory, fixtures, command):
    folder = tmp_path_factory.mktemp("standin")
    shutil.copytree(fixtures / "standin", folder / "tables")
    if (real := os.environ.get("STYLEVOTE_TEST_DATA")) and (scores := Path(real) / "authors/results").exists():
        shutil.copytree(scores, folder / "tables/results", copy_function=shutil.copyfile)
        (folder / "tables/results").chmod(0o755)
    done = command("build", "--source", "tables", "--out", "book", "--only", "scorecard", cwd=folder)
    assert done.returncode == 0, done.stderr
    return folder / "book"


@pytest.fixture(scope="module")
def results(book):
    return pd.read_csv(book / "results.csv", index_col="id")


@pytest.fixture(params=["own", "external"])
def part(request):
    """Chooses the ids that need the authors' benchmark scores, or all the others."""
    if request.param == "external":
        request.getfixturevalue("real")
    return lambda table: table[table.index.str.startswith("external.") == (request.param == "external")]


def test_every_expected_value_comes_back(results, fixtures, part):
    expected = pd.read_csv(fixtures / "standin-expected.csv", index_col="id")
    assert len(expected) == 779
    compared = part(expected).join(results.add_prefix("our_"))
    right = ((compared.our_value - compared.value).abs() <= compared.tolerance) & (compared.our_unit == compared.unit)
    assert right.all(), compared[~right].to_string()


def test_the_intervals_match(results, fixtures):
    compared = pd.read_csv(fixtures / "standin-intervals.csv", index_col="id").join(results.add_prefix("our_"))
    for end in ("low", "high"):
        right = (compared[f"our_{end}"] - compared[end]).abs() <= compared.tolerance
        assert right.all(), compared[~right].to_string()


def test_every_published_figure_is_computed_with_its_interval(results, part):
    figures = part(published())
    assert set(figures.index) - set(results.index) <= NOT_IN_THE_TABLES
    assert results.loc[figures.index[figures.low.notna()], ["low", "high"]].notna().all(axis=None)


def test_the_scorecard_has_every_figure_and_no_verdict(book):
    card = pd.read_csv(next((book / "tables").glob("*scorecard.csv")))
    assert card["Id"].tolist() == published().index.tolist()
    assert "Verdict" not in card and card["This run"].notna().sum() > 200
    assert "Not yet: the battle-level results" in next((book / "html").rglob("11_scorecard.html")).read_text("utf-8")


def test_every_page_says_that_the_votes_are_simulated(book):
    pages = [page for page in (book / "html").rglob("[01]?_*.html") if not page.name.startswith(("00", "01"))]
    assert len(pages) == 10
    assert all("marked as simulated" in page.read_text("utf-8") for page in pages)
