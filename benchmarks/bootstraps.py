"""Each bootstrap of the paper, as the book's own notebook asks for it, beside the authors' way."""

import sys
from contextlib import redirect_stdout
from functools import cache
from typing import NamedTuple
from unittest.mock import patch

from dense import Baseline, refit_densely
from report import Check, race, within
from timing import timed
from workload import ROOT

from stylevote.errors import NotEstimable
from stylevote.model import Fit, inference

sys.path.append(str(ROOT / "tests"))
from notebook_runner import run_notebook  # noqa: E402

# Row -> what it is, its target, its notebook, and the headings there under which it is fitted.
FAMILIES = {
    "joint": ("The joint model", 1000, "05_language", "all features"),
    "uncapped": ("Formatting, uncapped, and the raw ratings", 150, "04_formatting", "Which features", "Who moves"),
    "products": ("Products of features", 150, "04_formatting", "Which features", "in pairs"),
    "depth": ("Depth", 150, "06_depth", "several turns", "with length"),
    "topics": ("Depth with slopes by topic", 150, "07_topics", "just topic"),
    "strata": ("Within each topic and task", 150, "07_topics", "each topic", "each task"),
    "weekly": ("Whole weeks", 150, "08_robustness", "main models", "whole weeks"),
}
# Where a row's cells also repeat another row's bootstrap, how to tell its own.
_OWN = {
    "products": lambda one: one.fit.specification.products,
    "topics": lambda one: "topic" in one.fit.specification.slopes_by,
    "weekly": lambda one: one.by == "week",
}
_MORE_REFITS_FOR_JOINT = 3


class Bootstrap(NamedTuple):
    fit: Fit
    resamples: int
    by: str | None

    def run(self, seed):
        """The resamples start from the full sample's optimum, so finding that is part of the work."""
        return self.fit.refit().bootstrap(self.resamples, seed, self.by)


class Timed(NamedTuple):
    resamples: int
    seconds: float
    baseline: Baseline


class Family(NamedTuple):
    bootstraps: list[Timed]
    results: dict  # the figures that its cells record, by id

    @property
    def resamples(self):
        return sum(one.resamples for one in self.bootstraps)

    @property
    def seconds(self):
        return sum(one.seconds for one in self.bootstraps)

    @property
    def baseline_seconds(self):
        return sum(one.resamples * one.baseline.seconds for one in self.bootstraps)


def watch(workload, name):
    """The distinct bootstraps that a row's cells ask for, and the figures that they record."""
    with patch.object(inference, "bootstrap", wraps=inference.bootstrap) as spy, redirect_stdout(sys.stderr):
        page = run_notebook(*FAMILIES[name][2:], source=str(workload.file), **workload.reading, **workload.resampling)
    asked = dict.fromkeys(
        Bootstrap(fit, resamples, None if groups is None else "week")
        for (fit, resamples, _, groups), _ in spy.call_args_list
    )
    if not (own := list(filter(_OWN.get(name), asked))):
        raise NotEstimable(f"these votes do not support the row {name}")
    return own, page.rows


@cache
def measured(workload, name):
    asked, results = watch(workload, name)
    refits = workload.refits * (_MORE_REFITS_FOR_JOINT if name == "joint" else 1)
    return Family([_time(bootstrap, workload.seed, refits) for bootstrap in asked], results)


def _time(bootstrap, seed, refits):
    seconds, draws = timed(lambda: bootstrap.run(seed))
    return Timed(bootstrap.resamples, seconds, refit_densely(bootstrap.fit, draws, refits))


def against_scikit_learn(name, workload):
    (title, target, *_), family = FAMILIES[name], measured(workload, name)
    exact = within(max(one.baseline.gap for one in family.bootstraps), 0.01, "SE")
    early = max(one.baseline.early_gap for one in family.bootstraps)
    check = Check(exact.passed, f"{exact.text}; its default stop is {early:.2g} SE away")
    work = f"{title}: {family.resamples:,} resamples"
    yield race(work, family.seconds, family.baseline_seconds, "scikit-learn, scaled up", target, check)
