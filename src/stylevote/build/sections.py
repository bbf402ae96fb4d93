"""The notebooks of the book: reading each pair, and choosing among them."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from nbformat import NotebookNode

from stylevote.build.contents import listed_pages
from stylevote.build.program import program_key
from stylevote.cache import cached, digest
from stylevote.console import say
from stylevote.errors import InputError, ParameterError
from stylevote.parameter_cell import assigned_values

SCORECARD = "11_scorecard"  # it reads what the sections before it recorded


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
    """The notebooks that `_toc.yml` lists. One that is numbered like a section must be there."""
    listed = listed_pages(manuscript)
    files = [file for suffix in ("py", "ipynb") for file in sorted(manuscript.glob(f"notebooks/*.{suffix}"))]
    for file in files:
        if file.match("[0-9][0-9]_*") and f"notebooks/{file.stem}" not in listed:
            raise InputError(f"{file.name} is not in _toc.yml. Add `- file: notebooks/{file.stem}` to a part there.")
    files = [file for file in files if f"notebooks/{file.stem}" in listed]
    names = sorted({file.stem for file in files})
    if not names:
        raise InputError(f"There is no notebook in {manuscript / 'notebooks'}.")
    return [_read_pair([file for file in files if file.stem == name]) for name in names]


def _read_pair(halves: list[Path]) -> Section:
    last, *others = sorted(halves, key=lambda half: half.stat().st_mtime_ns, reverse=True)
    try:
        notebook = _read(last)
        declared = _declared(notebook)
        behind = [other for other in others if content(_read(other)) != content(notebook)]
    except (ValueError, SyntaxError) as error:
        raise InputError(f"Cannot read the notebook {last.stem}: {error}") from None
    for other in behind:
        say(f"Using {last.name}, which was edited after {other.name}.")
    return Section(last.stem, notebook, declared)


def _read(half: Path) -> NotebookNode:
    """Cached, since parsing every notebook takes longer than rendering the one that changed."""
    text = half.read_text(encoding="utf-8")

    def parse() -> NotebookNode:
        import jupytext

        return jupytext.reads(text, {"extension": half.suffix})

    return cached("sections", [half.suffix, digest(text), program_key()], parse, code=())


def _declared(notebook: NotebookNode) -> dict[str, Any]:
    cells = [cell.source for cell in notebook.cells if "parameters" in cell.metadata.get("tags", ())]
    declared = assigned_values("\n".join(cells))
    if computed := [name for name, value in declared.items() if value is ...]:
        raise ValueError(f"its parameter {computed[0]} must be a plain value, not an expression.")
    return declared


def choose(sections: list[Section], wanted: Sequence[str]) -> list[Section]:
    """The sections that `wanted` names, or all of them. The scorecard brings those that it reads."""
    names = {_full_name([section.name for section in sections], typed) for typed in wanted}
    if SCORECARD in names:
        names |= {section.name for section in sections if is_scored(section.name)}
    return [section for section in sections if section.name in names or not names]


def is_scored(name: str) -> bool:
    """Whether this is a section of the paper that reports figures."""
    return "02" <= name < SCORECARD


def _full_name(names: list[str], typed: str) -> str:
    part = Path(typed).name.lower().removesuffix(".py").removesuffix(".ipynb").replace("-", "_").replace(" ", "_")
    if part.isdecimal():
        matches = [name for name in names if name.startswith(f"{int(part):02}_")]
    else:
        exact = [name for name in names if part in (name.lower(), name[3:].lower())]
        matches = exact or [name for name in names if part in name.lower()]
    if len(matches) != 1:
        problem = "More than one section matches" if matches else "No section matches"
        raise ParameterError(f"{problem} {typed!r}. Choose from {', '.join(matches or names)}.")
    return matches[0]
