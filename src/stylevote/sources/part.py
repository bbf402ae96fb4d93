"""Some rows of an input, with the columns that are read under our names: what every format is read into."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace

import pandas as pd
import pyarrow as pa

from stylevote.errors import InputError
from stylevote.provenance import Provenance
from stylevote.sources.cells import Column, as_arrow
from stylevote.sources.headers import Header

TEXT_ROWS = 20_000  # answers are measured this many battles at a time, which bounds memory


@dataclass(frozen=True)
class Part:
    where: str  # the file, as messages name it
    table: pa.Table
    start: int = 0  # rows of the file before this part
    semicolons: bool = False
    simulated: bool = False
    recorded: Provenance | None = None  # set when the rows come from a battle table
    notes: tuple[str, ...] = ()

    def __contains__(self, name: str) -> bool:
        return name in self.table.column_names

    def __getitem__(self, name: str) -> pa.Array:
        return as_arrow(self.table[name])

    def row(self, position: int) -> str:
        return f"row {self.start + position + 1} of {self.where} (not counting the header)"

    def pieces(self) -> Iterator["Part"]:
        size = TEXT_ROWS if has_answers(self.table.column_names) else max(len(self.table), 1)
        for offset in range(0, len(self.table), size):
            yield replace(self, table=self.table.slice(offset, size), start=self.start + offset)


def has_answers(names: Iterable[str]) -> bool:
    return not {"response_a", "conversation_a"}.isdisjoint(names)


def table_of(columns: Mapping[str, Column], where: str) -> pa.Table:
    try:
        return pa.table({name: as_arrow(values) for name, values in columns.items()})
    except UnicodeEncodeError as error:
        raise InputError(f"{where} holds text that is not valid Unicode: {error.reason}.") from None


def picked_from(frame: pd.DataFrame, header: Header, where: str) -> pa.Table:
    picked = header.pick(list(frame.columns), where)
    return table_of({name: frame.iloc[:, position] for name, position in picked.items()}, where)
