"""Books made from a few ready outputs, with the real settings and styles but with no kernel and no manual."""

import shutil
from unittest.mock import patch

from nbformat import v4

from stylevote.build.render import started_renderer
from stylevote.provenance import Provenance
from stylevote.resources import ROOT

DEMO = Provenance(name="demo", kind="demo")


def showing(*blocks):
    outputs = [v4.new_output("display_data", data=block._repr_mimebundle_()) for block in blocks]
    return v4.new_code_cell("sv.say(words)", outputs=outputs, metadata={"tags": ["hide-input"]})


def shown_by(call, *arguments, **options):
    """The block that a call such as `sv.table` displays."""
    with patch("stylevote.report.show.display") as display:
        call(*arguments, **options)
    return display.call_args.args[0]


def render_book(folder, pages, votes=DEMO, out="out"):
    """Render these cells, by notebook, and return the book's folder."""
    if not (sources := folder / "sources").exists():
        shutil.copytree(ROOT / "book", sources / "book", ignore=shutil.ignore_patterns("manual"))
        for name in ("_config.yml", "_toc.yml"):
            shutil.copy(ROOT / name, sources)
    metadata = {"language_info": {"name": "python"}}
    notebooks = {name: v4.new_notebook(cells=cells, metadata=metadata) for name, cells in pages.items()}
    with started_renderer(sources) as renderer:
        renderer.render(notebooks, votes, folder / out)
    return folder / out
