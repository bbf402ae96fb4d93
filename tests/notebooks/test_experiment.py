import numpy as np
import pytest
import statsmodels.api as sm
from statsmodels.stats.power import NormalIndPower
from statsmodels.stats.proportion import proportion_effectsize

from stylevote.analyses.simulation import World

BATTLES = World(4, 1000).simulate().battles


@pytest.fixture
def plan(run):
    def plan(ties=0, multi_turn=None, effect=10):
        battles, position = BATTLES.copy(), np.arange(1000) / 1000
        battles.loc[position < ties, "winner"] = "tie"
        battles = battles if multi_turn is None else battles.assign(turns=1 + (position < multi_turn))
        return run("15_experiment", battles, effect=effect)

    return plan


@pytest.mark.parametrize("effect", [1, 10, 50])
@pytest.mark.parametrize("shares", [(0, None), (0.4, 0.3), (0.1, 0.02)])
def test_simulated_power_is_within_three_points_of_planned(plan, effect, shares):
    page = plan(*shares, effect)
    for question, curve in zip(("effect", "depth"), page.variables["curves"], strict=True):
        assert page.value(f"experiment.{question}.simulated_power") == pytest.approx(80, abs=3)
        assert np.interp(page.value(f"experiment.{question}.votes"), curve.x, curve.y) == pytest.approx(80, abs=0.5)


def test_votes_agree_with_cohens_plan_for_a_proportion_and_grow_with_ties(plan):
    expected = NormalIndPower().solve_power(proportion_effectsize(1.1 / 2.1, 0.5), alpha=0.05, power=0.8, ratio=0)
    assert plan().value("experiment.effect.votes") == pytest.approx(expected, rel=0.005)
    assert plan(ties=0.5).value("experiment.effect.votes") == pytest.approx(2 * expected, rel=0.005)


@pytest.mark.parametrize(("multi_turn", "own"), [(None, False), (0, False), (1, False), (0.3, True)])
def test_the_share_of_multi_turn_votes_is_the_sources_or_else_the_papers(plan, multi_turn, own):
    page = plan(multi_turn=multi_turn)
    assert ("as in this run's data" in page.prose) == own
    assert page.variables["deep"] == pytest.approx(0.3 if own else 15_552 / 137_293)


def test_no_effect_is_detected_one_time_in_twenty(plan):
    counts = np.random.default_rng(0).multinomial(5000, np.outer([0.9, 0.1], [0.35, 0.35, 0.3]).ravel(), 20_000)
    for values, errors in plan().variables["analyse"](counts.reshape(-1, 2, 3)).values():
        assert np.mean(np.abs(values) > 1.96 * errors) == pytest.approx(0.05, abs=0.006)


def test_the_trial_is_analysed_as_a_logistic_regression_would(plan):
    page = plan(0.2, 0.3)
    with np.errstate(all="ignore"), pytest.warns(match="Perfect"):  # two rows and two terms: an exact fit
        oracle = sm.GLM(page.variables["counts"][:, :2], [[1, 0], [1, 1]], sm.families.Binomial()).fit()
    ends = page.under("experiment.trial").loc[["single", "depth"], ["low", "high"]]
    np.testing.assert_allclose(ends, 100 * np.expm1(oracle.conf_int()), atol=1e-4)
    assert page.variables["planted"].at["single", "value"] == pytest.approx(np.log(1.1))


def test_a_hopeless_plan_gets_its_reason_and_no_figure(plan):
    for page, reason in ((plan(ties=1), "is a tie"), (plan(effect=1e-9), "`effect`")):
        assert reason in page.prose and not page.rows
