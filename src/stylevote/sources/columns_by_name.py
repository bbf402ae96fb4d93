"""The column that `where` or `by` names: one of the user's file, one of the battle table, or a week or a month."""

from collections.abc import Iterable

import pandas as pd

from stylevote.console import quoted
from stylevote.errors import ParameterError
from stylevote.features import paired_features
from stylevote.listing import listed
from stylevote.provenance import Provenance
from stylevote.sources.files.dates import parse_timestamps
from stylevote.sources.files.headers import as_digest, as_written, header_key
from stylevote.sources.labels import stored_names
from stylevote.sources.table import OPTIONAL, REQUIRED

PERIODS = {"week": "%G-W%V", "month": "%Y-%m"}


def find(frame: pd.DataFrame, name: str) -> pd.Series | None:
    """The column, under the name that it has in `frame`. What the file says comes before what was made of it."""
    columns = {header_key(column): column for column in frame}
    for candidate in (as_digest(name), *map(as_written, stored_names(name)), *stored_names(name)):
        if (column := columns.get(header_key(candidate))) is not None:
            return frame[column]
    if header_key(name) not in PERIODS or (times := timestamps(frame)) is None:
        return None
    places, days = times.dt.floor("D").factorize()
    periods = pd.array(days.strftime(PERIODS[header_key(name)]), dtype="str")
    return pd.Series(periods.take(places, allow_fill=True), frame.index, name=header_key(name))


def timestamps(frame: pd.DataFrame) -> pd.Series | None:
    if "timestamp" not in frame:
        return None
    return pd.Series(parse_timestamps(frame["timestamp"]), frame.index)


def absent_from_table(parameter: str, name: str, frame: pd.DataFrame, provenance: Provenance) -> ParameterError:
    error = absent(parameter, name, f"the battle table of {provenance.name}", frame, provenance.labels)
    return ParameterError(
        f"{error} `prepare -p by {name}` keeps such a column." if provenance.kind == "votes" else error
    )


def absent(parameter: str, name: str, where: str, frame: pd.DataFrame, others: Iterable[str]) -> ParameterError:
    """The error for a column that is not there. `others` are the file's headers, or a battle table's labels."""
    needed = "timestamp" if header_key(name) in PERIODS else name
    names = [*others, *(column for column in (*REQUIRED, *OPTIONAL) if column in frame and frame[column].notna().any())]
    names += [*PERIODS] * ("timestamp" in names) + [f"{feature}_a" for feature in paired_features(frame.columns)]
    once = {header_key(column): column for column in names}.values()
    there = listed(map(quoted, sorted(once, key=lambda column: column.endswith(("_a", "_b")))), 20)
    return ParameterError(f"Parameter {parameter} cannot act: {where} has no column {quoted(needed)}. It has {there}.")
