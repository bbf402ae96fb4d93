"""How other leaderboards adjust for style."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import pandas as pd

from stylevote.errors import NotEstimable
from stylevote.model import Fit, fit
from stylevote.model.contrasts import Contrast
from stylevote.parameters import Recipe

MARKDOWN_AND_LENGTH = ("headers", "lists", "bold", "length")


class Adjustment(NamedTuple):
    features: tuple[str, ...]
    contrast: Contrast
    ties: bool


RECIPES: dict[Recipe, Adjustment] = {
    "lmarena": Adjustment(MARKDOWN_AND_LENGTH, "relative", ties=True),
    "comparia": Adjustment(MARKDOWN_AND_LENGTH, "relative", ties=False),
    "arena_hard": Adjustment(MARKDOWN_AND_LENGTH, "density", ties=True),
    "alpaca_eval": Adjustment(("length",), "tanh", ties=True),
}


def fit_recipe(
    battles: pd.DataFrame, recipe: Recipe, features: Sequence[str], cap: bool = False, **options: Any
) -> Fit:
    """As those leaderboards do, a rare feature is fitted all the same.

    They centre the contrasts, and we do not: unless sides are dealt at random, centring reverses the adjustment.
    """
    _, contrast, ties = RECIPES[recipe]
    if contrast == "density" and "length" not in features:
        raise NotEstimable(f"The recipe `{recipe}` divides by `length`, so that must be one of its features.")
    rules = {"centre": False, "min_differing": 0, "min_prompts": 0}
    return fit(battles, features, cap=cap, contrast=contrast, ties=ties, rules=rules, **options)
