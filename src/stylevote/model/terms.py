"""The style terms of a fit: built from a specification, then screened for those that have no estimate."""

from dataclasses import dataclass, replace
from itertools import combinations
from typing import NamedTuple

import numpy as np
import pandas as pd

from stylevote.errors import NotEstimable, ParameterError
from stylevote.features import POSITION
from stylevote.model.contrasts import Scale, contrast, find_caps
from stylevote.model.design import Design
from stylevote.model.newton import determined
from stylevote.model.sample import Sample
from stylevote.model.specification import Specification

NEVER_VARIES = "it never varies"
SEPARATES = "the votes are perfectly separated by it"
DETERMINED = "the models and the features before it determine it"
_SIDE_GOES_WITH_MODEL = "each model keeps to one side, so the side cannot be told from the model"
_BATTLES_PER_PARAMETER = 50  # usually enough to show that no term is redundant
_MAX_GROUPS = 200  # each adds a column for every feature


def slope_name(feature: str, column: str, group: object) -> str:
    return f"{feature}:{column}={group}"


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
        kept = [index for index, name in enumerate(self.names) if name not in reasons]
        names, values = [self.names[index] for index in kept], self.values.take(kept, axis=1)
        return Terms(names, values, self.signs[kept], self.scales, self.left_out | reasons)


def pulls_on_coefficient(signs: np.ndarray, score: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The battles that pull a coefficient up, and those that pull it down. A tie does both."""
    more, less, won, lost = signs > 0, signs < 0, score > 0, score < 1
    return (more & won) | (less & lost), (more & lost) | (less & won)


class _Column(NamedTuple):
    """A term before it joins the matrix. A slope shares its feature's arrays, since there can be a hundred slopes."""

    plain: np.ndarray  # the contrast as it came
    standard: np.ndarray
    inside: np.ndarray | None = None  # for a slope: the battles to which it applies

    def part(self, *, plain: bool, rows: slice = slice(None)) -> np.ndarray:
        values = (self.plain if plain else self.standard)[rows]
        return values if self.inside is None else values * self.inside[rows]


def build_terms(sample: Sample, spec: Specification) -> Terms:
    """Each term that has a finite estimate, and the reason for each that has none."""
    scales: dict[str, Scale] = {}
    left_out: dict[str, str] = {}
    columns: dict[str, _Column] = {}
    counted = np.flatnonzero(sample.weights) if sample.limits.any() else slice(None)
    score = sample.score[counted]
    if not len(score):
        reasons = dict.fromkeys(spec.features, "every battle involves a model that never lost or never won")
        return Terms([], np.empty((len(sample), 0)), np.empty((0, len(sample)), np.int8), {}, reasons)
    has_prompts = spec.features and spec.rules.min_prompts and "prompt_id" in sample.table
    prompts = [codes[counted] for codes in (sample.groups("prompt_id"), sample.a, sample.b)] if has_prompts else None

    def add(name: str, column: _Column, *, is_position: bool = False) -> None:
        plain, standard = (column.part(plain=plain)[counted] for plain in (True, False))
        if is_position:
            reason = _why_no_position(score[plain != 0], spec)
        else:
            reason = _why_no_estimate(plain, standard, score, prompts, spec)
        if reason:
            left_out[name] = reason
        else:
            columns[name] = column

    def standardise(name: str, values: np.ndarray) -> np.ndarray:
        options = {"cap": spec.cap, "centre": spec.rules.centre}
        scale = spec.scales.get(name) or Scale.learn(values[counted], **options)
        scales[name] = replace(scale, caps=scale.caps or find_caps(values[counted], **options))
        return scales[name].apply(values)

    for feature in spec.features:
        contrasts = contrast(spec.contrast, feature, sample)
        standard = contrasts if feature == POSITION else standardise(feature, contrasts)
        add(feature, _Column(contrasts, standard), is_position=feature == POSITION)
    features = dict(columns)
    styles = [pair for pair in features.items() if pair[0] != POSITION]
    for (first, x), (second, y) in combinations(styles, 2) if spec.products else ():
        if spec.rules.product == "of_contrasts":
            contrasts, values = x.plain * y.plain, x.standard * y.standard
        else:
            contrasts = values = contrast(spec.contrast, first, sample, times=second)
        add(product_name(first, second), _Column(contrasts, standardise(product_name(first, second), values)))
    for by in spec.slopes_by:
        for group in groups_in(sample, by)[1:]:
            inside = (sample.column(by) == group).to_numpy(bool)
            for feature, column in features.items():
                add(slope_name(feature, by, group), column._replace(inside=inside), is_position=feature == POSITION)

    # Capping would hide that one contrast is a multiple of another, so this test takes them as they came.
    redundant = _redundant(sample, columns, spec) if columns else []
    left_out |= {
        name: _SIDE_GOES_WITH_MODEL if name == POSITION else DETERMINED
        for index, name in enumerate(columns)
        if index in redundant
    }
    columns = {name: column for name, column in columns.items() if name not in left_out}
    signs = np.empty((len(columns), len(sample)), np.int8)
    for row, column in zip(signs, columns.values(), strict=True):
        np.sign(column.part(plain=True), out=row, casting="unsafe")
    return Terms(list(columns), _stack(columns, len(sample)), signs, scales, left_out)


def design_of(sample: Sample, terms: np.ndarray, spec: Specification) -> Design:
    if spec.models:
        return Design(sample.a, sample.b, len(sample.models), terms, sample.score)
    if not spec.rules.centre:  # no intercept, which would tell the sides apart: one model plays itself
        return Design(np.zeros_like(sample.a), np.zeros_like(sample.b), 1, terms, sample.score)
    # An intercept is the gap between two models called "side A" and "side B".
    return Design(np.zeros_like(sample.a), np.ones_like(sample.b), 2, terms, sample.score)


def limits_of(sample: Sample, design: Design) -> np.ndarray:
    """For each parameter: 0 if it is to be fitted, else the limit of an unbounded strength."""
    limits = np.zeros(design.size)
    limits[: design.n_models] = sample.limits if sample.limits.any() else 0
    return limits


def _why_no_position(score: np.ndarray, spec: Specification) -> str | None:
    if not spec.sides:
        return "the data does not say on which side the voter saw each answer"
    if not ((score > 0.5).any() and (score < 0.5).any()):
        return "one side never loses, so the sides in the data are not those that the voter saw"
    return None


def _why_no_estimate(
    contrasts: np.ndarray, values: np.ndarray, score: np.ndarray, prompts: list[np.ndarray] | None, spec: Specification
) -> str | None:
    """`prompts` has each battle's prompt and its two models, as codes."""
    differs = contrasts != 0
    count = np.count_nonzero(differs)
    if not count or (spec.rules.centre and np.ptp(contrasts) == 0):
        return NEVER_VARIES
    if count < spec.rules.min_differing:
        return f"it differs in only {count} of the battles, and {spec.rules.min_differing} are needed"
    if prompts is not None and (seen := np.count_nonzero(np.bincount(prompts[0][differs]))) < spec.rules.min_prompts:
        # The rule is waived if the whole arena has so few prompts, but gets new answers to them each time.
        meetings = pd.DataFrame(np.array([*prompts, contrasts]).T[differs]).drop_duplicates()
        repeats_answers = len(meetings) < 2 * len(meetings.drop_duplicates([0, 1, 2]))
        if prompts[0].max() + 1 >= spec.rules.min_prompts or repeats_answers:
            return f"it differs on only {seen} of the prompts, and {spec.rules.min_prompts} are needed"
    if not any(all(map(np.any, pulls_on_coefficient(contrasts[rows], score[rows]))) for rows in _few_then_all(score)):
        return SEPARATES
    if spec.rules.centre and np.ptp(values) == 0:
        return "it differs so seldom that it never varies once capped"
    return None


def groups_in(sample: Sample, column: str) -> list[object]:
    """A column's groups, led by the reference: False, the first of some ordered categories, or else the commonest."""
    values = sample.column(column)
    sizes = values.value_counts()
    groups = list(sizes.index[sizes > 0].sort_values())
    if len(groups) < 2:
        raise NotEstimable(f"This needs two groups or more in `{column}`, and every battle is in {groups[0]}.")
    if len(groups) > _MAX_GROUPS:
        raise ParameterError(f"`{column}` has {len(groups):,} groups, and slopes_by takes {_MAX_GROUPS} at most.")
    if pd.api.types.is_bool_dtype(values) or getattr(values.dtype, "ordered", False):
        return groups
    return sorted(groups, key=lambda group: group != sizes.index[0])


def _stack(columns: dict[str, _Column], battles: int) -> np.ndarray:
    """The standardised columns as one matrix, filled a block of rows at a time to stay in cache."""
    matrix, size = np.empty((battles, len(columns))), 4096
    for start in range(0, battles, size) if columns else ():
        rows = slice(start, start + size)
        matrix[rows] = np.array([column.part(plain=False, rows=rows) for column in columns.values()]).T
    return matrix


def _redundant(sample: Sample, columns: dict[str, _Column], spec: Specification) -> list[int]:
    """The positions of the columns that the models and the columns before them determine."""
    sides = design_of(sample, np.empty((len(sample), 0)), spec)
    for rows in _few_then_all(sample.score, _BATTLES_PER_PARAMETER * (len(sample.models) + len(columns))):
        terms = np.array([column.part(plain=True, rows=rows) for column in columns.values()]).T
        design = sides.take(rows).with_terms(terms)
        problem = design.gram(sample.weights[rows]), limits_of(sample, design) == 0, design.n_models
        if next(determined(*problem), None) is None:
            return []
    return [column - design.n_models for column in determined(*problem)]


def _few_then_all(battles: np.ndarray, few: int = 1000) -> list[slice]:
    """The rows to search in turn for evidence that a term has an estimate: an even spread of a few, and then all."""
    stride = len(battles) // few
    return [slice(None, None, stride), slice(None)] if stride > 2 else [slice(None)]
