"""What every format is read into: some consecutive rows, with the columns that are read under our names."""

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from stylevote.errors import InputError
from stylevote.provenance import Provenance
from stylevote.sources.files.headers import Header, Picked
from stylevote.sources.files.values import Column, as_arrow, is_text

# Rows with answers are read this many at a time, and passed on in batches of this size, which bounds memory.
TEXT_ROWS = 5_000
_TEXT_BYTES = 6_000_000


@dataclass(frozen=True)
class RowBatch:
    where: str  # the file, as messages name it
    table: pa.Table
    picked: Picked
    start: int = 0  # rows of the file before this batch
    share: float = 1.0  # how much of the whole input it is, roughly
    kept: np.ndarray | None = None  # where each row was in the batch, if empty rows have been removed
    semicolons: bool = False  # the file's delimiter, which hints at decimal commas
    blank_may_be_null: bool = False  # the format has one way to write both
    simulated: bool = False
    provenance: Provenance | None = None  # set when the rows come from a battle table
    notes: tuple[str, ...] = ()

    @classmethod
    def of(cls, where: str, columns: Mapping[str, Column], picked: Picked, **facts: Any) -> Self:
        try:
            return cls(where, pa.table({name: as_arrow(values) for name, values in columns.items()}), picked, **facts)
        except UnicodeEncodeError as error:
            raise InputError(f"{where} holds text that is not valid Unicode: {error.reason}.") from None

    @classmethod
    def of_frame(cls, where: str, frame: pd.DataFrame, header: Header, **facts: Any) -> Self:
        picked = header.pick(list(frame.columns), where)
        return cls.of(where, {name: frame.iloc[:, at] for name, at in picked.positions.items()}, picked, **facts)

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

    def header(self, name: str) -> str:
        """What the input calls a column, for a message."""
        return self.picked.headers.get(name, name)

    def renamed(self, **names: str) -> Self:
        """The same rows, with each of these columns under its new name. One that had that name is no longer read."""
        batch = self.unreading(names.values())
        moved = batch.with_columns(**dict.fromkeys(names), **{new: self[old] for old, new in names.items()})
        headers = batch.picked.headers | {new: self.header(old) for old, new in names.items()}
        return replace(moved, picked=batch.picked._replace(headers=headers))

    def renamed_pair(self, **names: str) -> Self:
        """As `renamed`, for two columns that a table can have both of, or neither."""
        present, lacking = ([name for name in names if (name in self) == has] for has in (True, False))
        if present and lacking:
            raise InputError(f"{self.where} has the column {self.header(present[0])} but no {lacking[0]}.")
        return self.renamed(**names) if present else self

    def unreading(self, names: Iterable[str]) -> Self:
        """The same rows without these columns, which join those that were not read."""
        present = [name for name in names if name in self]
        unread = (*self.picked.unread, *map(self.header, present))
        return replace(self.with_columns(**dict.fromkeys(present)), picked=self.picked._replace(unread=unread))

    def place(self, row: int) -> str:
        """Where a row is in the input, for a message."""
        position = row if self.kept is None else self.kept[row]
        return f"row {self.start + position + 1} of {self.where} (not counting the header)"

    def split(self, header: Header) -> Iterator[Self]:
        """These rows in batches of a bounded size, if they have answers."""
        is_bulky = header.is_bulky(self.table.column_names)
        parts = math.ceil(max(len(self) / TEXT_ROWS, self.table.nbytes / _TEXT_BYTES)) if is_bulky else 1
        if min(parts, len(self)) <= 1:
            yield self
            return
        for rows in np.array_split(np.arange(len(self)), min(parts, len(self))):
            part = self.table.take(rows)  # a copy, because a slice would take the whole table along to a worker
            yield replace(self, table=part, start=self.start + int(rows[0]), share=self.share * len(rows) / len(self))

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
