"""What each section of the paper does with votes of a known shape."""

import numpy as np
import pandas as pd
import pytest

import stylevote as sv
from stylevote.analyses.simulation import World

QUICK = {"n_bootstrap": 20}


@pytest.fixture
def battles():
    table = World(14, 6000, sv.JOINT, ties=0.1).simulate().battles
    return table.assign(task=np.where(np.arange(6000) < 400, "code", "writing"))


@pytest.mark.parametrize(
    ("name", "needs"),
    [("06_depth", "`turns`"), ("07_topics", "`topic`"), ("08_robustness", "`mode`"), ("08_robustness", "`timestamp`")],
)
def test_a_section_names_the_column_that_it_lacks(run, battles, name, needs):
    assert run(name, battles, **QUICK).prose.count(f"This needs a {needs} column") == 1


def test_the_fit_by_hand_and_textstat_agree_with_the_package(run, battles):
    for method in ("paper", "corrected"):
        page = run("03_methods", battles, method=method)
        assert "The two fits agree" in page.prose and "so the two agree" in page.prose
        np.testing.assert_allclose(page.variables["gamma"], page.variables["fit"].coefficients, atol=1e-7)


def test_corrected_strata_are_small_and_share_one_scale(run, battles):
    def tasks(**parameters):
        return run("07_topics", battles, "each task", **QUICK, **parameters).variables["tasks"]

    found = tasks()
    assert list(found) == ["writing", "code"]
    pd.testing.assert_series_equal(found["code"].steps, found["writing"].steps)
    assert list(tasks(method="paper")) == ["writing"]
    own = tasks(method="paper", min_battles=0, min_stratum=300)
    assert own["code"].steps["bold"] != own["writing"].steps["bold"]


def test_a_stratum_with_too_few_battles_for_its_models_is_not_fitted():
    table = World(60, 4000).simulate().battles.assign(task=np.where(np.arange(4000) < 400, "code", "writing"))
    found = sv.fit_within(table, "task", sv.FORMATTING)
    assert (list(found), list(found.failed)) == (["writing"], ["code"])
    assert any("There is no fit for code" in caution for caution in found.summary().attrs["cautions"])


def test_fitted_apart_an_unchanging_slope_stays_the_same(run):
    """Longer conversations have differences three times as large, and the voters weigh each bold span alike."""
    random, battles = np.random.default_rng(0), World(6, 60_000, features=()).simulate().battles
    turns = random.choice([1, 3], len(battles))
    bold = turns * random.poisson(6, (2, len(battles)))
    wins = random.logistic(size=len(battles)) < 0.04 * (bold[0] - bold[1])
    battles = battles.assign(turns=turns, bold_a=bold[0], bold_b=bold[1], winner=np.where(wins, "model_a", "model_b"))
    found = run("06_depth", battles, method="paper", cap=False, **QUICK).under("depth.formatting")
    planted = 100 * np.expm1(0.04 * np.std(bold[0] - bold[1]))
    for group in ("single", "multi"):
        apart = found.loc[f"separate.{group}.bold"]
        assert apart["low"] < planted < apart["high"]
        assert apart["value"] == pytest.approx(found.at[f"{group}.bold", "value"], abs=0.1)


def test_ties_bring_a_wald_test_and_stay_out_of_position(run, battles):
    corrected, paper = (run("04_formatting", battles, method=method, **QUICK) for method in ("corrected", "paper"))
    assert "products.wald_statistic" in corrected.rows and "products.lr_statistic" not in corrected.rows
    assert "products.lr_statistic" in paper.rows
    decisive = battles.winner[battles.winner != "tie"]
    assert corrected.value("position.a_win_pct") == pytest.approx(100 * (decisive == "model_a").mean())


def test_position_steps_aside_where_one_model_is_always_a(run, battles):
    assert "keeps to one side" in run("04_formatting", battles.assign(model_a="baseline"), "side").prose


def test_a_file_that_puts_the_winner_first_has_no_sides(run, battles):
    for name, heading in (("04_formatting", "side"), ("13_stress_tests", "converge")):
        assert "one side" in run(name, battles.assign(winner="model_a"), heading).prose.lower()


def test_every_chapter_clusters_on_the_same_unit(run, battles):
    battles["voter"] = np.arange(6000) % 200
    together = run("04_formatting", battles, "Which features", **QUICK).variables["together"]
    tasks = run("07_topics", battles, "each task", **QUICK).variables["tasks"]
    assert {fit.clusters.unit for fit in (together, *tasks.values())} == {"voters"}


def test_a_joint_sample_under_half_stays_off_the_front_page(run, battles):
    def views():
        return list(run("00_overview", battles, "Who leads").variables["views"])

    assert views() == ["Raw", "Adjusted", "Formatting only", "Every feature"]
    battles.loc[:3500, "mattr_a"] = np.nan
    assert views() == ["Raw", "Adjusted", "Formatting only"]


def test_a_users_benchmarks_are_compared(run, battles, tmp_path):
    ratings = sv.fit(battles).ratings
    table = pd.DataFrame({"model": ratings.index.str.upper(), "benchmark": "Exam", "score": ratings.to_numpy()})
    table = pd.concat([table.assign(provider=list("pqrstuv") * 2), table.head(9).assign(benchmark="Quiz")])
    table.to_csv(tmp_path / "scores.csv", index=False)
    page = run("09_external", battles, benchmarks=str(tmp_path / "scores.csv"), **QUICK)
    assert page.under("external.quiz")["value"].to_dict() == {"matches": 9}
    assert page.value("external.exam.raw") == pytest.approx(1) == page.value("external.exam.kendall.raw")
    changes = page.variables["changes"]
    assert (changes["least"] <= changes["most"]).all() and (changes["high"] <= 0).all()


@pytest.mark.parametrize(
    ("name", "result"),
    [
        ("04_formatting", "formatting.together"),
        ("05_language", "joint.full"),
        ("06_depth", "depth.joint.multi"),
        ("07_topics", "task.writing"),
        ("08_robustness", "random_pairs.joint"),
    ],
)
def test_a_users_own_feature_reaches_each_section(run, battles, name, result):
    latency = np.random.default_rng(0).random((2, 6000))
    battles = battles.assign(latency_a=latency[0], latency_b=latency[1], turns=1 + np.arange(6000) % 2, mode="random")
    added, alone = (run(name, battles, features=given, **QUICK).under(result) for given in ("+latency", "latency"))
    assert {"latency", "bold"} <= set(added.index)
    assert set(alone.index) - {"battles"} == {"latency", "position"}
    with pytest.raises(sv.ParameterError, match="no feature 'latncy'"):
        run(name, battles, features="+latncy", **QUICK)
