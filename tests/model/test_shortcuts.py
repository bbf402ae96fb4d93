"""Each way in which a fit saves work gives what the long way gives."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import stylevote as sv
from stylevote.analyses.simulation import World
from stylevote.model.sandwich import Sandwich, covariance_between
from stylevote.model.terms import DETERMINED


def arena(seed, battles=3000):
    battles = World(8, battles, features=("bold", "length"), ties=0.2, side=0.3).simulate(seed).battles
    return battles.assign(length_a=battles["length_a"].mask(battles["model_a"] == "sim-001"))


@settings(max_examples=10)
@given(st.integers(0, 9999), st.sampled_from(["paper", "corrected"]))
def test_a_refit_is_a_fit_of_the_fitted_battles(seed, method):
    first = sv.fit(arena(seed), "length", method, min_battles=400)
    quick, plain = first.refit(features="bold"), sv.fit(first.battles, "bold")
    pd.testing.assert_frame_equal(quick.summary(), plain.summary())
    pd.testing.assert_frame_equal(quick.battles, plain.battles)
    pd.testing.assert_series_equal(quick.ratings, plain.ratings)
    assert (quick.set_aside, quick.cautions) == (plain.set_aside, plain.cautions)


def test_a_group_knows_only_the_models_that_play_in_it():
    battles = arena(0)
    battles["topic"] = np.where(battles[["model_a", "model_b"]].eq("sim-002").any(axis=1), "with", "without")
    found = sv.fit_within(battles, "topic", "bold", shared_scale=False)["without"]
    pd.testing.assert_series_equal(found.ratings, sv.fit(battles.query("topic == 'without'"), "bold").ratings)
    assert not found.set_aside and not found.sample.lost


@pytest.mark.parametrize("other_terms", [(), "position", "length"])
def test_the_covariance_of_two_fits_is_that_of_their_scores(other_terms):
    fit = sv.fit(arena(1).dropna(), "bold,position")
    other, alone = fit.refit(features=other_terms), np.arange(len(fit.sample))
    (found,) = Sandwich(fit, fit.clusters)._covariances_with(other)
    np.testing.assert_allclose(found, covariance_between(fit, alone, other, alone, leave_out=False), atol=1e-12)


def test_a_term_is_redundant_only_if_it_is_so_in_every_battle():
    battles = arena(2, 40_000)
    battles = battles.assign(copy_a=2 * battles["bold_a"], copy_b=2 * battles["bold_b"])
    assert sv.fit(battles, "bold,copy").left_out == {"copy": DETERMINED}
    battles.loc[1:40, "copy_a"] += 9  # in rows that an even spread passes over
    assert not sv.fit(battles, "bold,copy").left_out
