"""What a reader must know before trusting a fit. Every page and command takes its sentences from here."""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from stylevote.listing import listing, some
from stylevote.model.clusters import Clusters
from stylevote.model.remarks import tied_to_a_side
from stylevote.model.sample import TIE
from stylevote.model.solution import Solution
from stylevote.model.specification import MIN_SHARE, SPARSE_BELOW
from stylevote.model.terms import SEPARATES

_THIN_SUPPORT = 0.9  # of the resamples


def fit_cautions(fit: Solution, clusters: Clusters) -> list[str]:
    cautions, sample = [], fit.sample
    if sample.share < MIN_SHARE:
        reason = max(sample.dropped.keys() - {TIE}, key=sample.dropped.__getitem__)
        cautions.append(f"The fit keeps only {sample.share:.1%} of its battles. Most of the others have {reason}.")
    left_out, features = fit.terms.left_out, fit.specification.features
    cautions += left_out_because({name: reason for name, reason in left_out.items() if name in features})
    if fit.terms.names and SEPARATES in map(left_out.get, features):
        cautions.append("Any feature that goes with one that separates the votes now takes its credit.")
    if derived := [name for name in left_out if name not in features]:
        cautions.append(f"These terms have no estimate: {some(derived)}.")
    if unrated := [model for model, reason in sample.set_aside.items() if not reason.startswith("fewer than")]:
        cautions.append(f"These models have no rating, and their battles are left out: {some(unrated)}.")
    if sample.limits.any():
        unbounded = list(sample.models[sample.limits != 0] if sample.weights.any() else sample.models)
        cautions.append(
            f"A model that never lost to the others, or never beat them, has a bias-reduced rating: {some(unbounded)}. "
            f"Their {np.count_nonzero(sample.weights == 0):,} battles move no other estimate."
        )
    if len(one_sided := tied_to_a_side(fit)):
        cautions.append(
            f"The place of {some(list(one_sided))} cannot be told from a taste for the side that it keeps to."
        )
    if fit.terms.names and fit.battles_per_parameter < SPARSE_BELOW:
        cautions.append("There are so few battles for each model that the estimates are likely to be too large.")
    cautions += [too_few(unit, count) for unit, count in clusters.too_few.items()]
    if fit.terms.names and sample.is_soft:
        cautions.append(
            "The votes are probabilities, so the odds are those of the probability, not of the likelier side."
        )
    elif fit.terms.names and (sample.score == 0.5).any():
        cautions.append(
            "Ties count as half a win, which pulls the odds towards zero. The paper drops ties, so its odds are not "
            "comparable with these."
        )
    return cautions


def left_out_because(reasons: Mapping[str, str]) -> list[str]:
    """A sentence for each reason, with the features that it applies to."""
    names = {reason: [f"`{name}`" for name in reasons if reasons[name] == reason] for reason in reasons.values()}
    return [
        f"{'Each of ' * (len(named) > 1)}{listing(named)} is left out: {reason}." for reason, named in names.items()
    ]


def too_few(unit: str, count: int) -> str:
    if count == 1:
        return f"Nearly all the votes share one of the {unit}, so the intervals hold for that one only."
    return f"With {count} {unit} behind nearly all the votes, the intervals hold for these {unit} only."


def dependence(clusters: Clusters) -> str:
    if clusters.groupings:
        return f"Intervals are clustered on {clusters.counted}."
    return "The votes are taken as independent of each other."


def across_cases(cautions: Mapping[Any, list[str]]) -> list[str]:
    """Each caution once, with the cases that it concerns unless it concerns them all."""
    kinds: dict[str, dict[str, list[Any]]] = {}
    for case, sentences in cautions.items():
        for sentence in sentences:
            kinds.setdefault(re.sub(r"\d[\d,]*", "", sentence), {}).setdefault(sentence, []).append(case)
    found = []
    for kind in kinds.values():
        (sentence, cases), *alike = kind.items()
        found.append(sentence + (f" This concerns {some(cases)}." if len(cases) < len(cautions) else ""))
        if alike:
            found[-1] += f" It also concerns {some(x for _, others in alike for x in others)}, with other figures."
    return found


def resampling_cautions(support: pd.Series, resamples: int, *, all_failed: bool) -> list[str]:
    """`support` is the share of the resamples that gave each estimate a value.

    `all_failed` says that the estimates were corrected for their number, and that none stayed significant.
    """
    cautions = []
    if len(thin := support.index[support < _THIN_SUPPORT]):
        names = [" ".join(map(str, row)) if isinstance(row, tuple) else row for row in thin]
        cautions.append(f"For {some(names)}, the interval rests on fewer than {_THIN_SUPPORT:.0%} of the resamples.")
    # No p-value is below 2 / (B + 1), and a correction multiplies the smallest by the number of tests.
    if resamples + 1 < (needed := 40 * (len(support) if all_failed else 1)):
        cautions.append(
            f"With {resamples:,} resamples, even a strong association can fail to be significant. "
            f"Set `n_bootstrap` to {needed} or more to rule that out."
        )
    return cautions
