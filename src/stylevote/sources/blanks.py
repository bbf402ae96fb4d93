"""Answers with no text. A blank one is known to be empty, and has length 0. An unknown one has no measures at all."""

from collections import Counter
from collections.abc import Iterable

import numpy as np
import pandas as pd

from stylevote.listing import listed

LENGTHS = ["length_a", "length_b"]
_BLANK = "Blank answers, kept at length 0"
_UNKNOWN = "Unknown answers (null, absent or counted as 0 tokens), whose length and measures are missing"


def forget(frame: pd.DataFrame, unknown: np.ndarray, features: Iterable[str]) -> None:
    """Make the features of the `unknown` answers missing, in place. `unknown` has a column for each side."""
    if not unknown.any():
        return
    for name, side in ((f"{feature}_{side}", at) for feature in features for at, side in enumerate("ab")):
        if name in frame:
            frame[name] = frame[name].mask(unknown[:, side])
    if "pair_id" in frame:
        frame["pair_id"] = frame["pair_id"].mask(unknown.any(axis=1))


def answerers(frame: pd.DataFrame, side: str) -> pd.Series:
    """Who gave one side's answers: its models or, in preference pairs that name none, the side itself."""
    if f"model_{side}" in frame:
        return frame[f"model_{side}"]
    return pd.Series("chosen" if side == "a" else "rejected", frame.index)


def count_by_model(battles: pd.DataFrame, features: Iterable[str]) -> tuple[dict[str, int], dict[str, int]]:
    """The blank answers of each model that has any, and the unknown ones, in which all these features are missing."""
    blank: Counter[str] = Counter()
    unknown: Counter[str] = Counter()
    measured = [feature for feature in features if f"{feature}_a" in battles]
    for side in "ab" if "length" in measured else ():
        models = answerers(battles, side)
        missing = np.logical_and.reduce([battles[f"{feature}_{side}"].isna().to_numpy() for feature in measured])
        blank.update(models[battles[f"length_{side}"] == 0].value_counts().to_dict())
        unknown.update(models[missing].value_counts().to_dict())
    return _most_first(blank), _most_first(unknown)


def notes(blank: dict[str, int], unknown: dict[str, int]) -> list[str]:
    return [
        f"{opening}: {sum(counts.values()):,} ({listed((f'{model}: {n:,}' for model, n in counts.items()), 5)})."
        for opening, counts in ((_BLANK, blank), (_UNKNOWN, unknown))
        if counts
    ]


def _most_first(counts: Counter[str]) -> dict[str, int]:
    return dict(sorted(counts.items(), key=lambda item: (-item[1], item[0])))
