"""What runs in a kernel's process."""

import gc
import multiprocessing
import os
import signal
import threading
from contextlib import suppress
from importlib import import_module
from typing import Any

# Windows cannot fork, so there each kernel imports for itself.
_CAN_FORK = "forkserver" in multiprocessing.get_all_start_methods()
PROCESSES: Any = multiprocessing.get_context("forkserver" if _CAN_FORK else "spawn")

# The kernels already fill the cores. Libraries read these when they are imported.
_ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)
_MOST_PAGES_NEED = (
    "ipykernel.kernelapp",
    "ipykernel.debugger",
    "joblib",
    "matplotlib.backends.backend_svg",
    "matplotlib.style",
    "statsmodels.stats.multitest",
    "stylevote.report.charts.canvas",
    "stylevote.report.sentences",
    "stylevote.report.show",
    "stylevote.sources.loading",
    "stylevote.study",
)


def start_preloading() -> None:
    """Start the process that kernels are forked from, unless it runs already. It imports while we do other things."""
    if _CAN_FORK:
        from multiprocessing import forkserver

        forkserver.set_forkserver_preload(["stylevote.build.preload"])
        forkserver.ensure_running()


def import_libraries() -> None:
    os.environ.update(_ONE_THREAD, PYDEVD_DISABLE_FILE_VALIDATION="1")  # the debugger's warning concerns no page
    gc.disable()  # what an import makes stays alive, so searching it for garbage wastes time
    for name in _MOST_PAGES_NEED:
        import_module(name)
    gc.freeze()
    gc.enable()


def serve(arguments: list[str], environment: dict[str, str]) -> None:
    """Be an IPython kernel until told to stop, or until the build is gone."""
    if os.name == "posix":
        os.setsid()  # a group of its own, which takes in any workers that it starts
    os.environ.clear()
    os.environ.update(environment)
    import_libraries()
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    from ipykernel.kernelapp import IPKernelApp

    IPKernelApp.launch_instance(arguments)


def kill(kernel: int) -> None:
    """End the kernel with this process id, and its workers."""
    with suppress(OSError):  # it has ended, or has no group yet
        if os.name == "posix":
            os.killpg(kernel, signal.SIGKILL)
    with suppress(OSError):
        os.kill(kernel, signal.SIGKILL if os.name == "posix" else signal.SIGTERM)


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        kill(os.getpid())
