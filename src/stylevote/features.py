"""The names of the measures and of the two methods, shared by every layer."""

import difflib
import re
import unicodedata
from collections.abc import Iterable
from typing import Literal

from stylevote.errors import NotEstimable, ParameterError

Method = Literal["paper", "corrected"]
Features = str | Iterable[str]  # names, or one text such as "bold,length"

FORMATTING = ("headers", "lists", "bold", "code_blocks", "emoji")
STYLE = ("formatting", "length")  # what a leaderboard controls for by default
LANGUAGE = ("rel", "cli", "fkg", "ttr", "mattr", "asl", "long_sent_ratio")
JOINT = (*FORMATTING, "length", *LANGUAGE)
VARIETY = ("mtld", "nocapmattr", "cwmattr", "hdd")  # the alternatives to MATTR
POSITION = "position"  # fitted like a feature, but with no columns: a constant advantage of side A
NO_SIDES = "no_sides"  # a column: 1 where a battle's A and B, unlike the others', are not the sides that the voter saw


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
    typed = [
        name.strip() for text in ([features] if isinstance(features, str) else features) for name in text.split(",")
    ]
    if added := [name for name in typed if name.startswith("+")]:
        raise ParameterError(
            f"{added[0]!r} adds to a notebook's own list only at the start of a value given with -p. Elsewhere, write "
            f"the whole list, as in formatting,{added[0][1:]}."
        )
    names = (name if name in known else as_name(name) for name in typed if name)
    return tuple(dict.fromkeys(one for name in names for one in ([name] if name in known else sets.get(name, [name]))))


def require_feature(name: str, columns: Iterable[str]) -> None:
    """That one of the paper's measures is absent is a fact about the votes. Any other unknown name is a mistake."""
    if name in (known := paired_features(columns)):
        return
    if name in (*JOINT, *VARIETY):
        raise NotEstimable(f"The data has no `{name}_a` and `{name}_b` columns, nor text to measure.")
    close = difflib.get_close_matches(name, (*known, POSITION), 1)
    hint = (
        f"Did you mean {close[0]!r}?" if close else f"To count a pattern of your own, set measures to {name}=PATTERN."
    )
    raise ParameterError(f"There is no feature {name!r}. {hint} The votes have {', '.join(known) or 'none'}.")


def as_name(header: object) -> str:
    """In lower case, with one underscore for each run of spaces and punctuation."""
    return re.sub(r"[\W_]+", "_", unicodedata.normalize("NFKC", str(header)).casefold()).strip("_")
