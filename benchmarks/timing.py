"""Wall time of a call. It needs no library, since the peers' environment uses it too."""

import os
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter
from unittest.mock import patch


def timed(call):
    """With an empty cache, so that the work is done and not looked up."""
    with TemporaryDirectory() as cache, patch.dict(os.environ, STYLEVOTE_CACHE=cache):
        start = perf_counter()
        value = call()
        return perf_counter() - start, value


def warm(call, repeats=3):
    """The median seconds of several calls, after one that does not count, and that one's value."""
    value = call()
    return median(timed(call)[0] for _ in range(repeats)), value
