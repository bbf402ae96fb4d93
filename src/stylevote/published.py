"""The figures that the paper prints (Zilinskas, Farzana and Benavent 2026), by result id."""

from functools import cache

import pandas as pd

from stylevote.resources import DATA


@cache
def published() -> pd.DataFrame:
    """value, low, high, unit, significant, and the number of decimals that the paper prints."""
    text = pd.read_csv(DATA / "published.csv", index_col="id", dtype=str)
    return text.astype(dict.fromkeys(("value", "low", "high"), float)).assign(
        significant=text["significant"].map({"yes": True, "no": False}).astype(object),
        decimals=text["value"].str.partition(".")[2].str.len(),
    )


def published_under(prefix: str, suffix: str = "") -> pd.DataFrame:
    """The rows whose id is `prefix`.NAME`suffix`, indexed by NAME."""
    table = published()
    rows = table[table.index.str.startswith(f"{prefix}.") & table.index.str.endswith(suffix)]
    return rows.set_axis(rows.index.str.removeprefix(f"{prefix}.").str.removesuffix(suffix))
