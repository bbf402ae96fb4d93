"""Choosing the reader for a source, and finishing what it returns."""

from collections.abc import Callable, Iterable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeAlias

import pandas as pd
import pyarrow as pa

from stylevote.cache import cached
from stylevote.errors import InputError
from stylevote.features import Features, feature_names
from stylevote.parameters import Parameters
from stylevote.provenance import Provenance
from stylevote.sources import layouts
from stylevote.sources.applicable import NEED_FREE_LAYOUT, NEED_TEXT, refuse_if_set
from stylevote.sources.comparia import are_turn_rows
from stylevote.sources.files import hub, prepared
from stylevote.sources.files.inputs import DatasetInput, FileInput, FrameInput, Input
from stylevote.sources.files.parquet import open_parquet
from stylevote.sources.files.shards import choose_shards
from stylevote.sources.grouping import finish_in_groups
from stylevote.sources.limits import refuse_too_many_battles
from stylevote.sources.origin import Origin
from stylevote.sources.secret import key_name, user_secret
from stylevote.sources.selection import Selection
from stylevote.sources.table import finish
from stylevote.text.own_measures import are_all_patterns, check_own_measures
from stylevote.text.registry import MEASURES

Unfinished: TypeAlias = tuple[pd.DataFrame, Provenance]  # what every reader returns, and `finish` takes
BuiltIn: TypeAlias = tuple[str, ...]  # the built-in measures that the caller wants

_METHOD_NOTE = "The table holds no text to measure again, so the method"


def from_origin(origin: Origin, key: Callable[[], str], parameters: Parameters, only: Features | None) -> pd.DataFrame:
    """The battle table of a named source, cached under `key()`."""
    _check_parameters(origin.kind, parameters)
    built_in = _wanted_measures(only, parameters)
    if len(origin.files) == 1 and prepared.is_prepared(*origin.files.values()):
        # Not cached, because it is as quick to read as a cache entry.
        return _finish(_read_prepared(origin, parameters, built_in), parameters, built_in)

    def compute() -> pd.DataFrame:
        return _finish(_read(origin, parameters, built_in), parameters, built_in)

    if not are_all_patterns(parameters.measures):
        return compute()  # no key can tell what a function will return
    code_key = None if origin.kind in ("demo", "paper") else key_name(user_secret())
    return cached("battles", [key(), code_key, built_in], compute, code=("sources", "text"))


def from_memory(data: Any, parameters: Parameters) -> pd.DataFrame:
    """The battle table of a DataFrame or a Dataset."""
    _check_parameters("files", parameters)
    built_in = tuple(MEASURES)
    if isinstance(data, pd.DataFrame):
        return _finish(_read_input(FrameInput("DataFrame", data), parameters, built_in), parameters, built_in)
    dataset = hub.as_one_dataset(data, "The Dataset")
    return _finish(_read_input(DatasetInput("Dataset", dataset), parameters, built_in), parameters, built_in)


def _check_parameters(kind: str, parameters: Parameters) -> None:
    name = parameters.source if kind == "shipped" else kind
    if kind != "demo":
        refuse_if_set(parameters, ["demo_battles"], "the source is not the demo")
    if kind != "comparia":
        refuse_if_set(parameters, ["repository", "revision"], "the source is not comparia")
    if kind not in ("files", "hub"):
        refuse_if_set(parameters, NEED_FREE_LAYOUT, f"the layout of the source {name} is fixed")
    if kind == "shipped":
        because = f"{name} ships with its measures and without its text"
        refuse_if_set(parameters, ["keep_language", *NEED_TEXT], because)
    if kind == "paper":
        refuse_if_set(parameters, ["keep_language", *NEED_TEXT], "the paper's tables have no text")
    check_own_measures(parameters.measures, layouts.reserved_names())


def _wanted_measures(only: Features | None, parameters: Parameters) -> BuiltIn:
    if only is None:
        return tuple(MEASURES)
    named = feature_names(parameters.named_columns())
    wanted = {*feature_names(only), *(name.removesuffix("_a").removesuffix("_b") for name in named)}
    return tuple(name for name in MEASURES if name in wanted)


def _wanted_columns(columns: Iterable[str], built_in: BuiltIn) -> list[str]:
    unwanted = {f"{name}_{side}" for name in MEASURES if name not in built_in for side in "ab"}
    return [name for name in columns if name not in unwanted]


def _read(origin: Origin, parameters: Parameters, built_in: BuiltIn) -> Unfinished:
    match origin.kind:  # each reader is imported late, so that a plain file waits for none of them
        case "demo":
            from stylevote.sources import demo

            return demo.read(parameters)
        case "paper":
            from stylevote.sources.comparia import paper

            return paper.read(parameters)
        case "comparia":
            from stylevote.sources.comparia import turn_rows

            return turn_rows.read_release(parameters, built_in)
        case "hub":
            name = parameters.source.removeprefix("hf://datasets/")
            return _read_input(DatasetInput(name, hub.open_dataset(parameters.source)), parameters, built_in)
        case "files" | "shipped":
            return _read_files(origin, parameters, built_in)


def _read_files(origin: Origin, parameters: Parameters, built_in: BuiltIn) -> Unfinished:
    path, files, notes = Path(parameters.source).expanduser(), origin.files, list[str]()
    name = path.resolve().name if path.is_dir() else path.name
    if path.is_dir():
        files, notes = choose_shards(files, name, layouts.header(parameters))
    checksums = {where: origin.checksums[where] for where in files}
    first_with: dict[str, str] = {}
    for where, checksum in checksums.items():
        if first_with.setdefault(checksum, where) != where:
            raise InputError(f"{first_with[checksum]} and {where} are the same file: its votes would count twice.")
    frame, provenance = _read_input(FileInput(name, files), parameters, built_in)
    return frame, provenance.model_copy(update={"checksums": checksums, "notes": (*notes, *provenance.notes)})


def _read_input(table: Input, parameters: Parameters, built_in: BuiltIn) -> Unfinished:
    header = layouts.header(parameters)
    if not are_turn_rows(table.column_names()):
        return layouts.read(table.batches(header), table.name, parameters, built_in)
    from stylevote.sources.comparia import turn_rows

    refuse_if_set(parameters, NEED_FREE_LAYOUT, "the layout of turn rows is fixed")
    with TemporaryDirectory() as scratch:  # private, and outside the cache, since it may hold text
        frame, provenance = turn_rows.read(table.as_parquet(Path(scratch), header), parameters, built_in)
    return frame, provenance.model_copy(update={"name": table.name, "checksums": {}})


def _read_prepared(origin: Origin, parameters: Parameters, built_in: BuiltIn) -> Unfinished:
    ((where, path),) = origin.files.items()
    unusable = (*NEED_FREE_LAYOUT, "keep_language", *NEED_TEXT)
    refuse_if_set(parameters, unusable, f"{where} is a prepared battle table, which has no text")
    with open_parquet(path, where) as file:
        refuse_too_many_battles(file.metadata.num_rows)
        provenance = prepared.provenance_in(file.schema_arrow, where)
        has_all_rows = provenance and file.metadata.num_rows == provenance.rows - sum(provenance.dropped.values())
        names = file.schema_arrow.names
        has_all_columns = provenance and {"winner", *provenance.labels} <= set(names)
        if provenance and has_all_rows and has_all_columns and ("model_a" in names) == ("model_b" in names):
            table = file.read(_wanted_columns(names, built_in))
            return table.to_pandas(types_mapper={pa.int64(): pd.Int64Dtype()}.get), provenance
    return _read_files(origin, parameters, built_in)  # it was edited since it was written, so read it like any votes


def _finish(unfinished: Unfinished, parameters: Parameters, built_in: BuiltIn) -> pd.DataFrame:
    frame, provenance = Selection.of(parameters).apply(*unfinished)
    frame = frame[_wanted_columns(frame.columns, built_in)]
    method = parameters.method or provenance.method
    notes = [note for note in provenance.notes if not note.startswith(_METHOD_NOTE)]
    if method != (provenance.measured_with or "corrected"):
        origin = f"the {provenance.measured_with} method" if provenance.measured_with else "the input"
        notes.append(f"{_METHOD_NOTE} {method} changes only the fit. Any measures are those of {origin}.")
    provenance = provenance.model_copy(update={"method": method, "notes": tuple(notes), "by": None})
    return finish_in_groups(frame, provenance, parameters.by) if parameters.by else finish(frame, provenance)
