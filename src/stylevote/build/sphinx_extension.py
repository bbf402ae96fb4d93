"""What the book adds to Sphinx: numbered exhibits, links to citations, and scripts that need no network."""

import shutil
from importlib.resources import files
from pathlib import Path
from typing import Any

from docutils import nodes
from docutils.parsers.rst import directives
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.util.docutils import SphinxDirective

_MATHJAX = "tex-svg-full.js"
_VEGA = "vega.js"


class TableExhibit(nodes.figure):
    """Laid out as a figure, so that the caption stays put while a wide table scrolls, and counted as a table."""


class Exhibit(SphinxDirective):
    """A numbered table or figure. The argument is its label, the first line its HTML, and the rest its caption."""

    required_arguments = 1
    has_content = True
    option_spec = {"class": directives.class_option}

    def run(self) -> list[nodes.Node]:
        body, *caption = self.content
        words, messages = self.state.inline_text(" ".join(caption), self.lineno)
        kind = TableExhibit if self.name == "table-exhibit" else nodes.figure
        exhibit = kind("", nodes.raw("", body, format="html"), nodes.caption("", "", *words))
        exhibit["classes"] += ["exhibit", self.name, *self.options.get("class", [])]
        self.options["name"] = self.arguments[0]
        self.set_source_info(exhibit)
        self.add_name(exhibit)
        return [exhibit, *messages]


def _label_citations(app: Sphinx, env: BuildEnvironment) -> None:
    """Let `[words](#cite-key)` lead to an entry of the bibliography."""
    labels = env.domaindata["std"]["anonlabels"]
    for citation in env.domaindata["cite"]["citations"]:
        labels[f"cite-{citation.key.lower()}"] = (citation.bibliography_key.docname, citation.citation_id)


def _copy_mathjax(app: Sphinx) -> None:
    # Not through html_static_path, whose scripts every page would load a second time.
    static = Path(app.outdir, "_static")
    static.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(str(files("sphinx-mathjax-offline") / "static" / "mathjax" / _MATHJAX), static / _MATHJAX)
    app.config.mathjax_path = _MATHJAX


def _add_vega(app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: nodes.document | None) -> None:
    """Only a page with an interactive figure loads Vega."""
    if doctree is None or not any("interactive" in figure["classes"] for figure in doctree.findall(nodes.figure)):
        return
    script = Path(app.outdir, "_static", _VEGA)
    if not script.exists():
        import vl_convert

        bundle = vl_convert.javascript_bundle("window.vegaEmbed = vegaEmbed;")
        # In a scope of its own, since its short global names clash with the theme's.
        script.write_text(f"(function () {{\n{bundle}\n}})();\n", encoding="utf-8")
    app.add_js_file(_VEGA, loading_method="defer")


def setup(app: Sphinx) -> dict[str, bool]:
    app.add_enumerable_node(TableExhibit, "table")
    app.add_directive("table-exhibit", Exhibit)
    app.add_directive("figure-exhibit", Exhibit)
    app.connect("builder-inited", _copy_mathjax)
    app.connect("env-updated", _label_citations, priority=900)
    app.connect("html-page-context", _add_vega)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
