"""The figures that an analysis reports, each under a stable id."""

import re
from collections.abc import Iterable, Iterator
from math import nan
from typing import NamedTuple

import pandas as pd

from stylevote.model.scale import odds_change


class Result(NamedTuple):
    id: str
    value: float
    unit: str
    low: float = nan
    high: float = nan
    significant: bool | None = None


def each(prefix: str, values: pd.Series | pd.DataFrame, unit: str) -> Iterator[Result]:
    """A result for each entry of a Series, or each row of a frame of values, intervals and verdicts."""
    frame = values.to_frame("value") if isinstance(values, pd.Series) else values
    for name, row in frame.to_dict("index").items():
        verdict = None if pd.isna(row.get("significant")) else bool(row["significant"])
        yield Result(f"{prefix}.{name}", row["value"], unit, row.get("low", nan), row.get("high", nan), verdict)


def as_odds(coefficients: pd.DataFrame) -> pd.DataFrame:
    return coefficients.assign(**{name: odds_change(coefficients[name]) for name in ("value", "low", "high")})


def slugs(names: Iterable[str], taken: Iterable[str] = ()) -> dict[str, str]:
    """Names as parts of ids: lower case, with `_` for each run of other characters. Clashes get a number."""
    found, used = {}, set(taken)
    for name in sorted(names):
        stem = slug = re.sub(r"[\W_]+", "_", name.lower()).strip("_") or "unnamed"
        number = 1
        while slug in used:
            number += 1
            slug = f"{stem}_{number}"
        found[name] = slug
        used.add(slug)
    return found
