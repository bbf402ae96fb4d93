"""Write both halves of each notebook from the one edited last, with no outputs: `make sync`."""

import jupytext
from jupytext.config import load_jupytext_config

from stylevote.build.sections import read_sections
from stylevote.resources import ROOT

KERNEL = {"display_name": "Python (stylevote)", "language": "python", "name": "stylevote"}
CONFIG = load_jupytext_config(str(ROOT / "notebooks"))

for section in read_sections(ROOT):
    notebook = section.notebook
    notebook.metadata.kernelspec = KERNEL
    # As `jupytext --sync` leaves it, which would otherwise change a notebook that is in step.
    notebook.metadata.jupytext = {"notebook_metadata_filter": CONFIG.notebook_metadata_filter}
    notebook.metadata.pop("language_info", None)
    for position, cell in enumerate(notebook.cells):
        cell.id = f"cell-{position}"  # random ids would change every line of the file's history
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None
    # The script goes last: JupyterLab refuses to open a pair whose .ipynb is the newer by much.
    for suffix, form in ((".ipynb", "ipynb"), (".py", "py:percent")):
        path = ROOT / "notebooks" / f"{section.name}{suffix}"
        jupytext.write(notebook, path, fmt=form, config=CONFIG)
