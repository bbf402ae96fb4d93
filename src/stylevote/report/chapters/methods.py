"""Section 3."""

from collections.abc import Iterator

import pandas as pd

from stylevote.analyses.typical import Typical
from stylevote.report import estimates, words
from stylevote.report.blocks import Block, Table, Text
from stylevote.report.context import Context
from stylevote.report.markup import ref


def units(context: Context, typical: Typical) -> Iterator[Block]:
    table = typical.table
    widest = (table["spread"] / table["capped_spread"]).replace(float("inf"), float("nan")).dropna()
    sentence = f"{ref('methods-units')} says what one standard deviation amounts to in this run."
    if len(widest):
        name = widest.idxmax()
        sentence += (
            f" Capping matters most for {words.terms([name])}, where it takes the unit from "
            f"{_size(table.at[name, 'spread'])} to {_size(table.at[name, 'capped_spread'])}. So compare an odds change "
            "only with others on the same unit."
        )
    yield Text(sentence)
    headers = {
        "median": "Median answer",
        "differs_pct": "Battles where it differs",
        "spread": "One SD",
        "capped_spread": "One SD, capped",
    }
    yield Table(
        "methods-units",
        estimates.labelled(pd.DataFrame(table[list(headers)]).rename(columns=headers)),
        f"Each measure in its own unit, over the battles that have it. Length is in {context.length_unit}.",
        formats=dict.fromkeys(headers.values(), _size) | {headers["differs_pct"]: words.percent},
        data=table.reset_index(names="feature"),
    )


def _size(value: float) -> str:
    return words.number(value, 0 if abs(value) >= 100 or float(value).is_integer() else 1 if abs(value) >= 1 else 3)


def rules(context: Context) -> Iterator[Block]:
    if context.method == "paper":
        yield Text(
            "This run follows `paper`: ties are dropped, contrasts are centred, rare models are set aside, and battles "
            "are taken as independent unless `cluster` says otherwise."
        )
    else:
        yield Text(
            "This run follows `corrected`: a tie is half a win for each side, contrasts are scaled but not centred, "
            "every model with a finite rating is kept, and voters or prompts that repeat are resampled whole."
        )
