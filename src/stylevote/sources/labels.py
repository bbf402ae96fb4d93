"""The labels of groups. One that few rows share may be somebody's prompt, and is too small to study anyway."""

from collections.abc import Mapping

import pandas as pd

from stylevote.sources.files.values import distinct
from stylevote.sources.table import normalised_name

MIN_ROWS = 10
MAX_CHARACTERS = 100
OTHER = "other"
GROUPED = ("topic", "task", "mode")


def as_labels(values: pd.Series, name: str) -> pd.Series:
    """Each value as written, with one spelling for those that look the same, and missing where it is blank."""
    places, written = distinct(values, name)
    return pd.Series(pd.array([normalised_name(label) or None for label in written], "str").take(places), values.index)


def is_short(label: str) -> bool:
    return len(label) <= MAX_CHARACTERS and "\n" not in label


def stored_names(name: str) -> tuple[str, str]:
    """What a battle table calls a column of labels: the first where the plain name is one of the table's own."""
    return f"{name}_label", name


def are_rare(labels: pd.Series) -> pd.Series:
    counts = labels.value_counts()
    return labels.isin(counts.index[counts < MIN_ROWS].difference([OTHER]))


def pool_rare(frame: pd.DataFrame, columns: Mapping[str, str]) -> list[str]:
    """Call the rare labels of these columns `other`, in place. Return a note on each, which uses its mapped name."""
    notes = []
    for column in (column for column in columns if column in frame):
        labels = as_labels(frame[column], columns[column])
        rare = are_rare(labels)
        frame[column] = labels.mask(rare, OTHER)
        if count := int(rare.sum()):
            rows = "1 row has" if count == 1 else f"{count:,} rows have"
            note = f"In {columns[column]}, {rows} a label that fewer than {MIN_ROWS} rows share, read as {OTHER}."
            hint = " If it holds prompts, map it to prompt with the parameter columns."
            notes.append(note + hint if count > len(frame) / 2 else note)
    return notes
