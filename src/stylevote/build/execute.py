"""Executing the sections side by side, in an order that lets each find what it quotes in the cache."""

import json
from collections.abc import Mapping

from joblib import Parallel, cpu_count, delayed
from nbformat import NotebookNode

from stylevote.build.kernels import Kernels
from stylevote.build.plan import Job
from stylevote.cache import cached
from stylevote.console import say
from stylevote.report.context import SECTION_SECONDS

QUOTING = ("13_stress_tests", "10_discussion", "00_overview")
SCORECARD = "11_scorecard"
# Each kernel holds the whole battle table and its fits, at some 2 kB a battle.
MAX_KERNELS = 6
BATTLES_IN_MEMORY = 1_500_000


def execute(jobs: list[Job], kept: Mapping[str, NotebookNode], battles: int) -> dict[str, NotebookNode]:
    """Every page of the book by name: those `kept` from an earlier build, and one for each job."""
    pages = dict(kept)
    kernels, abreast = Kernels(), max(min(cpu_count(), MAX_KERNELS, BATTLES_IN_MEMORY // battles), 1)
    failures: list[Exception] = []

    def run(job: Job, environment: dict[str, str]) -> None:
        name, outcome = job.section.name, "unchanged"

        def compute() -> NotebookNode:
            nonlocal outcome
            notebook = kernels.run(job, environment)
            job.check_inputs()
            outcome = f"{_seconds(notebook):.1f} s"
            return notebook

        try:
            pages[name] = cached("notebooks", [job.key, environment], compute, code=())
        except Exception as error:  # raised below, once every kernel has been cleared away
            failures.append(error)
            kernels.stop()
        else:
            say(f"[{len(pages) - len(kept):>2}/{len(jobs)}] {name}: {outcome}")

    def run_all(stage: list[Job], environment: dict[str, str]) -> None:
        # The work is done in the kernels' processes. A thread only waits on one, and cannot outlive a killed build.
        workers = Parallel(abreast, backend="threading", batch_size=1)
        workers(delayed(run)(job, environment) for job in stage)
        if failures:
            raise failures[0]

    try:
        run_all(sorted((job for job in jobs if job.section.name != SCORECARD), key=_place), {})
        seconds = json.dumps({name: _seconds(pages[name]) for name in sorted(pages) if name != SCORECARD})
        run_all([job for job in jobs if job.section.name == SCORECARD], {SECTION_SECONDS: seconds})
    finally:
        kernels.stop()
    return dict(sorted(pages.items()))


def _place(job: Job) -> int:
    return QUOTING.index(job.section.name) if job.section.name in QUOTING else -1


def _seconds(notebook: NotebookNode) -> float:
    return round(notebook.metadata.papermill.duration, 1)
