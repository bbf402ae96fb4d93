"""The labels of groups. One that few rows share may be somebody's prompt, and is too small to study anyway."""

from collections.abc import Iterable

import pandas as pd

from stylevote.sources.files.values import as_text

MIN_ROWS = 10
OTHER = "other"
GROUPED = ("topic", "task", "mode")


def are_rare(labels: pd.Series) -> pd.Series:
    counts = labels.value_counts()
    return labels.isin(counts.index[counts < MIN_ROWS].difference([OTHER]))


def pool_rare(frame: pd.DataFrame, names: Iterable[str]) -> list[str]:
    """Call the rare labels of these columns `other`, in place, and return a note for each column that had any."""
    notes = []
    for name in (name for name in names if name in frame):
        labels = pd.Series(as_text(frame[name], name), frame.index, "str")
        rare = are_rare(labels)
        frame[name] = labels.mask(rare, OTHER)
        if count := int(rare.sum()):
            rows = "1 row has" if count == 1 else f"{count:,} rows have"
            hint = " If it holds prompts, map it to prompt with the parameter columns." * (count > len(frame) / 2)
            notes.append(f"In {name}, {rows} a label that fewer than {MIN_ROWS} rows share, read as {OTHER}.{hint}")
    return notes
