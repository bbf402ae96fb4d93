"""`fit`: from a battle table and a few choices to a fitted model."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, get_args

import numpy as np
import pandas as pd

from stylevote.errors import NotEstimable, ParameterError
from stylevote.features import POSITION, Features, Method, feature_names
from stylevote.model import contrasts
from stylevote.model.contrasts import Contrast, Scale
from stylevote.model.defaults import Defaults
from stylevote.model.fit_result import Fit
from stylevote.model.sample import Sample, has_models
from stylevote.model.specification import RULES, FitRules, Product, Specification
from stylevote.provenance import Provenance


def fit(
    battles: pd.DataFrame | Sample,
    features: Features | None = (),
    method: Method | None = None,
    cap: bool = True,
    *,
    contrast: Contrast = "difference",
    slopes_by: str | Sequence[str] | None = None,
    products: bool | Product = False,
    models: bool = True,
    ties: bool | None = None,
    min_battles: int | None = None,
    scale: Fit | pd.DataFrame | None = None,
    rules: Mapping[str, Any] | None = None,
) -> Fit:
    """Fit P(A wins) = σ(β_A − β_B + γ·z) by maximum likelihood: a strength β for each model, and a γ for each feature.

    battles: a table from `load`, or some of its rows. Where it has a `probability`, that is the share of A's win.
    features: names with an `_a` and a `_b` column, as a list or as "bold,length". With none, the ratings are raw.
        "position" adds a constant advantage of side A.
    method: "paper" or "corrected". By default, the table's own.
    cap: clip the most extreme 2% of each contrast.
    contrast: how two answers' values a and b make z, before scaling. "difference" is a − b, "relative" is
        (a − b) / (a + b), "log" is ln(1 + a) − ln(1 + b), and "per_turn" divides a difference by `turns`,
        except in the measures of language.
    slopes_by: a column, or several. Each of its groups gets its own γ, as a difference from a reference group: False,
        the first of some ordered categories, or else the commonest.
    products: add a term for each pair of features. True takes the method's kind, "of_contrasts" is z₁ · z₂, and
        "within_answers" is the contrast of each answer's own product.
    models: False leaves out the strengths, as do votes that name no models.
    ties: True counts a tie as half a win for each side, and False drops it. By default, as the method does.
    min_battles: set aside models with fewer. By default, as the method does.
    scale: standardise as this other fit did, or by these other battles, so that the estimates share a unit.
    rules: changes to any other rule of the method, by its name in `FitRules`.
    """
    # A copy that shares its memory: later edits to the user's table cannot reach the fit.
    sample = battles if isinstance(battles, Sample) else Sample.of(battles.copy(deep=False))
    table = sample.table
    defaults = Defaults.of(table).overridden(method=method, ties=ties, min_battles=min_battles)
    _check_choice("method", defaults.method, tuple(RULES))
    _check_choice("contrast", contrast, get_args(Contrast))
    _check_choice("products", products, (False, True, *get_args(Product)))
    _check_choice("ties", ties, (None, False, True))
    _check_choice("cap", cap, (False, True))
    _check_choice("models", models, (False, True))
    # The minimum applies in one pass, so a fit's own battles must not face it again.
    minimum = 0 if min_battles is None and defaults.fitted_battles == len(battles) else defaults.min_battles
    sides = Provenance.of(table).sides and has_models(table)
    changes = {
        "centre": None if sides else False,  # where the winner is listed first, the mean contrast is the signal
        "ties": defaults.ties,
        "min_battles": minimum,
        "product": products if isinstance(products, str) else None,
    }
    spec = Specification(
        _rules(defaults.method, changes | dict(rules or {})),
        feature_names(() if features is None else features, table.columns),
        bool(cap),
        contrast,
        (slopes_by,) if isinstance(slopes_by, str) else tuple(slopes_by or ()),
        bool(products),
        bool(models) and has_models(table),
        sides,
    )
    if not (spec.models or spec.features):
        if models:
            raise NotEstimable("These votes name no models, so there are no ratings.")
        raise ParameterError("With models=False and no feature, there is nothing to fit.")
    if scale is not None:
        spec = replace(spec, scales=_scales_like(scale, spec) if isinstance(scale, Fit) else _scales_of(scale, spec))
    for column in (*spec.slopes_by, *["turns"] * (contrast == "per_turn")):
        sample = sample.with_values_of(column)
    if contrast == "per_turn":
        sample = sample.keep(sample.numbers("turns") > 0, "no turn")
    sample = sample.select(spec.features, spec.rules)
    options: dict[str, Any] = {
        "contrast": contrast,
        "slopes_by": slopes_by,
        "products": products,
        "models": models,
        "rules": rules,
    }
    again = partial(fit, features=spec.features, method=defaults.method, cap=cap, ties=ties, scale=scale, **options)
    return Fit.solve(sample if spec.models else replace(sample, unbounded=None), spec, defaults=defaults, again=again)


def _check_choice(name: str, value: object, choices: tuple[object, ...]) -> None:
    if not (value is None or np.isscalar(value)) or value not in choices:
        raise ParameterError(f"Unknown {name} {value!r}: choose {' or '.join(map(repr, choices))}.")


def _rules(method: Method, changes: Mapping[str, Any]) -> FitRules:
    for name in changes:
        _check_choice("rule", name, tuple(vars(RULES[method])))
    return replace(RULES[method], **{name: value for name, value in changes.items() if value is not None})


def _scales_like(other: Fit, spec: Specification) -> dict[str, Scale]:
    for option in ("contrast", "cap"):
        if (theirs := getattr(other.specification, option)) != getattr(spec, option):
            raise ParameterError(f"The fit given as scale has {option}={theirs!r}, so this one must too.")
    return other.terms.scales


def _scales_of(battles: pd.DataFrame, spec: Specification) -> dict[str, Scale]:
    """The unit of each feature over these battles, before any model is set aside."""
    whole, scales = Sample.of(battles).complete(spec.features, spec.rules), {}
    for name in (name for name in spec.features if name != POSITION):
        values = contrasts.contrast(spec.contrast, name, whole)
        found = Scale.learn(values, cap=spec.cap, centre=spec.rules.centre)
        # The authors share the unit, but cap within each stratum.
        scales[name] = found if spec.rules.strata_share_scale else replace(found, caps=None)
    return scales
