"""Which of two models predicts the same votes better, and is the gap more than noise?"""

import numpy as np
import pandas as pd
from scipy.special import stdtrit, xlogy

_SUREST = np.finfo(float).eps  # where scikit-learn's log-loss clips too


def losses(chances: np.ndarray, score: np.ndarray) -> np.ndarray:
    """Each battle's log-loss. A tie is half a win."""
    chances = chances.clip(_SUREST, 1 - _SUREST)
    return -xlogy(score, chances) - xlogy(1 - score, 1 - chances)


def mean_gain(gains: np.ndarray, units: np.ndarray) -> pd.Series:
    """The mean of paired differences, with a 95% interval that takes `units` as independent."""
    mean, codes = gains.mean(), pd.factorize(units)[0]
    sums = np.bincount(codes, gains - mean)
    degrees = len(sums) - 1
    margin = stdtrit(degrees, 0.975) * np.sqrt(sums @ sums * len(sums) / degrees) / len(gains) if degrees else np.inf
    return pd.Series({"value": mean, "low": mean - margin, "high": mean + margin})
