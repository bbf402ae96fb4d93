"""Matching a benchmark's model names to the arena's: equal but for case and punctuation, or by alias. Never loosely."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

import pandas as pd

from stylevote.errors import ParameterError


@dataclass(frozen=True)
class Matches:
    scores: pd.DataFrame  # by arena model: name (in the benchmark), score, provider
    unmatched: dict[str, str]  # name in the benchmark -> why


def plain_name(name: str) -> str:
    # A plus sign tells models apart (Command R and Command R+), and is no punctuation.
    return re.sub(r"[^\w+]|_", "", name.casefold())


def check_aliases(aliases: Mapping[str, str], theirs: set[str], ours: set[str]) -> None:
    for name, model in aliases.items():
        if name not in theirs or model not in ours:
            cause = f"no benchmark lists {name!r}" if name not in theirs else f"no battle has a model {model!r}"
            raise ParameterError(f"Parameter aliases cannot act: {cause}.")
    if twice := [model for model, count in Counter(aliases.values()).items() if count > 1]:
        raise ParameterError(f"Parameter aliases must be one-to-one, but several names point to {twice[0]!r}.")


def match(scores: pd.DataFrame, models: pd.Index, aliases: Mapping[str, str]) -> Matches:
    """`scores` is one benchmark's rows: model, score and provider."""
    by_plain = pd.Series(models).groupby(models.map(plain_name)).agg(list).to_dict()
    rows, unmatched = [], {}
    for name, score, provider in scores[["model", "score", "provider"]].itertuples(index=False):
        if name in aliases or name in models:
            candidates = [model for model in [aliases.get(name, name)] if model in models]
        else:
            candidates = by_plain.get(plain_name(name), [])
        if len(candidates) == 1:
            rows.append((candidates[0], name, score, provider))
        else:
            unmatched[name] = "it fits several models" if candidates else "no rated model has this name"
    found = pd.DataFrame(rows, columns=["model", "name", "score", "provider"])
    torn = found.groupby("model")["score"].transform("nunique") > 1
    unmatched |= dict.fromkeys(found.loc[torn, "name"], "it has two different scores")
    return Matches(found[~torn].drop_duplicates("model").set_index("model").sort_index(), unmatched)
