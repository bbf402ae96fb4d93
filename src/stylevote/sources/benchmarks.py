"""A user's table of benchmark scores."""

from pathlib import Path

import pandas as pd

from stylevote.errors import InputError
from stylevote.sources.cells import as_numbers, as_text, quoted
from stylevote.sources.formats import file_parts
from stylevote.sources.headers import Header
from stylevote.sources.origin import existing
from stylevote.sources.part import Part

_NEEDED = ("model", "benchmark", "score")
_KINDS = ("capability", "preference")
_HEADER = Header(
    needs=(_NEEDED,),
    known=(*_NEEDED, "provider", "kind"),
    aliases={},
    advice="A table of benchmarks has model, benchmark, score and optionally provider.",
)


def read(path: Path) -> pd.DataFrame:
    """Rows that lack a score are left out: that model has not been run on that benchmark."""
    frames = [_scores(part) for part in file_parts({path.name: existing(path)}, _HEADER)]
    if not any(map(len, frames)):
        raise InputError(f"{path.name} holds no benchmark scores.")
    return pd.concat(frames, ignore_index=True)


def _scores(part: Part) -> pd.DataFrame:
    def text(name: str) -> pd.Series:
        return pd.Series(as_text(part[name], name) if name in part else [None] * len(part.table), dtype="str")

    scores = pd.DataFrame(
        {
            "model": text("model"),
            "benchmark": text("benchmark"),
            "score": as_numbers(part["score"], "score", semicolons=part.semicolons),
            "provider": text("provider"),
            "kind": text("kind").str.lower().fillna(_KINDS[0]),
        }
    ).dropna(subset="score")
    for name in ("model", "benchmark"):
        if scores[name].isna().any():
            raise InputError(f"A score has no {name}, in {part.row(int(scores[name].isna().idxmax()))}.")
    if unknown := set(scores["kind"]) - set(_KINDS):
        raise InputError(f"Column kind of {part.where} holds {quoted(min(unknown))}; write {' or '.join(_KINDS)}.")
    return scores
