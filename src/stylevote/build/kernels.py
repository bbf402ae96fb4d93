"""Running notebooks through papermill, each in a kernel process of its own."""

import ast
import json
import logging
import os
import re
import tempfile
from pathlib import Path, PurePath
from typing import TYPE_CHECKING, Any

from nbformat import NotebookNode

from stylevote.build.kernel_process import start_preloading
from stylevote.build.plan import Job
from stylevote.build.prose import code_of
from stylevote.console import say
from stylevote.errors import StylevoteError

if TYPE_CHECKING:
    from stylevote.build.provisioner import ForkedKernel

_PATH_PARAMETER = re.compile(r"(?m)^(?:source|benchmarks|elsewhere) = .*$")
_TEXT = re.compile(r'"(?:[^"\\]|\\.)*"')
_OPEN_FILES = 1024  # each running kernel takes some 30 of ours, and macOS allows 256 unless asked


class Kernels:
    """Starts kernels on this interpreter, whatever kernels the user has installed, and can stop them all."""

    def __init__(self) -> None:
        self._started: list[ForkedKernel] = []
        self._stopped = False
        logging.getLogger("papermill").setLevel(logging.CRITICAL)  # `run` reports failures itself
        _allow_open_files()

    def run(self, job: Job, environment: dict[str, str]) -> NotebookNode:
        """The notebook's code, executed. The kernel keeps our working directory, so paths mean what was typed."""
        self._check_running()
        start_preloading()
        # Only now, so that we import while the kernels do, and not at all when every page is in the cache.
        import papermill

        from stylevote.build.provisioner import manager_class

        name = job.section.name
        with tempfile.TemporaryDirectory() as scratch:
            try:
                notebook = papermill.execute_notebook(
                    code_of(job.section.notebook),
                    None,
                    job.passed,
                    kernel_name="python3",
                    language="python",
                    progress_bar=False,
                    start_timeout=300,
                    shutdown_kernel="immediate",
                    kernel_manager_class=manager_class(Path(scratch), environment, self._started),
                    on_cell_start=self._check_running,
                )
            except papermill.PapermillExecutionError as error:
                cell = error.source.strip().partition("\n")[0]
                cause = " ".join(f"{error.ename}: {error.evalue}".split())
                raise StylevoteError(f"{name} failed in cell {error.exec_count} (`{cell}`): {cause}") from None
            except RuntimeError as error:
                raise StylevoteError(f"{name} failed, perhaps for lack of memory: {error}") from None
        return _without_local_paths(name, notebook)

    def stop(self) -> None:
        self._stopped = True
        for kernel in self._started:
            kernel.end()

    def _check_running(self, **_: Any) -> None:
        if self._stopped:
            raise StylevoteError("The build was stopped.")


def _allow_open_files() -> None:
    if os.name == "posix":
        import resource

        allowed, ceiling = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 <= allowed < _OPEN_FILES:
            wanted = _OPEN_FILES if ceiling == resource.RLIM_INFINITY else min(_OPEN_FILES, ceiling)
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, ceiling))


def _shortened(literal: re.Match[str]) -> str:
    """A quoted absolute path, cut to its last part. A leading plus sign, as `elsewhere` takes, stays."""
    typed = ast.literal_eval(literal[0])
    path = PurePath(typed.removeprefix("+"))
    return json.dumps("+" * typed.startswith("+") + path.name, ensure_ascii=False) if path.is_absolute() else literal[0]


def _without_local_paths(name: str, notebook: NotebookNode) -> NotebookNode:
    """Warnings name files of this machine, so they go to the terminal. An absolute path keeps only its last part."""
    notebook.metadata.papermill = {"duration": notebook.metadata.papermill.duration}
    for cell in notebook.cells:
        if "injected-parameters" in cell.metadata.get("tags", ()):
            cell.source = _PATH_PARAMETER.sub(lambda line: _TEXT.sub(_shortened, line[0]), cell.source)
        for output in [output for output in cell.get("outputs", ()) if output.get("name") == "stderr"]:
            cell.outputs.remove(output)
            for line in output.text.split("\n"):
                if line.strip() and "\r" not in line:  # a carriage return redraws a progress bar
                    say(f"{name}: {line}")
    return notebook
