"""The style terms of a fit: built from a specification, then screened for those that have no estimate."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np
import pandas as pd

from stylevote.model.contrasts import Scale, contrast, find_caps
from stylevote.model.design import Design
from stylevote.model.newton import determined
from stylevote.model.sample import Sample
from stylevote.model.specification import Specification

NEVER_VARIES = "it never varies"
SEPARATES = "the votes are perfectly separated by it"
DETERMINED = "the models and the features before it determine it"


def slope_name(feature: str, column: str, level: object = True) -> str:
    return f"{feature}:{column}={level}"


def product_name(first: str, second: str) -> str:
    return f"{first}_x_{second}"


@dataclass(frozen=True, eq=False)
class Terms:
    names: list[str]
    values: np.ndarray  # battles × terms, standardised
    signs: np.ndarray  # terms × battles: the sign of each contrast before capping and centring
    scales: dict[str, Scale]
    left_out: dict[str, str]  # term -> reason

    def without(self, reasons: dict[str, str]) -> "Terms":
        if not reasons:
            return self
        kept = [index for index, name in enumerate(self.names) if name not in reasons]
        names, values = [self.names[index] for index in kept], self.values.take(kept, axis=1)
        return Terms(names, values, self.signs[kept], self.scales, self.left_out | reasons)


def leanings(signs: np.ndarray, score: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The battles that pull a coefficient up, and those that pull it down. A tie does both."""
    more, less, won, lost = signs > 0, signs < 0, score > 0, score < 1
    return (more & won) | (less & lost), (more & lost) | (less & won)


def build_terms(sample: Sample, spec: Specification) -> Terms:
    """Each term that has a finite estimate, and the reason for each that has none."""
    scales: dict[str, Scale] = {}
    left_out: dict[str, str] = {}
    prompts = sample.groups("prompt_id") if spec.rules.min_prompts and "prompt_id" in sample.table else None
    plain: dict[str, np.ndarray] = {}
    standard: dict[str, np.ndarray] = {}

    def add(name: str, contrasts: np.ndarray, values: np.ndarray) -> None:
        if reason := _unfit(contrasts, values, sample.score, prompts, spec):
            left_out[name] = reason
        else:
            plain[name], standard[name] = contrasts, values

    def standardise(name: str, values: np.ndarray) -> np.ndarray:
        scale = spec.scales.get(name) or Scale.learn(values, cap=spec.cap, centre=spec.rules.centre)
        scales[name] = replace(scale, caps=scale.caps or find_caps(values, cap=spec.cap, centre=spec.rules.centre))
        return scales[name].apply(values)

    for feature in spec.features:
        contrasts = contrast(spec.contrast, feature, sample.numbers)
        add(feature, contrasts, standardise(feature, contrasts))
    features = list(plain)
    for first, second in combinations(features, 2) if spec.products else ():
        if spec.rules.product == "of_contrasts":
            contrasts, values = plain[first] * plain[second], standard[first] * standard[second]
        else:
            own_a, own_b = (sample.numbers(f"{first}_{s}") * sample.numbers(f"{second}_{s}") for s in "ab")
            contrasts = values = own_a - own_b
        add(product_name(first, second), contrasts, standardise(product_name(first, second), values))
    for column, level, inside in _levels(sample, spec.slopes_by):
        for feature in features:
            add(slope_name(feature, column, level), plain[feature] * inside, standard[feature] * inside)

    names = list(plain)
    signs = np.array([np.sign(column).astype(np.int8) for column in plain.values()]).reshape(len(names), len(sample))
    # Capping would hide that one contrast is a multiple of another, so this test takes them as they came.
    redundant = _redundant(design_of(sample, _stack(plain, len(sample)), spec)) if names else []
    terms = Terms(names, _stack(standard, len(sample)), signs, scales, left_out)
    return terms.without({names[index]: DETERMINED for index in redundant})


def design_of(sample: Sample, terms: np.ndarray, spec: Specification) -> Design:
    if not spec.pooled:
        return Design(sample.a, sample.b, len(sample.models), terms, sample.score)
    if not spec.rules.centre:  # with the sides alike there is no intercept: one model plays itself
        return Design(np.zeros_like(sample.a), np.zeros_like(sample.b), 1, terms, sample.score)
    # An intercept is the gap between two models called "side A" and "side B".
    return Design(np.zeros_like(sample.a), np.ones_like(sample.b), 2, terms, sample.score)


def _unfit(
    contrasts: np.ndarray, values: np.ndarray, score: np.ndarray, prompts: np.ndarray | None, spec: Specification
) -> str | None:
    differs = contrasts != 0
    count = np.count_nonzero(differs)
    if not count or (spec.rules.centre and np.ptp(contrasts) == 0):
        return NEVER_VARIES
    if count < spec.rules.min_differing:
        return f"it differs in only {count} of the battles, and {spec.rules.min_differing} are needed"
    if prompts is not None and (seen := np.count_nonzero(np.bincount(prompts[differs]))) < spec.rules.min_prompts:
        return f"it differs on only {seen} of the prompts, and {spec.rules.min_prompts} are needed"
    if not all(battles.any() for battles in leanings(contrasts, score)):
        return SEPARATES
    if spec.rules.centre and np.ptp(values) == 0:
        return "it differs so seldom that it never varies once capped"
    return None


def _levels(sample: Sample, columns: tuple[str, ...]) -> Iterator[tuple[str, object, np.ndarray]]:
    """Every level of each column but its reference: `False`, or else the commonest."""
    for column in columns:
        values = sample.column(column)
        levels = [True] if pd.api.types.is_bool_dtype(values) else values.value_counts().index[1:]
        for level in sorted(levels):
            yield column, level, (values == level).to_numpy(bool)


def _stack(columns: dict[str, np.ndarray], battles: int) -> np.ndarray:
    """Move the columns into one matrix, a block of rows at a time to stay in cache. Empties `columns`."""
    matrix, rows = np.empty((battles, len(columns))), 2048
    for start in range(0, battles, rows) if columns else ():
        matrix[start : start + rows] = np.array([column[start : start + rows] for column in columns.values()]).T
    columns.clear()
    return matrix


def _redundant(design: Design) -> list[int]:
    found = determined(design.gram(np.ones(len(design))), np.ones(design.size, bool), design.n_models)
    return [column - design.n_models for column in found]
