"""`stylevote effects` on preference pairs: its time and memory at two sizes."""

import io
import json

import numpy as np
import pandas as pd
from processes import launch
from report import Check, Line, duration, verdict
from workload import real

_CHARACTERS = 1000  # of the median answer


def preferences(workload):
    pairs = 2000 if workload.quick else 1_000_000
    small, large = (_effects(workload, size) for size in (pairs // 10, pairs))
    growth, table = large.seconds / small.seconds, pd.read_csv(io.StringIO(large.out), index_col="feature")
    yield Line(
        f"`stylevote effects`: {pairs:,} preference pairs of {_CHARACTERS:,} characters an answer",
        f"{duration(large.seconds)}, {large.gigabytes:.2f} GB",
        f"{duration(small.seconds)}, {small.gigabytes:.2f} GB: a tenth of the pairs",
        f"{growth:.1f}× the time",
        f"{verdict('12× at most', growth <= 12)}; {verdict('2 GB', large.gigabytes < 2)}",
        Check(table.at["length", "low"] > 0, "finds the planted taste for length"),
    )


def _effects(workload, pairs):
    """Each answer is a different stretch of real text, and the longer of two is the likelier to be chosen."""
    text = "\n\n".join(pd.read_parquet(real("alpaca_eval.parquet"), columns=["response_b"])["response_b"].dropna())
    random, folder = np.random.default_rng(workload.seed), workload.folder()
    lengths = random.integers(_CHARACTERS // 2, 3 * _CHARACTERS // 2, (pairs, 2))
    lengths = np.where(random.logistic(size=(pairs, 1)) < -np.diff(lengths) / 500, lengths, lengths[:, ::-1])
    starts = random.integers(len(text) - 2 * _CHARACTERS, size=(pairs, 2))
    with (folder / "pairs.jsonl").open("w", encoding="utf-8") as file:
        for number, spans in enumerate(np.dstack([starts, starts + lengths]).tolist()):
            chosen, rejected = (text[start:end] for start, end in spans)
            print(json.dumps({"prompt": f"Question {number}", "chosen": chosen, "rejected": rejected}), file=file)
    finished = launch("stylevote", "effects", "pairs.jsonl", "--format", "csv", folder=folder)
    (folder / "pairs.jsonl").unlink()
    return finished
