"""Quantiles of values that are already sorted: one sort is several times quicker than `np.quantile`."""

import numpy as np


def quantile(ordered: np.ndarray, share: float) -> float:
    """By linear interpolation. Beside an infinite value the quantile is infinite too."""
    if not len(ordered):
        return np.nan
    position, fraction = divmod(share * (len(ordered) - 1), 1)
    below, above = float(ordered[int(position)]), float(ordered[int(position) + (fraction > 0)])
    return below if np.isinf(below) else above if np.isinf(above) else below + fraction * (above - below)
