from dataclasses import replace

import numpy as np
import pytest
import statsmodels.api as sm
from statsmodels.stats.power import NormalIndPower
from statsmodels.stats.proportion import proportion_effectsize

from stylevote import NotEstimable, ParameterError
from stylevote.analyses.arena import Arena
from stylevote.analyses.experiment import analyse, plan, trial
from stylevote.analyses.worlds import World

BATTLES = World(4, 1000).simulate().battles


def arena(ties=0, multi_turn=None):
    battles, position = BATTLES.copy(), np.arange(1000) / 1000
    battles.loc[position < ties, "winner"] = "tie"
    return Arena(battles if multi_turn is None else battles.assign(turns=1 + (position < multi_turn)))


@pytest.mark.parametrize("effect", [1, 10, 50])
@pytest.mark.parametrize("shares", [(0, None), (0.4, 0.3), (0.1, 0.02)])
def test_simulated_power_is_within_three_points_of_planned(effect, shares):
    for question in plan(arena(*shares), effect).questions.values():
        assert question.simulated_power == pytest.approx(80, abs=3)
        assert np.interp(question.votes, question.curve.index, question.curve) == pytest.approx(80, abs=0.5)


def test_votes_agree_with_cohens_plan_for_a_proportion_and_grow_with_ties():
    expected = NormalIndPower().solve_power(proportion_effectsize(1.1 / 2.1, 0.5), alpha=0.05, power=0.8, ratio=0)
    assert plan(arena(), 10).questions["effect"].votes == pytest.approx(expected, rel=0.005)
    assert plan(arena(ties=0.5), 10).questions["effect"].votes == pytest.approx(2 * expected, rel=0.005)


@pytest.mark.parametrize(("multi_turn", "own"), [(None, False), (0, False), (1, False), (0.3, True)])
def test_the_share_of_multi_turn_votes_is_the_sources_or_else_the_papers(multi_turn, own):
    found = plan(arena(multi_turn=multi_turn), 10)
    assert found.own_depth == own
    assert found.questions["depth"].design.multi_turn == pytest.approx(0.3 if own else 15_552 / 137_293)


def test_no_effect_is_detected_one_time_in_twenty():
    design = replace(plan(arena(0.3), 10).questions["depth"].design, log_odds=0)
    for values, errors in analyse(design.simulate(5000, 20_000, np.random.default_rng(0))).values():
        assert np.mean(np.abs(values) > 1.96 * errors) == pytest.approx(0.05, abs=0.006)


def test_the_trial_is_analysed_as_a_logistic_regression_would():
    found = trial(arena(0.2, 0.3), 10)
    counts = found.counts[["marked", "plain"]].to_numpy()
    with np.errstate(all="ignore"), pytest.warns(match="Perfect"):  # two rows and two terms: an exact fit
        oracle = sm.GLM(counts, [[1, 0], [1, 1]], sm.families.Binomial()).fit()
    ends = found.odds.loc[["single", "depth"], ["low", "high"]]
    np.testing.assert_allclose(ends, 100 * np.expm1(oracle.conf_int()), atol=1e-4)
    assert found.odds.at["single", "planted"] == pytest.approx(10)


def test_a_hopeless_plan_is_refused():
    with pytest.raises(NotEstimable, match="tie"):
        plan(arena(ties=1), 10)
    with pytest.raises(ParameterError, match="effect"):
        plan(arena(), 1e-9)
