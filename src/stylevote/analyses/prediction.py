"""Scoring models on votes that they were not fitted to."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import stdtrit, xlogy

from stylevote.errors import NotEstimable
from stylevote.features import Features
from stylevote.model import Fit
from stylevote.model.sample import scores

BINS = 10
MIN_SCORED = 100  # decisive battles
_SUREST = np.finfo(float).eps  # where scikit-learn's log-loss clips too

Split = tuple[np.ndarray, np.ndarray]  # positions of the battles to train on, and of those to test


class Scores(NamedTuple):
    table: pd.DataFrame  # by model: log_loss, accuracy, calibration_error
    gains: pd.DataFrame  # by model after the first: the log-loss that it saves over the first, with an interval
    calibration: pd.DataFrame  # of the last model: the predicted and the observed share of wins, in each bin
    scored: int  # battles
    unscored: int  # test battles with a contestant that the training battles do not rate


def held_out_chances(
    battles: pd.DataFrame,
    models: Mapping[str, Features],
    splits: Iterable[Split],
    fit: Callable[[pd.DataFrame, Features], Fit],
) -> pd.DataFrame:
    """A's chance in each test battle, by its position, under each model. NaN where a contestant has no rating.

    `fit` sees the training battles only, so the sample rule, the caps and the scales all come from those.
    """
    battles, parts = battles.reset_index(drop=True), []
    for train, test in splits:
        seen, unseen, chances = battles.take(train), battles.take(test), pd.DataFrame(np.nan, test, list(models))
        with suppress(NotEstimable):
            for name, features in models.items():
                chances[name] = fit(seen, features).predict(unseen)
        parts.append(chances)
    return pd.concat(parts)


def later_periods(times: pd.Series, periods: int) -> list[Split]:
    """Each period after the first, with all that came before it. Votes that share a timestamp stay together."""
    from sklearn.model_selection import TimeSeriesSplit

    moment, moments = pd.factorize(times, sort=True)
    if len(moments) < 3:
        raise NotEstimable("This needs votes cast at three different times or more, and `timestamp` has fewer.")
    return [
        (np.flatnonzero((moment >= 0) & (moment < test[0])), np.flatnonzero((moment >= test[0]) & (moment <= test[-1])))
        for _, test in TimeSeriesSplit(min(periods, len(moments)) - 1).split(np.arange(len(moments)))
    ]


def score(tested: pd.DataFrame, battles: pd.DataFrame, units: np.ndarray) -> Scores:
    """Score `held_out_chances` against the votes. `units` has each battle's independent unit."""
    from sklearn.metrics import accuracy_score, log_loss

    chances = tested.dropna()
    outcome = scores(battles)[chances.index]
    if outcome.min(initial=1) >= 0.5:  # the winner is listed first, so "A wins" is no forecast: swap every other battle
        swapped = np.arange(len(outcome)) % 2 == 1
        chances.loc[swapped], outcome = 1 - chances.loc[swapped], np.where(swapped, 1 - outcome, outcome)
    decisive = outcome != 0.5
    if decisive.sum() < MIN_SCORED:
        raise NotEstimable(
            f"This needs {MIN_SCORED} decisive battles between models that the training votes rate, "
            f"and there are {decisive.sum()}."
        )
    # scikit-learn wants wins and losses, so each battle is entered as both, weighted by each side's share of it.
    won, shares = np.repeat([True, False], len(outcome)), np.r_[outcome, 1 - outcome]
    table, gains, baseline = {}, {}, losses(chances.iloc[:, 0].to_numpy(), outcome)
    for name, column in chances.items():
        chance = column.to_numpy()
        bins = np.searchsorted(np.quantile(chance, np.arange(1, BINS) / BINS), chance)
        calibration = pd.DataFrame({"predicted": chance, "observed": outcome}).groupby(bins).mean()
        table[name] = {
            "log_loss": log_loss(won, np.tile(chance, 2), sample_weight=shares),
            "accuracy": accuracy_score(outcome[decisive] > 0.5, chance[decisive] > 0.5),
            "calibration_error": (calibration["observed"] - calibration["predicted"]).abs().mean(),
        }
        gains[name] = mean_gain(baseline - losses(chance, outcome), units[chances.index])
    saved = pd.DataFrame(gains).T[1:].rename(columns={"value": "nats"})
    return Scores(pd.DataFrame(table).T, saved, calibration, len(chances), len(tested) - len(chances))


def losses(chances: np.ndarray, outcome: np.ndarray) -> np.ndarray:
    """Each battle's log-loss. A tie is half a win."""
    chances = chances.clip(_SUREST, 1 - _SUREST)
    return -xlogy(outcome, chances) - xlogy(1 - outcome, 1 - chances)


def mean_gain(gains: np.ndarray, units: np.ndarray) -> pd.Series:
    """The mean of paired differences, with a 95% interval that takes `units` as independent."""
    mean, codes = gains.mean(), pd.factorize(units)[0]
    sums = np.bincount(codes, gains - mean)
    degrees = len(sums) - 1
    margin = stdtrit(degrees, 0.975) * np.sqrt(sums @ sums * len(sums) / degrees) / len(gains) if degrees else np.inf
    return pd.Series({"value": mean, "low": mean - margin, "high": mean + margin})
