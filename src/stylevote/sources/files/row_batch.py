"""What every format is read into: some consecutive rows, with the columns that are read under our names."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from stylevote.errors import InputError
from stylevote.provenance import Provenance
from stylevote.sources.files.headers import Header
from stylevote.sources.files.values import Column, as_arrow, is_text
from stylevote.sources.limits import MAX_BATTLES

TEXT_ROWS = 20_000  # rows with answers are read this many at a time, which bounds memory


@dataclass(frozen=True)
class RowBatch:
    where: str  # the file, as messages name it
    table: pa.Table
    start: int = 0  # rows of the file before this batch
    kept: np.ndarray | None = None  # where each row was in the batch, if empty rows have been removed
    semicolons: bool = False  # the file's delimiter, which hints at decimal commas
    simulated: bool = False
    provenance: Provenance | None = None  # set when the rows come from a battle table
    notes: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.table)

    def __contains__(self, name: str) -> bool:
        return name in self.table.column_names

    def __getitem__(self, name: str) -> pa.Array:
        return as_arrow(self.table[name])

    def with_columns(self, **columns: pa.Array | None) -> Self:
        """The same rows with these columns added or replaced. `None` removes a column."""
        merged = dict(zip(self.table.column_names, self.table.columns, strict=True)) | columns
        return replace(self, table=pa.table({name: values for name, values in merged.items() if values is not None}))

    def place(self, row: int) -> str:
        """Where a row is in the input, for a message."""
        position = row if self.kept is None else self.kept[row]
        return f"row {self.start + position + 1} of {self.where} (not counting the header)"

    def split(self, header: Header) -> Iterator[Self]:
        size = batch_size(self.table.column_names, header)
        for offset in range(0, len(self), size):
            yield replace(self, table=self.table.slice(offset, size), start=self.start + offset)

    def without_empty_rows(self) -> Self:
        """Spreadsheets leave rows with nothing in them. They are not votes, so they are not counted."""
        empty = np.ones(len(self), bool)
        for name in self.table.column_names:
            values = self[name]
            blank = values.is_null(nan_is_null=True)
            if is_text(values):
                blank = pc.or_kleene(blank, pc.or_(pc.utf8_is_space(values), pc.equal(pc.binary_length(values), 0)))
            empty &= np.asarray(blank)
            if not empty.any():
                return self
        return replace(self, table=self.table.filter(~empty), kept=np.flatnonzero(~empty))


def batch_size(names: Iterable[str], header: Header) -> int:
    return MAX_BATTLES if set(header.bulky).isdisjoint(names) else TEXT_ROWS


def as_table(columns: Mapping[str, Column], where: str) -> pa.Table:
    try:
        return pa.table({name: as_arrow(values) for name, values in columns.items()})
    except UnicodeEncodeError as error:
        raise InputError(f"{where} holds text that is not valid Unicode: {error.reason}.") from None


def pick_columns(frame: pd.DataFrame, header: Header, where: str) -> pa.Table:
    picked = header.pick(list(frame.columns), where)
    return as_table({name: frame.iloc[:, position] for name, position in picked.items()}, where)
