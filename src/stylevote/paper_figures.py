"""The published figures of Zilinskas, Farzana and Benavent (2026): those that they print, and their result files."""

import re
from functools import cache

import pandas as pd

from stylevote.estimates import unit_named
from stylevote.resources import DATA


def published(pattern: str = "{}", rows: str | list[str] = "feature") -> pd.DataFrame:
    """The paper's figures whose id fits `pattern`, such as "topic.{}.bold", indexed by what stands for each `{}`.

    Without braces the pattern is a prefix. `rows` names the index. The columns are value, low, high, unit, significant,
    p_adjusted, and the decimals to print, which are the paper's where it prints the figure.
    """
    fixed = (pattern if "{}" in pattern else f"{pattern}.{{}}").split("{}")
    table = all_figures()
    parts = table.index.str.extract(f"^{'(.+)'.join(map(re.escape, fixed))}$")
    fits = parts[0].notna().to_numpy()
    return table[fits].set_index([parts.loc[fits, part] for part in parts]).rename_axis(rows)


def published_ratings() -> pd.DataFrame:
    """By model, the paper's `raw` rating and the one adjusted for `formatting`, from the battles of section 4.1."""
    ids = {"raw": "formatting.rating.raw", "formatting": "formatting.rating.controlled"}
    return pd.DataFrame({name: published(prefix, "model")["value"] for name, prefix in ids.items()})


def published_table(name: str) -> pd.DataFrame:
    """`benchmarks`, the scores that the authors matched to their models, or `live`, the ranks that they quote."""
    return pd.read_csv(DATA / "authors" / f"{name}.csv")


@cache
def all_figures() -> pd.DataFrame:
    """As the paper prints them, where it does. The result files add figures, and intervals to some printed ones."""
    printed = pd.read_csv(DATA / "published.csv", index_col="id", dtype={"value": str})
    printed["decimals"] = printed["value"].str.partition(".")[2].str.len()
    filed = published_table("results").set_index("id").drop(columns="file")
    ids = filed.index.union(printed.index, sort=False)
    table = printed.astype({"value": float}).combine_first(filed).loc[ids, [*filed, "decimals"]]
    table.loc[ids.str.endswith("_minus_raw"), "unit"] = "correlation_change"  # which is written with its sign
    return table.assign(
        significant=table["significant"].map({"yes": True, "no": False}).astype(object),
        decimals=table["decimals"].fillna(table["unit"].map(lambda unit: unit_named(unit).decimals)).astype(int),
    )
