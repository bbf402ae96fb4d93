"""Executing the sections side by side, and then the scorecard on what they recorded."""

import json
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from joblib import Parallel, cpu_count, delayed
from nbformat import NotebookNode

from stylevote.build.kernels import Kernels
from stylevote.build.plan import Job
from stylevote.build.results import HANDED_OVER, hand_over
from stylevote.build.sections import SCORECARD
from stylevote.cache import cached
from stylevote.console import say

# Each kernel holds the whole battle table and its fits, at some 2 kB a battle.
MAX_KERNELS = 6
BATTLES_IN_MEMORY = 1_500_000


def execute(jobs: list[Job], kept: Mapping[str, NotebookNode], battles: int) -> dict[str, NotebookNode]:
    """Every page of the book by name: those `kept` from an earlier build, and one for each job."""
    pages = dict(kept)
    kernels, abreast = Kernels(), max(min(cpu_count(), MAX_KERNELS, BATTLES_IN_MEMORY // battles), 1)
    failures: list[Exception] = []

    def run(job: Job, handed: dict[str, Any]) -> None:
        name, outcome = job.section.name, "unchanged"

        def compute() -> NotebookNode:
            nonlocal outcome
            with tempfile.TemporaryDirectory() as scratch:
                (file := Path(scratch, "recorded.json")).write_text(json.dumps(handed), encoding="utf-8")
                notebook = kernels.run(job, {HANDED_OVER: str(file)} if handed else {})
            job.check_inputs()
            outcome = f"{notebook.metadata.papermill.duration:.1f} s"
            return notebook

        try:
            pages[name] = cached("notebooks", [job.key, handed], compute, code=())
        except Exception as error:  # raised below, once every kernel has been cleared away
            failures.append(error)
            kernels.stop()
        else:
            say(f"[{len(pages) - len(kept):>2}/{len(jobs)}] {name}: {outcome}")

    def run_all(stage: list[Job], handed: dict[str, Any]) -> None:
        # The work is done in the kernels' processes. A thread only waits on one, and cannot outlive a killed build.
        workers = Parallel(abreast, backend="threading", batch_size=1)
        workers(delayed(run)(job, handed) for job in stage)
        if failures:
            raise failures[0]

    try:
        # The longest go first, so that no core is left with one at the end. A notebook's size stands in for its time.
        sections = sorted(jobs, key=lambda job: -sum(len(cell.source) for cell in job.section.notebook.cells))
        run_all([job for job in sections if job.section.name != SCORECARD], {})
        if scorecard := [job for job in jobs if job.section.name == SCORECARD]:
            run_all(scorecard, hand_over(pages, jobs))
    finally:
        kernels.stop()
    return dict(sorted(pages.items()))
