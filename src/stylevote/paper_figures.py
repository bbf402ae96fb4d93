"""The figures that the paper prints (Zilinskas, Farzana and Benavent 2026), by result id."""

import re
from functools import cache

import pandas as pd

from stylevote.resources import DATA


def published(pattern: str = "{}", rows: str | list[str] = "feature") -> pd.DataFrame:
    """The paper's figures whose id fits `pattern`, such as "topic.{}.bold", indexed by what stands for each `{}`.

    Without braces the pattern is a prefix. `rows` names the index. The columns are value, low, high, unit, significant,
    and the decimals that the paper prints.
    """
    fixed = (pattern if "{}" in pattern else f"{pattern}.{{}}").split("{}")
    table = _all_figures()
    parts = table.index.str.extract(f"^{'(.+)'.join(map(re.escape, fixed))}$")
    fits = parts[0].notna().to_numpy()
    return table[fits].set_index([parts.loc[fits, part] for part in parts]).rename_axis(rows)


@cache
def _all_figures() -> pd.DataFrame:
    text = pd.read_csv(DATA / "published.csv", index_col="id", dtype=str)
    return text.astype(dict.fromkeys(("value", "low", "high"), float)).assign(
        significant=text["significant"].map({"yes": True, "no": False}).astype(object),
        decimals=text["value"].str.partition(".")[2].str.len(),
    )
