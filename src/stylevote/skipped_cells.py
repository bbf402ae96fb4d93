"""What a notebook does when the votes cannot support a cell: it says why, once, and goes on."""

import ast
import dis
from types import TracebackType
from typing import Any

from IPython.core.interactiveshell import InteractiveShell
from IPython.display import display

from stylevote.errors import NotEstimable
from stylevote.parameter_cell import assigned_value
from stylevote.report.blocks import Text
from stylevote.report.words import message


class SkippedCells:
    """A cell that raises `NotEstimable` shows its sentence and defines nothing. A cell that needs it stays silent."""

    def __init__(self, shell: InteractiveShell) -> None:
        self._shell = shell
        self._undefined: set[str] = set()
        shell.set_custom_exc((NotEstimable, NameError), self._show)

    def after_cell(self, result: Any) -> None:
        if self._skips(result.error_in_exec):
            result.error_in_exec = None  # or papermill would stop
            statements = ast.parse(self._shell.transform_cell(result.info.raw_cell)).body
            self._undefined |= _bound_by(statements)
            # A result left by an earlier run of the cell would be shown as if it were new.
            for name in _bound_by(list(filter(_computes, statements))):
                self._shell.user_ns.pop(name, None)

    def _skips(self, error: BaseException | None) -> bool:
        return isinstance(error, NotEstimable) or (isinstance(error, NameError) and error.name in self._undefined)

    def _show(self, shell: Any, kind: type, error: BaseException, trace: TracebackType, tb_offset: Any = None) -> None:
        if isinstance(error, NotEstimable):
            display(Text(f"*Not computed in this run.* {message(str(error))}"))
        elif not self._skips(error):
            shell.showtraceback((kind, error, trace), tb_offset=tb_offset)


def _computes(statement: ast.stmt) -> bool:
    """Whether it is more than an import, a function's definition, a plain value, or a table made from itself."""
    if assigned := assigned_value(statement):
        name, value = assigned
        reads = {node.id for node in ast.walk(statement) if isinstance(node, ast.Name) and type(node.ctx) is ast.Load}
        return value is ... and name not in reads
    return not isinstance(statement, ast.Import | ast.ImportFrom | ast.FunctionDef)


def _bound_by(statements: list[ast.stmt]) -> set[str]:
    code = compile(ast.Module(statements, []), "cell", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
    return {step.argval for step in dis.get_instructions(code) if step.opname == "STORE_NAME"}
