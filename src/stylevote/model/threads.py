"""One BLAS thread for the model's arithmetic.

Its products are small, so more threads only wait on each other, and NumPy's pool fights SciPy's for the cores.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

import scipy.linalg  # noqa: F401 - its BLAS must be loaded to be found
from threadpoolctl import ThreadpoolController

_controller = cache(ThreadpoolController)


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """Also a decorator."""
    with _controller().limit(limits=1, user_api="blas"):
        yield
