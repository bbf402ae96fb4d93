"""From an executed notebook to a page of the book: blocks become MyST, and cells tagged `hide-input` fold."""

import csv
import html
import io
import json
from collections.abc import Collection, Iterator

from nbformat import NotebookNode

from stylevote.build import links
from stylevote.build.order import arranged, banner_of, has_tag
from stylevote.errors import StylevoteError
from stylevote.report.blocks import BLOCK_MIME, SVG_MIME
from stylevote.report.markup import credited

_OUR_MIMES = "application/vnd.stylevote."
_FENCE = ":" * 8


class PageWriter:
    """Lays out one notebook, and gathers the files of its tables and figures in `exports`."""

    def __init__(self, page: str, absent: Collection[str]) -> None:
        self.page, self.absent = page, absent
        self.exports: dict[str, bytes] = {}
        self._names: set[str] = set()
        self._whose: str | None = None
        self._folds = False

    def lay_out(self, executed: NotebookNode) -> NotebookNode:
        cells: list[NotebookNode] = []
        self._whose = banner_of(executed.cells).get("whose")
        for cell in (piece for whole in arranged(executed.cells) for piece in self._split(whole)):
            # Code with nothing shown in between goes under one fold.
            if cells and has_tag(cell, "hide-input") and has_tag(cells[-1], "hide-input"):
                cells[-1].source += f"\n\n{cell.source}"
            else:
                cells.append(cell)
        offer = _download_link(f"../_sources/{self.page}.ipynb", "Download this page as a notebook")
        cells.append(_markdown(f'<p class="notebook-download">{offer}</p>'))
        kept = {key: executed.metadata[key] for key in ("kernelspec", "language_info") if key in executed.metadata}
        return NotebookNode(cells=cells, metadata=kept, nbformat=4, nbformat_minor=5)

    def _split(self, cell: NotebookNode) -> Iterator[NotebookNode]:
        """A cell for the source and one for each output. As Markdown cells, blocks can hold the page's headings."""
        if cell.cell_type == "markdown":
            yield _markdown(self._myst(cell.source), attachments=cell.get("attachments", {}))
        elif cell.cell_type == "code" and cell.source.strip():
            if not has_tag(cell, "injected-parameters"):  # papermill's cell folds with the one that it overrides
                self._folds = has_tag(cell, "hide-input")
            yield _code(cell.source.strip(), tags=["hide-input"] * self._folds, outputs=[])
        for output in cell.get("outputs", ()):
            data = output.get("data", {})
            if BLOCK_MIME in data:
                yield _markdown(self._block(data))
            elif not any(mime.startswith(_OUR_MIMES) for mime in data):
                yield _code(cell.source, tags=["remove-input"], outputs=[output])

    def _myst(self, markdown: str) -> str:
        return links.for_book(markdown, self.page, self.absent)

    def _block(self, data: NotebookNode) -> str:
        block = data[BLOCK_MIME]
        if block.kind == "text":
            return self._myst(block.markdown)
        if block.kind == "note":
            return _directive("admonition", self._myst(block.title), block.tone, self._myst(block.markdown))
        if block.name.lower() in self._names:
            raise StylevoteError(f"{self.page} has two tables or figures named '{block.name}'. Rename one.")
        self._names.add(block.name.lower())
        label = links.label(self.page, block.name)
        whose = ". ".join(filter(None, [block.get("whose") or self._whose, block.get("also_whose")]))
        if block.kind == "table":
            body = f'<div class="exhibit-scroll" tabindex="0">{block.html}</div>'
        else:
            body = self._figure(label, block, data[SVG_MIME])
        if "csv" in block:
            address = self._export(f"tables/{label}.csv", _with_source(block.csv, whose) if whose else block.csv)
            body += f'<div class="exhibit-download">{_download_link(address, "Download CSV")}</div>'
        # The first line of an exhibit is its HTML, and the rest its caption.
        return _directive(f"{block.kind}-exhibit", label, "", f"{body}\n{self._myst(credited(block.caption, whose))}")

    def _figure(self, label: str, block: NotebookNode, svg: str) -> str:
        address = self._export(f"figures/{label}.svg", svg)
        alt = html.escape(block.alt)
        image = f'<a class="exhibit-still" href="{address}"><img src="{address}" alt="{alt}"></a>'
        if "ranking" not in block:
            return image
        ranking = html.escape(json.dumps(block.ranking, sort_keys=True))
        return f'<div class="ranking" role="group" aria-label="{alt}" data-ranking="{ranking}"></div>{image}'

    def _export(self, name: str, text: str) -> str:
        self.exports[name] = text.encode()
        return f"../{name}"


# nbformat's own constructors check each cell against its schema, which is most of the time that a page takes here.
def _markdown(source: str, **more: object) -> NotebookNode:
    return NotebookNode(cell_type="markdown", source=source, metadata=NotebookNode(), **more)


def _code(source: str, tags: list[str], outputs: list[NotebookNode]) -> NotebookNode:
    metadata = NotebookNode(tags=tags)
    return NotebookNode(cell_type="code", source=source, metadata=metadata, outputs=outputs, execution_count=None)


def _download_link(address: str, words: str) -> str:
    return f'<a class="download-file" href="{address}" download>{words}</a>'


def _with_source(table: str, whose: str) -> str:
    header, *rows = csv.reader(io.StringIO(table))
    added = "Source of the numbers" if "Source" in header else "Source"
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([[*header, added], *([*row, whose] for row in rows)])
    return text.getvalue()


def _directive(name: str, argument: str, css_class: str, content: str) -> str:
    options = f":class: {css_class}\n" if css_class else ""
    return f"{_FENCE}{{{name}}} {argument}\n{options}\n{content}\n{_FENCE}"
