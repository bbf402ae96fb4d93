"""The three things that can hold a table: local files, a DataFrame and a `datasets.Dataset`.

Each gives its column names, its rows in batches, and itself as Parquet, which is what the reader of turn rows takes.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd
import pyarrow as pa

from stylevote.errors import InputError
from stylevote.provenance import Provenance
from stylevote.sources.files.decoding import count_lines
from stylevote.sources.files.delimited import read_delimited
from stylevote.sources.files.headers import Header
from stylevote.sources.files.json_records import first_keys, read_json, read_records
from stylevote.sources.files.parquet import count_rows, open_parquet, read_parquet
from stylevote.sources.files.paths import format_of
from stylevote.sources.files.row_batch import TEXT_ROWS, RowBatch
from stylevote.sources.files.workbook import read_workbook
from stylevote.sources.limits import MAX_BATTLES, refuse_too_many_battles

_READERS = {"delimited": read_delimited, "json": read_json, "parquet": read_parquet, "workbook": read_workbook}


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
        refuse_too_many_battles(self._count("parquet", count_rows))
        size, n_rows = sum(path.stat().st_size for path in self.files.values()), 0
        for where, path in self.files.items():
            for batch in _READERS[str(format_of(path))](path, where, header):
                batch = replace(batch, share=batch.share * path.stat().st_size / size)
                # Lines are quick to count, but a row can have several. So count them only if the rows look too many.
                if not n_rows and len(batch) > MAX_BATTLES * batch.share:
                    refuse_too_many_battles(self._count("delimited", count_lines) + self._count("json", count_lines))
                refuse_too_many_battles(n_rows := n_rows + len(batch))
                yield from batch.split(header)

    def as_parquet(self, scratch: Path, header: Header) -> list[Path]:
        paths = list(self.files.values())
        if format_of(paths[0]) == "parquet":
            return paths
        frames = (frame for where, path in self.files.items() for frame, _ in read_records(path, where, header))
        return _written(frames, self.name, scratch)

    def _count(self, file_format: str, count: Callable[[Path, str], int]) -> int:
        return sum(count(path, where) for where, path in self.files.items() if format_of(path) == file_format)


@dataclass(frozen=True)
class FrameInput:
    name: str
    frame: pd.DataFrame

    def column_names(self) -> list[str]:
        return list(self.frame.columns)

    def batches(self, header: Header) -> Iterator[RowBatch]:
        refuse_too_many_battles(len(self.frame))
        provenance = Provenance.of(self.frame) if "provenance" in self.frame.attrs else None
        return RowBatch.of_frame(self.name, self.frame, header.of_table(provenance), provenance=provenance).split(
            header
        )

    def as_parquet(self, scratch: Path, header: Header) -> list[Path]:
        return _written([self.frame], self.name, scratch)


@dataclass(frozen=True)
class DatasetInput:
    name: str
    dataset: Any

    def column_names(self) -> list[str]:
        return self.dataset.column_names

    def batches(self, header: Header) -> Iterator[RowBatch]:
        refuse_too_many_battles(len(self.dataset))
        picked, features = header.pick(self.column_names(), self.name), self.dataset.features
        selected = self.dataset.select_columns(list(set(picked.headers.values()))).with_format("arrow")
        for start in range(0, len(selected), TEXT_ROWS):
            rows = selected[start : start + TEXT_ROWS]
            columns = {name: _label_names(rows[theirs], features[theirs]) for name, theirs in picked.headers.items()}
            yield from RowBatch.of(self.name, columns, picked, start=start, share=len(rows) / len(selected)).split(
                header
            )

    def as_parquet(self, scratch: Path, header: Header) -> list[Path]:
        return _written([self.dataset], self.name, scratch)


Input: TypeAlias = FileInput | FrameInput | DatasetInput


def _written(tables: Iterable[Any], name: str, scratch: Path) -> list[Path]:
    paths: list[Path] = []
    for table in tables:
        paths.append(scratch / f"turns-{len(paths)}.parquet")
        try:
            table.to_parquet(paths[-1])
        except (OSError, ValueError, pa.ArrowException) as error:  # Arrow's message quotes the value, a conversation
            cause = getattr(error, "strerror", None) or "a column holds values of different kinds"
            raise InputError(f"Cannot store the turn rows of {name} as Parquet to read them: {cause}.") from None
    return paths


def _label_names(codes: pa.ChunkedArray, feature: Any) -> pa.ChunkedArray:
    """A Dataset stores a class label as a number, and -1 for none."""
    names = getattr(feature, "names", None)
    if not names:
        return codes
    numbers = codes.fill_null(-1).to_numpy()
    return pa.chunked_array([pa.array(names).take(pa.array(numbers, mask=numbers < 0))])
