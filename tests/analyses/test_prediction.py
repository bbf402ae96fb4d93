import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st

import stylevote as sv
from stylevote.analyses.prediction import held_out_chances, later_periods, losses, mean_gain
from stylevote.analyses.simulation import World


def test_forecasts_use_only_earlier_votes():
    days = pd.Series(pd.to_timedelta(np.random.default_rng(0).integers(40, size=3000), "D"))
    times = (pd.Timestamp("2025-01-01", tz="UTC") + days).mask(days.index < 10)
    splits = later_periods(times, 6)
    assert len(splits) == 5
    assert all(times.iloc[train].max(skipna=False) < times.iloc[test].min(skipna=False) for train, test in splits)


@pytest.mark.parametrize("method", ["paper", "corrected"])
def test_a_prediction_owes_nothing_to_the_other_test_battles_or_to_its_own_vote(method):
    def chances(battles):
        models, split = {"ratings": (), "formatting": "bold,lists"}, [(np.arange(2000), np.arange(2000, 3000))]
        return held_out_chances(battles, models, split, lambda rows, features: sv.fit(rows, features, method))

    battles = World(models=8, battles=3000, ties=0.2).simulate(1).battles
    tampered = battles.copy()
    tampered.loc[2000:, "winner"] = "model_a"
    tampered.loc[2500:, "bold_a"] *= 1000  # would move the cap, the centre and the SD
    pd.testing.assert_frame_equal(chances(tampered).loc[:2499], chances(battles).loc[:2499])
    assert chances(battles).notna().all(axis=None)


@given(st.integers(0, 1000), st.integers(2, 40))
def test_the_interval_of_a_gain_is_statsmodels_clustered_one(seed, groups):
    random = np.random.default_rng(seed)
    units = np.r_[np.arange(groups), random.integers(groups, size=100)]
    gains = losses(random.random(len(units)), random.choice([0, 0.5, 1], len(units)))
    oracle = sm.OLS(gains, np.ones(len(units))).fit(cov_type="cluster", cov_kwds={"groups": units}, use_t=True)
    np.testing.assert_allclose(mean_gain(gains, 7 * units)[["low", "high"]], oracle.conf_int()[0])
