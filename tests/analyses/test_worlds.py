from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import stylevote as sv
from stylevote.analyses.simulation import World
from stylevote.model.scale import POINTS_PER_LOG_ODDS
from stylevote.provenance import Provenance


def test_a_seed_fixes_the_arena_and_the_models_at_any_size():
    world = World(models=8, battles=500, voters=20)
    first = world.simulate(3)
    pd.testing.assert_frame_equal(first.battles, world.simulate(3).battles)
    assert not first.battles.equals(world.simulate(4).battles)
    assert first.strengths.equals(replace(world, battles=50, voters=0).simulate(3).strengths)
    assert Provenance.of(first.battles).simulated
    assert (first.battles["model_a"] != first.battles["model_b"]).all()


@pytest.mark.parametrize("options", [{}, {"ties": 0.5}, {"voters": 2000}])
def test_the_fit_finds_what_was_planted_with_ties_and_with_voters(options):
    truth = World(10, 60_000, sv.JOINT, **options).simulate(1)
    fit = sv.fit(truth.battles, sv.JOINT, cap=False)
    sandwich = fit.sandwich("voter" if "voters" in options else None)
    planted = truth.effects * pd.Series({name: scale.spread for name, scale in fit.terms.scales.items()})
    for found, true in (
        (sandwich.coefficients, planted),
        (sandwich.ratings, 1000 + POINTS_PER_LOG_ODDS * truth.strengths),
    ):
        assert ((found["value"] - true).abs() < 3.5 * found["error"]).all()
    assert (truth.battles["winner"] == "tie").mean() == pytest.approx(options.get("ties", 0), rel=0.15)


def test_a_models_style_is_the_pull_of_its_mean_answer():
    truth = World(6, 100_000).simulate(2)
    pull = sum(effect * truth.battles[f"{name}_a"] for name, effect in truth.effects.items())
    means = pull.groupby(truth.battles["model_a"]).mean()
    np.testing.assert_allclose(means - means.mean(), truth.style, atol=0.01)
    assert np.ptp(truth.style) > 0.1
