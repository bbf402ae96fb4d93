import numpy as np
import pandas as pd
import pytest

import stylevote as sv

POINTS = 400 / np.log(10)
ROSTER = {"ant": -0.6, "bee": -0.2, "cat": 0.0, "dog": 0.3, "elk": 0.5}


def month(name, strengths, seed, battles=20_000):
    random, models, values = np.random.default_rng(seed), np.array(list(strengths)), np.array(list(strengths.values()))
    a = random.integers(len(models), size=battles)
    b = (a + random.integers(1, len(models), battles)) % len(models)
    winner = np.where(random.logistic(size=battles) < values[a] - values[b], "model_a", "model_b")
    return pd.DataFrame({"model_a": models[a], "model_b": models[b], "winner": winner, "month": name})


def two_months(second, seed=0):
    return pd.concat([month("01", ROSTER, (seed, 1)), month("02", second, (seed, 2))], ignore_index=True)


@pytest.mark.parametrize("anchor", [None, {"bee": 1200}])
def test_a_strong_newcomer_lowers_no_other_rating(anchor):
    boards = sv.leaderboards(two_months(ROSTER | {"fox": 2.5}), "month", anchor=anchor).boards
    before, after = (boards[name].rated["rating_adjusted"] for name in ("01", "02"))
    assert (after - before).abs().max() < 25 and after["fox"] - after["elk"] == pytest.approx(2 * POINTS, abs=25)
    assert not boards["02"].table["moved"].any()


def test_one_models_leap_is_its_own():
    boards = sv.leaderboards(two_months(ROSTER | {"ant": 0.6}), "month").boards
    before, after = boards["01"].rated, boards["02"].rated
    assert list(after.index[after["moved"]]) == ["ant"]
    assert after.at["ant", "change"] == pytest.approx(1.2 * POINTS, abs=20)
    pd.testing.assert_series_equal(
        after["change"], (after["rating_adjusted"] - before["rating_adjusted"])[after.index], check_names=False
    )


def test_a_month_without_the_anchor_stays_on_its_scale():
    rest = {model: strength for model, strength in ROSTER.items() if model != "ant"}
    boards = sv.leaderboards(two_months(rest), "month", anchor="ant=2000").boards
    assert (boards["02"].rated["rating_raw"] - boards["01"].rated["rating_raw"]).abs().max() < 20


def test_an_anchor_moves_the_scale_and_no_rank():
    battles = month("01", ROSTER, 0, 2000)
    plain, pinned = sv.leaderboard(battles).rated, sv.leaderboard(battles, anchor={"cat": 1500}).rated
    assert (pinned.filter(regex="^rating_").loc["cat"] == 1500).all()
    assert np.ptp(pinned["rating_adjusted"] - plain["rating_adjusted"]) < 1e-9
    pd.testing.assert_frame_equal(pinned.filter(regex="^rank_"), plain.filter(regex="^rank_"))
    np.testing.assert_allclose(pinned["move"], pinned["rating_adjusted"] - pinned["rating_raw"], atol=1e-9)


@pytest.mark.parametrize(
    ("anchor", "cause"), [("cta=1", "Did you mean 'cat'"), ("star=1", "never lost"), ("cat", "MODEL=RATING")]
)
def test_an_anchor_with_no_rating_is_refused(anchor, cause):
    battles = month("01", ROSTER, 0, 500)
    battles.loc[500] = ["star", "cat", "model_a", "01"]
    with pytest.raises(sv.ParameterError, match=cause):
        sv.leaderboard(battles, anchor=anchor)


def test_the_test_for_first_place_is_sharper_than_the_rank_sets():
    boards = [sv.leaderboard(month("01", {f"m{n}": n / 40 for n in range(20)}, seed, 8000)).rated for seed in range(3)]
    rated = pd.concat(boards)
    assert (rated["rank_adjusted_best"][rated["could_be_first"]] == 1).all()
    assert rated["could_be_first"].sum() < (rated["rank_adjusted_best"] == 1).sum()
