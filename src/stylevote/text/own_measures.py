"""A user's own measures: patterns to count, and functions from a Series of answers to numbers."""

import re
from collections.abc import Callable, Iterable, Mapping
from decimal import Decimal
from numbers import Real
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa
from pandas.api.types import is_list_like

from stylevote.console import quoted
from stylevote.errors import ParameterError
from stylevote.text.registry import MEASURES

OwnMeasures: TypeAlias = Mapping[str, str | re.Pattern[str] | Callable[[pd.Series], Any]]

_NAME = re.compile(r"[a-z][a-z0-9]*(_[a-z0-9]+)*")
# With pandas' default storage, `.str` methods use Arrow's patterns, where \b and \w know no accents.
_PYTHON_STRINGS = pd.StringDtype("python", na_value=np.nan)
_CONTRACT = "A function takes a Series of answers and returns one number for each."


def check_own_measures(measures: OwnMeasures | None, reserved: Iterable[str] = ()) -> OwnMeasures:
    """`measures`, once each has a free name and a usable definition. `reserved` lists further names that are taken."""
    if measures is None:
        return {}
    if not isinstance(measures, Mapping):
        raise ParameterError('Parameter measures must map names to patterns or functions, as in {"bangs": "!"}.')
    # Headers are read without their underscores, so `codeblocks` would come back from a file as `code_blocks`.
    taken = {name.replace("_", ""): name for name in (*MEASURES, "length", *reserved)}
    for name, definition in measures.items():
        if not (isinstance(name, str) and _NAME.fullmatch(name)):
            raise ParameterError(
                f"A measure cannot be called {quoted(str(name))}. Start with a letter, and use lower-case a to z,"
                " digits and single underscores, as in em_dashes."
            )
        if clash := taken.get(name.replace("_", "")):
            raise ParameterError(f"A measure cannot be called {name!r}: {clash} is a built-in measure or column.")
        if not callable(definition):
            _check_pattern(name, definition)
    return dict(measures)


def are_all_patterns(measures: OwnMeasures | None) -> bool:
    """Whether the measures are plain strings. Only those can be part of a cache key, or be sent to a worker."""
    return all(isinstance(definition, str) for definition in (measures or {}).values())


def measure_own(texts: pa.Array, measures: OwnMeasures) -> pd.DataFrame:
    """A row for each text, and a column for each of the measures."""
    answers = texts.to_pylist() if measures else []
    columns = {
        name: _call(name, definition, answers) if callable(definition) else _count(re.compile(definition), answers)
        for name, definition in measures.items()
    }
    return pd.DataFrame(columns, index=range(len(texts)), dtype=float)


def _check_pattern(name: str, definition: object) -> None:
    pattern = definition.pattern if isinstance(definition, re.Pattern) else definition
    if not isinstance(pattern, str):
        raise ParameterError(f"Measure {name} must be a pattern or a function, not {type(pattern).__name__}.")
    if not pattern:
        raise ParameterError(f"Measure {name} has an empty pattern.")
    if "\b" in pattern:  # it would count nothing, silently
        raise ParameterError(
            f'Measure {name} has a backspace in its pattern. For a word boundary, write r"\\b" in Python, and "\\\\b"'
            " between double quotes in JSON or YAML."
        )
    try:
        re.compile(definition if isinstance(definition, re.Pattern) else pattern)
    except (re.error, OverflowError, RecursionError, ValueError) as error:
        raise ParameterError(f"Measure {name} has an invalid pattern, {quoted(pattern)}: {_one_line(error)}.") from None


def _count(pattern: re.Pattern[str], answers: list[str]) -> np.ndarray:
    return np.array([len(pattern.findall(answer)) for answer in answers], float)


def _call(name: str, function: Callable[[pd.Series], Any], answers: list[str]) -> np.ndarray:
    if not answers:
        return np.empty(0)
    try:
        result = function(pd.Series(answers, dtype=_PYTHON_STRINGS))
        is_column = is_list_like(result, allow_sets=False) and getattr(result, "ndim", 1) == 1
        values = pd.Series(result) if is_column else None  # a generator runs only now
    except Exception as error:  # left as it is, an OSError would be blamed on the file that is being read
        cause = f"{type(error).__name__}: {_one_line(error)}"
        raise ParameterError(f"Measure {name} raised {cause}. {_CONTRACT}") from error
    if values is None:
        raise ParameterError(f"Measure {name} returned {type(result).__name__}, not a column. {_CONTRACT}")
    return _as_numbers(name, values, len(answers))


def _as_numbers(name: str, values: pd.Series, count: int) -> np.ndarray:
    if len(values) != count:
        lengths = f"{len(values):,}, not {count:,}"
        raise ParameterError(f"Measure {name} returned a column of the wrong length: {lengths}. {_CONTRACT}")
    if values.index.is_unique and values.index.isin(range(count)).all():
        values = values.sort_index()  # the function may have sorted or grouped the answers
    for value in values.dropna():
        if not isinstance(value, Real | Decimal | np.bool_):
            raise ParameterError(f"Measure {name} returned {type(value).__name__} values, not numbers. {_CONTRACT}")
    numbers = values.astype(object).to_numpy(float, na_value=np.nan)
    if np.isinf(numbers).any():
        raise ParameterError(f"Measure {name} returned an infinite value. Return NaN where it is undefined.")
    return numbers


def _one_line(error: Exception) -> str:
    return " ".join(str(error).split())[:200].rstrip(".")
