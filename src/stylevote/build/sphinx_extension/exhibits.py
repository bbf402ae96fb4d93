"""Numbered tables and figures, as `build/page.py` writes them."""

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective
from sphinx.writers.html5 import HTML5Translator


class TableExhibit(nodes.figure):
    """Laid out as a figure, so that the caption stays put while a wide table scrolls, and counted as a table."""


class Exhibit(SphinxDirective):
    """A numbered table or figure. The argument is its label, the first line its HTML, and the rest its caption."""

    required_arguments = 1
    has_content = True

    def run(self) -> list[nodes.Node]:
        body, *lines = self.content
        words, messages = self.state.inline_text(" ".join(lines), self.lineno)
        caption = nodes.caption("", "", *words)
        if self.name == "table-exhibit":
            exhibit: nodes.figure = TableExhibit("", caption, html=body)
        else:
            exhibit = nodes.figure("", nodes.raw("", body, format="html"), caption)
        exhibit["classes"] += ["exhibit", self.name]
        self.options["name"] = self.arguments[0]
        self.set_source_info(exhibit)
        self.add_name(exhibit)
        return [exhibit, *messages]


def _open_table(writer: HTML5Translator, table: TableExhibit) -> None:
    writer.visit_figure(table)


def _close_table(writer: HTML5Translator, table: TableExhibit) -> None:
    """The table follows its caption, which docutils would write last."""
    writer.body.append(f"</figcaption>\n{table['html']}</figure>\n")


def setup(app: Sphinx) -> None:
    app.add_enumerable_node(TableExhibit, "table", html=(_open_table, _close_table))
    app.add_directive("table-exhibit", Exhibit)
    app.add_directive("figure-exhibit", Exhibit)
