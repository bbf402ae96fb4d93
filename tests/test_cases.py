"""Small inputs on which a careless ranking is confidently wrong. Unless a test says so, the models are equal."""

import numpy as np
import pandas as pd
import pytest

import stylevote as sv
from stylevote.report.printed import rank
from stylevote.report.printed.document import as_markdown


@pytest.fixture
def load(fixtures):
    return lambda name: sv.load(fixtures / "cases" / name)


def no_model_stands_apart(board):
    return (board.rated[f"rank_{board.views[-1]}_best"] == 1).all() and board.rated["could_be_first"].sum() > 1


def printed(battles):
    return as_markdown(rank.document(sv.leaderboard(battles), battles)).replace("\\", "")


def test_a_model_gains_nothing_from_a_favoured_side(load):
    battles = load("first_side.csv")
    board = sv.leaderboard(battles)
    assert board.rated.at["avocet", "rank_raw_worst"] == 1 and no_model_stands_apart(board)
    advantage = board.adjusted.summary().loc["position"]
    assert advantage["low"] > 0 and f"| position |  | +{advantage['odds_pct']:.0f}%" in printed(battles)


def test_a_model_that_keeps_to_one_side_is_marked(load):
    battles = load("fixed_side.csv")
    notes = sv.leaderboard(battles).rated["note"]
    assert "taste for that side" in notes.pop("avocet") and (notes == "").all()
    assert "taste for that side" in printed(battles) and "by more than chance" not in printed(battles)


def test_a_verdict_in_both_orders_counts_once(load):
    battles = load("both_orders.csv")
    fit = sv.leaderboard(battles).raw
    assert fit.clusters.unit == "prompts"
    assert (fit.intervals().sandwich.ratings["error"] / fit.sandwich().ratings["error"]).min() > 1.3


def test_ten_annotators_are_not_two_thousand_voters(load):
    board = sv.leaderboard(load("ten_annotators.csv"))
    assert board.adjusted.clusters.counted == "10 voters" and no_model_stands_apart(board)


@pytest.mark.parametrize("name", ["null_answers.jsonl", "zero_tokens.csv"])
def test_unknown_answers_lift_no_model(load, name):
    battles = load(name)
    dunlin = sv.leaderboard(battles).table.set_index("model").loc["dunlin"]
    assert pd.isna(dunlin["move"]) or abs(dunlin["move"]) < 5
    assert "Unknown answers" in printed(battles) and "(dunlin: " in printed(battles)


def test_prepared_shards_rank_as_the_raw_files_do(fixtures, command, tmp_path):
    for shard in (fixtures / "cases" / "shards").iterdir():
        command("prepare", shard, "--out", tmp_path / f"{shard.stem}.parquet")
    raw, prepared = (sv.leaderboard(sv.load(folder)) for folder in (fixtures / "cases" / "shards", tmp_path))
    assert prepared.adjusted.clusters.counted == "75 voters"
    pd.testing.assert_frame_equal(prepared.table, raw.table)


@pytest.mark.parametrize(("name", "winner"), [("unbeaten.csv", "egret"), ("sweep.csv", "new")])
def test_a_model_that_won_every_battle_is_first(load, name, winner):
    first = sv.leaderboard(load(name)).table.iloc[0]
    assert (first["model"], first["rank_raw_worst"], first["rating_raw_high"]) == (winner, 1, np.inf)


def test_preferences_give_one_effect_of_length_in_either_form(load):
    plain, messages = (sv.effects(load(f"{name}.jsonl")).table for name in ("preferences", "preferences_messages"))
    pd.testing.assert_frame_equal(plain, messages)
    assert list(plain["feature"]) == ["length"] and plain.at[0, "low"] > 0


@pytest.mark.parametrize("name", ["winner_loser.csv", "graded.csv", "comparia_votes.jsonl", "judged_turn.jsonl"])
def test_other_layouts_are_ranked_as_they_are(load, name):
    battles = load(name)
    assert len(sv.leaderboard(battles).adjusted.sample) == len(battles)


def test_the_luck_of_the_draws_rules_no_model_out_of_first_place(load):
    sandwich = sv.leaderboard(load("first_side.csv")).adjusted.intervals().sandwich
    assert all(sandwich.contest(seed).contenders().all() for seed in range(10))
