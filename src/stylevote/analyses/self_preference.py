"""Does a judge that is also a contestant favour its own answers?"""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from stylevote.analyses.matching import plain_name
from stylevote.errors import NotEstimable
from stylevote.model import Cases, Fit, each
from stylevote.model.differences import Differences

_SIGNAL_TO_NOISE = 10  # in the gaps between the other models: with less, the line comes out too flat


def self_preference(fits: Mapping[str, Fit]) -> Cases[str, pd.Series]:
    """By judge, in log-odds: how far above its due it rates itself, with an interval, `p` and its own `battles`.

    `fits` has a fit for each judge. Each is compared with the first other judge that is no contestant, if there is one.
    A judge can be sharper than that one, and widen every gap. So its due is read from a line through their strengths
    for the models that are neither of them.
    """
    models = {plain_name(model): model for fit in fits.values() for model in fit.ratings.index}
    contestants = {judge: models[plain_name(judge)] for judge in fits if plain_name(judge) in models}
    if not contestants or len(fits) < 2:
        return Cases("judge")

    def of_judge(judge: str) -> pd.Series:
        other = min((name for name in fits if name != judge), key=contestants.__contains__)
        return _above_the_line(Differences(fits[judge], fits[other]), contestants[judge], contestants.get(other))

    return each(contestants, of_judge, "judge", needs_one=False)


def _above_the_line(differences: Differences, model: str, other_judge: str | None) -> pd.Series:
    judge, opinion, models = differences.fit, differences.reference, differences.models
    neutral = ~models.isin([model, other_judge])
    if model not in models or neutral.sum() < 2:
        raise NotEstimable("That needs finite ratings from two judges, for it and for two models that are neither.")
    weights, places = judge.sample.battles[models].to_numpy() * neutral, opinion.ratings.index.get_indexer(models)
    centred = np.eye(len(models)) - weights / weights.sum()
    noise = (centred @ opinion.inverse_hessian[np.ix_(places, places)] @ centred.T).diagonal()
    if weights @ (centred @ opinion.parameters[places]) ** 2 < _SIGNAL_TO_NOISE * weights @ noise:
        raise NotEstimable("The other models are too close together to tell a vain judge from a sharp one.")
    line = np.column_stack([np.ones(len(models)), opinion.ratings[models] - 1000])
    solved = np.linalg.solve((line.T * weights) @ line, line.T * weights)  # from ratings to the intercept and slope
    residual = (models == model) - line[models.get_loc(model)] @ solved
    found = differences.of_strengths(residual, times=solved[1] @ judge.ratings[models].to_numpy())
    return found.iloc[0].combine_first(pd.Series({"battles": judge.sample.battles[model]}))
