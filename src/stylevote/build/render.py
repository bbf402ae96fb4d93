"""From executed notebooks and the manual to the site, by way of Jupyter Book."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import nbformat
import yaml

from stylevote.build import links
from stylevote.build.contents import cut_down
from stylevote.build.manuscript import files_in
from stylevote.build.page import PageWriter
from stylevote.errors import StylevoteError

_EXPORTS = ("tables", "figures")
_JUPYTER_BOOK = (sys.executable, "-P", "-c", "import gc; gc.disable(); from jupyter_book.cli.main import main; main()")


def render(sources: Path, executed: dict[str, Path], out: Path) -> None:
    """Write `html/`, `tables/` and `figures/` in `out`, from the book in `sources` and its notebooks by name.

    Pages of the table of contents that are not there are left out, and links to them become plain text.
    """
    notebooks = {f"notebooks/{name}": nbformat.read(path, 4) for name, path in executed.items()}
    manual = {path.with_suffix("").as_posix() for path in files_in(sources, "book") if path.suffix == ".md"}
    toc, absent = cut_down(sources, notebooks.keys() | manual)
    with tempfile.TemporaryDirectory() as scratch:
        stage = Path(scratch).resolve()
        for folder in ("notebooks", *_EXPORTS):
            (stage / folder).mkdir()
        for file in files_in(sources, "_config.yml", "book"):
            (stage / file).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(sources / file, stage / file)
        (stage / "_toc.yml").write_text(yaml.safe_dump(toc), encoding="utf-8")
        for page in manual:
            file = stage / f"{page}.md"
            file.write_text(links.for_book(file.read_text("utf-8-sig"), page, absent), encoding="utf-8")
        for page, notebook in notebooks.items():
            nbformat.write(PageWriter(page, absent, stage).lay_out(notebook), stage / f"{page}.ipynb")

        site = _run_jupyter_book(stage)
        # Readers get the notebook that ran, not the one laid out for Sphinx.
        for page, notebook in notebooks.items():
            nbformat.write(notebook, site / "_sources" / f"{page}.ipynb")
        for folder in _EXPORTS:
            _copy_files(stage / folder, site / folder)
        for made in (site, *(stage / folder for folder in _EXPORTS)):
            _copy_files(made, out / made.name)


def _copy_files(source: Path, target: Path) -> None:
    """Stops at the first failure. On a full disk, `shutil.copytree` would report one for every file."""
    target.mkdir(exist_ok=True)
    for path in sorted(source.rglob("*")):
        copy = target / path.relative_to(source)
        if path.is_dir():
            copy.mkdir(exist_ok=True)
        else:
            shutil.copyfile(path, copy)


def _run_jupyter_book(stage: Path) -> Path:
    """Build in another process, since Sphinx keeps global state, and return the site's folder."""
    settings = ["--config", str(stage / "_config.yml"), "--toc", str(stage / "_toc.yml")]
    done = subprocess.run(
        [*_JUPYTER_BOOK, "build", str(stage), *settings, "-W", "-n", "--keep-going", "-q"],
        env=os.environ | {"NO_COLOR": "1", "PYTHONUTF8": "1"},
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )
    if done.returncode:
        said = re.sub(r"\x1b\[[\d;]*m", "", done.stderr).replace(f"{stage}{os.sep}", "")
        problems = re.findall(r"^.*(?:WARNING|ERROR|CRITICAL): .*$", said, re.MULTILINE)
        cause = "; ".join(problems[:5]) or " ".join(said.partition("Traceback")[0].split() or said.split()[-40:])
        more = f" (and {len(problems) - 5} more)" if len(problems) > 5 else ""
        raise StylevoteError(f"The pages could not be rendered: {cause}{more}")
    return stage / "_build" / "html"
