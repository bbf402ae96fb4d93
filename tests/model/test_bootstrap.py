import joblib
import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import false_discovery_control

import stylevote as sv
from stylevote.model.bootstrap import percentile_intervals
from stylevote.model.scale import POINTS_PER_LOG_ODDS

FEATURES = ("bold", "lists", "length")


def worst_gap(fit, draws):
    """The largest gap between a resample and statsmodels' refit on its weights, in standard errors."""
    n_models, worst = len(fit.ratings), 0.0
    errors = np.sqrt(fit.inverse_hessian.diagonal())
    for index in draws.ratings.index:
        rated, known = (
            np.isfinite(draws.ratings.loc[index].to_numpy()),
            np.isfinite(draws.coefficients.loc[index].to_numpy()),
        )
        weights = draws.weights(index).to_numpy() * (rated[fit.sample.a] & rated[fit.sample.b])
        rows, signs = np.repeat(np.arange(len(weights)), weights), np.eye(n_models)[:, rated]
        terms = fit.terms.values[rows][:, known]
        design = np.hstack([(signs[fit.sample.a[rows]] - signs[fit.sample.b[rows]])[:, 1:], terms])
        with np.errstate(over="ignore"):
            exact = sm.Logit(fit.sample.score[rows], design).fit(disp=0, tol=1e-10, maxiter=100).params
        strengths, gamma = np.r_[0, exact[: rated.sum() - 1]], exact[rated.sum() - 1 :]
        strengths += fit.parameters[:n_models][rated].mean() - strengths.mean()
        if not fit.specification.shared_scale:
            gamma = gamma * (terms.std(axis=0) if fit.specification.rules.centre else np.sqrt((terms**2).mean(axis=0)))
        ours = np.r_[
            (draws.ratings.loc[index][rated] - 1000) / POINTS_PER_LOG_ODDS, draws.coefficients.loc[index][known]
        ]
        worst = max(worst, np.abs((ours - np.r_[strengths, gamma]) / errors[np.r_[rated, known]]).max())
    return worst


@settings(max_examples=12)
@given(
    st.integers(0, 999),
    st.sampled_from(["paper", "corrected"]),
    st.sampled_from([0.5, 2.0]),
    st.booleans(),
    st.booleans(),
)
def test_each_resample_is_a_refit(make, seed, method, tail, cap, clustered):
    fit = sv.fit(make(seed, ties=0.15, tail=tail), FEATURES, method, cap)
    assert worst_gap(fit, fit.bootstrap(8, seed, "voter" if clustered else None)) < 0.01


@pytest.mark.parametrize("shared_scale", [False, True])
def test_products_of_heavy_tails_are_refits(make, shared_scale):
    table = make(battles=6000, tail=1.1)
    fit = sv.fit(table, FEATURES, "paper", cap=False, products=True, scale=table if shared_scale else None)
    assert worst_gap(fit, fit.bootstrap(25)) < 0.01


def test_many_tiles_give_refits(make):
    fit = sv.fit(make(battles=20_000, models=45), FEATURES)
    assert worst_gap(fit, fit.bootstrap(3)) < 0.01


def test_a_model_can_be_missing_unbeaten_or_winless(make, add):
    fit = sv.fit(add(make(), ("new", "m0"), ("m1", "new")), FEATURES)
    draws = fit.bootstrap(40)
    for index, rating in draws.ratings["new"].items():
        won, lost = draws.weights(index).iloc[-2:] > 0
        assert np.isfinite(rating) if won and lost else str(rating) == ("inf" if won else "-inf" if lost else "nan")
    assert worst_gap(fit, draws) < 0.01
    summary = percentile_intervals(fit.ratings, draws.ratings.to_numpy())
    assert summary.loc["new", ["low", "high"]].tolist() == [-np.inf, np.inf]
    assert (summary.drop("new")["support"] == 1).all() and summary.at["new", "support"] < 1


def test_the_exact_solver_finishes_what_the_passes_leave(make, add, monkeypatch, empty_cache):
    fit = sv.fit(add(make(), ("new", "m0"), ("m1", "new")), FEATURES)
    quick = fit.bootstrap(12)
    empty_cache()
    monkeypatch.setattr("stylevote.model.bootstrap.refits._MAX_PASSES", 1)
    np.testing.assert_allclose(fit.bootstrap(12).ratings, quick.ratings, atol=0.1)


def test_a_pair_of_models_can_be_cut_off_together(make, add):
    fit = sv.fit(add(make(), *[("p", "q"), ("q", "p")] * 20, ("p", "m0"), ("m1", "q")))
    draws = fit.bootstrap(30)
    for index, rating in draws.ratings["p"].items():
        won, lost = draws.weights(index).iloc[-2:] > 0
        assert np.isfinite(rating) if won and lost else str(rating) == ("inf" if won else "-inf" if lost else "nan")


def test_a_feature_can_be_constant_or_separate_in_a_resample(make):
    table = make().assign(emoji_a=0.0, emoji_b=0.0)
    table.loc[:1, ["emoji_a", "winner"]] = [[1.0, "model_a"], [1.0, "model_b"]]
    fit = sv.fit(table, ["bold", "emoji"], "paper", cap=False)
    draws = fit.bootstrap(40)
    for index, gamma in draws.coefficients["emoji"].items():
        up, down = draws.weights(index).iloc[:2] > 0
        assert np.isfinite(gamma) if up and down else str(gamma) == ("inf" if up else "-inf" if down else "nan")
    assert worst_gap(fit, draws) < 0.01


def test_a_resample_with_no_ranking_is_not_finite():
    table = pd.DataFrame({"model_a": "x", "model_b": "y", "winner": ["model_a", "model_b"]})
    assert set(sv.fit(table).bootstrap(30).ratings["x"].round()) == {-np.inf, 1000, np.inf}


def test_groups_are_resampled_whole(make):
    table = make()
    weights = sv.fit(table).bootstrap(1, by="voter").weights(0)
    assert (weights.groupby(table.voter).nunique() == 1).all()
    assert weights.groupby(table.voter).first().sum() == table.voter.nunique()


def test_the_seed_decides_and_the_cores_do_not(make, empty_cache):
    fit = sv.fit(make(), FEATURES)
    with joblib.parallel_config("sequential"):
        alone = fit.bootstrap(120, seed=3)
    empty_cache()
    pd.testing.assert_frame_equal(fit.bootstrap(120, seed=3).ratings, alone.ratings, check_exact=True)
    assert not fit.bootstrap(120, seed=4).ratings.equals(alone.ratings)


def test_raw_and_adjusted_fits_share_their_resamples(make):
    fit = sv.fit(make(), FEATURES)
    raw = sv.fit(fit.battles)
    assert fit.bootstrap(2).weights(1).equals(raw.bootstrap(2).weights(1))


def test_percentiles_and_p_values():
    draws = pd.DataFrame({"clear": np.arange(1.0, 200), "mixed": np.arange(-9.0, 190), "none": np.nan})
    summary = percentile_intervals(pd.Series({"clear": 100, "mixed": 90, "none": 1}), draws.to_numpy())
    assert summary.loc["clear", ["low", "high"]].tolist() == pytest.approx(np.percentile(draws.clear, [2.5, 97.5]))
    assert summary["p"].tolist() == pytest.approx([2 / 200, 2 * 10 / 199, 1])


def test_a_correction_decides_significance_over_the_terms_reported(make):
    fit = sv.fit(make(), FEATURES)
    summary = fit.summary(199, adjust="fdr_bh")
    np.testing.assert_allclose(summary["p_adjusted"], false_discovery_control(summary["p"]))
    assert summary["significant"].equals(summary["p_adjusted"] <= 0.05)
    assert fit.summary(199, "holm", terms=["lists"])["p_adjusted"].tolist() == [summary.at["lists", "p"]]
