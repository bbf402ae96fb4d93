"""Any table, in a file or in memory, as a stream of parts."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from stylevote.errors import InputError
from stylevote.provenance import Provenance
from stylevote.sources import saved, stored
from stylevote.sources.headers import Header
from stylevote.sources.origin import format_of
from stylevote.sources.paper import is_simulated
from stylevote.sources.part import TEXT_ROWS, Part, has_answers, picked_from
from stylevote.sources.table import MAX_BATTLES, refuse_too_many_battles

_READERS = {"delimited": saved.read_delimited, "json": saved.read_json, "workbook": saved.read_workbook}


def file_parts(files: Mapping[str, Path], header: Header) -> Iterator[Part]:
    for where, path in files.items():
        reader = _READERS.get(format_of(path) or "")
        yield from reader(path, where, header).pieces() if reader else _parquet_parts(path, where, header)


def frame_parts(frame: pd.DataFrame, where: str, header: Header) -> Iterator[Part]:
    recorded = Provenance.of(frame) if "provenance" in frame.attrs else None
    return Part(where, picked_from(frame, header, where), recorded=recorded).pieces()


def dataset_parts(dataset: Any, where: str, header: Header) -> Iterator[Part]:
    """A `datasets.Dataset`, whose class labels are stored as numbers and read as their names."""
    picked = {name: dataset.column_names[at] for name, at in header.pick(dataset.column_names, where).items()}
    rows = dataset.select_columns(list(picked.values())).with_format("arrow")
    for start in range(0, len(rows), TEXT_ROWS):
        batch = rows[start : start + TEXT_ROWS]
        columns = {name: _named_labels(batch[theirs], dataset.features[theirs]) for name, theirs in picked.items()}
        yield Part(where, pa.table(columns), start)


def nested_columns(path: Path, where: str) -> list[str]:
    """A quick look at the names in a Parquet or JSON file. The other formats cannot hold nested columns."""
    if format_of(path) == "parquet":
        with parquet(path, where) as file:
            return file.schema_arrow.names
    if format_of(path) != "json":
        return []
    return re.findall(r'"(\w+)"\s*:', saved.content(path, where, 1_000_000).decode(errors="ignore"))


@contextmanager
def parquet(path: Path, where: str) -> Iterator[pq.ParquetFile]:
    try:
        with pq.ParquetFile(path, page_checksum_verification=True) as file:
            yield file
    except (OSError, pa.ArrowException) as error:
        raise InputError(f"Cannot read {where}: it is not a whole Parquet file. Is it cut short or damaged?") from error


def _parquet_parts(path: Path, where: str, header: Header) -> Iterator[Part]:
    with parquet(path, where) as file:
        schema = file.schema_arrow
        recorded = stored.recorded_in(schema, where)
        picked = {name: schema.names[at] for name, at in header.pick(schema.names, where).items()}
        refuse_too_many_battles(file.metadata.num_rows)
        start = 0
        for batch in file.iter_batches(TEXT_ROWS if has_answers(picked) else MAX_BATTLES, columns=[*picked.values()]):
            table = pa.table({name: batch[theirs] for name, theirs in picked.items()})
            yield Part(where, table, start, simulated=is_simulated(schema), recorded=recorded)
            start += len(table)


def _named_labels(codes: pa.ChunkedArray, feature: Any) -> pa.ChunkedArray:
    names = getattr(feature, "names", None)
    if not names:
        return codes
    numbers = codes.fill_null(-1).to_numpy()
    return pa.chunked_array([pa.array(names).take(pa.array(numbers, mask=numbers < 0))])
