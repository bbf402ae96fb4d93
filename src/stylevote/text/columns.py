"""Whatever holds a column of texts, as one Arrow array."""

from collections.abc import Iterable
from typing import TypeAlias

import numpy as np
import pyarrow as pa

from stylevote.errors import InputError

Texts: TypeAlias = Iterable[str | None] | pa.Array | pa.ChunkedArray


def as_column(texts: Texts) -> pa.Array:
    """A missing text is an empty one, and a lone string is a column of one."""
    try:
        if not isinstance(texts, pa.Array | pa.ChunkedArray):
            texts = pa.array([texts] if isinstance(texts, str) else texts, from_pandas=True)
        column = texts.cast(pa.large_string()).fill_null("")
    except (pa.ArrowException, KeyError, TypeError, UnicodeError) as error:
        raise InputError(f"Expected a column of texts, and cannot read this {type(texts).__name__}: {error}") from None
    return column.combine_chunks() if isinstance(column, pa.ChunkedArray) else column


def distinct(strings: pa.Array) -> tuple[pa.Array, np.ndarray]:
    """The distinct strings in order of appearance, and each string's place among them."""
    encoded = strings.dictionary_encode()
    return encoded.dictionary, encoded.indices.to_numpy().astype(np.intp)
