"""Wall time of a call. It needs no library, since the peers' environment uses it too."""

from statistics import median
from time import perf_counter


def timed(call):
    start = perf_counter()
    value = call()
    return perf_counter() - start, value


def warm(call, repeats=3):
    """The median seconds of several calls, after one that does not count, and that one's value."""
    value = call()
    return median(timed(call)[0] for _ in range(repeats)), value
