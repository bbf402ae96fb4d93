"""How formatting, length and vocabulary go with winning in an LLM arena."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from stylevote.errors import InputError, NotEstimable, ParameterError, StylevoteError
from stylevote.features import FORMATTING, JOINT

if TYPE_CHECKING:
    from stylevote.model import fit
    from stylevote.notebook import Page
    from stylevote.sources import load
    from stylevote.text import measure

__all__ = [
    "FORMATTING",
    "JOINT",
    "InputError",
    "NotEstimable",
    "Page",
    "ParameterError",
    "StylevoteError",
    "fit",
    "load",
    "measure",
]

# Imported on first use, so that `stylevote --help` does not wait for pandas.
_HOMES = {"fit": "model", "load": "sources", "measure": "text", "Page": "notebook"}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'stylevote' has no attribute {name!r}")
    return getattr(import_module(f"stylevote.{_HOMES[name]}"), name)
