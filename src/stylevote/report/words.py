"""Numbers and names as a reader meets them. Functions return plain text unless they say Markdown."""

import math
import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import pandas as pd

from stylevote.errors import NotEstimable, ParameterError
from stylevote.estimates import UNITS, Estimates, tidy, unit_named
from stylevote.features import POSITION
from stylevote.listing import listing
from stylevote.paper_figures import all_figures
from stylevote.provenance import Provenance
from stylevote.report.markup import escape
from stylevote.text.registry import MEASURES

Labels = Mapping[Any, str] | Callable[[Any], str]

HEADLINE = ("bold", "length", "mattr")  # the features on which the paper rests its case
PUBLISHED = "Published by Zilinskas, Farzana and Benavent (2026), Licence Ouverte 2.0"  # for `whose`
PAPERS_PART = "The paper's figures: Zilinskas, Farzana and Benavent (2026), Licence Ouverte 2.0"  # beside others
BENCHMARKS = {
    "epoch_capabilities_index": "Epoch Capabilities Index",
    "gpqa_diamond": "GPQA Diamond",
    "frontiermath": "FrontierMath",
    "swe_bench_verified": "SWE-bench Verified",
    "livebench": "LiveBench",
    "arc_agi_2": "ARC-AGI-2",
    "scicode": "SciCode",
    "aider_polyglot": "Aider Polyglot",
    "lmarena_raw_overall": "LMArena, raw",
    "lmarena_raw_french": "LMArena French, raw",
    "lmarena_style_controlled_overall": "LMArena, adjusted",
    "lmarena_style_controlled_french": "LMArena French, adjusted",
}
_SOURCES = {"llmfao": "LLMFAO", "vicuna80": "Vicuna-80", "pandalm": "PandaLM"}
_TERMS = {POSITION: "being on side A"}
_GLOSSES = {"ttr": "Distinct words (TTR)", "mattr": "Word variety (MATTR)"}
_CODE = re.compile(r"(`[\w=]+`)")


def term(feature: str) -> str:
    """A feature's name inside a sentence, or that of a product of two."""
    parts = feature.split("_x_")
    if len(parts) == 2 and any(part in (*MEASURES, "length") for part in parts):
        return " × ".join(map(term, parts))
    return MEASURES[feature].label if feature in MEASURES else _TERMS.get(feature, feature.replace("_", " "))


def label(feature: str) -> str:
    """A feature's name in a table, on an axis, or at the start of a sentence."""
    return _GLOSSES.get(feature, capital(term(feature)))


def family(feature: str) -> str:
    """The kind of measure that a feature is."""
    others = {"length": "Length", POSITION: "Side"}
    return MEASURES[feature].family if feature in MEASURES else others.get(feature, "Your own")


def row_label(row: Any, index_name: str | None, labels: Labels | None) -> str:
    """What a table or a chart calls a row: as `labels` says, or as a feature if its index has that name."""
    if callable(labels):
        return labels(row)
    return (labels or {}).get(row) or (label(row) if index_name == "feature" else str(row))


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
    form = unit_named(unit)
    text = number(value, form.decimals if decimals is None else decimals, signed=form.signed)
    return text + form.suffix * text[-1].isdigit()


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


def written(row: Any, *, interval: bool = True) -> str:
    """A row of `tidy`: its value, and its interval if it has one. A line may break before that, and not inside."""
    usual = None if row.unit in UNITS else 3
    decimals = usual if pd.isna(row.decimals) else int(row.decimals)
    value, low, high = (amount(end, row.unit, decimals) for end in (row.value, row.low, row.high))
    return f"{value} [{low},\N{NO-BREAK SPACE}{high}]" if interval and pd.notna(row.low) else value


def estimate(results: Estimates, row: Any, *, interval: bool = True) -> str:
    """One row of a result, as in "+11.0% [+8.8%, +13.6%]"."""
    if row not in results.index:
        raise NotEstimable(f"There is no estimate for `{row}`.")
    return written(next(tidy(results).loc[[row]].itertuples()), interval=interval)


def paper(result_id: str, *, interval: bool = False) -> str:
    """A published figure, with the digits that the paper prints."""
    if result_id not in all_figures().index:
        raise ParameterError(f"The paper has no figure with the id {result_id!r}.")
    return estimate(all_figures().loc[[result_id]], result_id, interval=interval)


def basis(results: Estimates) -> str:
    """Markdown for a caption: the sample behind a table from `summary` or `compare`, and its kind of interval."""
    return f"{message(results.attrs['basis'])}."


def source(provenance: Provenance) -> str:
    """What a page calls a set of votes."""
    name = _SOURCES.get(provenance.name, provenance.name) if provenance.credit else provenance.name
    return f"{name} (simulated)" if provenance.simulated else name


def credits(origins: Iterable[Provenance]) -> str:
    """For `whose`: the makers of several sets of votes."""
    return " ".join(origin.credit or f"Votes: {source(origin)}." for origin in origins).rstrip(".")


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


def terms(features: Iterable[str], last: str = "and") -> str:
    """Markdown: a list of features."""
    return listing((escape(term(feature)) for feature in features), last)


def names(values: Iterable[str], most: int = 6) -> str:
    """Markdown: a list of users' names, cut short if it is long."""
    return listing(map(escape, values), most=most)


def message(text: str) -> str:
    """Markdown for one of our own messages, which may quote users' text and mark a column as `code`."""
    return "".join(piece if _CODE.fullmatch(piece) else escape(f".{piece}.")[2:-2] for piece in _CODE.split(text))
