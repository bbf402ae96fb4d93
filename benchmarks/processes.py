"""The project's commands, run as a user runs them, with their wall time and peak memory."""

import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from time import perf_counter
from typing import NamedTuple

import psutil

_POLL_SECONDS = 0.1


class Finished(NamedTuple):
    seconds: float
    gigabytes: float  # the largest resident memory seen, summed over the process and its descendants
    out: str
    messages: str


def launch(program, *arguments, folder, cores=None):
    """Run a program of this environment, or one given by its path, in `folder`. A new folder has an empty cache."""
    folder.mkdir(parents=True, exist_ok=True)
    words = [str(Path(sys.executable).parent / program), *map(str, arguments)]
    environment = os.environ | {"STYLEVOTE_CACHE": str(folder / "cache")}
    start, peak, output = perf_counter(), 0, None
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
    with subprocess.Popen(words, cwd=folder, env=environment, **pipes) as process:
        if cores:  # before it has loaded a library that counts them
            psutil.Process(process.pid).cpu_affinity(psutil.Process().cpu_affinity()[:cores])
        while output is None:
            try:
                output = process.communicate(timeout=_POLL_SECONDS)
            except subprocess.TimeoutExpired:
                peak = max(peak, _resident(process.pid))
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, words, *output)
    return Finished(perf_counter() - start, peak / 1e9, *output)


def typical(workload, program, *arguments, repeats=3):
    """The median of a few runs, each with an empty cache."""
    runs = [launch(program, *arguments, folder=workload.folder()) for _ in range(repeats)]
    return sorted(runs)[repeats // 2]


def flags(parameters):
    return [word for name, value in parameters.items() for word in ("-p", name, value)]


def _resident(pid):
    root, total = psutil.Process(pid), 0
    for process in (root, *root.children(recursive=True)):
        with suppress(psutil.Error):  # it has just ended
            total += process.memory_info().rss
    return total
