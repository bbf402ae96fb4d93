"""Section 4.2: formatting, length and language in one model."""

from collections.abc import Iterator
from dataclasses import dataclass

import pandas as pd

from stylevote.analyses.arena import Arena, analysis, refit
from stylevote.analyses.estimate import Estimate, Shift
from stylevote.analyses.results import Result, each
from stylevote.features import FORMATTING, JOINT, LANGUAGE
from stylevote.model import Fit
from stylevote.model.sample import Sample


def joint_fit(arena: Arena, among: Sample | None = None) -> Fit:
    """All thirteen features, capped."""
    arena.available(("length", *LANGUAGE))  # formatting alone is section 4.1
    return arena.fit(arena.model(JOINT, cap=True), among)


def step_fit(full: Fit, features: tuple[str, ...]) -> Fit:
    """The joint sample, with only these of its features."""
    return refit(full, [name for name in full.specification.features if name in features])


@dataclass(frozen=True)
class Joint:
    steps: dict[str, Estimate]  # formatting_only, with_length, full
    pooled: Estimate
    raw: pd.Series
    correlations: pd.DataFrame  # between the contrasts

    @property
    def full(self) -> Estimate:
        return self.steps["full"]

    def shift(self, step: str = "full") -> Shift:
        return Shift(self.raw, self.steps[step].ratings)

    def results(self) -> Iterator[Result]:
        yield Result("joint.battles", self.full.battles, "count")
        yield Result("joint.models", len(self.raw), "count")
        for step, estimate in self.steps.items():
            yield from estimate.results(f"joint.{step}")
            yield Result(f"joint.accuracy.{step}", estimate.accuracy, "proportion")
            yield Result(f"joint.pearson.{step}", self.shift(step).pearson, "correlation")
        yield from self.pooled.results("joint.pooled")
        yield from shift_results(self.shift())


def shift_results(shift: Shift) -> Iterator[Result]:
    yield Result("joint.spearman.full", shift.spearman, "correlation")
    yield Result("joint.moved_10", shift.large_moves, "count")
    yield from each("joint.rank_change", shift.table["rank_change"], "ranks")


@analysis
def joint(arena: Arena) -> Joint:
    full = joint_fit(arena)
    steps = {
        "formatting_only": arena.estimate(step_fit(full, FORMATTING)),
        "with_length": arena.estimate(step_fit(full, (*FORMATTING, "length"))),
        "full": arena.estimate(full, 1000, family=JOINT),
    }
    pooled = arena.estimate(refit(full, full.specification.features, pooled=True))
    contrasts = pd.DataFrame(full.terms.values, columns=full.terms.names)
    return Joint(steps, pooled, refit(full).ratings, contrasts.corr())
