"""A parameter that cannot act on a source is an error, so that nobody believes that it took effect."""

from collections.abc import Iterable

from stylevote.errors import ParameterError
from stylevote.parameters import Parameters

NEED_FREE_LAYOUT = ("columns", "labels")
NEED_TEXT = ("mattr_window", "text_language", "measures")


def refuse_if_set(parameters: Parameters, names: Iterable[str], because: str) -> None:
    for name in names:
        if getattr(parameters, name) not in (Parameters.model_fields[name].default, {}):
            raise ParameterError(f"Parameter {name} cannot act: {because}.")
