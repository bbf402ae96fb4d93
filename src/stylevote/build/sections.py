"""The notebooks of the book: reading each pair, and choosing among them."""

import ast
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import jupytext
from nbformat import NotebookNode

from stylevote.console import say
from stylevote.errors import InputError, ParameterError
from stylevote.parameters import Parameters


@dataclass(frozen=True)
class Section:
    name: str
    notebook: NotebookNode
    declared: dict[str, Any]  # the parameters that it reads, with the values in its `parameters` cell


def content(notebook: NotebookNode) -> list[tuple[str, str, dict[str, Any]]]:
    """What the two halves of a pair share: the cells, without outputs, ids or the traces of an editor."""
    return [
        (cell.cell_type, cell.source.strip(), {key: cell.metadata.get(key) or None for key in ("tags", "mystnb")})
        for cell in notebook.cells
    ]


def read_sections(manuscript: Path) -> list[Section]:
    files = [file for suffix in ("py", "ipynb") for file in manuscript.glob(f"notebooks/[0-9][0-9]_*.{suffix}")]
    names = sorted({file.stem for file in files})
    if not names:
        raise InputError(f"There is no notebook in {manuscript / 'notebooks'}.")
    return [_read_pair([file for file in files if file.stem == name]) for name in names]


def _read_pair(halves: list[Path]) -> Section:
    last, *others = sorted(halves, key=lambda half: half.stat().st_mtime_ns, reverse=True)
    try:
        notebook = jupytext.read(last)
        declared = _declared(notebook)
        behind = [other for other in others if content(jupytext.read(other)) != content(notebook)]
    except (ValueError, SyntaxError) as error:
        raise InputError(f"Cannot read the notebook {last.stem}: {error}") from None
    for other in behind:
        say(f"Using {last.name}, which was edited after {other.name}.")
    return Section(last.stem, notebook, declared)


def _declared(notebook: NotebookNode) -> dict[str, Any]:
    cells = [cell.source for cell in notebook.cells if "parameters" in cell.metadata.get("tags", ())]
    declared = {}
    for statement in ast.parse("\n".join(cells)).body:
        match statement:
            case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), _, ast.expr() as value):
                try:
                    declared[name] = ast.literal_eval(value)
                except ValueError:
                    raise ValueError(f"its parameter {name} must be a plain value, not an expression.") from None
    return {name: value for name, value in declared.items() if name in Parameters.model_fields}


def choose(sections: list[Section], wanted: Sequence[str]) -> list[Section]:
    """The sections that `wanted` names, or all of them."""
    names = {_full_name([section.name for section in sections], typed) for typed in wanted}
    return [section for section in sections if section.name in names or not names]


def _full_name(names: list[str], typed: str) -> str:
    part = Path(typed).name.lower().removesuffix(".py").removesuffix(".ipynb").replace("-", "_").replace(" ", "_")
    if part.isdecimal():
        matches = [name for name in names if int(name[:2]) == int(part)]
    else:
        exact = [name for name in names if part in (name.lower(), name[3:].lower())]
        matches = exact or [name for name in names if part in name.lower()]
    if len(matches) != 1:
        problem = "More than one section matches" if matches else "No section matches"
        raise ParameterError(f"{problem} {typed!r}. Choose from {', '.join(matches or names)}.")
    return matches[0]
