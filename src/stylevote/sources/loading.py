"""Choosing the reader for a source, and finishing what it returns."""

from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeAlias

import pandas as pd
import pyarrow as pa

from stylevote.cache import cached
from stylevote.errors import InputError
from stylevote.parameters import Parameters
from stylevote.provenance import Provenance
from stylevote.sources import layouts
from stylevote.sources.applicable import NEED_FREE_LAYOUT, NEED_TEXT, refuse_if_set
from stylevote.sources.comparia import are_turn_rows
from stylevote.sources.files import hub, prepared
from stylevote.sources.files.inputs import DatasetInput, FileInput, FrameInput, Input
from stylevote.sources.files.parquet import open_parquet
from stylevote.sources.files.shards import choose_shards
from stylevote.sources.limits import refuse_too_many_battles
from stylevote.sources.origin import Origin
from stylevote.sources.secret import key_name, user_secret
from stylevote.sources.table import REQUIRED, finish
from stylevote.text.own_measures import are_all_patterns, check_own_measures

Unfinished: TypeAlias = tuple[pd.DataFrame, Provenance]  # what every reader returns, and `finish` takes

_METHOD_NOTE = "The table holds no text to measure again, so the method"


def from_origin(origin: Origin, key: Callable[[], str], parameters: Parameters) -> pd.DataFrame:
    """The battle table of a named source, cached under `key()`."""
    _check_parameters(origin.kind, parameters)
    if len(origin.files) == 1 and prepared.is_prepared(*origin.files.values()):
        return _finish(_read_prepared(origin, parameters), parameters)  # as quick to read as a cache entry

    def compute() -> pd.DataFrame:
        return _finish(_read(origin, parameters), parameters)

    if not are_all_patterns(parameters.measures):
        return compute()  # no key can tell what a function will return
    code_key = None if origin.kind in ("demo", "paper") else key_name(user_secret())
    return cached("battles", [key(), code_key], compute, code=("sources", "text"))


def from_memory(data: Any, parameters: Parameters) -> pd.DataFrame:
    """The battle table of a DataFrame or a Dataset."""
    _check_parameters("files", parameters)
    if isinstance(data, pd.DataFrame):
        return _finish(_read_input(FrameInput("DataFrame", data), parameters), parameters)
    dataset = hub.as_one_dataset(data, "The Dataset")
    return _finish(_read_input(DatasetInput("Dataset", dataset), parameters), parameters)


def _check_parameters(kind: str, parameters: Parameters) -> None:
    if kind != "demo":
        refuse_if_set(parameters, ["demo_battles"], "the source is not the demo")
    if kind != "comparia":
        refuse_if_set(parameters, ["repository", "revision"], "the source is not comparia")
    if kind not in ("files", "hub"):
        refuse_if_set(parameters, NEED_FREE_LAYOUT, f"the layout of the source {kind} is fixed")
    if kind == "paper":
        refuse_if_set(parameters, ["keep_language", *NEED_TEXT], "the paper's tables have no text")
    check_own_measures(parameters.measures, layouts.reserved_names())


def _read(origin: Origin, parameters: Parameters) -> Unfinished:
    match origin.kind:  # each reader is imported late, so that a plain file waits for none of them
        case "demo":
            from stylevote.sources import demo

            return demo.read(parameters)
        case "paper":
            from stylevote.sources.comparia import paper

            return paper.read(parameters)
        case "comparia":
            from stylevote.sources.comparia import turn_rows

            return turn_rows.read_release(parameters)
        case "hub":
            name = parameters.source.removeprefix("hf://datasets/")
            return _read_input(DatasetInput(name, hub.open_dataset(parameters.source)), parameters)
        case "files":
            return _read_files(origin, parameters)


def _read_files(origin: Origin, parameters: Parameters) -> Unfinished:
    path, files, notes = Path(parameters.source).expanduser(), origin.files, list[str]()
    name = path.resolve().name if path.is_dir() else path.name
    if path.is_dir():
        files, notes = choose_shards(files, name, layouts.header(parameters.columns))
    checksums = {where: origin.checksums[where] for where in files}
    first_with: dict[str, str] = {}
    for where, checksum in checksums.items():
        if first_with.setdefault(checksum, where) != where:
            raise InputError(f"{first_with[checksum]} and {where} are the same file: its votes would count twice.")
    frame, provenance = _read_input(FileInput(name, files), parameters)
    return frame, provenance.model_copy(update={"checksums": checksums, "notes": (*notes, *provenance.notes)})


def _read_input(table: Input, parameters: Parameters) -> Unfinished:
    header = layouts.header(parameters.columns)
    if not are_turn_rows(table.column_names()):
        return layouts.read(table.batches(header), table.name, parameters)
    from stylevote.sources.comparia import turn_rows

    refuse_if_set(parameters, NEED_FREE_LAYOUT, "the layout of turn rows is fixed")
    with TemporaryDirectory() as scratch:  # private, and outside the cache, since it may hold text
        frame, provenance = turn_rows.read(table.as_parquet(Path(scratch), header), parameters)
    return frame, provenance.model_copy(update={"name": table.name, "checksums": {}})


def _read_prepared(origin: Origin, parameters: Parameters) -> Unfinished:
    ((where, path),) = origin.files.items()
    unusable = (*NEED_FREE_LAYOUT, "keep_language", *NEED_TEXT)
    refuse_if_set(parameters, unusable, f"{where} is a prepared battle table, which has no text")
    with open_parquet(path, where) as file:
        refuse_too_many_battles(file.metadata.num_rows)
        provenance = prepared.provenance_in(file.schema_arrow, where)
        has_all_rows = provenance and file.metadata.num_rows == provenance.rows - sum(provenance.dropped.values())
        if provenance and has_all_rows and set(REQUIRED) <= set(file.schema_arrow.names):
            return file.read().to_pandas(types_mapper={pa.int64(): pd.Int64Dtype()}.get), provenance
    return _read_files(origin, parameters)  # it was edited since it was written, so read it like any votes


def _finish(unfinished: Unfinished, parameters: Parameters) -> pd.DataFrame:
    frame, provenance = unfinished
    method = parameters.method or provenance.method
    notes = [note for note in provenance.notes if not note.startswith(_METHOD_NOTE)]
    if method != (provenance.measured_with or "corrected"):
        origin = f"the {provenance.measured_with} method" if provenance.measured_with else "the input"
        notes.append(f"{_METHOD_NOTE} {method} changes only the fit. Any measures are those of {origin}.")
    return finish(frame, provenance.model_copy(update={"method": method, "notes": tuple(notes)}))
