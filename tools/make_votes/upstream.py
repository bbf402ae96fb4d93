"""What the module of each origin provides."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import pandas as pd


@dataclass(frozen=True)
class Upstream:
    repository: str
    licence: str  # its file in the clone
    credit: str
    # From a clone to a row for each vote: the two models and their answers, `winner`, `prompt`, `topic`, `judge`, and
    # `voter` where a person is named.
    read: Callable[[Path], pd.DataFrame]
    winners: dict[str, str]  # the origin's labels that stylevote does not know, and what they mean
    sides: bool  # the origin says that A and B are the order shown
    notes: tuple[str, ...]


def read_lines(path: Path) -> pd.DataFrame:
    """JSON Lines, with no guess at types: an answer can look like a number."""
    return pd.read_json(path, lines=True, dtype=False, convert_dates=False)
