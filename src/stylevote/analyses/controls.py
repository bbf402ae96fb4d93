"""Which features a leaderboard holds equal: the user's, a recipe's, or the defaults that the votes can bear."""

from collections.abc import Sequence
from dataclasses import replace

from stylevote.analyses.arena import Arena
from stylevote.analyses.recipes import RECIPES, recipe_model
from stylevote.errors import NotEstimable, ParameterError
from stylevote.features import FORMATTING, paired_features
from stylevote.model import Fit, fit_sample
from stylevote.model.sample import missing
from stylevote.parameters import Recipe
from stylevote.sources.headers import as_name

DEFAULT_CONTROLS = (*FORMATTING, "length")
MIN_SHARE = 0.5  # of the votes, for a fit to stand on a leaderboard


def adjusted_fit(arena: Arena, controls: Sequence[str] | None, recipe: Recipe | None) -> tuple[Fit, list[str]]:
    """The fit, and a sentence for each feature that the data could not give it."""
    if controls is not None:
        features, notes = _named(arena, controls), list[str]()
    else:
        features, notes = _affordable(arena, RECIPES[recipe].features if recipe else DEFAULT_CONTROLS, recipe)
    if not features and (recipe or arena.parameters.cap is not None):
        raise ParameterError(
            f"Parameter {'recipe' if recipe else 'cap'} cannot act: there is no feature to hold equal."
        )
    spec = recipe_model(arena, recipe, features) if recipe else arena.model(features, cap=True)
    fit = fit_sample(arena.select(spec), spec)
    if spec.contrast != "density" and any(missing(name) in fit.sample.dropped for name in fit.left_out):
        # A feature that is not fitted should cost no battles.
        spec, left_out = replace(spec, features=tuple(fit.coefficients.index)), fit.left_out
        fit = fit_sample(arena.select(spec), spec)
        fit = replace(fit, terms=replace(fit.terms, left_out=left_out | fit.left_out))
    return fit, notes


def _named(arena: Arena, controls: Sequence[str]) -> tuple[str, ...]:
    known = paired_features(arena.battles.columns)
    controls = [name if name in known else as_name(name) for name in controls]  # as headers are read
    for name in controls:
        if name not in known:
            has = f"It has {', '.join(known)}." if known else "It has no features."
            raise ParameterError(f"Parameter controls names {name!r}, but the data has no {name}_a and {name}_b. {has}")
        if not arena.share_known([name]):
            raise NotEstimable(f"No battle has a value of `{name}` on both sides, so it cannot be a control.")
    return tuple(dict.fromkeys(controls))


def _affordable(arena: Arena, wanted: Sequence[str], recipe: Recipe | None) -> tuple[tuple[str, ...], list[str]]:
    """Features join, the best known first, while half of the battles still have them all."""
    known = paired_features(arena.battles.columns)
    shares = {name: arena.share_known([name]) for name in wanted if name in known}
    if not shares:
        own = f" Name others in the parameter controls: {', '.join(known)}." if known else ""
        return (), [f"The ranking is raw only: the data has no answer text, formatting counts or lengths.{own}"]
    chosen: list[str] = []
    notes = [
        f"`{name}` is left out of the recipe: the data lacks it." for name in wanted if recipe and name not in known
    ]
    for name in sorted(shares, key=lambda name: -shares[name]):
        if (share := arena.share_known([*chosen, name])) >= MIN_SHARE:
            chosen.append(name)
        else:
            cause = (
                f"with it only {share:.0%} of the battles would remain" if shares[name] else "no battle has its values"
            )
            notes.append(f"`{name}` is left out: {cause}.")
    return tuple(name for name in wanted if name in chosen), notes
