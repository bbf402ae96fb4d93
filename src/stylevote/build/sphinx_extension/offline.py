"""Maths, search and downloads that work from file://, where a page may load a script but fetch nothing."""

import json
import shutil
from importlib.resources import files
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.builders.html import StandaloneHTMLBuilder

from stylevote.build.mirror import contents_of, mirror, write_if_changed
from stylevote.build.stage import EXPORTS, Stage

_MATHJAX = "tex-svg-full.js"


def _prepare(app: Sphinx) -> None:
    if not isinstance(app.builder, StandaloneHTMLBuilder):
        return
    # Not through html_static_path, whose scripts every page would load a second time.
    static = Path(app.outdir, "_static")
    static.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(str(files("sphinx-mathjax-offline") / "static" / "mathjax" / _MATHJAX), static / _MATHJAX)
    app.config.mathjax_path = _MATHJAX
    app.builder.search = False  # `search.js` takes the place of Sphinx's index
    app.connect("html-page-context", _make_searchable)
    app.connect("build-finished", _offer_downloads)


def _make_searchable(app: Sphinx, page: str, _: str, context: dict[str, Any], doctree: nodes.document | None) -> None:
    if doctree is not None:
        script = _call("addPage", app.builder.get_relative_uri("search", page), context["body"])
        write_if_changed(Path(app.outdir, _search_script(page)), script)
    elif page == "search":
        context["searched_pages"] = list(map(_search_script, app.env.collect_relations()))


def _search_script(page: str) -> str:
    return f"_search/{page}.js"


def _offer_downloads(app: Sphinx, failure: Exception | None) -> None:
    """Readers get the notebook that ran, not the one laid out for Sphinx. `downloads.js` explains the twins."""
    if failure:
        return
    stage, site = Stage(Path(app.srcdir).parent), Path(app.outdir)
    sources = {name: data for name, data in contents_of(stage.pages).items() if name.endswith(".md")}
    offered = {folder: contents_of(stage.downloads / folder) for folder in EXPORTS}
    offered["_sources"] = sources | contents_of(stage.downloads / "executed")
    for folder, found in offered.items():
        saved = {} if folder == "figures" else found  # a figure's link opens it
        twins = {f"{name}.js": _call("saveFile", Path(name).name, data.decode()) for name, data in saved.items()}
        mirror(found | twins, site / folder)


def _call(function: str, *arguments: str) -> bytes:
    return f"{function}({', '.join(map(json.dumps, arguments))});\n".encode()


def setup(app: Sphinx) -> None:
    app.connect("builder-inited", _prepare)
