"""A running notebook's parameters: checking them, and finishing what papermill leaves as typed."""

from collections.abc import Mapping, MutableMapping
from contextlib import suppress
from typing import Any

from stylevote.errors import ParameterError
from stylevote.parameter_cell import assigned_values
from stylevote.parameters import RUN_WIDE, Parameters, unknown_parameter

_INJECTED = "# Parameters\n"  # how papermill heads the cell that it adds


def check_parameters(namespace: MutableMapping[str, Any], *, accept_any: bool) -> dict[str, Any]:
    """Check the notebook's parameters, and give those that papermill set their proper types, in place.

    Return those that were given: papermill's parameters, and the run-wide ones that the notebook has.
    """
    declared, injected = _from_cells(namespace.get("In", ()))
    for name in injected:
        # papermill itself only warns.
        if name not in (*declared, *RUN_WIDE) and not accept_any:
            if name in Parameters.model_fields:
                raise ParameterError(f"This notebook does not read the parameter {name}. It has {', '.join(declared)}.")
            raise unknown_parameter(name, declared)
    checked = Parameters.among(namespace)
    if "measures" in injected and declared.get("measures"):  # the notebook's cells need its own
        own = Parameters.among({"measures": declared["measures"]}).measures
        checked = checked.model_copy(update={"measures": {**(own or {}), **(checked.measures or {})}})
        namespace["measures"] = checked.measures
    given = {name: namespace[name] for name in (*injected, *RUN_WIDE) if namespace.get(name) is not None}
    for name in injected & declared.keys():
        if name in checked.model_fields_set:
            namespace[name] = _extended(declared[name], getattr(checked, name))
        elif name in Parameters.model_fields and namespace[name] is None:
            namespace[name] = declared[name]
    return given


def _from_cells(history: list[str]) -> tuple[dict[str, Any], set[str]]:
    """The values that the notebook declares, and the names that papermill then set."""
    declared: dict[str, Any] = {}
    for cell in history:
        with suppress(SyntaxError):
            if cell.startswith(_INJECTED):
                return declared, set(assigned_values(cell))
            declared |= assigned_values(cell)
    return declared, set()


def _extended(default: Any, value: Any) -> Any:
    """A list of names that starts with `+` adds to the notebook's own, in each of its cases."""
    if not (isinstance(value, tuple) and value and value[0].startswith("+")):
        return value
    if isinstance(default, Mapping):
        return {case: _extended(names, value) for case, names in default.items()}
    return (*(default.split(",") if isinstance(default, str) else default), value[0][1:], *value[1:])
