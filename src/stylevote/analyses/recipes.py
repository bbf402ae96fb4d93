"""How other leaderboards adjust for style."""

from collections.abc import Sequence
from dataclasses import dataclass

from stylevote.analyses.arena import Arena
from stylevote.errors import NotEstimable
from stylevote.model import Specification
from stylevote.model.contrasts import Contrast
from stylevote.parameters import Recipe

MARKDOWN_AND_LENGTH = ("headers", "lists", "bold", "length")


@dataclass(frozen=True)
class Adjustment:
    features: tuple[str, ...]
    contrast: Contrast
    ties: bool


RECIPES: dict[Recipe, Adjustment] = {
    "lmarena": Adjustment(MARKDOWN_AND_LENGTH, "relative", ties=True),
    "comparia": Adjustment(MARKDOWN_AND_LENGTH, "relative", ties=False),
    "arena_hard": Adjustment(MARKDOWN_AND_LENGTH, "density", ties=True),
    "alpaca_eval": Adjustment(("length",), "tanh", ties=True),
}


def recipe_model(arena: Arena, recipe: Recipe, features: Sequence[str] | None = None) -> Specification:
    """As those leaderboards do, the contrast is centred and uncapped, and a rare feature is fitted all the same."""
    adjustment = RECIPES[recipe]
    spec = arena.model(adjustment.features if features is None else features, cap=False, contrast=adjustment.contrast)
    if adjustment.contrast == "density" and "length" not in spec.features:
        raise NotEstimable(f"The recipe `{recipe}` divides by `length`, so that must be one of its features.")
    return spec.with_rules(ties=adjustment.ties, centre=True, min_differing=0, min_prompts=0)
