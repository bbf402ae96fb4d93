import pandas as pd
import pytest
from notebook_runner import run_notebook

from stylevote.analyses.simulation.coverage import covered, pool


@pytest.fixture(scope="module")
def page():
    return run_notebook("14_known_truth", demo_battles=100, n_arenas=120)


@pytest.mark.parametrize("setting", ["independent", "voters_clustered"])
def test_intervals_and_rank_sets_hold_the_truth(page, setting):
    rates = page.under(f"coverage.{setting}")["value"]
    assert 93 <= rates["coefficients"] <= 97
    assert 93 <= rates["ratings"] <= 97
    assert rates["rank_sets"] >= 93


def test_plain_intervals_fail_with_returning_voters(page):
    assert page.value("coverage.voters_plain.ratings") < 91


def test_coverage_goes_by_name_and_includes_the_ends():
    intervals = pd.DataFrame({"low": [0, 2, 4], "high": [1, 3, 5]}, ["a", "b", "c"])
    assert covered(intervals, pd.Series({"c": 9, "b": 3, "a": 0})) == pytest.approx(2 / 3)


def test_a_perfect_record_in_few_arenas_stays_uncertain():
    assert list(pool([{"independent": {"rank_sets": 1.0}}] * 10).iloc[0]) == pytest.approx([100, 72.25, 100], abs=0.01)


def test_the_three_tests_look_alike_where_adjusting_helps_and_where_it_harms(page):
    found = pd.DataFrame({world: page.under(f"truth.{world}")["value"] for world in page.variables["worlds"]})
    spread = found.max(axis=1) - found.min(axis=1)
    assert spread.filter(like="habits").max() < 0.05
    assert spread.filter(like="tier").max() < 5
    helps = found.loc["rank_error.adjusted"] < found.loc["rank_error.raw"]
    assert helps["bias"] and not helps["carrier"] and not helps["sign"]


def test_adjusting_helps_until_enough_of_the_effect_is_quality(page):
    raw, adjusted, helps = (
        page.under(f"truth.mixtures.{x}")["value"].rename(int) for x in ("raw", "adjusted", "helps")
    )
    harm = adjusted - raw
    assert harm[0] < 0 < harm[100]
    assert ((harm > 0) == (harm.index > page.value("truth.mixtures.break_even"))).all()
    assert helps[0] > 50 > helps[100]
