"""Bootstrap draws, and the percentile intervals and p-values that they give."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd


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


def summarise(estimates: pd.Series, draws: pd.DataFrame) -> pd.DataFrame:
    """Each estimate with its 95% percentile interval, its two-sided p-value and the share of draws behind them."""
    values = np.sort(draws[estimates.index].to_numpy(float), axis=0)  # NaN last
    known = (~np.isnan(values)).sum(axis=0)
    against = np.where(estimates.to_numpy() > 0, values <= 0, values >= 0).sum(axis=0)
    p = np.minimum(2 * np.maximum(against / np.maximum(known, 1), 1 / (known + 1)), 1)
    low, high = (_percentile(values, known, share) for share in (0.025, 0.975))
    return pd.DataFrame({"value": estimates, "low": low, "high": high, "p": p, "support": known / len(values)})


def _percentile(ordered: np.ndarray, known: np.ndarray, share: float) -> np.ndarray:
    """Linear interpolation in each column. Beside an infinite draw the end is infinite too."""
    position, columns = share * np.maximum(known - 1, 0), np.arange(ordered.shape[1])
    below, above = (ordered[rounded(position).astype(int), columns] for rounded in (np.floor, np.ceil))
    with np.errstate(invalid="ignore"):
        between = below + (position % 1) * (above - below)
    return np.where(np.isinf(below), below, np.where(np.isinf(above), above, between))


def with_significance(summary: pd.DataFrame) -> pd.DataFrame:
    """Add Benjamini-Hochberg's adjusted p-value and verdict at 5%, taking the rows as one family."""
    from statsmodels.stats.multitest import fdrcorrection

    adjusted = fdrcorrection(summary["p"].to_numpy())[1] if len(summary) else np.empty(0)
    return summary.assign(p_adjusted=adjusted, significant=adjusted <= 0.05)
