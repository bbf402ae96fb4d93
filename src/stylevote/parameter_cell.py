"""Reading a notebook's cell of parameters."""

import ast
from typing import Any


def assigned_value(statement: ast.stmt) -> tuple[str, Any] | None:
    """The name and value of a statement such as `cap = True`. A value that takes computing is `...`."""
    match statement:
        case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), _, ast.expr() as value):
            try:
                return name, ast.literal_eval(value)
            except (ValueError, TypeError):
                return name, ...
    return None


def assigned_values(source: str) -> dict[str, Any]:
    return dict(filter(None, map(assigned_value, ast.parse(source).body)))
