"""The authors' public tables, downloaded at a pinned commit or read from a folder."""

import json
from pathlib import Path
from typing import TYPE_CHECKING

from stylevote.cache import cache_dir, file_digest
from stylevote.errors import InputError
from stylevote.features import JOINT
from stylevote.parameters import Parameters
from stylevote.provenance import Provenance

if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa

REPOSITORY = "simonaszilinskas/style-control-analysis"
COMMIT = "76090cdbe0ae28f5ec5872475b235238fabb1a66"
BASE_URL = f"https://raw.githubusercontent.com/{REPOSITORY}/{COMMIT}/"

BATTLES = "data/fr_battles.parquet"
SCORES = "results/external_leaderboard_results.json"
CHECKSUMS = {
    BATTLES: "83071d14e4335c7e047677f2767205454ff3981be1999f9cf62c67f388bb6cd1",
    "data/mattr_alt.parquet": "bd418b4e2fae34c375d2d4a741b8209096b9274f05898c84980c4292ea61d160",
    "data/timestamps.parquet": "836e902b3005f0295d8ba9b1b5991f60d6eb9cc76665138391961a813b440a0c",
    "data/battle_tasks.parquet": "d7bf11d807176fb7df1c9680a77f4db4df7185b04eee96470d52acf65c835e2b",
    "results/core_results.json": "b73b8329eaa3fdc4624b0869d3e86ed42a68fd96a4a401f57d522a28336a8d10",
    SCORES: "a67298b00ebfdce4ffcce7a90bb504af6034af647eed577e88ae8be56b7531ec",
}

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


def is_folder(path: Path) -> bool:
    return BATTLES in files_in(path)


def files_in(folder: Path) -> dict[str, Path]:
    """The authors' files that a folder holds, laid out as in their repository or side by side."""
    places = ((name, place) for name in CHECKSUMS for place in (folder / Path(name).name, folder / name))
    return {name: place for name, place in places if place.is_file()}


def read(parameters: Parameters) -> "tuple[pd.DataFrame, Provenance]":
    import pyarrow as pa
    import pyarrow.parquet as pq

    files = _files(parameters)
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

    checksums = {name: file_digest(path) for name, path in files.items()}
    went_on = battles.get("post_vote_turns")
    return battles, Provenance(
        name="paper" if parameters.source == "paper" else Path(parameters.source).resolve().name,
        kind="paper",
        method=parameters.method or "paper",
        measured_with="paper",
        simulated=simulated,
        verified=checksums.items() <= CHECKSUMS.items(),
        length_unit="tokens",
        checksums=checksums,
        rows=len(battles),
        audit={} if went_on is None else {"continued_after_vote": int((went_on > 0).sum())},
        notes=tuple(notes),
    )


def is_simulated(schema: "pa.Schema") -> bool:
    return (schema.metadata or {}).get(b"simulated") == b"true"


def benchmarks(parameters: Parameters) -> "pd.DataFrame | None":
    """The scores that the authors matched to their models, or None if their file is absent or unreadable."""
    import pandas as pd

    files = _files(parameters)
    try:
        results = json.loads(files[SCORES].read_bytes())
        rows = [
            (model, name, float(score), _providers(benchmark).get(model), kind)
            for group, kind in _KINDS.items()
            for name, benchmark in results[group].items()
            for model, score in benchmark["external_scores"].items()
        ]
    except (AttributeError, KeyError, OSError, TypeError, ValueError):
        return None
    return pd.DataFrame(rows, columns=["model", "benchmark", "score", "provider", "kind"]).astype({"provider": "str"})


def _providers(benchmark: dict) -> dict[str, str]:
    audit = benchmark.get("match_audit", [])
    return {row["comparia_model_id"]: ", ".join(row["organizations"]) for row in audit if row.get("organizations")}


def _by_id(table: "pa.Table") -> "pd.DataFrame":
    """One row for each id, so that a join adds no battle. An id with two different rows gets neither."""
    from stylevote.sources.cells import as_numbers
    from stylevote.sources.dates import parse_timestamps

    side = table.to_pandas(ignore_metadata=True).dropna(subset=_KEY).astype({_KEY: "str"})
    # Read here, where a bad value costs this table only.
    for name in side.columns.difference([_KEY, "task"]):
        side[name] = parse_timestamps(side[name]) if name == "timestamp" else as_numbers(side[name], name)
    side = side.drop_duplicates()
    return side.drop_duplicates(_KEY, keep=False).set_index(_KEY)


def _files(parameters: Parameters) -> dict[str, Path]:
    if parameters.source == "paper":
        return {name: _download(name) for name in CHECKSUMS}
    return files_in(Path(parameters.source).expanduser())


def _download(name: str) -> Path:
    """The cached file, fetched first if it is absent or damaged."""
    import pooch
    import requests

    pooch.get_logger().setLevel("WARNING")
    folder = cache_dir() / "paper" / COMMIT
    try:
        return Path(pooch.retrieve(BASE_URL + name, CHECKSUMS[name], fname=name, path=folder, progressbar=True))
    except requests.RequestException as error:
        status = getattr(error.response, "status_code", None)
        cause = f"the server answered {status}" if status else f"the network failed ({type(error).__name__})"
    except OSError as error:
        cause = f"cannot write in {folder} ({error.strerror})"
    except ValueError:
        cause = "its SHA-256 checksum is not the one that the authors published"
    raise InputError(
        f"Cannot download {name}: {cause}. To work from a folder, clone https://github.com/{REPOSITORY} "
        f"at commit {COMMIT[:7]} and give that folder as the source."
    )
