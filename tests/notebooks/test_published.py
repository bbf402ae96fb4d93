"""The default book shows the whole paper with its real numbers, and those are the authors' own."""

import io
import re
import runpy

import pandas as pd
import pytest
from notebook_runner import run_notebook

import stylevote as sv
from stylevote.paper_figures import published_ratings
from stylevote.resources import DATA, ROOT

# Each table and figure of the paper: the page and exhibit that show it, and a figure of the paper that it must hold.
TABLES = {
    "the data": ("02_data", "paper-flow", "641,277"),
    "formatting": ("04_formatting", "paper-formatting", "+19.0%"),
    "rank changes": ("04_formatting", "paper-formatting-moves", "mistral-small-2603"),
    "depth": ("06_depth", "paper-depth-formatting", "−0.191"),
    "topics": ("07_topics", "paper-topic-odds", "+63.7%"),
    "tasks": ("07_topics", "paper-tasks", "44,870"),
    "measures of variety": ("08_robustness", "paper-diversity", "119,503"),
    "live ranks": ("09_external", "live", "GPT-5.3"),
    "capability benchmarks": ("09_external", "paper-benchmarks", "0.717"),
    "LMArena": ("09_external", "paper-benchmarks", "0.792"),
    "tiers": ("10_discussion", "paper-tiers", "32,439"),
}
FIGURES = {
    "Figure 1, left": ("05_language", "paper-features"),
    "Figure 1, right": ("05_language", "paper-steps"),
    "Figure 2, left": ("06_depth", "paper-depth-groups"),
    "Figure 2, right": ("06_depth", "paper-depth-deltas"),
    "Figure 3, left": ("07_topics", "paper-topics"),
    "Figure 3, right": ("07_topics", "paper-topic-depth"),
    "Figure 4": ("09_external", "paper-external"),
}


@pytest.fixture(scope="module")
def exhibits():
    """What each page shows under its heading on the paper, which is the same whatever the votes."""
    names = {page for page, *_ in (*TABLES.values(), *FIGURES.values())} | {"00_overview"}
    pages = {name: run_notebook(name, "What the paper found", source="pandalm") for name in names}
    return {(name, block["name"]): block for name, page in pages.items() for block in page.blocks if "name" in block}


@pytest.mark.parametrize("table", TABLES)
def test_each_table_of_the_paper_is_shown_with_its_numbers(exhibits, table):
    page, name, figure = TABLES[table]
    assert figure in exhibits[page, name]["html"] and "Zilinskas" in exhibits[page, name]["whose"]


@pytest.mark.parametrize("figure", FIGURES)
def test_each_figure_of_the_paper_is_drawn_from_its_numbers(exhibits, figure):
    assert exhibits[FIGURES[figure]]["kind"] == "figure" and "Zilinskas" in exhibits[FIGURES[figure]]["whose"]


def test_the_front_page_ranks_every_real_model(exhibits):
    board = pd.read_csv(io.StringIO(exhibits["00_overview", "paper-ranking"]["csv"]), index_col="Model")
    assert len(board) == 116 and board.loc["mistral-small-2603"].filter(like=" rank").tolist() == [9, 33]


def test_the_main_figure_has_all_its_intervals():
    assert sv.published("joint.full")[["low", "high"]].notna().to_numpy().sum() == 26


def test_the_shipped_results_are_what_the_script_makes(real):
    made = runpy.run_path(ROOT / "tools" / "make_results.py")["tables"](real / "authors" / "results")
    assert made == {file.name: file.read_text(encoding="utf-8") for file in (DATA / "authors").glob("*.csv")}


def test_the_result_files_agree_with_the_printed_figures():
    filed = pd.read_csv(DATA / "authors" / "results.csv", index_col="id")["value"]
    printed = sv.published().loc[filed.index]
    assert ((printed["value"] - filed).abs() <= 0.51 * 10.0 ** -printed["decimals"]).all()
    ranks = published_ratings().rank(ascending=False)
    assert (ranks["raw"] - ranks["formatting"]).eq(sv.published("formatting.rank_change")["value"]).all()


def test_the_comparison_with_benchmarks_is_recomputed():
    page = run_notebook("09_external", "What the paper found", "other ratings", source="pandalm", n_bootstrap=500)
    assert page.value("recomputed.epoch_capabilities_index.formatting_minus_raw") == pytest.approx(-0.001, abs=5e-4)
    assert "4 of 7 capability benchmarks" in page.prose


def test_the_demos_front_page_names_no_invented_model():
    page, models = run_notebook("00_overview", demo_battles=3000), sv.load("demo", demo_battles=3000)["model_a"]
    assert not re.search("|".join(map(re.escape, models.unique())), str(page.blocks).replace("\\", ""))
    assert "not yet been run on the authors' tables" in page.prose


def test_other_peoples_votes_are_human_and_a_further_source_joins_them(tmp_path):
    sv.load("vicuna80").query("judge == 'human'").drop(columns="judge").to_csv(tmp_path / "mine.csv", index=False)
    page = run_notebook("16_elsewhere", elsewhere=f"+{tmp_path / 'mine.csv'}")
    assert [len(battles) for battles in page.variables["votes"].values()] == [8931, 1760, 2997, 1760]
    assert page.value("elsewhere.with_length.mine.csv.length") == pytest.approx(
        page.value("elsewhere.with_length.vicuna80.length")
    )


def test_the_judges_chapter_says_that_their_votes_are_model_labelled():
    page = run_notebook("17_judges")
    assert all("model-labelled" in block["whose"] for block in page.blocks if "name" in block)
    assert page.value("judges.vicuna80.Bard.position") > 300
