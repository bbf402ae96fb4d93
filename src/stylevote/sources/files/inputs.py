"""The three things that can hold a table: local files, a DataFrame and a `datasets.Dataset`.

Each gives its column names, its rows in batches, and itself as Parquet, which is what the reader of turn rows takes.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd
import pyarrow as pa

from stylevote.errors import InputError
from stylevote.provenance import Provenance
from stylevote.sources.files.delimited import read_delimited
from stylevote.sources.files.headers import Header
from stylevote.sources.files.json_records import first_keys, read_json, read_records
from stylevote.sources.files.parquet import open_parquet, read_parquet
from stylevote.sources.files.paths import format_of
from stylevote.sources.files.row_batch import TEXT_ROWS, RowBatch, pick_columns
from stylevote.sources.files.workbook import read_workbook

_WHOLE_FILE_READERS = {"delimited": read_delimited, "json": read_json, "workbook": read_workbook}


@dataclass(frozen=True)
class FileInput:
    name: str
    files: Mapping[str, Path]  # by the names that messages give them

    def column_names(self) -> list[str]:
        """Those of the first file, if it is Parquet or JSON. Other formats must be read to find their header."""
        where, path = next(iter(self.files.items()))
        if format_of(path) == "parquet":
            with open_parquet(path, where) as file:
                return file.schema_arrow.names
        return first_keys(path, where) if format_of(path) == "json" else []

    def batches(self, header: Header) -> Iterator[RowBatch]:
        for where, path in self.files.items():
            if read := _WHOLE_FILE_READERS.get(format_of(path) or ""):
                yield from read(path, where, header).split(header)
            else:
                yield from read_parquet(path, where, header)

    def as_parquet(self, scratch: Path, header: Header) -> list[Path]:
        paths = list(self.files.values())
        if format_of(paths[0]) == "parquet":
            return paths
        records = pd.concat(read_records(path, where, header)[0] for where, path in self.files.items())
        return _written(records, self.name, scratch)


@dataclass(frozen=True)
class FrameInput:
    name: str
    frame: pd.DataFrame

    def column_names(self) -> list[str]:
        return list(self.frame.columns)

    def batches(self, header: Header) -> Iterator[RowBatch]:
        provenance = Provenance.of(self.frame) if "provenance" in self.frame.attrs else None
        return RowBatch(self.name, pick_columns(self.frame, header, self.name), provenance=provenance).split(header)

    def as_parquet(self, scratch: Path, header: Header) -> list[Path]:
        return _written(self.frame, self.name, scratch)


@dataclass(frozen=True)
class DatasetInput:
    name: str
    dataset: Any

    def column_names(self) -> list[str]:
        return self.dataset.column_names

    def batches(self, header: Header) -> Iterator[RowBatch]:
        names, features = self.column_names(), self.dataset.features
        picked = {name: names[at] for name, at in header.pick(names, self.name).items()}
        selected = self.dataset.select_columns(list(picked.values())).with_format("arrow")
        for start in range(0, len(selected), TEXT_ROWS):
            rows = selected[start : start + TEXT_ROWS]
            columns = {name: _label_names(rows[theirs], features[theirs]) for name, theirs in picked.items()}
            yield RowBatch(self.name, pa.table(columns), start)

    def as_parquet(self, scratch: Path, header: Header) -> list[Path]:
        return _written(self.dataset, self.name, scratch)


Input: TypeAlias = FileInput | FrameInput | DatasetInput


def _written(data: Any, name: str, scratch: Path) -> list[Path]:
    try:
        data.to_parquet(scratch / "turns.parquet")
    except (OSError, ValueError, pa.ArrowException) as error:
        raise InputError(f"Cannot store the turn rows of {name} as Parquet to read them: {error.args[-1]}") from error
    return [scratch / "turns.parquet"]


def _label_names(codes: pa.ChunkedArray, feature: Any) -> pa.ChunkedArray:
    """A Dataset stores a class label as a number, and -1 for none."""
    names = getattr(feature, "names", None)
    if not names:
        return codes
    numbers = codes.fill_null(-1).to_numpy()
    return pa.chunked_array([pa.array(names).take(pa.array(numbers, mask=numbers < 0))])
