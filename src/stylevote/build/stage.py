"""The book as Sphinx reads it: the manual, the executed notebooks laid out as pages, and the files that they offer."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import yaml
from nbformat import NotebookNode

from stylevote.build import links
from stylevote.build.contents import cut_down
from stylevote.build.manuscript import files_in
from stylevote.build.mirror import mirror
from stylevote.build.page import PageWriter
from stylevote.build.titles import read_settings, retitle
from stylevote.provenance import Provenance

EXPORTS = ("tables", "figures")
_MARK = ".staged"


@dataclass(frozen=True)
class Stage:
    folder: Path

    @property
    def pages(self) -> Path:
        return self.folder / "pages"

    @property
    def downloads(self) -> Path:
        """The `EXPORTS`, and under `executed` the notebooks as they ran."""
        return self.folder / "downloads"

    @staticmethod
    def made(pages: Path) -> bool:
        """Whether this is the `pages` folder of a stage, and not the book's own."""
        return (pages / _MARK).exists()

    def write(self, manuscript: Path, executed: Mapping[str, NotebookNode], votes: Provenance) -> None:
        """Pages of the table of contents that are not there are left out, and links to them become plain text."""
        notebooks = {f"notebooks/{name}": notebook for name, notebook in executed.items()}
        pages = {file.as_posix(): (manuscript / file).read_bytes() for file in files_in(manuscript, "book")}
        manual = {name.removesuffix(".md") for name in pages if name.endswith(".md")}
        settings = read_settings(manuscript)
        toc, absent = cut_down(manuscript, notebooks.keys() | manual)
        retitle(settings, toc, votes)
        pages |= {
            "_config.yml": yaml.safe_dump(settings).encode(),
            "_toc.yml": yaml.safe_dump(toc).encode(),
            _MARK: b"",
        }
        for page in manual:
            text = (manuscript / f"{page}.md").read_text("utf-8-sig")
            pages[f"{page}.md"] = links.for_book(text, page, absent).encode()
        downloads: dict[str, bytes] = {}
        for page, notebook in notebooks.items():
            writer = PageWriter(page, absent)
            pages[f"{page}.ipynb"] = notebook_file(writer.lay_out(notebook))
            downloads |= writer.exports | {f"executed/{page}.ipynb": notebook_file(notebook)}
        mirror(pages, self.pages)
        mirror(downloads, self.downloads)


def notebook_file(notebook: NotebookNode) -> bytes:
    """The same notebook is the same file: cells are numbered, where nbformat would give them random ids."""
    cells = [cell | {"id": f"cell-{position}"} for position, cell in enumerate(notebook.cells)]
    numbered = notebook | {"cells": cells, "nbformat_minor": max(notebook.nbformat_minor, 5)}  # the first with ids
    # Lines without indents, which would send json to its slow encoder.
    return json.dumps(numbered, separators=(",\n", ": "), sort_keys=True, ensure_ascii=False).encode(errors="replace")
