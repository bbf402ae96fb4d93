"""Section 4.4: the formatting model within each topic and each task."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from stylevote.analyses.arena import Arena, analysis, attempt
from stylevote.analyses.estimate import Estimate
from stylevote.analyses.results import Result, slugs
from stylevote.errors import NotEstimable, ParameterError
from stylevote.features import FORMATTING
from stylevote.model import Specification
from stylevote.model.contrasts import Scale, contrast
from stylevote.model.sample import Sample


@dataclass(frozen=True)
class Strata:
    prefix: str
    estimates: dict[str, Estimate]  # by stratum, largest first
    failed: dict[str, str]  # stratum -> why it has no estimate
    shared_scale: bool
    minimum: int = 0  # battles that a stratum needed
    overall: Estimate | None = None

    def results(self) -> Iterator[Result]:
        named = {slug: self.estimates[name] for name, slug in slugs(self.estimates, taken=["all"]).items()}
        for slug, estimate in (named | {"all": self.overall} if self.overall else named).items():
            yield Result(f"{self.prefix}.{slug}.battles", estimate.battles, "count")
            yield from estimate.results(f"{self.prefix}.{slug}")


def stratum_model(arena: Arena, whole: Sample, *, paper_shares_scale: bool = False) -> Specification:
    """The formatting model for parts of `whole`, on a scale of their own or on the one of `whole`."""
    shared = paper_shares_scale or arena.rules.strata_share_scale
    spec = arena.model(FORMATTING, cap=shared, shared_scale=shared)
    if not shared:
        return spec
    complete, scales = whole.complete(spec.features, spec.rules), {}
    for name in spec.features:
        scale = Scale.learn(contrast(spec.contrast, name, complete.numbers), cap=spec.cap, centre=spec.rules.centre)
        scales[name] = scale if spec.rules.strata_share_scale else replace(scale, caps=None)
    return replace(spec, scales=scales)


def fit_strata(arena: Arena, prefix: str, spec: Specification, parts: dict[str, Sample], resamples: int) -> Strata:
    if arena.parameters.cluster == prefix:
        raise NotEstimable(f"With `cluster` set to `{prefix}`, one {prefix} alone has nothing to resample.")

    def estimate(part: Sample) -> Estimate:
        fit = arena.fit(spec, part)
        if fit.battles_per_parameter < spec.rules.min_battles_per_parameter:
            raise NotEstimable("It has too few battles for its number of models.")
        return arena.estimate(fit, resamples)

    tried = {name: attempt(estimate, part) for name, part in parts.items()}
    estimates = {name: found for name, found in tried.items() if isinstance(found, Estimate)}
    failed = {name: str(reason) for name, reason in tried.items() if name not in estimates}
    if not estimates:
        raise NotEstimable(f"No {prefix} has enough battles, prompts and formatting for a fit of its own.")
    return Strata(prefix, estimates, failed, spec.shared_scale)


@analysis
def topics(arena: Arena, min_stratum: int | None = None) -> Strata:
    if min_stratum is not None and not arena.has("topic") and not arena.has("task"):
        raise ParameterError("Parameter min_stratum cannot act: the battles have no `topic` and no `task`.")
    arena.require("topic", "the subject of each conversation")
    whole = _labelled(arena, "topic")
    spec = stratum_model(arena, whole, paper_shares_scale=True)
    strata = _by_column(arena, "topic", spec, whole, min_stratum)
    return replace(strata, overall=arena.estimate(arena.fit(spec, whole), 400))


@analysis
def tasks(arena: Arena, min_stratum: int | None = None) -> Strata:
    arena.require("task", "or a `prompt` to derive it from")
    whole = _labelled(arena, "task")
    named = whole.keep((whole.column("task") != "other").to_numpy(bool))
    return _by_column(arena, "task", stratum_model(arena, whole), named, min_stratum)


def _labelled(arena: Arena, column: str) -> Sample:
    sample = arena.everything.complete(arena.available(FORMATTING), arena.rules)
    sample = sample.keep(sample.column(column).notna().to_numpy())
    if not len(sample):
        raise NotEstimable(f"No battle that counts has a `{column}`.")
    return sample


def _by_column(arena: Arena, column: str, spec: Specification, whole: Sample, min_stratum: int | None) -> Strata:
    minimum, values = min_stratum or arena.rules.min_stratum, whole.column(column)
    sizes = values.value_counts().sort_index().sort_values(ascending=False, kind="stable")
    parts = {name: whole.keep(np.asarray(values == name)) for name in sizes.index[sizes >= minimum]}
    if not parts:
        raise NotEstimable(f"No {column} has {minimum:,} battles or more: lower `min_stratum`.")
    spec = spec.with_rules(min_battles=arena.rules.min_battles_in_stratum)
    return replace(fit_strata(arena, column, spec, parts, 400), minimum=minimum)
