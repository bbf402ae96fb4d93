"""The whole book, from a battle table and an empty cache to HTML: at its size, at ten times, on one core."""

from functools import cache

import numpy as np
import pandas as pd
from bootstraps import FAMILIES, measured
from processes import flags, launch
from report import Check, Line, duration, race, verdict, within

import stylevote as sv
from stylevote.report.results import results_frame

_FIGURES = ["value", "low", "high"]


@cache
def _build(workload, source, cores=None):
    """The finished command, and the figures of its book."""
    folder, parameters = workload.folder(), flags(workload.reading | workload.resampling)
    words = ("build", "--source", source, "--out", "book", *parameters)
    finished = launch("stylevote", *words, folder=folder, cores=cores)
    return finished, pd.read_csv(folder / "book/results.csv", index_col="id")[_FIGURES]


def chapters(workload):
    finished, figures = _build(workload, workload.file)
    families = sv.each(FAMILIES, lambda name: measured(workload, name)).values()
    expected = results_frame({name: row for family in families for name, row in family.results.items()}.values())
    check = _same_figures(figures, expected[_FIGURES])
    rival = f"the paper's {sum(family.resamples for family in families):,} refits by scikit-learn, scaled up"
    baseline = sum(family.baseline_seconds for family in families)
    yield race("The whole book", finished.seconds, baseline, rival, 250, check)


def tenfold(workload):
    larger = workload.table.drop(columns="id", errors="ignore").sample(
        frac=10, replace=True, random_state=workload.seed
    )
    (small, few), (large, many) = (_build(workload, source) for source in (workload.file, workload.save(larger)))
    growth, absent = large.seconds / small.seconds, few.index.difference(many.index)
    yield Line(
        f"The whole book on {len(larger):,} battles, drawn from the table",
        f"{duration(large.seconds)}, {large.gigabytes:.2f} GB",
        f"{duration(small.seconds)}, {small.gigabytes:.2f} GB: a tenth of the battles",
        f"{growth:.1f}× the time",
        f"{verdict('10× at most', growth <= 10)}; {verdict('4 GB', large.gigabytes < 4)}",
        Check(absent.empty, f"has {len(few) - len(absent):,} of the smaller book's {len(few):,} figures"),
    )


def cores(workload):
    (every, expected), (one, figures) = _build(workload, workload.file), _build(workload, workload.file, cores=1)
    yield Line(
        "The whole book on one core",
        duration(one.seconds),
        f"{duration(every.seconds)}: every core",
        check=_same_figures(figures, expected),
    )


def _same_figures(found, expected):
    """Each expected figure and interval, missing and unbounded ones included."""
    ours, theirs = found.reindex(expected.index).to_numpy(), expected.to_numpy()
    differs = ~np.isclose(ours, theirs, rtol=0, atol=0, equal_nan=True)
    close = within(np.abs(ours[differs] - theirs[differs]).max(initial=0), 1e-6, "units")
    return Check(close.passed, f"{len(expected):,} figures {close.text}")
