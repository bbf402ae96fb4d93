"""Executing the sections side by side, and the scorecard on what they recorded."""

import json
import os
import tempfile
from collections.abc import Mapping
from concurrent.futures import Future, ThreadPoolExecutor, as_completed
from pathlib import Path
from typing import Any

from nbformat import NotebookNode

from stylevote.build.kernels import Kernels
from stylevote.build.plan import Job
from stylevote.build.prose import with_prose
from stylevote.build.results import HANDED_OVER, hand_over
from stylevote.build.sections import SCORECARD, is_scored
from stylevote.cache import cached
from stylevote.console import say

# Each kernel holds the whole battle table and its fits, at some 2 kB a battle.
MAX_KERNELS = 6
BATTLES_IN_MEMORY = 1_500_000


def execute(jobs: list[Job], kept: Mapping[str, NotebookNode], battles: int) -> dict[str, NotebookNode]:
    """Every page of the book by name: those `kept` from an earlier build, and one for each job."""
    kernels = Kernels()
    running: dict[str, Future[NotebookNode]] = {}
    ran: set[str] = set()

    def run(job: Job) -> NotebookNode:
        handed: dict[str, Any] = {}
        if job.section.name == SCORECARD:
            scored = {name: page.result() for name, page in list(running.items()) if is_scored(name)}
            handed = hand_over({**kept, **scored}, jobs)

        def compute() -> NotebookNode:
            with tempfile.TemporaryDirectory() as scratch:
                (file := Path(scratch, "recorded.json")).write_text(json.dumps(handed), encoding="utf-8")
                notebook = kernels.run(job, {HANDED_OVER: str(file)} if handed else {})
            job.check_inputs()
            ran.add(job.section.name)
            return notebook

        # The sections' times differ from run to run, and are no reason to run the scorecard again.
        key = [job.code_key, handed | {"seconds": None}]
        return with_prose(cached("notebooks", key, compute, code=()), job.section.notebook)

    # The work is done in the kernels' processes. A thread only waits on one.
    with ThreadPoolExecutor(max(min(cpu_count(), MAX_KERNELS, BATTLES_IN_MEMORY // battles), 1)) as threads:
        try:
            for job in sorted(jobs, key=_turn):
                running[job.section.name] = threads.submit(run, job)
            names = {page: name for name, page in running.items()}
            for count, page in enumerate(as_completed(names), 1):
                seconds = page.result().metadata.papermill.duration
                outcome = f"{seconds:.1f} s" if names[page] in ran else "unchanged"
                say(f"[{count:>2}/{len(jobs)}] {names[page]}: {outcome}")
        finally:
            threads.shutdown(wait=False, cancel_futures=True)
            kernels.stop()
    return dict(sorted({**kept, **{name: page.result() for name, page in running.items()}}.items()))


def cpu_count() -> int:
    """joblib's would import NumPy, which a build that runs nothing does not need."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _turn(job: Job) -> tuple[bool, float]:
    """The longest go first, so that no core is left with one at the end. A notebook's size stands in for its time.

    Those that the scorecard must wait for count as half as long again.
    """
    size = sum(len(cell.source) for cell in job.section.notebook.cells)
    return job.section.name == SCORECARD, -size * (1.5 if is_scored(job.section.name) else 1)
