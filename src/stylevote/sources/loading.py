"""Choosing the reader for a source, and finishing what it returns."""

from collections.abc import Callable, Iterable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd
import pyarrow as pa

from stylevote.cache import cached
from stylevote.errors import InputError
from stylevote.parameters import Parameters
from stylevote.provenance import Provenance
from stylevote.sources import comparia, formats, hub, paper, saved, stored, turns, votes
from stylevote.sources.headers import votes_header
from stylevote.sources.origin import Origin, format_of
from stylevote.sources.table import finish

Rows = tuple[pd.DataFrame, Provenance]

_OWN_VOTES = ("columns", "labels")
_TEXT = ("keep_language", "text_language", "mattr_window")
_METHOD_NOTE = "The table holds no text to measure again, so the method"


def from_origin(origin: Origin, key: Callable[[], str], parameters: Parameters) -> pd.DataFrame:
    _refuse_idle(origin.kind, parameters)
    if len(origin.files) == 1 and stored.is_ours(*origin.files.values()):
        return _finished(_prepared(origin, parameters), parameters)  # as quick to read as a cache entry
    return cached("battles", key(), lambda: _finished(_read(origin, parameters), parameters), code=("sources", "text"))


def from_memory(data: Any, parameters: Parameters) -> pd.DataFrame:
    _refuse_idle("files", parameters)
    if isinstance(data, pd.DataFrame):
        return _finished(_frame(data, parameters), parameters)
    return _finished(_dataset(hub.whole(data, "The Dataset"), "Dataset", parameters), parameters)


def _refuse_idle(kind: str, parameters: Parameters) -> None:
    if kind != "demo":
        votes.refuse_idle(parameters, ["demo_battles"], "the source is not the demo")
    if kind != "comparia":
        votes.refuse_idle(parameters, ["repository", "revision"], "the source is not comparia")
    if kind not in ("files", "hub"):
        votes.refuse_idle(parameters, _OWN_VOTES, f"the layout of the source {kind} is fixed")
    if kind == "paper":
        votes.refuse_idle(parameters, _TEXT, "the paper's tables have no text")


def _finished(rows: Rows, parameters: Parameters) -> pd.DataFrame:
    frame, provenance = rows
    method = parameters.method or provenance.method
    notes = [note for note in provenance.notes if not note.startswith(_METHOD_NOTE)]
    if method != (provenance.measured_with or "corrected"):
        origin = f"the {provenance.measured_with} method" if provenance.measured_with else "the input"
        notes.append(f"{_METHOD_NOTE} {method} changes only the fit. Any measures are those of {origin}.")
    return finish(frame, provenance.model_copy(update={"method": method, "notes": tuple(notes)}))


def _read(origin: Origin, parameters: Parameters) -> Rows:
    if origin.kind == "demo":
        from stylevote.sources import demo

        return demo.read(parameters)
    if origin.kind == "hub":
        name = parameters.source.removeprefix("hf://datasets/")
        return _dataset(hub.open_dataset(parameters.source), name, parameters)
    if origin.kind == "files":
        return _files(origin, parameters)
    return paper.read(parameters) if origin.kind == "paper" else comparia.read(parameters)


def _files(origin: Origin, parameters: Parameters) -> Rows:
    holders: dict[str, str] = {}
    for where, checksum in origin.checksums.items():
        if holders.setdefault(checksum, where) != where:
            raise InputError(f"{holders[checksum]} and {where} are the same file: its votes would count twice.")
    folder = Path(parameters.source).expanduser()
    where, first = next(iter(origin.files.items()))
    name = folder.resolve().name if folder.is_dir() else where
    header = votes_header(parameters.columns)
    if not turns.has_layout(formats.nested_columns(first, where)):
        frame, provenance = votes.read(formats.file_parts(origin.files, header), name, parameters)
    elif format_of(first) == "parquet":
        return _turns(origin.files.values(), parameters)
    else:
        rows = pd.concat(saved.json_rows(path, where, header)[0] for where, path in origin.files.items())
        frame, provenance = _turns_in_memory(rows, name, parameters)
    return frame, provenance.model_copy(update={"checksums": origin.checksums})


def _prepared(origin: Origin, parameters: Parameters) -> Rows:
    ((where, path),) = origin.files.items()
    votes.refuse_idle(parameters, (*_OWN_VOTES, *_TEXT), f"{where} is a prepared battle table, which has no text")
    with formats.parquet(path, where) as file:
        recorded = stored.recorded_in(file.schema_arrow, where)
        whole = recorded and file.metadata.num_rows == recorded.rows - sum(recorded.dropped.values())
        if recorded and whole and {"model_a", "model_b", "winner"} <= set(file.schema_arrow.names):
            return file.read().to_pandas(types_mapper={pa.int64(): pd.Int64Dtype()}.get), recorded
    return _files(origin, parameters)  # edited since it was written


def _frame(frame: pd.DataFrame, parameters: Parameters) -> Rows:
    if turns.has_layout(frame.columns):
        return _turns_in_memory(frame, "DataFrame", parameters)
    return votes.read(
        formats.frame_parts(frame, "DataFrame", votes_header(parameters.columns)), "DataFrame", parameters
    )


def _dataset(dataset: Any, name: str, parameters: Parameters) -> Rows:
    if turns.has_layout(dataset.column_names):
        return _turns_in_memory(dataset, name, parameters)
    return votes.read(formats.dataset_parts(dataset, name, votes_header(parameters.columns)), name, parameters)


def _turns(files: Iterable[Path], parameters: Parameters) -> Rows:
    votes.refuse_idle(parameters, _OWN_VOTES, "the layout of turn rows is fixed")
    return turns.read(list(files), parameters)


def _turns_in_memory(data: Any, name: str, parameters: Parameters) -> Rows:
    with TemporaryDirectory() as folder:  # private, and outside the cache, since it holds text
        path = Path(folder) / "turns.parquet"
        try:
            data.to_parquet(path)
        except (OSError, ValueError, pa.ArrowException) as error:
            raise InputError(
                f"Cannot store the turn rows of {name} as Parquet to read them: {error.args[-1]}"
            ) from error
        frame, provenance = _turns([path], parameters)
    return frame, provenance.model_copy(update={"name": name, "checksums": {}})
