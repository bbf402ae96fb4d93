"""Which answer is called A must not matter, except through the term for position."""

import numpy as np
import pandas as pd
import pytest

import stylevote as sv
from stylevote.analyses.simulation import World
from stylevote.analyses.simulation.worlds import mirrored

seeds = pytest.mark.parametrize("seed", range(4))
RECIPES = ["lmarena", "comparia", "arena_hard", "alpaca_eval"]


def arena(seed):
    """A favoured side, models that are unevenly dealt to it, and voters who return."""
    world = World(6, 1500, (*sv.FORMATTING, "length"), ties=0.15, voters=12 * (seed % 2), side=0.6, lopsided=1.5)
    return world.simulate(seed).battles


def figures(board, view=""):
    return board.rated.filter(regex=f"^rating_{view}").sort_index()


@seeds
def test_mirroring_every_row_changes_no_rating(seed):
    battles = arena(seed)
    before, after = sv.leaderboard(battles), sv.leaderboard(mirrored(battles))
    np.testing.assert_allclose(figures(after), figures(before), atol=1e-6)
    assert after.adjusted.coefficients["position"] == pytest.approx(-before.adjusted.coefficients["position"])


@seeds
@pytest.mark.parametrize("options", [{"controls": "formatting,length"}, *({"recipe": name} for name in RECIPES)])
def test_mirroring_any_rows_changes_no_rating_that_is_not_adjusted_for_position(seed, options):
    battles, random = arena(seed), np.random.default_rng(seed)
    swap = (random.random(len(battles)) < random.random()) | (battles["model_b"] == "sim-001")
    mixed = pd.concat([battles[~swap], mirrored(battles[swap])]).sort_index()
    before, after = sv.leaderboard(battles, **options), sv.leaderboard(mixed, **options)
    np.testing.assert_allclose(figures(after), figures(before), atol=1e-6)
    np.testing.assert_allclose(figures(sv.leaderboard(mixed), "raw"), figures(sv.leaderboard(battles), "raw"))


def test_position_recovers_the_advantage_of_a_side():
    truth = World(8, 60_000, ("length",), side=0.5, lopsided=1.5).simulate(0)
    found = sv.fit(truth.battles, "length,position", cap=False).summary(unit="log_odds")
    assert found.at["position", "log_odds"] == pytest.approx(0.5, abs=0.04)


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (lambda battles: battles.assign(model_a="baseline"), "keeps to one side"),
        (lambda battles: battles.replace({"winner": {"model_b": "model_a"}}), "one side never loses"),
    ],
)
def test_position_is_left_out_by_name_where_the_sides_say_nothing(change, reason):
    assert reason in sv.leaderboard(change(arena(0))).adjusted.left_out["position"]
