"""Long work done in parts, on every core, with progress on standard error."""

import sys
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

from joblib import Parallel, cpu_count, delayed
from tqdm import tqdm

T = TypeVar("T")

_MAX_WORKERS = 8  # each may take up to 1 GB


def in_parallel(
    work: Callable[..., T], jobs: Sequence[tuple[Any, ...]], label: str, *, bulky: bool = False
) -> Iterator[T]:
    """The result of `work(*job)` for each job, in order. Bulky results are made only a few ahead of their use."""
    workers = min(len(jobs), cpu_count(), _MAX_WORKERS)
    ahead = 2 * workers if bulky else len(jobs)
    seconds = 1 if sys.stderr.isatty() else 15  # a log keeps every redrawn bar
    with tqdm(desc=label, total=len(jobs), unit="part", mininterval=seconds, disable=len(jobs) == 1) as progress:
        for start in range(0, len(jobs), ahead):
            calls = (delayed(work)(*job) for job in jobs[start : start + ahead])
            for result in Parallel(workers, return_as="generator", batch_size=1)(calls):
                progress.update()
                yield result
