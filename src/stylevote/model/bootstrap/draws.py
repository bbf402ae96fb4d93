"""Bootstrap draws, and the percentile intervals and p-values that they give."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from stylevote.model.quantiles import quantile


def unit_counts(n_units: int, seed: int, resamples: Sequence[int]) -> np.ndarray:
    """How often each unit is drawn, in a row for each of these resamples."""
    counts = np.zeros((len(resamples), n_units), np.uint8)
    for row, resample in zip(counts, resamples, strict=True):
        np.add.at(row, np.random.default_rng([seed, resample]).integers(n_units, size=n_units), np.uint8(1))
    return counts


@dataclass(frozen=True, eq=False)
class Draws:
    """A row per resample. NaN is a model or a feature that was absent; ±inf one that won, or lost, everything."""

    ratings: pd.DataFrame
    coefficients: pd.DataFrame
    seed: int
    units: pd.Series = field(repr=False)  # the resampling unit of each battle in the fit

    def weights(self, resample: int) -> pd.Series:
        """How often each battle of the fit occurs in one resample."""
        counts = unit_counts(int(self.units.max()) + 1, self.seed, [resample])[0]
        return pd.Series(counts[self.units.to_numpy()], self.units.index, dtype=int, name="weight")


def percentile_intervals(estimates: pd.Series, draws: np.ndarray) -> pd.DataFrame:
    """Each estimate with its 95% interval, its two-sided p-value, and as `support` the share of draws that are known.

    `draws` has a row for each resample and a column for each estimate.
    """
    rows = []
    for estimate, column in zip(estimates, draws.T, strict=True):
        known = np.sort(column[~np.isnan(column)])
        against = np.count_nonzero(known <= 0 if estimate > 0 else known >= 0)
        p = min(2 * max(against / max(len(known), 1), 1 / (len(known) + 1)), 1)
        rows.append((estimate, quantile(known, 0.025), quantile(known, 0.975), p, len(known) / len(column)))
    return pd.DataFrame(rows, estimates.index, ["value", "low", "high", "p", "support"], dtype=float)
