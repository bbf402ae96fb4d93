"""The authors' public tables, as battles and as benchmark scores."""

import json
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from stylevote.errors import InputError
from stylevote.features import JOINT
from stylevote.parameters import Parameters
from stylevote.provenance import Provenance
from stylevote.sources.comparia import paper_files
from stylevote.sources.comparia.paper_files import BATTLES, SCORES
from stylevote.sources.files.dates import parse_timestamps
from stylevote.sources.files.parquet import is_simulated
from stylevote.sources.files.values import as_numbers

_KEY = "conversation_pair_id"
_REQUIRED = {_KEY: "id", "model_a_name": "model_a", "model_b_name": "model_b", "winner": "winner"}
_OPTIONAL = {
    "mode": "mode",
    "primary_topic": "topic",
    "conv_turns": "turns",
    "post_vote_turns": "post_vote_turns",
    **{f"{feature}_{side}": f"{feature}_{side}" for feature in JOINT for side in "ab"},
}
_SIDE_TABLES = {
    "data/mattr_alt.parquet": [f"{name}_{side}" for name in ("mtld", "cwmattr", "nocapmattr") for side in "ab"],
    "data/timestamps.parquet": ["timestamp"],
    "data/battle_tasks.parquet": ["task"],
}
_KINDS = {"capability_benchmarks": "capability", "preference_comparisons": "preference"}


def read(parameters: Parameters) -> tuple[pd.DataFrame, Provenance]:
    files = paper_files.locate(parameters.source)
    try:
        main = pq.read_table(files[BATTLES])
    except (OSError, pa.ArrowException) as error:
        raise InputError(f"Cannot read {files[BATTLES]}: it is not a whole Parquet file.") from error
    if absent := [name for name in _REQUIRED if name not in main.column_names]:
        raise InputError(f"{files[BATTLES]} lacks the column {absent[0]!r}: it is not the authors' table of battles.")
    names = {old: new for old, new in (_REQUIRED | _OPTIONAL).items() if old in main.column_names}
    battles = main.select(list(names)).to_pandas(ignore_metadata=True).rename(columns=names)
    battles["id"] = battles["id"].astype("str")

    simulated, notes = is_simulated(main.schema), []
    for name, columns in _SIDE_TABLES.items():
        try:
            side = pq.read_table(files[name], columns=[_KEY, *columns])
            battles = battles.join(_by_id(side), on="id")
            simulated |= is_simulated(side.schema)
        except (KeyError, OSError, ValueError, pa.ArrowException):
            fault = "cannot be read" if name in files else "is absent"
            notes.append(f"{name} {fault}, so the analyses that need it step aside.")
    if SCORES in files and benchmarks(parameters) is None:
        notes.append(f"{SCORES} cannot be read, so there are no benchmark scores.")

    checksums = {name: paper_files.checksum(path) for name, path in files.items()}
    went_on = battles.get("post_vote_turns")
    return battles, Provenance(
        name="paper" if parameters.source == "paper" else Path(parameters.source).resolve().name,
        kind="paper",
        method=parameters.method or "paper",
        measured_with="paper",
        simulated=simulated,
        verified=checksums.items() <= paper_files.CHECKSUMS.items(),
        length_unit="tokens",
        checksums=checksums,
        rows=len(battles),
        audit={} if went_on is None else {"continued_after_vote": int((went_on > 0).sum())},
        notes=tuple(notes),
    )


def benchmarks(parameters: Parameters) -> pd.DataFrame | None:
    """The scores that the authors matched to their models, or None if their file is absent or unreadable."""
    files = paper_files.locate(parameters.source)
    try:
        return benchmark_scores(json.loads(files[SCORES].read_bytes()))
    except (AttributeError, KeyError, OSError, TypeError, ValueError):
        return None


def benchmark_scores(results: dict) -> pd.DataFrame:
    """A row for each model and benchmark, from the content of that file."""
    rows = [
        (model, name, float(score), _providers(benchmark).get(model), kind)
        for group, kind in _KINDS.items()
        for name, benchmark in results[group].items()
        for model, score in benchmark["external_scores"].items()
    ]
    return pd.DataFrame(rows, columns=["model", "benchmark", "score", "provider", "kind"]).astype({"provider": "str"})


def _providers(benchmark: dict) -> dict[str, str]:
    audit = benchmark.get("match_audit", [])
    return {row["comparia_model_id"]: ", ".join(row["organizations"]) for row in audit if row.get("organizations")}


def _by_id(table: pa.Table) -> pd.DataFrame:
    """One row for each id, so that a join adds no battle. An id with two different rows gets neither."""
    side = table.to_pandas(ignore_metadata=True).dropna(subset=_KEY).astype({_KEY: "str"})
    # Parse the values now, so that a bad one loses this side table and not the whole source.
    for name in side.columns.difference([_KEY, "task"]):
        side[name] = parse_timestamps(side[name]) if name == "timestamp" else as_numbers(side[name], name)
    side = side.drop_duplicates()
    return side.drop_duplicates(_KEY, keep=False).set_index(_KEY)
