"""Only a notebook's code is run, and its Markdown is put back afterwards. So an edit to the prose runs nothing."""

import copy

from nbformat import NotebookNode


def code_of(notebook: NotebookNode) -> NotebookNode:
    """A copy with the code alone, and with its cells numbered."""
    cells = [copy.deepcopy(cell) for cell in notebook.cells if _is_code(cell)]
    for number, cell in enumerate(cells):
        cell.id = _code_id(number)
    return NotebookNode(notebook | {"cells": cells, "metadata": copy.deepcopy(notebook.metadata), "nbformat_minor": 5})


def with_prose(executed: NotebookNode, notebook: NotebookNode) -> NotebookNode:
    """`executed`, which ran `code_of(notebook)`, with the other cells of `notebook` in their places."""
    runs: list[list[NotebookNode]] = [[]]  # of prose: one before each cell of code, and one at the end
    for cell in notebook.cells:
        if _is_code(cell):
            runs.append([])
        elif cell.cell_type != "code":
            runs[-1].append(cell)
    before = {_code_id(number): run for number, run in enumerate(runs)}
    cells = [cell for code in executed.cells for cell in (*before.get(code.id, ()), code)]
    return NotebookNode(executed | {"cells": cells + runs[-1]})


def _is_code(cell: NotebookNode) -> bool:
    """Parameters that papermill left in the file are not the notebook's own."""
    return cell.cell_type == "code" and "injected-parameters" not in cell.metadata.get("tags", ())


def _code_id(number: int) -> str:
    return f"code-{number}"
