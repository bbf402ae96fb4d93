"""A notebook's cells, run in this process by a real IPython shell, as papermill would run them."""

import builtins
import re
from dataclasses import dataclass, field

import jupytext
from IPython.core.displaypub import DisplayPublisher
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from stylevote.report.blocks import BLOCK_MIME
from stylevote.report.results import RESULTS_MIME, results_frame
from stylevote.resources import ROOT


@dataclass
class Page:
    blocks: list = field(default_factory=list)
    rows: dict = field(default_factory=dict)
    variables: dict = field(default_factory=dict)

    @property
    def results(self):
        return results_frame(self.rows.values())

    def value(self, result_id):
        return self.rows[result_id]["value"]

    def under(self, prefix):
        """The results whose id starts so, by the rest of it."""
        found = self.results[self.results.index.str.startswith(f"{prefix}.")]
        return found.set_axis(found.index.str.removeprefix(f"{prefix}."))

    @property
    def prose(self):
        return "\n\n".join(block.get("markdown") or block.get("caption", "") for block in self.blocks)

    @property
    def tables(self):
        return {block["name"]: block for block in self.blocks if block["kind"] == "table"}


def run_cells(cells):
    page = Page()

    class Publisher(DisplayPublisher):
        def publish(self, data, *_, **__):
            page.blocks += [data[BLOCK_MIME]] if BLOCK_MIME in data else []
            page.rows |= {row["id"]: row for row in data.get(RESULTS_MIME, {}).get("rows", ())}

    before = dict(vars(builtins))
    shell = InteractiveShell.instance(
        config=Config({"HistoryManager": {"enabled": False}}), display_pub_class=Publisher, user_ns=page.variables
    )
    shell.restore_sys_module_state()  # the shell makes itself `__main__`, which pytest's workers need
    try:
        for cell in cells:
            shell.run_cell(cell, store_history=True).raise_error()
    finally:
        InteractiveShell.clear_instance()
        for name in vars(builtins).keys() - before.keys():
            delattr(builtins, name)
    return page


def cells_of(name, under=None, **injected):
    """With `under`, only the set-up and the cells under the headings that hold one of these texts."""
    cells, wanted = [], True
    for cell in jupytext.read(ROOT / "notebooks" / f"{name}.py").cells:
        if under and cell.cell_type == "markdown" and (headings := re.findall(r"(?m)^## .*", cell.source)):
            wanted = any(text in headings[-1] for text in under)
        cells += [cell.source] * (cell.cell_type == "code" and wanted)
        if "parameters" in cell.metadata.get("tags", ()) and injected:
            cells.append("# Parameters\n" + "\n".join(f"{key} = {value!r}" for key, value in injected.items()))
    return cells


def run_notebook(name, *under, **injected):
    return run_cells(cells_of(name, under, **injected))
