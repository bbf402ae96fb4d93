"""Long work, shared among the cores."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, TypeVar

from joblib import Parallel, cpu_count, delayed
from joblib.externals.loky import get_reusable_executor

from stylevote.console import with_progress

T = TypeVar("T")

_MAX_WORKERS = 8  # each may take up to 1 GB
_MAX_STREAM_WORKERS = 3  # each takes some 300 MB, and a million votes must be read within 2 GB


def in_parallel(
    work: Callable[..., T], jobs: Sequence[tuple[Any, ...]], label: str, *, bulky: bool = False, here: bool = False
) -> Iterator[T]:
    """The result of `work(*job)` for each job, in order, with progress shown under `label`.

    `bulky` results are made only a few ahead of their use. `here` keeps all the work in this process.
    """
    # Starting a worker takes about as long as a job, so each must have two.
    workers = 1 if here else max(min(len(jobs) // 2, cpu_count(), _MAX_WORKERS), 1)
    ahead = 2 * workers if bulky else len(jobs)

    def results() -> Iterator[T]:
        for start in range(0, len(jobs), ahead):
            calls = (delayed(work)(*job) for job in jobs[start : start + ahead])
            yield from Parallel(workers, return_as="generator", batch_size=1)(calls)

    return with_progress(results(), len(jobs), label)


def map_in_parallel(work: Callable[[Any], T], stream: Iterable[Any]) -> Iterator[T]:
    """`work` of each item, in order. An item is taken from the `stream` only when a worker is about to be free."""
    workers = min(cpu_count(), _MAX_STREAM_WORKERS)
    pool = Parallel(workers, return_as="generator", batch_size=1, pre_dispatch=workers + 1, max_nbytes=None)
    yield from pool(map(delayed(work), stream))
    get_reusable_executor(reuse=True).shutdown()  # the caller needs the workers' memory to join their results
