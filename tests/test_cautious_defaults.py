"""Equally strong models, of which `wordy` writes more. Whatever is amiss, it must not be named a certain winner."""

import numpy as np
import pandas as pd
import pytest

import stylevote as sv

MODELS = np.array(["wordy", "m1", "m2", "m3"])


def arena(seed=0, size=3000, taste=0.005, side=0.0, strengths=(0, 0, 0, 0)):
    random = np.random.default_rng(seed)
    a = random.choice(4, size, p=[0.7, 0.1, 0.1, 0.1] if side else None)
    sides = np.array([a, (a + random.integers(1, 4, size)) % 4])
    lengths = random.integers(100, 400, sides.shape) + 200 * (sides == 0)
    lead = side + np.subtract(*(taste * lengths + np.take(strengths, sides)))
    columns = {"model_a": MODELS[sides[0]], "model_b": MODELS[sides[1]], "length_a": lengths[0], "length_b": lengths[1]}
    return pd.DataFrame(columns | {"winner": np.where(random.logistic(size=size) < lead, "model_a", "model_b")})


def board_of(votes):
    return sv.leaderboard(sv.load(votes))


def test_one_model_with_unknown_lengths_does_not_cost_the_others_their_control():
    votes = arena()
    votes = pd.concat([votes, votes[(votes.model_a == "m3") | (votes.model_b == "m3")]])
    for side in "ab":
        votes.loc[votes[f"model_{side}"] == "m3", f"length_{side}"] = 0
    board = board_of(votes)
    assert "length" in board.controls and list(board.adjusted.set_aside) == ["m3"]


def test_a_control_that_most_battles_lack_withholds_the_verdict():
    board = board_of(arena().assign(length_a=lambda votes: votes.length_a.where(votes.index < 1000)))
    assert board.rated.index[0] == "wordy" and not board.has_clear_leader and "`length`" in board.doubts[0]


def test_a_judge_that_always_picks_the_longer_answer_names_no_winner_and_credits_nothing_else():
    votes = arena(taste=1e6).query("length_a != length_b")
    votes = votes.assign(bold_a=votes.length_a // 50, bold_b=votes.length_b // 60)
    assert not board_of(votes).has_clear_leader
    assert sv.effects(sv.load(votes)).table[["feature", "odds_pct"]].values.tolist() == [["length", np.inf]]


def test_one_instruction_for_all_rows_keeps_the_controls():
    assert "length" in board_of(arena().assign(instruction="Summarise the article.")).controls


def test_a_file_with_no_sides_leaves_position_to_the_others(tmp_path):
    arena(taste=0, side=0.8).to_csv(tmp_path / "votes.csv", index=False, columns=["model_a", "model_b", "winner"])
    pd.DataFrame({"winner": ["m1", "m2"] * 25, "loser": ["m2", "m1"] * 25}).to_csv(tmp_path / "more.csv", index=False)
    fit = board_of(tmp_path).adjusted
    assert fit.coefficients["position"] == pytest.approx(0.8, abs=0.15) and fit.contrasts["position"].sum() == 3000


@pytest.mark.parametrize("others", [3, 60, 300])
def test_one_busy_voters_favourite_is_no_certain_winner(others):
    stuffed, honest = arena(taste=0, strengths=(1, 0, 0, 0)), arena(1, 600, taste=0)
    assert not board_of(
        pd.concat([stuffed.assign(voter=-1), honest.assign(voter=honest.index % others)])
    ).has_clear_leader


def test_a_month_that_lacks_many_lengths_keeps_the_control_and_moves_nobody():
    votes = arena(size=6000).assign(month=["2025-01", "2025-02", "2025-03"] * 2000)
    votes.loc[(votes.month == "2025-02") & (votes.index > 2000), "length_a"] = np.nan
    boards = sv.leaderboards(votes, "month").boards.values()
    assert all("length" in board.controls and board.table["change"].abs().fillna(0).max() < 60 for board in boards)


def test_pairs_that_their_models_settle_still_show_their_style():
    votes = arena()
    chosen, rejected = (
        np.where(votes.winner == side, votes.length_a, votes.length_b) for side in ("model_a", "model_b")
    )
    pairs = pd.DataFrame({"chosen": ["x" * n for n in chosen], "rejected": ["x" * n for n in rejected]})
    named, bare = (
        sv.effects(sv.load(rows)).table for rows in (pairs.assign(chosen_model="p", rejected_model="q"), pairs)
    )
    pd.testing.assert_frame_equal(named, bare)


def test_people_under_one_label_of_judge_stay_apart_and_a_soft_judge_stays_in():
    people = arena().assign(judge="human", annotator=lambda votes: votes.index % 8)
    soft = arena(1, 500).assign(judge="model", winner=None, probability=np.random.default_rng(0).random(500))
    fits = sv.effects(sv.load(pd.concat([people, soft]), by="judge"), by="judge").fits
    assert fits["human"].clusters.counted == "8 voters" and not fits["human"].sample.is_soft
    assert len(fits["model"].sample) == 500 and fits["model"].sample.is_soft


def test_a_sharper_judge_is_not_taken_for_a_vain_one():
    strengths = np.array([0.9, 0.3, -0.3, -0.9])
    sharpness = {"human": 1, "wordy": 2, "m3": 0.5}
    votes = [arena(n, 40_000, 0, 0, k * strengths).assign(judge=x) for n, (x, k) in enumerate(sharpness.items())]
    own = sv.effects(pd.concat(votes), by="judge").table.query("feature == 'self_preference'")
    assert len(own) == 2 and (own["odds_pct"].abs() < 30).all()


def test_each_model_of_an_unbeaten_group_has_a_lower_bound():
    extra = [("x", "y"), ("y", "x")] * 20 + [("x", "m1")] * 3
    votes = pd.concat([arena(), pd.DataFrame(extra, columns=["model_a", "model_b"]).assign(winner="model_a")])
    rated = sv.leaderboard(votes, "position").rated
    assert -np.inf < rated.at["y", "rating_raw_low"] < rated.at["x", "rating_raw_low"]
