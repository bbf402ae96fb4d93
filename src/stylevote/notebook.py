"""What a notebook talks to: it checks the parameters, runs analyses and shows their results."""

import ast
import json
import math
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, Protocol, TypeVar

import pandas as pd
from IPython.display import display

from stylevote.analyses.arena import Arena, attempt
from stylevote.analyses.recovery import planted_effects
from stylevote.analyses.results import Result
from stylevote.errors import NotEstimable, ParameterError
from stylevote.output import refuse_overwrite, replacing
from stylevote.parameters import Parameters
from stylevote.report import markup, words
from stylevote.report.blocks import RESULT_COLUMNS, RESULTS_MIME, Block, Note, Text
from stylevote.report.context import Context
from stylevote.sources import input_paths


class Reports(Protocol):
    def results(self) -> Iterable[Result]: ...


P = ParamSpec("P")
R = TypeVar("R", bound=Reports)
View = Callable[..., Iterable[Block]]


class Page:
    """One notebook's run. Make it from `globals()`, right after the cell of parameters."""

    def __init__(self, namespace: Mapping[str, Any]) -> None:
        self.parameters = _read_parameters(namespace)
        if self.parameters.results:
            refuse_overwrite(Path(self.parameters.results), input_paths(self.parameters), _holds_results)
        self.arena = Arena.open(self.parameters)
        self._context = Context(
            self.arena.provenance,
            self.arena.method,
            self.parameters,
            len(self.arena.battles),
            planted_effects(self.arena),
        )
        self._results: dict[str, Result] = {}
        self._explained: list[NotEstimable] = []
        display(self._context.banner())

    def run(self, analysis: Callable[Concatenate[Arena, P], R], *args: P.args, **kwargs: P.kwargs) -> R | NotEstimable:
        """Run an analysis and record its figures. If the data cannot support it, return the reason."""
        found = attempt(analysis, self.arena, *args, **kwargs)
        if not isinstance(found, NotEstimable):
            self._results |= {result.id: result for result in found.results() if not math.isnan(result.value)}
        return found

    def show(self, view: View, *results: Any, **optional: Any) -> None:
        """Display a view of some results or, once, the reason why one is absent.

        A result passed by keyword is optional: the view gets `None` in its place.
        """
        absent = [result for result in results if isinstance(result, NotEstimable)]
        if not absent:
            present = {name: None if isinstance(value, NotEstimable) else value for name, value in optional.items()}
            for block in view(self._context, *results, **present):
                display(block)
        elif absent[0] not in self._explained:
            self._explained.append(absent[0])
            display(Text(f"*Not computed in this run.* {words.message(str(absent[0]))}"))

    def lead(self, paper: View) -> None:
        """Open with the paper's findings, if this run is the demo and so has none of its own."""
        if self._context.is_demo:
            display(Text("## What the paper found"))
            self.show(paper)

    def recall(self, paper: View) -> None:
        """Otherwise close with them, briefly: the view's first paragraph."""
        if not self._context.is_demo:
            first = next(block for block in paper(self._context) if isinstance(block, Text))
            display(Note(first.markdown, "The paper, for comparison"))

    def finish(self) -> None:
        """Leave the figures in the notebook for `build`, and in the file that `results` names."""
        table = pd.DataFrame(self._results.values(), columns=Result._fields, dtype=object)[list(RESULT_COLUMNS)]
        if self.parameters.results:
            with replacing(Path(self.parameters.results)) as scratch:
                scratch.write_text(markup.csv_text(table), encoding="utf-8")
        rows = table.replace({math.inf: "inf", -math.inf: "-inf"}).to_json(orient="records", double_precision=15)
        display({RESULTS_MIME: {"rows": json.loads(rows)}, "text/plain": ""}, raw=True)


def _holds_results(path: Path) -> bool:
    """Whether a file is empty or starts as ours do."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.readline(100).rstrip() in (b"", ",".join(RESULT_COLUMNS).encode())


def _read_parameters(namespace: Mapping[str, Any]) -> Parameters:
    """papermill only warns about a name that the notebook does not declare, so read the cells that have run."""
    declared, injected = [name for name in Parameters.model_fields if name in namespace], []
    for cell in namespace.get("In", ()):
        names = _assigned(cell)
        if cell.startswith("# Parameters\n"):  # how papermill heads the cell that it injects
            injected = names
        elif "source" in names and "results" in names:
            declared, injected = names, []
    parameters = Parameters.parse({name: namespace[name] for name in (*declared, *injected)})
    if unread := [name for name in injected if name not in declared]:
        raise ParameterError(f"This notebook does not read the parameter {unread[0]}. It reads {', '.join(declared)}.")
    return parameters


def _assigned(cell: str) -> list[str]:
    try:
        statements = ast.parse(cell).body
    except SyntaxError:
        return []
    targets = (target for statement in statements if isinstance(statement, ast.Assign) for target in statement.targets)
    return [target.id for target in targets if isinstance(target, ast.Name)]
