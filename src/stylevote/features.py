"""The names of the measures and of the two methods, shared by every layer."""

from collections.abc import Iterable
from typing import Literal

Method = Literal["paper", "corrected"]

FORMATTING = ("headers", "lists", "bold", "code_blocks", "emoji")
LANGUAGE = ("rel", "cli", "fkg", "ttr", "mattr", "asl", "long_sent_ratio")
DIVERSITY = ("mtld", "nocapmattr", "cwmattr", "hdd")
MEASURES = (*FORMATTING, *LANGUAGE, *DIVERSITY)
JOINT = (*FORMATTING, "length", *LANGUAGE)


def paired_features(columns: Iterable[str]) -> tuple[str, ...]:
    """The features of a battle table: every name that has both an `_a` and a `_b` column."""
    names = list(columns)
    stems = (name.removesuffix("_a") for name in names if name.endswith("_a"))
    return tuple(stem for stem in stems if stem != "model" and f"{stem}_b" in names)
