"""From executed notebooks and the manual to the site, by way of Jupyter Book."""

import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from pathlib import Path

from nbformat import NotebookNode

from stylevote.build.mirror import contents_of, mirror
from stylevote.build.stage import EXPORTS, Stage
from stylevote.errors import StylevoteError
from stylevote.provenance import Provenance

_JUPYTER_BOOK = (sys.executable, "-P", "-c", "import gc; gc.disable(); from jupyter_book.cli.main import main; main()")


def render(manuscript: Path, executed: Mapping[str, NotebookNode], votes: Provenance, out: Path) -> None:
    """Write `html/`, `tables/` and `figures/` in `out`, from the book's sources and its notebooks by name."""
    with tempfile.TemporaryDirectory() as scratch:
        stage = Stage(Path(scratch).resolve())
        stage.write(manuscript, executed, votes)
        site = _run_jupyter_book(stage)
        for made in (site, *(stage.downloads / folder for folder in EXPORTS)):
            mirror(contents_of(made), out / made.name)


def _run_jupyter_book(stage: Stage) -> Path:
    """Build in another process, since Sphinx keeps global state, and return the site's folder."""
    done = subprocess.run(
        [*_JUPYTER_BOOK, "build", stage.pages, "--path-output", stage.folder, "-W", "-n", "--keep-going", "-q"],
        env=os.environ | {"NO_COLOR": "1", "PYTHONUTF8": "1"},
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )
    if done.returncode:
        said = re.sub(r"\x1b\[[\d;]*m", "", done.stderr).replace(f"{stage.pages}{os.sep}", "")
        problems = re.findall(r"^.*(?:WARNING|ERROR|CRITICAL): .*$", said, re.MULTILINE)
        cause = "; ".join(problems[:5]) or " ".join(said.partition("Traceback")[0].split() or said.split()[-40:])
        more = f" (and {len(problems) - 5} more)" if len(problems) > 5 else ""
        raise StylevoteError(f"The pages could not be rendered: {cause}{more}")
    return stage.folder / "_build" / "html"
