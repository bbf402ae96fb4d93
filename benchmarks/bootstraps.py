"""Each bootstrap of the paper, as the book's own analysis runs it, beside the authors' way."""

from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from dense import Baseline, refit_densely
from report import Check, race, within
from timing import timed

from stylevote.analyses import depth, formatting, joint, robustness, strata
from stylevote.analyses.arena import Arena
from stylevote.model import Fit, fit_sample
from stylevote.parameters import Parameters

# Row -> what it is, its analyses and its target.
FAMILIES = {
    "joint": ("The joint model", [joint.joint], 600),
    "uncapped": ("Formatting, uncapped, and the raw ratings", [formatting.formatting], 150),
    "products": ("Products of features", [formatting.products], 150),
    "depth": ("Depth", [depth.depth, depth.joint_depth], 150),
    "topics": ("Depth with slopes by topic", [depth.depth_with_topics], 150),
    "strata": ("Within each topic and task", [strata.topics, strata.tasks], 150),
    "weekly": ("Whole weeks", [robustness.weekly], 150),
}
_MORE_REFITS_FOR_JOINT = 3


class Bootstrap(NamedTuple):
    fit: Fit
    resamples: int
    by: str | None

    def run(self, seed):
        """The resamples start from the full sample's optimum, so finding that is part of the work."""
        return fit_sample(self.fit.sample, self.fit.specification).bootstrap(self.resamples, seed, self.by)


@dataclass(frozen=True, eq=False)
class Watched(Arena):
    """An arena that caches nothing, and notes each bootstrap that an analysis asks of it."""

    asked: list[Bootstrap] = field(default_factory=list)

    def draws(self, fit, resamples, clusters):
        self.asked.append(Bootstrap(fit, self.resamples(resamples), clusters.column))
        return super().draws(fit, resamples, clusters)


class Timed(NamedTuple):
    resamples: int
    seconds: float
    baseline: Baseline


class Family(NamedTuple):
    bootstraps: list[Timed]
    results: list  # the figures that its analyses report

    @property
    def resamples(self):
        return sum(one.resamples for one in self.bootstraps)

    @property
    def seconds(self):
        return sum(one.seconds for one in self.bootstraps)

    @property
    def baseline_seconds(self):
        return sum(one.resamples * one.baseline.seconds for one in self.bootstraps)


def watch(workload, analyses):
    """The bootstraps that the analyses run, and their figures."""
    arena = Watched(workload.table, Parameters(**workload.reading, **workload.resampling))
    results = [result for analysis in analyses for result in analysis(arena).results()]
    return arena.asked, results


@cache
def measured(workload, name):
    asked, results = watch(workload, FAMILIES[name][1])
    refits = workload.refits * (_MORE_REFITS_FOR_JOINT if name == "joint" else 1)
    return Family([_time(bootstrap, workload.seed, refits) for bootstrap in asked], results)


def _time(bootstrap, seed, refits):
    seconds, draws = timed(lambda: bootstrap.run(seed))
    return Timed(bootstrap.resamples, seconds, refit_densely(bootstrap.fit, draws, refits))


def against_scikit_learn(name, workload):
    (title, _, target), family = FAMILIES[name], measured(workload, name)
    exact = within(max(one.baseline.gap for one in family.bootstraps), 0.01, "SE")
    early = max(one.baseline.early_gap for one in family.bootstraps)
    check = Check(exact.passed, f"{exact.text}; its default stop is {early:.2g} SE away")
    work = f"{title}: {family.resamples:,} resamples"
    yield race(work, family.seconds, family.baseline_seconds, "scikit-learn, scaled up", target, check)
