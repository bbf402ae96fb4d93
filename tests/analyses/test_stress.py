import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit

import stylevote as sv
from stylevote.analyses.arena import Arena, attempt
from stylevote.analyses.convergence import convergence
from stylevote.analyses.leaderboard import leaderboard
from stylevote.analyses.recipes import RECIPES
from stylevote.analyses.stress import methods as method_test
from stylevote.analyses.stress.curve import curve
from stylevote.analyses.stress.interactions import interactions
from stylevote.analyses.stress.losses import losses, mean_gain
from stylevote.analyses.stress.methods import methods
from stylevote.analyses.stress.prediction import (
    cross_validated,
    forward,
    held_out_chances,
    later_periods,
    whole_clusters,
)
from stylevote.analyses.stress.scale import depth_scales
from stylevote.analyses.stress.vocabulary import vocabulary
from stylevote.analyses.worlds import World
from stylevote.model.clusters import Clusters
from stylevote.parameters import Parameters
from stylevote.report.blocks import Table, Text
from stylevote.report.chapters import stress, stress_curve, stress_fitting, stress_prediction
from stylevote.report.context import Context
from stylevote.sources import prepare

PAPER = Parameters(method="paper")
STEPS = {"ratings": (), "formatting": ("bold", "lists")}


def voted(log_odds, **columns):
    """Battles between six equal models, whose voters follow the log-odds."""
    random, size = np.random.default_rng(99), len(log_odds)
    a = random.integers(6, size=size)
    b = (a + random.integers(1, 6, size=size)) % 6
    winner = np.where(random.random(size) < expit(log_odds), "model_a", "model_b")
    sides = {f"{name}_{side}": pair[at].astype(float) for name, pair in columns.items() for at, side in enumerate("ab")}
    names = np.array(list("uvwxyz"))
    return pd.DataFrame({"model_a": names[a], "model_b": names[b], "winner": winner} | sides)


def gap(pair):
    return pair[0] - pair[1]


def prose(view, arena, *results):
    """What a view says in its paragraphs and tables."""
    context = Context(arena.provenance, arena.method, arena.parameters, len(arena.battles), None)
    blocks = list(view(context, *results))
    tables = [block._repr_mimebundle_()["text/html"] for block in blocks if isinstance(block, Table)]
    return " ".join([block.markdown for block in blocks if isinstance(block, Text)] + tables)


@pytest.fixture(scope="module")
def full():
    """Every feature, with ties, voters, depth and time."""
    battles = World(models=8, battles=3000, features=sv.JOINT, ties=0.2, voters=150).simulate(1).battles
    times = pd.Timestamp("2025-01-01", tz="UTC") + pd.to_timedelta(
        np.random.default_rng(0).integers(40, size=3000), "D"
    )
    return Arena(battles.assign(timestamp=times, turns=1 + np.arange(3000) % 3))


def conversations(scale, fading=0.0):
    random = np.random.default_rng(0)
    turns = random.choice([1, 1, 2, 6], 40_000)
    bold = random.poisson(turns * random.gamma(2, 2, (2, len(turns))))
    seen = {
        "difference": 0.03 * gap(bold),
        "per_turn": 0.12 * gap(bold) / turns,
        "relative": gap(bold) / np.maximum(bold.sum(axis=0), 1),
    }[scale]
    return Arena(voted(seen * (1 - fading * (turns > 1)), bold=bold).assign(turns=turns), PAPER)


@pytest.mark.parametrize("scale", ["per_turn", "relative"])
def test_unchanging_voters_show_a_depth_effect_on_the_papers_scale_but_not_on_their_own(scale):
    arena = conversations(scale)
    found = depth_scales(arena)
    assert found.slopes["difference"].delta.at["bold", "high"] < 0
    assert found.slopes["difference"].p < 0.001
    assert not found.slopes[scale].delta.at["bold", "significant"]
    assert found.best == scale
    assert "only on a scale that fits worse" in prose(stress.depth, arena, found)


def test_voters_who_follow_the_totals_show_no_depth_effect_on_them():
    found = depth_scales(conversations("difference"))
    assert found.best in ("difference", "uncapped")
    assert found.slopes["uncapped"].p > 0.05
    assert found.slopes["per_turn"].delta.at["bold", "low"] > 0


def test_voters_who_do_change_with_depth_show_it_on_every_scale():
    arena = conversations("relative", fading=0.7)
    found = depth_scales(arena)
    assert all(slopes.delta.at["bold", "high"] < 0 for slopes in found.slopes.values())
    assert "do not explain the depth effect away" in prose(stress.depth, arena, found)


def wordy(taste):
    """Voters follow log length, and TTR is MATTR less a term in log length."""
    random = np.random.default_rng(0)
    size, mattr = random.normal(6, 1, (2, 20_000)), random.normal(0.8, 0.05, (2, 20_000))
    ttr = mattr - 0.05 * size + random.normal(0, 0.01, size.shape)
    hdd = mattr + random.normal(0, 0.01, size.shape)
    return Arena(voted(0.6 * gap(size) + taste * gap(mattr), length=np.exp(size), ttr=ttr, mattr=mattr, hdd=hdd), PAPER)


def test_mattr_that_only_stands_in_for_length_vanishes_without_ttr_and_with_log_length():
    arena = wordy(0)
    found = vocabulary(arena)
    for measure in ("mattr", "hdd"):
        verdicts = found.odds(measure)["significant"]
        assert verdicts["joint"]
        assert not verdicts[["without_ttr", "both"]].any()
    assert "depends on its neighbours" in prose(stress.vocabulary, arena, found)


def test_a_taste_for_mattr_survives_every_variant():
    arena = Arena(wordy(4).battles.drop(columns=["hdd_a", "hdd_b"]), PAPER)
    found = vocabulary(arena)
    assert (found.odds("mattr")["low"] > 0).tolist() == [True] * 4
    text = prose(stress.vocabulary, arena, found)
    assert "does not explain it away" in text
    assert "HD-D is not tested" in text


@pytest.mark.parametrize("method", ["paper", "corrected"])
def test_the_symmetric_term_finds_an_interaction_that_the_papers_term_misses(method):
    headers, bold = np.random.default_rng(0).poisson(3, (2, 2, 10_000))
    arena = Arena(voted(0.06 * gap(headers * bold), headers=headers, bold=bold), Parameters(method=method))
    found = interactions(arena)
    symmetric, papers = found.kinds["within_answers"], found.kinds["of_contrasts"]
    assert symmetric.p < 0.001
    assert symmetric.odds.at["headers_x_bold", "low"] > 0
    assert papers.p > 0.05
    assert not papers.odds["significant"].any()
    assert "the paper's term misses it" in prose(stress.pairs, arena, found)


def test_long_tails_do_not_invent_interactions():
    found = []
    for seed in range(20):
        random = np.random.default_rng(seed)
        counts = random.poisson(np.exp(1.6 * random.normal(size=(2, 1500)) + random.normal(size=(5, 2, 1500))))
        battles = voted(0.001 * gap(counts[0]), **dict(zip(sv.FORMATTING, counts, strict=True)))
        found += [pairs.p < 0.05 for pairs in interactions(Arena(battles, PAPER)).kinds.values()]
    assert np.mean(found) <= 0.15


@pytest.fixture(scope="module")
def fits(full):
    return curve(full)


@pytest.mark.parametrize("recipe", RECIPES)
def test_the_curves_recipes_are_the_leaderboards(full, fits, recipe):
    board, (fit,) = leaderboard(full, recipe=recipe), fits.fits.index[fits.fits["recipe"] == recipe]
    np.testing.assert_allclose(fits.ratings.loc[board.rated.index, fit], board.rated["rating_adjusted"], atol=1e-9)
    assert fits.ranks.loc[board.rated.index, fit].tolist() == board.rated["rank_adjusted"].tolist()
    if "bold" in board.controls:
        assert fits.odds["bold"].loc[fit].to_dict() == pytest.approx(board.estimate.odds.loc["bold"].to_dict())


def test_the_curve_has_48_distinct_fits_even_without_ties_and_whatever_the_cap(full, fits):
    assert fits.fits["recipe"].isna().sum() == 96
    decisive = curve(Arena(full.battles.query("winner != 'tie'").drop(columns="voter"), Parameters(cap=True)))
    grid = decisive.fits.index[decisive.fits["recipe"].isna()]
    assert len(grid) == decisive.odds["bold"].loc[grid, "value"].nunique() == 48


def test_a_fit_on_few_of_the_votes_gives_no_rank(full):
    battles = full.battles[["model_a", "model_b", "winner", "bold_a", "bold_b", "mattr_a", "mattr_b"]]
    found = curve(Arena(battles.assign(mattr_a=battles["mattr_a"].where(battles.index < 1000))))
    assert len(found.odds["mattr"]) == 8
    assert set(found.ranks) == set(found.fits.index) - set(found.odds["mattr"].index)


def test_folds_keep_clusters_whole_and_test_each_battle_once(full):
    assert cross_validated(Arena(full.battles, PAPER)).clusters.column == "voter"
    splits, voters = whole_clusters(full.everything, Clusters("voter", 150, {}), 0), full.battles["voter"].to_numpy()
    assert sorted(np.concatenate([test for _, test in splits])) == list(range(len(voters)))
    assert all(set(voters[train]).isdisjoint(voters[test]) for train, test in splits)


def test_forecasts_use_only_earlier_votes(full):
    times, splits = full.battles["timestamp"], later_periods(full.everything)
    assert len(splits) == 5
    assert all(times.iloc[train].max() < times.iloc[test].min() for train, test in splits)


@pytest.mark.parametrize("method", ["paper", "corrected"])
def test_a_prediction_owes_nothing_to_the_other_test_battles_or_to_its_own_vote(full, method):
    arena, split = Arena(full.battles, Parameters(method=method)), [(np.arange(2000), np.arange(2000, 3000))]
    tampered = full.battles.copy()
    tampered.loc[2000:, "winner"] = "model_a"
    tampered.loc[2500:, "bold_a"] *= 1000  # would move the cap, the centre and the SD
    honest = held_out_chances(arena, arena.everything, STEPS, split)
    other = replace(arena, battles=tampered)
    pd.testing.assert_frame_equal(held_out_chances(other, other.everything, STEPS, split).loc[:2499], honest.loc[:2499])
    assert honest.notna().all(axis=None)


def test_style_helps_only_where_voters_follow_it():
    bold, *noise = np.random.default_rng(0).poisson(5, (5, 2, 4000))
    columns = dict(zip(sv.FORMATTING, [bold, *noise], strict=True))
    followed, ignored = (cross_validated(Arena(voted(size * gap(bold), **columns))) for size in (0.3, 0))
    assert followed.gains.at["formatting", "low"] > 0
    assert followed.scores.at["formatting", "calibration_error"] < 0.04
    assert ignored.gains.at["formatting", "low"] < 0
    assert ignored.scores.at["formatting", "log_loss"] == pytest.approx(np.log(2), abs=0.005)


def test_the_gain_is_the_gap_between_scikit_learns_scores_with_ties_too(full):
    found = cross_validated(full)
    loss = found.scores["log_loss"]
    np.testing.assert_allclose(found.gains["value"], loss["ratings"] - loss.drop("ratings"), atol=1e-12)


def test_a_model_that_arrives_late_is_counted_and_not_predicted(full):
    battles = full.battles.copy()
    last = battles["timestamp"] == battles["timestamp"].max()
    battles.loc[last, "model_a"] = "newcomer"
    assert forward(Arena(battles)).unscored == last.sum()


@given(st.integers(0, 1000), st.integers(2, 40))
def test_the_interval_of_a_gain_is_statsmodels_clustered_one(seed, groups):
    random = np.random.default_rng(seed)
    units = np.r_[np.arange(groups), random.integers(groups, size=100)]
    gains = losses(random.random(len(units)), random.choice([0, 0.5, 1], len(units)))
    oracle = sm.OLS(gains, np.ones(len(units))).fit(cov_type="cluster", cov_kwds={"groups": units}, use_t=True)
    np.testing.assert_allclose(mean_gain(gains, 7 * units)[["low", "high"]], oracle.conf_int()[0])


@pytest.fixture
def votes_with_text(tmp_path):
    """Voters like `__bold__`, which only the corrected method counts."""
    random = np.random.default_rng(0)
    bold, items = random.poisson(2, (2, 2, 900))
    table = voted(0.7 * gap(bold))
    for at, side in enumerate("ab"):
        table[f"response_{side}"] = [
            "So " + "__yes__ " * n + "\n- no" * k for n, k in zip(bold[at], items[at], strict=True)
        ]
    table.to_parquet(tmp_path / "votes.parquet")
    return Parameters(source=tmp_path / "votes.parquet")


def test_a_source_with_text_is_measured_under_each_method(votes_with_text):
    arena = Arena.open(votes_with_text)
    found = methods(arena)
    both = found.whole.estimates["formatting"]
    assert "bold" in both["paper"].left_out
    assert both["corrected"].odds.at["bold", "low"] > 0
    assert "bold in the formatting fit (left out, then positive)" in prose(stress_fitting.methods, arena, found)


@pytest.mark.parametrize("reason", ["slow", "no text"])
def test_a_large_or_prepared_source_is_only_refitted_and_says_so(votes_with_text, tmp_path, monkeypatch, reason):
    if reason == "slow":
        monkeypatch.setattr(method_test, "MAX_BYTES", 10)
    else:
        prepare(votes_with_text, tmp_path / "battles.parquet")
        votes_with_text = Parameters(source=tmp_path / "battles.parquet")
    arena = Arena.open(votes_with_text)
    found = methods.__wrapped__(arena)
    assert "bold" in found.whole.estimates["formatting"]["paper"].coefficients.index
    assert re.search(f"only the fits differ.*{reason}", prose(stress_fitting.methods, arena, found))


def test_a_table_in_memory_is_refitted_under_each_method_and_never_taken_for_the_demo(full):
    found = methods(full)
    assert found.small_demo is None
    for method, estimate in found.whole.estimates["joint"].items():
        np.testing.assert_allclose(estimate.coefficients["value"], sv.fit(full.battles, sv.JOINT, method).coefficients)


VIEWS = {
    depth_scales: [stress.depth],
    vocabulary: [stress.vocabulary],
    interactions: [stress.pairs],
    convergence: [stress_fitting.stops],
    methods: [stress_fitting.methods],
    curve: [stress_curve.odds, stress_curve.ranks],
    cross_validated: [stress_prediction.folds, stress_prediction.calibration],
    forward: [stress_prediction.forward],
}


def only(*features):
    return lambda b: b.filter(regex=f"^(model_.|winner|turns|timestamp|({'|'.join(features)})_.)$")


@pytest.mark.parametrize(
    ("shape", "answered"),
    [
        (only("bold", "lists", "length", "ttr", "mattr"), 8),
        (only(), 1),
        (only("length"), 5),
        (lambda b: only("bold", "length")(b).head(12), 1),
        (lambda b: only("bold", "lists")(b).assign(bold_a=0.0, bold_b=0.0, turns=1, timestamp=b["timestamp"].min()), 4),
        (lambda b: only("bold", "lists")(b).assign(model_a="one", model_b="other"), 7),
    ],
    ids=["most", "no features", "length only", "a dozen votes", "constants", "two models"],
)
def test_any_table_gets_clean_prose_or_a_plain_reason(full, shape, answered):
    arena, count = Arena(shape(full.battles)), 0
    for analysis, views in VIEWS.items():
        found = attempt(analysis, arena)
        if not isinstance(found, sv.NotEstimable):
            count += 1
            ids = [result.id for result in found.results()]
            assert len(ids) == len(set(ids))
            for view in views:
                assert not re.search(r"\b(nan|None|undefined|inf)\b", prose(view, arena, found))
    assert count == answered
