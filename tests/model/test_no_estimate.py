import numpy as np
import pandas as pd
import pytest

import stylevote as sv
from stylevote.model.terms import DETERMINED, NEVER_VARIES, SEPARATES

methods = pytest.mark.parametrize("method", ["paper", "corrected"])


def games(*pairs):
    return pd.DataFrame([(*pair, "model_a") for pair in pairs], columns=["model_a", "model_b", "winner"])


def test_paper_sets_an_unbeaten_model_aside(make, add):
    table = make()
    fit = sv.fit(add(table, ("star", "m0"), ("star", "m1"), ("m2", "dud")), ["bold"], "paper", min_battles=0)
    assert fit.set_aside == {"star": "never lost", "dud": "never won"}
    pd.testing.assert_series_equal(fit.ratings, sv.fit(table, ["bold"], "paper").ratings)


def test_corrected_ranks_an_unbeaten_model_and_moves_no_other(make, add):
    table = make()
    without = sv.fit(table, ["bold"])
    fit = sv.fit(add(table, *[("star", "m0"), ("star", "m1"), ("m2", "dud")] * 12), ["bold"])
    assert (fit.ranks["star"], fit.ranks["dud"]) == (1, 10)
    assert np.ptp(fit.ratings[without.ratings.index] - without.ratings) < 1e-6
    pd.testing.assert_series_equal(fit.coefficients, without.coefficients)
    ends = fit.sandwich().ratings.loc[["star", "dud"], ["low", "high"]]
    assert np.isinf(ends).to_numpy().tolist() == [[False, True], [True, False]]


@pytest.mark.parametrize("wins", [1, 3, 20, 500])
def test_a_sweep_gets_firths_estimate(wins):
    ratings = sv.fit(games(*["AB"] * wins)).ratings
    assert ratings["A"] - ratings["B"] == pytest.approx(400 * np.log10((wins + 0.5) / 0.5))


def test_one_win_is_no_proof_of_being_first(make, add):
    fit = sv.fit(add(make(), ("star", "m0")))
    assert fit.sandwich().rank_sets().loc["star"].tolist() == [1, 9]


@methods
def test_groups_that_never_met_are_named(method):
    with pytest.raises(sv.NotEstimable, match=r"(?=.*\[A, B\])(?=.*\[C, D\])"):
        sv.fit(games("AB", "BA", "CD", "DC"), (), method, min_battles=0)


def test_a_group_that_never_beat_the_others_ranks_below_them_or_is_set_aside():
    table = games("AB", "BE", "EA", "CD", "DC", "BC", "FG", "GF")
    corrected, paper = sv.fit(table), sv.fit(table, method="paper", min_battles=0)
    assert set(corrected.ratings.nsmallest(2).index) == {"C", "D"} and corrected.set_aside.keys() == {"F", "G"}
    assert (paper.set_aside["C"], paper.set_aside["F"]) == ("never beat a rated model", "never met a rated model")


def test_a_tie_links_both_ways():
    assert sv.fit(games("AB").assign(winner="tie")).ratings.tolist() == [1000, 1000]


def test_the_battle_minimum_is_applied_once(make, add):
    table = add(make(), *[("edge", "m0"), ("m0", "edge")] * 49, ("edge", "rare"), ("rare", "edge"))
    fit = sv.fit(table, method="paper")
    assert fit.sample.battles["edge"] == 98
    assert fit.set_aside == {"rare": "fewer than 100 battles"}
    assert "rare" in sv.fit(table, method="corrected").ratings


def test_a_model_against_itself_is_counted(make, add):
    assert sv.fit(add(make(), ("m0", "m0"))).sample.dropped == {"a model against itself": 1}


@methods
def test_constant_and_determined_features_are_left_out(make, method):
    table = make().assign(emoji_a=0.0, emoji_b=0.0)
    for side in "ab":
        table[f"length_{side}"] = 7 * table[f"bold_{side}"]
        table[f"size_{side}"] = table[f"model_{side}"].str[1].astype(float) ** 2
        # Capping would hide this sum, since it cuts each of the three at another place.
        table[f"total_{side}"] = table[f"bold_{side}"] + table[f"lists_{side}"]
    fit = sv.fit(table, ["emoji", "bold", "length", "size", "lists", "total"], method)
    assert fit.left_out == {"emoji": NEVER_VARIES, "length": DETERMINED, "size": DETERMINED, "total": DETERMINED}
    pd.testing.assert_series_equal(fit.coefficients, sv.fit(table, ["bold", "lists"], method).coefficients)


@methods
def test_a_separating_feature_is_left_out(make, method):
    table = make()
    table["winner"] = np.where(table.length_a > table.length_b, "model_a", "model_b")
    fit = sv.fit(table, ["bold", "length"], method)
    assert fit.left_out == {"length": SEPARATES}
    assert fit.coefficients.abs().max() < 5


@methods
def test_features_that_separate_only_together_give_no_huge_coefficient(make, method):
    table = make(tail=0.3)
    table = table[(lead := table.bold_a - table.bold_b + table.lists_a - table.lists_b) != 0]
    table = table.assign(winner=np.where(lead[table.index] > 0, "model_a", "model_b"))
    fit = sv.fit(table, ["bold", "lists"], method, cap=False)
    assert list(fit.left_out.values()) == [SEPARATES]
    assert fit.coefficients.abs().max() < 5


def test_corrected_leaves_out_what_few_battles_or_prompts_support(make):
    table = make().assign(emoji_a=0.0, emoji_b=0.0, prompt_id=np.arange(3000) % 10)
    table.loc[:28, "emoji_a"] = 1.0
    table["lists_b"] = table.lists_b.where(table.prompt_id < 4, table.lists_a)
    left_out = sv.fit(table, ["bold", "lists", "emoji"], "corrected").left_out
    assert list(left_out) == ["lists", "emoji"]
    assert "4 of the prompts" in left_out["lists"] and "29 of the battles" in left_out["emoji"]
    assert not sv.fit(table, ["bold", "lists", "emoji"], "paper", cap=False).left_out


def test_a_feature_with_no_values_is_named(make):
    with pytest.raises(sv.NotEstimable, match="`lists`"):
        sv.fit(make().assign(lists_a=np.nan), ["bold", "lists"])
    with pytest.raises(sv.NotEstimable, match="`mattr_a`"):
        sv.fit(make(), ["mattr"])


def test_an_unknown_winner_never_becomes_a_tie():
    with pytest.raises(sv.InputError, match="modle_a"):
        sv.fit(games("AB", "BA").assign(winner=["model_a", "modle_a"]))
