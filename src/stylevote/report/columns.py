"""From results to the columns of a table: once as the page writes them, and once as numbers for its download."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from stylevote.estimates import UNITS, Estimates, slugs, tidy, unit_named
from stylevote.report import words
from stylevote.report.words import Labels

_HEADERS = {
    "odds_pct": "Odds change",
    "log_odds": "Log-odds",
    "move": "Rating change",
    "p": "p",
    "step": "One step",
    "p_adjusted": "Adjusted p",
    "rating_raw": "Raw rating",
    "rating_adjusted": "Adjusted rating",
    "rank_raw": "Raw rank",
    "rank_adjusted": "Adjusted rank",
    "rank_change": "Ranks gained",
}


def columns_of(frame: Estimates) -> dict[str, Estimates]:
    """A frame's columns under plain headers, with any interval beside the first."""
    frame = frame.to_frame() if isinstance(frame, pd.Series) else frame
    columns: dict[str, Estimates] = {}
    for position, name in enumerate(frame.columns.difference(["low", "high", "unit", "decimals"], sort=False)):
        values = frame.drop(columns="significant", errors="ignore") if position == 0 else frame[name]
        columns[_HEADERS.get(name, words.capital(str(name).replace("_", " ")))] = values
    return columns


def by_feature(stacked: pd.DataFrame) -> dict[str, Estimates]:
    """From a row for each group and feature, the columns of a table with a row for each group.

    Each feature gets a narrow column, with a star in the place of its interval.
    """
    odds = stacked[[stacked.columns[0], "significant"]].set_axis(["odds_pct", "significant"], axis=1)
    counts = stacked.filter(["battles", "left_out"]).groupby(level=0, sort=False).first()
    sizes = {words.capital(name.replace("_", " ")): counts[name] for name in counts if counts[name].any()}
    features = odds.groupby(level="feature", sort=False)
    return sizes | {words.label(name): rows.droplevel("feature") for name, rows in features}


def lay_out(columns: Mapping[str, Estimates], labels: Labels | None) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The table to show, and the same rows and columns as numbers. A column with no value is left out."""
    rows = _rows(list(columns.values()))
    shown = _row_labels(rows, labels)
    numbers = dict(shown)
    for header, values in columns.items():
        column = _aligned(tidy(values), rows)
        if (column["value"].notna() & column["value"].ne("")).any():
            shown[header] = _written(column)
            numbers |= _as_numbers(header, column)
    return pd.DataFrame(shown), pd.DataFrame(numbers)


def is_published(values: Estimates) -> bool:
    """Only the paper's figures say how many decimals to print."""
    return isinstance(values, pd.DataFrame) and "decimals" in values and values["decimals"].notna().any()


def _rows(columns: list[Estimates]) -> pd.Index:
    """Every row of this run's columns. The paper's figures add none, unless the table holds nothing else."""
    first, *others = [values for values in columns if not is_published(values) and len(values)] or columns
    rows = first.index
    for values in others:
        rows = rows.append(values.index.difference(rows, sort=False))
    return rows.set_names(first.index.names)


def _aligned(column: pd.DataFrame, rows: pd.Index) -> pd.DataFrame:
    if is_published(column) and pd.api.types.is_string_dtype(rows):  # the paper's ids hold slugs
        rows = rows.where(rows.isin(column.index), rows.map(slugs(rows)))
    return (column if column.index.equals(rows) else column.reindex(rows)).reset_index(drop=True)


def _row_labels(rows: pd.Index, labels: Labels | None) -> dict[str, Any]:
    """A column for each level of the index that has a name."""
    return {
        words.capital(name): [words.row_label(row, name, labels) for row in rows.get_level_values(name)]
        for name in rows.names
        if name
    }


def _written(column: pd.DataFrame) -> pd.Series:
    """Each value with its interval or, where it has a verdict and no interval, with a star if it is significant."""
    if not (column["unit"].isin(UNITS).any() or column["low"].notna().any()):
        return column["value"]
    texts = [None if pd.isna(row.value) else words.written(row) for row in column.itertuples()]
    return pd.Series(texts, dtype="str") + _starred(column).map({True: "*", False: ""})


def _starred(column: pd.DataFrame) -> pd.Series:
    return column["significant"].eq(True) & column["low"].isna().all() & (not is_published(column))


def _as_numbers(header: str, column: pd.DataFrame) -> dict[str, pd.Series]:
    units = column["unit"].dropna().unique()
    in_words = unit_named(units[0]).in_words if len(units) == 1 else ""
    numbers = {f"{header} ({in_words})" if in_words else header: column["value"]}
    if column["low"].notna().any():
        numbers |= {f"{header}, {end}": column[end] for end in ("low", "high")}
    elif column["significant"].notna().any() and not is_published(column):
        numbers[f"{header}, significant"] = column["significant"]
    if len(units) > 1:
        numbers[f"{header}, unit"] = column["unit"].map(lambda name: unit_named(name).in_words or name, "ignore")
    return numbers
