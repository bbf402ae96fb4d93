"""What the paper's descriptive tests are made of: each model's habit of markup, and tiers of the raw ranking."""

import numpy as np
import pandas as pd

from stylevote.errors import NotEstimable
from stylevote.model import Fit

MARKUP = ("headers", "lists", "bold")
_MIN_MODELS = 6  # two in each tier


def markup(battles: pd.DataFrame, side: str) -> pd.Series:
    """The headers, list items and bold spans of each answer on one side."""
    counts = battles.filter([f"{name}_{side}" for name in MARKUP])
    if counts.isna().all(axis=None):
        raise NotEstimable("This needs counts of headers, lists or bold, and the data has none.")
    return counts.sum(axis=1)


def habits(fit: Fit) -> pd.Series:
    """Each model's mean markup in an answer, over the battles of a fit."""
    _require_models(fit)
    battles = fit.battles
    answers = pd.concat(markup(battles, side).set_axis(battles[f"model_{side}"]) for side in "ab")
    return answers.groupby(level=0).mean().rename_axis("model").rename("habit")


def tiers(raw: Fit) -> pd.Series:
    """For each battle of a fit, the third of its ranking that holds both models. Missing if they are in two."""
    _require_models(raw)
    lower, upper = np.quantile(raw.ratings, [1 / 3, 2 / 3])
    third = (raw.ratings > lower).to_numpy(int) + (raw.ratings >= upper).to_numpy(int)
    a, b = third[raw.sample.a], third[raw.sample.b]
    return pd.Series(pd.Categorical.from_codes(np.where(a == b, a, -1), ["bottom", "middle", "top"]), raw.battles.index)


def _require_models(fit: Fit) -> None:
    if len(fit.ratings) < _MIN_MODELS:
        raise NotEstimable(f"This compares models, and needs {_MIN_MODELS} of them with a rating.")
