"""Long work, shared among the cores."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

from joblib import Parallel, cpu_count, delayed

from stylevote.console import with_progress

T = TypeVar("T")

_MAX_WORKERS = 8  # each may take up to 1 GB


def in_parallel(
    work: Callable[..., T], jobs: Sequence[tuple[Any, ...]], label: str, *, bulky: bool = False, here: bool = False
) -> Iterator[T]:
    """The result of `work(*job)` for each job, in order, with progress shown under `label`.

    `bulky` results are made only a few ahead of their use. `here` keeps all the work in this process.
    """
    workers = 1 if here else min(len(jobs), cpu_count(), _MAX_WORKERS)
    ahead = 2 * workers if bulky else len(jobs)

    def results() -> Iterator[T]:
        for start in range(0, len(jobs), ahead):
            calls = (delayed(work)(*job) for job in jobs[start : start + ahead])
            yield from Parallel(workers, return_as="generator", batch_size=1)(calls)

    return with_progress(results(), len(jobs), label)
