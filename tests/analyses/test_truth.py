import pandas as pd
import pytest

from stylevote.analyses.arena import Arena
from stylevote.analyses.coverage import coverage, covered, pool
from stylevote.analyses.truth import lookalikes, mixtures
from stylevote.analyses.worlds import World


@pytest.fixture(scope="module")
def arena():
    return Arena(World(4, 100).simulate().battles)


@pytest.fixture(scope="module")
def rates(arena):
    return coverage(arena, 120).table["value"]


@pytest.mark.parametrize("setting", ["independent", "voters_clustered"])
def test_intervals_and_rank_sets_hold_the_truth(rates, setting):
    assert 93 <= rates[setting, "coefficients"] <= 97
    assert 93 <= rates[setting, "ratings"] <= 97
    assert rates[setting, "rank_sets"] >= 93


def test_plain_intervals_fail_with_returning_voters(rates):
    assert rates["voters_plain", "ratings"] < 91


def test_coverage_goes_by_name_and_includes_the_ends():
    intervals = pd.DataFrame({"low": [0, 2, 4], "high": [1, 3, 5]}, ["a", "b", "c"])
    assert covered(intervals, pd.Series({"c": 9, "b": 3, "a": 0})) == pytest.approx(2 / 3)


def test_a_perfect_record_in_few_arenas_stays_uncertain():
    row = pool([{"independent": {"rank_sets": 1.0}}] * 10).table.iloc[0]
    assert list(row) == pytest.approx([100, 72.25, 100], abs=0.01)


def test_the_three_tests_look_alike_where_adjusting_helps_and_where_it_harms(arena):
    found = lookalikes(arena)
    assert (found.tests.max() - found.tests.min()).max() < 0.05
    assert (found.tiers.max() - found.tiers.min()).max() < 5
    helps = found.errors["adjusted"] < found.errors["raw"]
    assert helps["bias"] and not helps["carrier"] and not helps["sign"]


def test_adjusting_helps_until_enough_of_the_effect_is_quality(arena):
    found = mixtures(arena, 20)
    harm = found.adjusted["value"] - found.raw["value"]
    assert harm[0] < 0 < harm[100]
    assert ((harm > 0) == (harm.index > found.break_even)).all()
    assert found.helps_pct[0] > 50 > found.helps_pct[100]
