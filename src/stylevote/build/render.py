"""From executed notebooks and the manual to the site. Sphinx's work is cached, so it redoes only what changed."""

import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from nbformat import NotebookNode

from stylevote.build.manuscript import files_in
from stylevote.build.mirror import files_by_name
from stylevote.build.program import program_key
from stylevote.build.sphinx_process import SphinxProcess, started_sphinx
from stylevote.build.stage import EXPORTS, Stage
from stylevote.cache import cached_folder, file_digest
from stylevote.provenance import Provenance


@dataclass(frozen=True)
class Renderer:
    manuscript: Path
    sphinx: SphinxProcess

    def render(self, executed: Mapping[str, NotebookNode], votes: Provenance, out: Path) -> None:
        """Write `html/`, `tables/` and `figures/` in `out`, from the book's sources and its notebooks by name."""
        # Sphinx can be trusted to follow a change to a page. After any other, it starts afresh.
        files = files_in(self.manuscript, "_config.yml", "_toc.yml", "book")
        settings = {str(file): file.suffix == ".md" or file_digest(self.manuscript / file) for file in files}
        version = [program_key(), settings, sorted(executed), votes.kind, votes.name]
        with cached_folder("sites", str(out.resolve()), version) as folder:
            stage = Stage(folder)
            stage.write(self.manuscript, executed, votes)
            site = self.sphinx.build(stage.pages, folder)
            for made in (site, *(stage.downloads / name for name in EXPORTS)):
                _copy_for_readers(made, out / made.name)


@contextmanager
def started_renderer(manuscript: Path) -> Iterator[Renderer]:
    with started_sphinx() as sphinx:
        yield Renderer(manuscript, sphinx)


def _copy_for_readers(source: Path, target: Path) -> None:
    """Stops at the first failure. On a full disk, `shutil.copytree` would report one for every file."""
    target.mkdir(parents=True)
    for name, file in files_by_name(source).items():
        # The theme's translations and source maps are a third of the site, and no page loads them.
        if not name.startswith("_static/locales/") and not name.endswith((".css.map", ".js.map")):
            (target / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, target / name)
