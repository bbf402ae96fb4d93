"""A user's table of benchmark scores."""

from pathlib import Path

import pandas as pd

from stylevote.console import quoted
from stylevote.errors import InputError
from stylevote.sources.files.headers import Header
from stylevote.sources.files.inputs import FileInput
from stylevote.sources.files.paths import readable_file
from stylevote.sources.files.row_batch import RowBatch
from stylevote.sources.files.values import as_numbers, as_text

_NEEDED = ("model", "benchmark", "score")
_KINDS = ("capability", "preference")
_HEADER = Header(
    needs=(_NEEDED,),
    known=(*_NEEDED, "provider", "kind"),
    advice="A table of benchmarks has model, benchmark, score and optionally provider.",
)


def read(path: Path) -> pd.DataFrame:
    """Rows that lack a score are left out: that model has not been run on that benchmark."""
    table = FileInput(path.name, {path.name: readable_file(path)})
    frames = [_scores(batch) for batch in table.batches(_HEADER)]
    if not any(map(len, frames)):
        raise InputError(f"{path.name} holds no benchmark scores.")
    return pd.concat(frames, ignore_index=True)


def _scores(batch: RowBatch) -> pd.DataFrame:
    def text(name: str) -> pd.Series:
        return pd.Series(as_text(batch[name], name) if name in batch else [None] * len(batch), dtype="str")

    scores = pd.DataFrame(
        {
            "model": text("model"),
            "benchmark": text("benchmark"),
            "score": as_numbers(batch["score"], "score", semicolons=batch.semicolons),
            "provider": text("provider"),
            "kind": text("kind").str.lower().fillna(_KINDS[0]),
        }
    ).dropna(subset="score")
    for name in ("model", "benchmark"):
        if scores[name].isna().any():
            raise InputError(f"A score has no {name}, in {batch.place(int(scores[name].isna().idxmax()))}.")
    if unknown := set(scores["kind"]) - set(_KINDS):
        raise InputError(f"Column kind of {batch.where} holds {quoted(min(unknown))}; write {' or '.join(_KINDS)}.")
    return scores
