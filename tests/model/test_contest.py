"""The shortcuts in the tests between models, against every pair in every draw."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import ndtri

from stylevote.model.rank_sets import Contest


def contest(seed, models, rank):
    """Models of very unequal precision. A `rank` under their number is what few clusters give."""
    random = np.random.default_rng(seed)
    root = random.normal(size=(models, rank)) * random.lognormal(0, 1, (models, 1)) / np.sqrt(rank)
    root -= root.mean(axis=0)
    covariance = root @ root.T
    errors = np.sqrt(np.maximum(covariance.diagonal()[:, None] + covariance.diagonal() - 2 * covariance, 1e-16))
    strengths = pd.Series(random.normal(0, 3, models))
    return Contest(strengths, covariance, errors, np.full(models, np.inf), None, seed)


@settings(max_examples=25)
@given(st.integers(0, 9999), st.integers(2, 25), st.sampled_from([3, 100]))
def test_the_thresholds_are_those_of_all_pairs_in_all_draws(seed, models, rank):
    found = contest(seed, models, rank)
    deficits = ((found._draws[:, None] - found._draws[:, :, None]) / found.errors).max(axis=2)
    assert found._critical_for_all == pytest.approx(np.quantile(deficits.max(axis=1), 0.95), rel=1e-5)
    own = np.minimum(
        np.quantile(deficits, 0.95 + 2 * np.sqrt(0.95 * 0.05 / 4000), axis=0), ndtri(1 - 0.05 / (models - 1))
    )
    assert list(found.contenders()) == list(~found._ahead(own).any(axis=0))


@pytest.mark.parametrize("rank", [3, 100])
def test_the_draws_have_the_errors_of_the_gaps(rank):
    found = contest(0, 12, rank)
    spreads = (found._draws[:, None] - found._draws[:, :, None]).std(axis=0)
    np.testing.assert_allclose(spreads, found.errors, rtol=0.05, atol=1e-7)  # 4,000 draws give 1.1%
