"""Jupyter Book in a process of its own, since Sphinx keeps global state. It loads while the notebooks run."""

import gc
import json
import os
import re
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from pathlib import Path

from stylevote.errors import StylevoteError

_SLOW_TO_IMPORT = (
    "jupyter_book.sphinx",
    "myst_nb.sphinx_ext",
    "sphinx_book_theme",
    "sphinx_design.extension",
    "sphinxcontrib.bibtex",
    "stylevote.build.sphinx_extension.offline",
)


class SphinxProcess:
    """Builds one site."""

    def __init__(self, process: subprocess.Popen[str]) -> None:
        self._process = process

    def build(self, pages: Path, out: Path) -> Path:
        """Write or update the site under `out`, and return its folder. Any warning is a failure."""
        assert self._process.stdin and self._process.stderr
        arguments = ["build", str(pages), "--path-output", str(out), "-W", "-n", "--keep-going", "-q"]
        with suppress(OSError):  # it has died, and says why below
            os.write(self._process.stdin.fileno(), f"{json.dumps(arguments)}\n".encode())
        said = self._process.stderr.read()
        if self._process.wait():
            raise StylevoteError(f"The pages could not be rendered: {_cause(said.replace(f'{pages}{os.sep}', ''))}")
        return out / "_build" / "html"


@contextmanager
def started_sphinx() -> Iterator[SphinxProcess]:
    with subprocess.Popen(
        [sys.executable, "-P", "-m", __name__],
        env=os.environ | {"NO_COLOR": "1", "PYTHONUTF8": "1"},
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        errors="replace",
    ) as process:
        try:
            yield SphinxProcess(process)
        finally:
            process.kill()


def _cause(said: str) -> str:
    said = re.sub(r"\x1b\[[\d;]*m", "", said)
    problems = re.findall(r"^.*(?:WARNING|ERROR|CRITICAL): .*$", said, re.MULTILINE)
    cause = "; ".join(problems[:5]) or " ".join(said.partition("Traceback")[0].split() or said.split()[-40:])
    return cause + (f" (and {len(problems) - 5} more)" if len(problems) > 5 else "")


def _serve() -> None:
    gc.disable()  # the process is short-lived
    from jupyter_book.cli.main import main
    from sphinx.application import builtin_extensions

    for name in (*builtin_extensions, *_SLOW_TO_IMPORT):
        import_module(name)
    arguments = json.loads(sys.stdin.readline())
    # Through another descriptor, because on Windows a pending read of standard input can block an import.
    pipe = os.dup(0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    threading.Thread(target=_exit_with_parent, args=[pipe], daemon=True).start()
    main(arguments, standalone_mode=False)
    os._exit(0)  # without the wait for Python to free every page


def _exit_with_parent(pipe: int) -> None:
    """Or Sphinx would go on writing in a folder that the next build has taken over."""
    os.read(pipe, 1)  # returns when the parent's end closes
    os._exit(1)


if __name__ == "__main__":
    _serve()
