"""Which features a leaderboard controls for: the user's, a recipe's, or the defaults that the votes can support."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import pandas as pd

from stylevote.analyses.recipes import RECIPES, fit_recipe
from stylevote.errors import NotEstimable, ParameterError
from stylevote.features import POSITION, STYLE, Features, feature_names, paired_features
from stylevote.listing import listing
from stylevote.model import Fit, fit
from stylevote.model.cautions import left_out_because
from stylevote.model.defaults import Defaults
from stylevote.model.sample import has_models, missing
from stylevote.model.specification import MIN_SHARE, RULES
from stylevote.model.terms import SEPARATES
from stylevote.parameters import Recipe


def default_controls(battles: pd.DataFrame) -> tuple[str, ...]:
    return (*STYLE, *RULES[Defaults.of(battles).method].controls)


class Adjusted(NamedTuple):
    fit: Fit
    notes: list[str]
    doubts: list[str]  # why the fit does not allow for all the style that the votes have


def adjusted_fit(
    battles: pd.DataFrame, controls: Features | None, recipe: Recipe | None, cap: bool, **options: Any
) -> Adjusted:
    """The fit with as many of the controls as the data can give it. `options` go to `fit`."""
    features, notes, doubts = choose_controls(battles, controls, recipe)
    if recipe and not features:
        raise ParameterError("Parameter recipe cannot act: there is no feature to control for.")
    if not has_models(battles) and not set(features) - {POSITION}:
        raise NotEstimable("These votes have no models and no measures of style, so there is nothing to estimate.")

    def fit_with(features: Sequence[str]) -> Fit:
        if recipe:
            return fit_recipe(battles, recipe, features, cap, **options)
        return fit(battles, features, cap=cap, **options)

    found = fit_with(features)
    if deciding := [f"`{name}`" for name, reason in found.left_out.items() if reason == SEPARATES]:
        doubts.append(
            f"The winner can be told from {listing(deciding)} wherever it differs, so no fit can allow for it."
        )
    # A feature with no estimate should cost no battles. But a density needs length whether or not that is fitted.
    if found.specification.contrast != "density" and any(missing(x) in found.sample.dropped for x in found.left_out):
        again = fit_with(found.terms.names)
        terms = replace(again.terms, left_out=found.left_out | again.left_out)
        found = replace(again, specification=found.specification, terms=terms)
    return Adjusted(found, notes, doubts)


def choose_controls(
    battles: pd.DataFrame, controls: Features | None, recipe: Recipe | None
) -> tuple[tuple[str, ...], list[str], list[str]]:
    """Named controls must all be there. The default ones leave out what the votes lack, with notes and doubts."""
    default = default_controls(battles)
    if controls is not None and tuple(controls.split(",") if isinstance(controls, str) else controls) != default:
        return _named(battles, controls), [], []
    return _supported(battles, RECIPES[recipe].features if recipe else feature_names(default), recipe)


def share_known(battles: pd.DataFrame, features: Sequence[str]) -> float:
    """The part of the battles that have these features on both sides."""
    return float(
        battles[[f"{name}_{side}" for name in features if name != POSITION for side in "ab"]].notna().all(axis=1).mean()
    )


def _named(battles: pd.DataFrame, controls: Features) -> tuple[str, ...]:
    known, names = (*paired_features(battles.columns), POSITION), feature_names(controls, battles.columns)
    for name in names:
        if name not in known:
            has = f"It has {', '.join(known)}."
            raise ParameterError(f"There is no feature {name!r}: the data has no {name}_a and {name}_b. {has}")
        if not share_known(battles, [name]):
            raise NotEstimable(f"No battle has a value of `{name}` on both sides, so it cannot be a control.")
    return names


def _supported(
    battles: pd.DataFrame, wanted: Sequence[str], recipe: Recipe | None
) -> tuple[tuple[str, ...], list[str], list[str]]:
    """Controls are added in order of fewest missing values, as long as half of the battles have them all."""
    known = paired_features(battles.columns)
    battles = _of_measured_models(battles, [name for name in wanted if name in known])
    shares = {name: share_known(battles, [name]) for name in wanted if name in known}
    position = (POSITION,) if POSITION in wanted else ()
    if not shares:
        own = f" Name others in the parameter controls: {', '.join(known)}." if known else ""
        return position, [f"There is no style to adjust for: the data has no answer text, counts or lengths.{own}"], []
    chosen: list[str] = []
    notes = [
        f"`{name}` is left out of the recipe: the data lacks it." for name in wanted if recipe and name not in known
    ]
    left_out = {}
    for name in sorted(shares, key=lambda name: -shares[name]):
        if (share := share_known(battles, [*chosen, name])) >= MIN_SHARE:
            chosen.append(name)
        else:
            left_out[name] = f"with it only {share:.0%} of the battles would remain"
    notes += left_out_because({name: "no battle has its values" for name in left_out if not shares[name]})
    doubts = left_out_because({name: reason for name, reason in left_out.items() if shares[name]})
    return tuple(name for name in wanted if name in (*chosen, *position)), notes, doubts


def _of_measured_models(battles: pd.DataFrame, features: Sequence[str]) -> pd.DataFrame:
    """A few models with no measures at all are set aside by the fit. They must not cost the others their controls."""
    if not has_models(battles) or not features or share_known(battles, features) >= MIN_SHARE:
        return battles
    answers = (battles[[f"{name}_{side}" for name in features]].notna().any(axis=1) for side in "ab")
    measured = pd.concat(known.set_axis(battles[f"model_{side}"]) for side, known in zip("ab", answers, strict=True))
    is_measured = measured.groupby(level=0).any()
    kept = battles[["model_a", "model_b"]].isin(is_measured.index[is_measured]).all(axis=1)
    return battles[kept] if is_measured.mean() > MIN_SHARE and kept.any() else battles
