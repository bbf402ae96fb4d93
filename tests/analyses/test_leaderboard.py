import numpy as np
import pandas as pd
import pytest
from scipy.optimize import minimize

import stylevote as sv
from stylevote.analyses.simulation import World
from stylevote.analyses.simulation.worlds import mirrored
from stylevote.model.defaults import with_defaults
from stylevote.parameters import Parameters


@pytest.fixture
def battles():
    return World(12, 6000, sv.JOINT, ties=0.1).simulate().battles


def board_of(battles, controls=None, recipe=None, **parameters):
    return sv.leaderboard(with_defaults(battles, Parameters(**parameters)), controls, recipe)


def plus(battles, *pairs):
    """With some more battles, each won by the first of a pair."""
    extra = battles.head(len(pairs)).assign(winner="model_a")
    extra[["model_a", "model_b"]] = pairs
    return pd.concat([battles, extra], ignore_index=True)


def test_the_default_is_formatting_length_and_position_capped(battles):
    board, fit = board_of(battles), sv.fit(battles, "formatting,length,position", cap=True)
    assert board.controls == (*sv.FORMATTING, "length", "position")
    np.testing.assert_allclose(board.rated["rating_adjusted"][fit.ratings.index], fit.ratings)
    assert board.table["rank_adjusted"].is_monotonic_increasing


def test_both_fits_use_the_same_battles(battles):
    battles.loc[:999, "length_a"] = np.nan
    board = board_of(battles)
    assert board.adjusted.sample.dropped == {"no value of length": 1000}
    np.testing.assert_allclose(board.rated["rating_raw"].sort_index(), sv.fit(battles[1000:]).ratings)


def test_one_win_and_one_loss_is_provisional_and_wide(battles):
    rival = battles.model_a[0]
    table = plus(battles, ("newcomer", rival), (rival, "newcomer"))
    row = board_of(table).rated.loc["newcomer"]
    assert row["provisional"] and "provisional" in row["note"]
    assert row["rating_raw"] == pytest.approx(sv.fit(table).ratings[rival])
    assert row["rating_raw_high"] - row["rating_raw_low"] > 800
    assert (row["rank_adjusted_best"], row["rank_adjusted_worst"]) == (1, 13)


def test_a_model_that_is_set_aside_keeps_an_empty_row(battles):
    battles.attrs["method"] = "paper"
    board = board_of(plus(battles, ("star", battles.model_a[0])), min_battles=0)
    last = board.table.iloc[-1]
    assert (last["model"], last["battles"], last["note"]) == ("star", 1, "set aside: never lost")
    assert pd.isna(last["rating_raw"]) and pd.isna(last["rank_adjusted"])
    pd.testing.assert_frame_equal(board.rated, board_of(battles, min_battles=0).rated)


def test_named_controls_without_position_say_so(battles):
    assert any("leave out `position`" in note for note in board_of(battles, "length").notes)
    assert not any("leave out `position`" in note for note in board_of(battles).notes)


def test_a_feature_with_no_values_is_named(battles):
    battles["length_a"] = np.nan
    assert any("`length` is left out: no battle" in note for note in board_of(battles).notes)
    with pytest.raises(sv.NotEstimable, match="`length`"):
        board_of(battles, ["length"])
    with pytest.raises(sv.ParameterError, match="'lenght'"):
        board_of(battles, ["lenght"])


def test_separation_by_length_is_a_message(battles):
    battles["winner"] = np.where(battles.length_a >= battles.length_b, "model_a", "model_b")
    board = board_of(battles)
    assert "`length` is left out: the votes are perfectly separated by it." in board.notes
    assert board.adjusted.coefficients.abs().max() < 5


def test_few_voters_are_said(battles):
    board = board_of(battles.assign(voter=np.arange(len(battles)) % 3))
    assert "The votes are taken as independent of each other." in board.notes
    assert any("these voters only" in note for note in board.notes)


def test_a_cluster_column_must_exist(battles):
    with pytest.raises(sv.ParameterError, match="'judge'"):
        board_of(battles, cluster="judge")


@pytest.mark.parametrize("recipe", ["lmarena", "comparia", "arena_hard", "alpaca_eval"])
def test_recipes_follow_their_formulas(battles, recipe):
    kept = battles[battles.winner != "tie"] if recipe == "comparia" else battles
    by_hand, features = kept.copy(), ["length"] if recipe == "alpaca_eval" else ["headers", "lists", "bold", "length"]
    for name in features:
        a, b = kept[f"{name}_a"], kept[f"{name}_b"]
        if recipe == "alpaca_eval":
            gap = np.tanh((a - b) / np.sqrt(np.mean((a - b) ** 2)))
        elif recipe == "arena_hard" and name != "length":
            a, b = a / (kept.length_a + 1), b / (kept.length_b + 1)
            gap = (a - b) / (a + b + 1)
        else:
            gap = ((a - b) / (a + b)).fillna(0)
        by_hand[f"{name}_a"], by_hand[f"{name}_b"] = gap, 0.0
    expected = sv.fit(by_hand, features, "corrected", cap=False).ratings
    np.testing.assert_allclose(board_of(battles, None, recipe).rated["rating_adjusted"].sort_index(), expected)


def test_real_pair_counts_equal_an_independent_solver(real):
    counts = pd.read_csv(real / "comparia_pair_counts.csv")
    ours = board_of(sv.load(real / "comparia_pair_counts.csv")).rated["rating_raw"]
    a, b = (ours.index.get_indexer(counts[side]) for side in ("model_a", "model_b"))
    wins, losses = (counts[side].to_numpy() + counts.draws.to_numpy() / 2 for side in ("a_wins", "b_wins"))

    def loss(strengths):
        gap = strengths[a] - strengths[b]
        pull = (wins + losses) / (1 + np.exp(-gap)) - wins
        slope = np.bincount(a, pull, len(ours)) - np.bincount(b, pull, len(ours))
        return wins @ np.logaddexp(0, -gap) + losses @ np.logaddexp(0, gap), slope

    strengths = minimize(loss, np.zeros(len(ours)), jac=True, method="BFGS", tol=1e-8).x
    np.testing.assert_allclose(ours, 1000 + 400 * (strengths - strengths.mean()) / np.log(10), atol=1e-3)
    paper = pd.DataFrame(pd.read_json(real / "authors/results/core_results.json", typ="series")["rankings"]).T
    assert ours.corr(paper["rating_std"], method="spearman") == pytest.approx(0.965, abs=0.002)


def test_centring_would_shift_alpaca_evals_baseline(real):
    battles = sv.load(real / "alpaca_eval.parquet")
    ratings = [sv.fit(battles, (*sv.FORMATTING, "length"), method).ratings for method in ("corrected", "paper")]
    assert abs((ratings[0] - ratings[1])["gpt4_1106_preview"]) > 50


@pytest.mark.parametrize("recipe", ["lmarena", "comparia", "arena_hard", "alpaca_eval"])
def test_a_recipe_lowers_alpaca_evals_wordy_baseline_whichever_side_it_is_on(real, recipe):
    battles = sv.load(real / "alpaca_eval.parquet")
    mixed = pd.concat([battles[::2], mirrored(battles[1::2])])
    moves = [board_of(table, None, recipe).rated["move"].sort_index() for table in (battles, mixed)]
    assert moves[0]["gpt4_1106_preview"] < 0
    np.testing.assert_allclose(*moves, atol=1e-6)


def test_default_controls_never_cost_half_of_the_votes(battles):
    battles.loc[:2499, "bold_a"], battles.loc[3400:, "length_a"] = np.nan, np.nan
    board = board_of(battles)
    assert "bold" in board.controls and "length" not in board.controls and len(board.adjusted.sample) == 3500
    assert any("`length` is left out: with it only 15%" in note for note in board.notes)


def test_a_control_that_is_left_out_costs_no_battles(battles):
    board = board_of(battles.assign(emoji_a=[np.nan] * 2000 + [0] * 4000, emoji_b=0.0))
    assert len(board.adjusted.sample) == 6000 and "`emoji` is left out: it never varies." in board.notes


def test_a_model_with_no_lengths_is_told_why(battles):
    model = battles.model_a.value_counts().index[-1]
    for side in "ab":
        battles.loc[battles[f"model_{side}"] == model, f"length_{side}"] = np.nan
    assert board_of(battles).table.iloc[-1][["model", "note"]].tolist() == [model, "set aside: no battle with length"]


def test_a_recipe_says_what_it_lacks(battles):
    assert any(
        "`bold` is left out of the recipe" in n for n in board_of(battles.drop(columns="bold_a"), None, "lmarena").notes
    )
    with pytest.raises(sv.NotEstimable, match="divides by `length`"):
        board_of(battles, ["bold"], "arena_hard")
    with pytest.raises(sv.ParameterError, match="recipe cannot act"):
        board_of(battles[["model_a", "model_b", "winner"]], None, "lmarena")


def test_two_battles_do_not_make_a_move_certain(battles):
    rival = battles.model_a[0]
    moves = board_of(plus(battles, ("newcomer", rival), (rival, "newcomer"))).with_interval("move")
    widths = moves["high"] - moves["low"]
    assert widths["newcomer"] > 5 * widths[rival]


def test_controls_are_read_as_headers_are(battles):
    assert board_of(battles, ["Bold", "Code Blocks"]).controls == ("bold", "code_blocks")
