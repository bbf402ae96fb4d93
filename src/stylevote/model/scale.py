"""The scales on which results are reported."""

from typing import TypeVar

import numpy as np
import pandas as pd

Values = TypeVar("Values", float, np.ndarray, pd.Series, pd.DataFrame)

POINTS_PER_LOG_ODDS = 400 / np.log(10)


def rating(centred_strength: Values) -> Values:
    return 1000 + POINTS_PER_LOG_ODDS * centred_strength


def odds_change(log_odds: Values) -> Values:
    """In percent."""
    with np.errstate(over="ignore"):
        return 100 * np.expm1(log_odds)


def ranks(ratings: pd.Series) -> pd.Series:
    """1 is best. Ratings that are equal to within the solver's accuracy share a rank."""
    values = ratings.to_numpy()
    better = len(values) - np.searchsorted(np.sort(values), values + 1e-6, side="right")
    return pd.Series(better + 1, ratings.index, name="rank")
