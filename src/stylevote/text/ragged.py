"""Rows of unequal length, laid end to end in one array."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pyarrow as pa


def running_total(counts: np.ndarray) -> np.ndarray:
    """The sum of all that comes before each element, then the sum of everything."""
    total = np.zeros(len(counts) + 1, np.int64)
    np.cumsum(counts, out=total[1:])
    return total


@dataclass(frozen=True)
class Ragged:
    """Row `i` is `values[offsets[i]:offsets[i + 1]]`."""

    values: np.ndarray
    offsets: np.ndarray

    @cached_property
    def lengths(self) -> np.ndarray:
        return np.diff(self.offsets)

    @cached_property
    def rows(self) -> np.ndarray:
        """The row of each value."""
        return np.repeat(np.arange(len(self.lengths)), self.lengths)

    def sum(self, amounts: np.ndarray) -> np.ndarray:
        """Add up, by row, an amount given for each value."""
        filled = self.lengths > 0
        sums = np.zeros(len(filled), np.result_type(amounts, np.int64))
        sums[filled] = np.add.reduceat(amounts, self.offsets[:-1][filled], dtype=sums.dtype)
        return sums

    def mean(self, amounts: np.ndarray) -> np.ndarray:
        """Average, by row, an amount given for each value. An empty row gives NaN."""
        return self.sum(amounts) / self.lengths

    def where(self, keep: np.ndarray) -> Self:
        """The same rows, with only the values that are marked."""
        kept = np.flatnonzero(keep)
        return type(self)(self.values[kept], np.searchsorted(kept, self.offsets))

    def expand(self, table: "Ragged") -> "Ragged":
        """Replace each value by the row of `table` that it numbers."""
        found = pa.LargeListArray.from_arrays(table.offsets, table.values).take(self.values)
        return Ragged(found.values.to_numpy(), found.offsets.to_numpy()[self.offsets])
