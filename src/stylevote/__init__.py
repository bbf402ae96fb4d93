"""How formatting, length and vocabulary go with winning in an LLM arena."""

from importlib import import_module
from typing import Any

from stylevote.errors import InputError, NotEstimable, ParameterError, StylevoteError
from stylevote.features import FORMATTING, JOINT, LANGUAGE

# Each name is imported on first use, so that `stylevote --help` does not wait for pandas.
_HOMES = {
    "sources": ("load",),
    "text": ("measure",),
    "model": ("Fit", "fit", "fit_within", "each", "compare", "added_terms"),
    "analyses.leaderboard": ("leaderboard",),
    "analyses.group_boards": ("leaderboards",),
    "analyses.style_effects": ("effects",),
    "study": ("Study", "need"),
    "paper_figures": ("published",),
    "report.show": ("say", "answer", "table", "figure", "ranking", "note", "cautions"),
    "report.columns": ("by_feature",),
    "report.words": ("label", "estimate", "paper"),
    "report.markup": ("ref", "escape"),
}
_HOME_OF = {name: home for home, names in _HOMES.items() for name in names}

__all__ = ["FORMATTING", "JOINT", "LANGUAGE", "InputError", "NotEstimable", "ParameterError", "StylevoteError"]
__all__ += _HOME_OF


def __getattr__(name: str) -> Any:
    if name not in _HOME_OF:
        raise AttributeError(f"module 'stylevote' has no attribute {name!r}")
    return getattr(import_module(f"stylevote.{_HOME_OF[name]}"), name)


def __dir__() -> list[str]:
    return __all__
