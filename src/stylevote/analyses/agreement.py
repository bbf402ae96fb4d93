"""How well several rankings agree with a benchmark, and whether one agrees better than the first."""

import numpy as np
import pandas as pd

from stylevote.model.bootstrap import percentile_intervals

MIN_MATCHES = 10


def change_in_agreement(ratings: pd.DataFrame, scores: pd.DataFrame, resamples: int, seed: int) -> pd.DataFrame:
    """For each column of `ratings` after the first: its Spearman correlation with the scores, minus the first's.

    `scores` has a `score` and a `provider` for the same models. `low` and `high` come from a paired bootstrap over
    models. `least` and `most` are the range of the change when each provider's models are left out in turn.
    """

    def change(weights: np.ndarray) -> pd.DataFrame:
        found = pd.DataFrame({name: weighted_spearman(ratings[name], scores["score"], weights) for name in ratings})
        return found.iloc[:, 1:].sub(found.iloc[:, 0], axis=0).round(12)  # so that equal correlations differ by 0

    count = len(scores)
    drawn = np.zeros((resamples, count))
    np.add.at(drawn, (np.arange(resamples)[:, None], np.random.default_rng(seed).integers(count, size=drawn.shape)), 1)
    others = [(scores["provider"] != name).to_numpy(float, na_value=1) for name in scores["provider"].dropna().unique()]
    without_one = change(np.array([kept for kept in others if kept.sum() >= MIN_MATCHES / 2]).reshape(-1, count))
    changes = percentile_intervals(change(np.ones((1, count))).iloc[0], change(drawn).to_numpy())
    changes = changes[["value", "low", "high"]].rename(columns={"value": "correlation_change"})
    significant = (changes["low"] > 0) | (changes["high"] < 0)
    return changes.assign(significant=significant, least=without_one.min(), most=without_one.max())


def weighted_spearman(first: pd.Series, second: pd.Series, weights: np.ndarray) -> np.ndarray:
    """For each row of weights, Spearman's correlation with every model repeated that many times."""
    # A centred mid-rank is half of the weight below, less half of the weight above.
    x, y = (weights @ np.sign(values - values[:, None]) for values in (first.to_numpy(), second.to_numpy()))
    with np.errstate(invalid="ignore"):
        xy, xx, yy = (np.einsum("ij,ij,ij->i", weights, *pair) for pair in ((x, y), (x, x), (y, y)))
        return xy / np.sqrt(xx * yy)
