"""What a reader must know before trusting one model's rating. Every table of models takes its marks from here."""

import numpy as np
import pandas as pd

from stylevote.features import POSITION
from stylevote.model.sandwich import Sandwich
from stylevote.model.solution import Solution
from stylevote.model.specification import PROVISIONAL_BELOW

PROVISIONAL = f"provisional: fewer than {PROVISIONAL_BELOW} battles"
_ONE_SIDED = 0.95  # of a model's battles


def model_remarks(sandwich: Sandwich) -> pd.Series:
    """A few words for each rated model, or an empty text."""
    fit, sample = sandwich.fit, sandwich.fit.sample
    models, wins = fit.ratings.index, sample.win_graph
    never_lost, never_won = wins.sum(axis=0) == 0, wins.sum(axis=1) == 0
    marks = {
        "never lost: a bias-reduced rating, with no upper end": never_lost,
        "never won: a bias-reduced rating, with no lower end": never_won,
        "never lost to the main group: a bias-reduced rating, with no upper end": (sample.limits > 0) & ~never_lost,
        "never beat the main group: a bias-reduced rating, with no lower end": (sample.limits < 0) & ~never_won,
        PROVISIONAL: sample.battles < PROVISIONAL_BELOW,
        "keeps to one side, so its place cannot be told from a taste for that side": models.isin(tied_to_a_side(fit)),
    }
    for unit, dominated in sandwich.dominated_models.items():
        marks[f"its interval holds for its own few {unit} only"] = models.isin(dominated)
    table = np.array(list(marks.values()), bool).T
    remarks = ["; ".join(np.array(list(marks))[row]) for row in table]
    return pd.Series(remarks, models, name="note", dtype="str")


def tied_to_a_side(fit: Solution) -> pd.Index:
    """Where the sides' advantage could not be fitted, the models that are nearly always on the less usual side."""
    sample = fit.sample
    if POSITION not in fit.terms.left_out or not fit.specification.sides or len(np.unique(sample.decisive.score)) < 2:
        return sample.models[:0]
    on_a = sample.pair_battles.sum(axis=1) / sample.battles
    sides = [sample.models[share >= _ONE_SIDED] for share in (on_a, 1 - on_a)]
    return min(filter(len, sides), key=len, default=sample.models[:0])
