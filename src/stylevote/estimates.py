"""The shape that every result has, so that one function can record, word, tabulate or draw any of them.

A result is a Series, or a DataFrame whose first column holds the values and which may have `low`, `high` and
`significant`. The name of that column, or of the Series, gives the unit.
"""

import re
from collections.abc import Iterable
from typing import NamedTuple, TypeAlias

import numpy as np
import pandas as pd

Estimates: TypeAlias = pd.Series | pd.DataFrame


class Unit(NamedTuple):
    recorded_as: str  # in results.csv
    decimals: int
    signed: bool = False
    suffix: str = ""
    in_words: str = ""  # for the header of a download


UNITS = {
    "odds_pct": Unit("odds_pct", 1, signed=True, suffix="%", in_words="% change in odds"),
    "log_odds": Unit("log_odds", 3, signed=True, in_words="log-odds"),
    "percent": Unit("percent", 1, suffix="%", in_words="%"),
    "correlation_change": Unit("correlation", 3, signed=True),
    "move": Unit("rating", 0, signed=True, in_words="rating points"),
    "chi2": Unit("chi2", 1),
    "nats": Unit("nats", 4, in_words="nats"),
    "log_likelihood": Unit("log_likelihood", 0),
    "mean_ranks": Unit("ranks", 1),
    **{name: Unit(name, 3) for name in ("correlation", "proportion")},
    **dict.fromkeys(("rating", "rating_raw", "rating_adjusted"), Unit("rating", 0, in_words="rating points")),
    **dict.fromkeys(("rank", "rank_raw", "rank_adjusted"), Unit("ranks", 0)),
    **dict.fromkeys(("ranks", "rank_change"), Unit("ranks", 0, signed=True)),
    **dict.fromkeys(("count", "battles"), Unit("count", 0)),
}


def unit_named(name: str) -> Unit:
    """Any other name, such as `tokens`, is a unit of whole numbers."""
    return UNITS.get(name, Unit(name, 0))


def tidy(estimates: Estimates) -> pd.DataFrame:
    """The same rows with the columns value, low, high, significant, unit and decimals. What is absent is missing."""
    frame = estimates.to_frame() if isinstance(estimates, pd.Series) else estimates
    first, rest = frame.columns[0], frame.iloc[:, 1:]
    columns = {"value": frame[first], "unit": rest.get("unit", str(first))}
    columns |= {name: rest.get(name, np.nan) for name in ("low", "high", "significant", "decimals")}
    return pd.DataFrame(columns, frame.index)


def slugs(names: Iterable[str], taken: Iterable[str] = ()) -> dict[str, str]:
    """Names as parts of ids: lower case, with `_` for each run of other characters. Clashes get a number."""
    found, used = {}, set(taken)
    for name in sorted(set(names)):
        stem = slug = re.sub(r"[\W_]+", "_", name.lower()).strip("_") or "unnamed"
        number = 1
        while slug in used:
            number += 1
            slug = f"{stem}_{number}"
        found[name] = slug
        used.add(slug)
    return found
