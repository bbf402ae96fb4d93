from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import spearmanr

import stylevote as sv
from stylevote.analyses import depth, external, formatting, robustness, strata
from stylevote.analyses.arena import Arena, analysis
from stylevote.analyses.convergence import convergence
from stylevote.analyses.discussion import tiers
from stylevote.analyses.matching import check_aliases, match
from stylevote.analyses.results import slugs
from stylevote.analyses.worlds import World
from stylevote.parameters import Parameters


@pytest.fixture
def battles():
    table = World(14, 6000, sv.JOINT, ties=0.1).simulate().battles
    return table.assign(task=np.where(np.arange(6000) < 400, "code", "writing"))


def quick(battles, **parameters):
    return Arena(battles, Parameters(n_bootstrap=20, **parameters))


def scores(*rows):
    return pd.DataFrame(rows, columns=["model", "score"]).assign(provider=None)


@pytest.mark.parametrize(
    ("section", "needs"),
    [
        (depth.depth, "`turns`"),
        (strata.topics, "`topic`"),
        (robustness.random_pairs, "`mode`"),
        (robustness.weekly, "`timestamp`"),
    ],
)
def test_an_analysis_names_the_column_that_it_lacks(battles, section, needs):
    with pytest.raises(sv.NotEstimable, match=needs):
        section(quick(battles))


def test_corrected_strata_are_small_and_share_one_scale(battles):
    found = strata.tasks(quick(battles))
    assert list(found.estimates) == ["writing", "code"]
    pd.testing.assert_series_equal(found.estimates["code"].spreads, found.estimates["writing"].spreads)
    assert len({estimate.spreads["bold"] for estimate in tiers(quick(battles)).estimates.values()}) == 1
    assert list(strata.tasks(quick(battles, method="paper")).estimates) == ["writing"]
    own = strata.tasks(quick(battles, method="paper", min_battles=0), 300).estimates
    assert own["code"].spreads["bold"] != own["writing"].spreads["bold"]


def test_ties_bring_a_wald_test_and_stay_out_of_position(battles):
    assert formatting.products(quick(battles)).test == "wald"
    assert formatting.products(quick(battles, method="paper")).test == "lr"
    assert formatting.position(quick(battles)).battles == (battles.winner != "tie").sum()


def test_position_steps_aside_where_one_model_is_always_a(battles):
    with pytest.raises(sv.NotEstimable, match="side and model"):
        formatting.position(quick(battles.assign(model_a="baseline")))


def test_every_chapter_resamples_the_same_unit(battles):
    arena = quick(battles.assign(voter=np.arange(6000) % 200))
    found = [formatting.formatting(arena).together, *strata.tasks(arena).estimates.values()]
    assert {estimate.clusters.column for estimate in found} == {"voter"}


def test_a_cached_analysis_follows_its_parameters_and_its_battles(battles, tmp_path):
    def opened(**parameters):
        return Arena.open(Parameters(source=tmp_path / "votes.parquet", n_bootstrap=20, **parameters))

    def bold(arena):
        return formatting.formatting(arena).together.odds.loc["bold"]

    battles.to_parquet(tmp_path / "votes.parquet")
    edited = opened()
    edited.battles.loc[:2999, "bold_a"] = 0.0
    others = [bold(edited), bold(replace(opened(), battles=battles[:3000])), bold(opened(cap=True))]
    first = bold(opened())
    assert first["value"] == pytest.approx(sv.fit(battles, sv.FORMATTING, cap=False).odds["bold"])
    assert all(other["value"] != first["value"] for other in others)
    assert bold(opened(seed=1))["low"] != first["low"]


def test_a_users_own_analysis_is_never_stale(battles, tmp_path):
    battles.to_parquet(tmp_path / "votes.parquet")
    arena = Arena.open(Parameters(source=tmp_path / "votes.parquet"))
    assert [analysis(lambda arena, found=found: found)(arena) for found in (1, 2)] == [1, 2]


def test_a_stratum_with_too_few_battles_for_its_models_is_not_fitted():
    table = World(60, 4000).simulate().battles.assign(task=np.where(np.arange(4000) < 400, "code", "writing"))
    found = strata.tasks(quick(table))
    assert (list(found.estimates), list(found.failed)) == (["writing"], ["code"])


def test_a_file_that_puts_the_winner_first_has_no_sides(battles):
    first = quick(battles.assign(winner="model_a"))
    for steps_aside in (formatting.position, convergence):
        with pytest.raises(sv.NotEstimable, match="One side"):
            steps_aside(first)


def test_names_match_exactly_or_by_alias():
    models = pd.Index(["GPT-4o", "command-r", "command-r+", "llama-3-8b", "mistral", "phi"])
    rows = [("gpt 4O", 1), ("Command R+", 2), ("llama-3-8b-instruct", 3), ("Le Chat", 4), ("phi", 5), ("Phi", 6)]
    found = match(scores(*rows), models, {"Le Chat": "mistral"})
    assert found.scores["score"].to_dict() == {"GPT-4o": 1, "command-r+": 2, "mistral": 4}
    assert found.unmatched == {
        "llama-3-8b-instruct": "no rated model has this name",
        "phi": "it has two different scores",
        "Phi": "it has two different scores",
    }


@pytest.mark.parametrize("aliases", [{"x": "a", "y": "a"}, {"z": "a"}, {"x": "nobody"}])
def test_aliases_must_be_one_to_one_and_act(aliases):
    with pytest.raises(sv.ParameterError, match="aliases"):
        check_aliases(aliases, {"x", "y"}, {"a", "b"})


def test_a_users_benchmarks_are_compared(battles, tmp_path):
    ratings = sv.fit(battles).ratings
    table = pd.DataFrame({"model": ratings.index.str.upper(), "benchmark": "Exam", "score": ratings.to_numpy()})
    table = pd.concat([table.assign(provider=list("pqrstuv") * 2), table.head(9).assign(benchmark="Quiz")])
    table.to_csv(tmp_path / "scores.csv", index=False)
    found = external.external(quick(battles, benchmarks=tmp_path / "scores.csv"))
    assert list(found.agreements) == ["Exam"] and len(found.matches["Quiz"].scores) == 9
    agreement = found.agreements["Exam"]
    assert agreement.spearman["raw"] == pytest.approx(1) and agreement.kendall["raw"] == pytest.approx(1)
    assert (agreement.change["least"] <= agreement.change["most"]).all() and (agreement.change["high"] <= 0).all()


@given(st.integers(0, 9999))
def test_weighted_spearman_is_spearman_of_the_repeated_rows(seed):
    rng = np.random.default_rng(seed)
    first, second, weights = rng.integers(0, 6, 15), rng.normal(size=15), rng.integers(0, 4, 15)
    ours = external._spearman(pd.Series(first), pd.Series(second), weights[None])[0]
    assert ours == pytest.approx(spearmanr(first.repeat(weights), second.repeat(weights)).statistic, abs=1e-12)


def test_ids_stay_distinct():
    assert slugs(["C#", "C++", "All", "Law & Justice"], taken=["all"]) == {
        "All": "all_2",
        "C#": "c",
        "C++": "c_2",
        "Law & Justice": "law_justice",
    }
