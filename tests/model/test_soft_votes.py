import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy.special import expit

import stylevote as sv

FEATURES = ("bold", "lists", "length")


@pytest.fixture
def soft(make):
    table = make().drop(columns="voter")
    chance = expit(sv.fit(table, FEATURES).log_odds + np.random.default_rng(0).normal(0, 2, len(table)))
    return table.assign(probability=chance, winner=np.where(chance > 0.5, "model_a", "model_b"))


def test_estimates_and_errors_equal_a_fractional_logit(soft, matrix_of):
    fit = sv.fit(soft, FEATURES)
    oracle = sm.GLM(soft["probability"].to_numpy(), matrix_of(fit), sm.families.Binomial()).fit(cov_type="HC0")
    np.testing.assert_allclose(fit.coefficients, oracle.params[-3:], rtol=1e-6)
    np.testing.assert_allclose(fit.sandwich().coefficients["error"], oracle.bse[-3:], rtol=1e-5)


def test_a_resample_is_the_fit_of_its_battles(soft):
    draws = sv.fit(soft, FEATURES, cap=False).bootstrap(20)
    resampled = soft.loc[soft.index.repeat(draws.weights(3).to_numpy(int))]
    np.testing.assert_allclose(
        draws.coefficients.iloc[3], sv.fit(resampled, FEATURES, cap=False).coefficients, atol=1e-3
    )


def test_a_winner_that_was_edited_is_not_ignored(soft):
    with pytest.raises(sv.InputError, match="`probability`"):
        sv.fit(soft.assign(winner="model_a"))


def test_a_prepared_table_fits_as_its_source_does(soft, command, tmp_path):
    soft.drop(columns="winner").to_csv(tmp_path / "soft.csv", index=False)
    command("prepare", tmp_path / "soft.csv", "--out", tmp_path / "soft.parquet")
    stored = sv.fit(sv.load(tmp_path / "soft.parquet"), FEATURES)
    pd.testing.assert_series_equal(stored.coefficients, sv.fit(soft, FEATURES).coefficients)


def test_alpaca_evals_ratings_imply_its_published_win_rates(real):
    ratings = sv.leaderboard(sv.load(real / "alpaca_native")).rated["rating_raw"]
    rates = 100 / (1 + 10 ** ((ratings["gpt4_1106_preview"] - ratings) / 400))
    assert rates[["claude-2", "vicuna-13b"]].tolist() == pytest.approx([17.19, 5.83], abs=0.02)
