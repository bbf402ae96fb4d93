"""The names of the measures and of the two methods, shared by every layer."""

import re
import unicodedata
from collections.abc import Iterable
from typing import Literal

Method = Literal["paper", "corrected"]
Features = str | Iterable[str]  # names, or one text such as "bold,length"

FORMATTING = ("headers", "lists", "bold", "code_blocks", "emoji")
LANGUAGE = ("rel", "cli", "fkg", "ttr", "mattr", "asl", "long_sent_ratio")
JOINT = (*FORMATTING, "length", *LANGUAGE)


def paired_features(columns: Iterable[str]) -> tuple[str, ...]:
    """The features of a battle table: every name that has both an `_a` and a `_b` column."""
    names = list(columns)
    stems = (name.removesuffix("_a") for name in names if name.endswith("_a"))
    return tuple(stem for stem in stems if stem != "model" and f"{stem}_b" in names)


def feature_names(features: Features, columns: Iterable[str] = ()) -> tuple[str, ...]:
    """Distinct names, in which `formatting`, `language` and `joint` stand for those sets.

    A name that is not among the features in `columns` is read as a header is, so `Code Blocks` is `code_blocks`.
    """
    known, sets = paired_features(columns), {"formatting": FORMATTING, "language": LANGUAGE, "joint": JOINT}
    typed = (name.strip() for name in (features.split(",") if isinstance(features, str) else features))
    names = (name if name in known else as_name(name) for name in typed if name)
    return tuple(dict.fromkeys(one for name in names for one in ([name] if name in known else sets.get(name, [name]))))


def as_name(header: object) -> str:
    """In lower case, with one underscore for each run of spaces and punctuation."""
    return re.sub(r"[\W_]+", "_", unicodedata.normalize("NFKC", str(header)).casefold()).strip("_")
