"""The text measures beside a plain loop, on real answers as they are, on the short ones and on long ones."""

import numpy as np
import pandas as pd
from measures import plain_loop
from report import Check, race, within
from timing import timed, warm
from workload import real

import stylevote as sv

_JOINED = 10  # answers in one long text


def measures(workload):
    answers = pd.read_parquet(real("alpaca_eval.parquet"), columns=["response_a", "response_b"])
    distinct = answers.melt()["value"].dropna().drop_duplicates().sample(frac=1, random_state=workload.seed)
    distinct = (distinct.head(200) if workload.quick else distinct).reset_index(drop=True)
    sizes, part = distinct.str.len(), distinct.head(len(distinct) // 4)
    plain_loop(["The dictionary is read before the clock starts. " * 10])
    yield from _lines("distinct answers of AlpacaEval", distinct)
    yield from _lines("short answers", distinct[sizes <= sizes.quantile(0.25)])
    yield from _lines("long answers", part.groupby(part.index // _JOINED).agg("\n\n".join))


def _lines(name, column):
    texts = column.tolist()
    work = f"{len(texts):,} {name}, of {column.str.len().mean():,.0f} characters on average"
    theirs, expected = timed(lambda: plain_loop(texts))

    seconds, found = warm(lambda: sv.measure(texts, "paper"))
    found = found[expected.columns]
    gaps = (found - expected).abs().mask(found.isna() & expected.isna(), 0)
    check = within(np.max(gaps.to_numpy()), 1e-6, "units")
    yield race(f"Measures, `paper`: {work}", seconds, theirs, "a plain loop", 10, check)

    seconds, _ = warm(lambda: sv.measure(texts, "corrected"))
    other = Check(True, "not compared: the definitions differ")
    yield race(f"Measures, `corrected`: {work}", seconds, theirs, "a plain loop", 5, other)
