"""Numbers and names as a reader meets them. Functions return plain text unless they say Markdown."""

import math
import re
from collections.abc import Callable, Iterable
from typing import Any

from stylevote.published import published
from stylevote.report.markup import escape

_LABELS = {
    "headers": "headers",
    "lists": "lists",
    "bold": "bold",
    "code_blocks": "code blocks",
    "emoji": "emoji",
    "length": "length",
    "rel": "reading ease (REL)",
    "cli": "Coleman-Liau grade",
    "fkg": "Flesch-Kincaid grade",
    "ttr": "TTR",
    "mattr": "MATTR",
    "asl": "sentence length",
    "long_sent_ratio": "long sentences",
    "mtld": "MTLD",
    "nocapmattr": "MATTR without capitalised words",
    "cwmattr": "MATTR without function words",
    "hdd": "HD-D",
}
_GLOSSES = {"ttr": "Distinct words (TTR)", "mattr": "Word variety (MATTR)"}
_DECIMALS = {"odds_pct": 1, "percent": 1, "log_odds": 3, "correlation": 3, "proportion": 3, "chi2": 1}
_SIGNED = ("odds_pct", "log_odds", "ranks")
_CODE = re.compile(r"(`[\w=]+`)")

HEADLINE = ("bold", "length", "mattr")  # the features on which the paper rests its case
ODDS_AXIS = "Change in the odds of winning, % per SD"
AUTHORS = "[Zilinskas, Farzana and Benavent (2026)](../book/references.md#zilinskas2026)"
CREDIT = f"From {AUTHORS}."


def term(feature: str) -> str:
    """A feature's name inside a sentence. A user's own feature keeps its name."""
    return _LABELS.get(feature, feature)


def label(feature: str) -> str:
    """A feature's name in a table or on an axis."""
    return _GLOSSES.get(feature, capital(_LABELS[feature])) if feature in _LABELS else feature


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def number(value: float, decimals: int = 0, *, signed: bool = False) -> str:
    if math.isnan(value):
        return "undefined"
    if math.isinf(value) or abs(value) >= 1e12:
        return "unbounded"
    sign = "+" if signed and round(value, decimals) else ""
    return f"{value:{sign}z,.{decimals}f}".replace("-", "−")


def signed(value: float, decimals: int = 0) -> str:
    return number(value, decimals, signed=True)


def amount(value: float, unit: str, decimals: int | None = None) -> str:
    """A result, written as its unit is."""
    text = number(value, _DECIMALS.get(unit, 0) if decimals is None else decimals, signed=unit in _SIGNED)
    return f"{text}%" if unit in ("odds_pct", "percent") and text[-1].isdigit() else text


def odds(value: float) -> str:
    return amount(value, "odds_pct")


def percent(value: float) -> str:
    return amount(value, "percent")


def share(proportion: float) -> str:
    return percent(100 * proportion)


def correlation(value: float) -> str:
    return amount(value, "correlation")


def p_value(value: float) -> str:
    """With its sign of relation, as in "p = 0.031"."""
    return "p < 0.001" if value < 0.001 else f"p = {number(value, 3)}"


def interval(row: Any, write: Callable[[float], str] = odds) -> str:
    """Of anything with `low` and `high`. A line may break before it, and not inside."""
    return f"[{write(row.low)},\N{NO-BREAK SPACE}{write(row.high)}]"


def estimate(row: Any, write: Callable[[float], str] = odds) -> str:
    """`value`, and its interval if it has one."""
    return write(row.value) if math.isnan(row.low) else f"{write(row.value)} {interval(row, write)}"


def count(value: float, singular: str, plural: str | None = None) -> str:
    return f"{number(value)} {singular if value == 1 else plural or singular + 's'}"


def out_of(part: int, whole: int, noun: str) -> str:
    """As in "3 of 5 topics", "all 5 topics" and "none of the 5 topics"."""
    if whole == 1:
        return f"the one {noun}" if part else f"no {noun}"
    if whole == 2 and part != 1:
        return f"both {noun}s" if part else f"neither {noun}"
    if part == whole:
        return f"all {count(whole, noun)}"
    return f"{number(part)} of {count(whole, noun)}" if part else f"none of the {count(whole, noun)}"


def of_them(part: int, whole: int) -> str:
    """The same, once the whole has been named."""
    if part == whole:
        return {1: "that one", 2: "both"}.get(whole, "all of them")
    return f"{number(part)} of them" if part else "neither" if whole == 2 else "none"


def listing(items: Iterable[str], last: str = "and") -> str:
    *others, final = list(items) or ["none"]
    return f"{', '.join(others)} {last} {final}" if others else final


def terms(features: Iterable[str], last: str = "and") -> str:
    """Markdown: a list of features."""
    return listing((escape(term(feature)) for feature in features), last)


def names(values: Iterable[str], most: int = 6) -> str:
    """Markdown: a list of users' names, cut short if it is long."""
    shown = [escape(value) for value in values]
    return listing(shown if len(shown) <= most + 1 else [*shown[:most], f"{len(shown) - most} more"])


def message(text: str) -> str:
    """Markdown for one of our own messages, which may quote users' text and mark a column as `code`."""
    pieces = _CODE.split(text)
    return "".join(piece if odd % 2 else escape(f".{piece}.")[2:-2] for odd, piece in enumerate(pieces))


def paper(result_id: str, *, with_interval: bool = False) -> str:
    """A published figure, with the digits that the paper prints."""
    row = published().loc[result_id]

    def write(value: float) -> str:
        return amount(value, row.unit, int(row.decimals))

    return estimate(row, write) if with_interval else write(row.value)
