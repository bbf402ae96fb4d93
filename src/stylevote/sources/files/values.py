"""The values of a column, however they were stored, read as text, numbers or lists."""

from collections.abc import Sequence
from contextlib import suppress
from typing import TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from stylevote.console import quoted
from stylevote.errors import InputError

Column: TypeAlias = pd.Series | pa.Array | pa.ChunkedArray

MAX_NUMBER = 1e100  # sums of squares must not overflow

# Unicode white space, then the invisible marks that copying and pasting leaves behind.
_PADDING = "".join(filter(str.isspace, map(chr, range(0x3001)))) + "\u200b\u200e\u200f\u2060\ufeff"
_IRREGULAR = pa.struct([("irregular", pa.null())])  # stands for lists or records of mixed shapes; readers refuse it
_NO_VALUE = ["na", "n/a", "#n/a", "nan", "nat", "<na>", "null", "none", "\\n", "-", "–", "—"]
_DIGITS = r"^[+-]?(([1-9]\d{{0,2}}([{group}]\d{{3}})+|\d+)([{mark}]\d*)?|[{mark}]\d+)(e[+-]?\d+)?$"
_NUMBER = {mark: _DIGITS.format(mark=mark, group=group) for mark, group in (".,", ",.")}  # by decimal mark


def as_arrow(values: Column) -> pa.Array:
    """One plain Arrow array. A pandas column that mixes plain types becomes text."""
    if isinstance(values, pd.Series):
        try:
            values = pa.array(values, from_pandas=True)
        except (pa.ArrowException, OverflowError):
            nested = not {list, dict, tuple, np.ndarray}.isdisjoint(map(type, values))
            values = pa.nulls(len(values), _IRREGULAR) if nested else pa.array(values.astype("str"), from_pandas=True)
    if pa.types.is_dictionary(values.type):
        values = values.cast(values.type.value_type)
    if pa.types.is_string(values.type) or pa.types.is_string_view(values.type) or pa.types.is_null(values.type):
        values = values.cast(pa.large_string())
    if isinstance(values, pa.ChunkedArray):
        return values.chunk(0) if values.num_chunks == 1 else values.combine_chunks()
    return values


def is_text(values: pa.Array) -> bool:
    return pa.types.is_large_string(values.type)


def as_text(values: Column, name: str) -> pa.Array:
    """Each cell as written with its ends trimmed, and null where it is blank."""
    values = as_arrow(values)
    if pa.types.is_floating(values.type):
        values = pc.if_else(pc.is_nan(values), None, values)
    try:
        text = pc.utf8_trim(values.cast(pa.large_string()), _PADDING)
    except pa.ArrowException:
        raise InputError(f"Column {name} must hold one plain value in each row, not a list or a record.") from None
    blank = pc.equal(pc.binary_length(text), 0)
    return pc.if_else(blank, None, text) if pc.any(blank).as_py() else text


def as_text_or_missing(values: Column, name: str) -> pa.Array:
    """As `as_text`, for numbers, dates and codes: there, words such as `NA` mean that the value is missing."""
    text = as_text(values, name)
    return pc.if_else(pc.is_in(pc.utf8_lower(text), pa.array(_NO_VALUE, text.type)), None, text)


def distinct(values: Column, name: str) -> tuple[np.ndarray, list[str]]:
    """A code for each row, and the text that each code stands for. A blank is the empty text."""
    if isinstance(values, pd.Series) and isinstance(values.dtype, pd.CategoricalDtype):
        codes, words = distinct(values.cat.categories.to_series(), name)
        return np.append(codes, len(words))[values.cat.codes.to_numpy()], [*words, ""]
    encoded = pc.dictionary_encode(as_scalars(values, name), null_encoding="encode")
    return encoded.indices.to_numpy(), pc.fill_null(as_text(encoded.dictionary, name), "").to_pylist()


def as_scalars(values: Column, name: str) -> pa.Array:
    """Integers and text as they are, since they can be compared as they are. Anything else as text."""
    values = as_arrow(values)
    return values if is_text(values) or pa.types.is_integer(values.type) else as_text(values, name)


def holds_numbers(columns: Sequence[pa.Array]) -> bool:
    """Whether most of the filled cells are numbers."""
    if any(pa.types.is_nested(column.type) or pa.types.is_temporal(column.type) for column in columns):
        return False
    if not any(map(is_text, columns)):
        return True
    sample = pa.concat_arrays([column.drop_null()[:10_000].cast(pa.large_string()) for column in columns])
    text = _plain_digits(sample, "").drop_null()
    return pc.match_substring_regex(text, "|".join(_NUMBER.values())).true_count >= len(text) / 2


def as_numbers(
    values: Column, name: str, *, whole: bool = False, small: bool = False, semicolons: bool = False
) -> np.ndarray:
    """Read a column as float64, with a decimal point or a decimal comma, whichever all of its cells fit.

    `1,234` fits both. It is read as thousands in a column of counts (`whole`), as decimals in one of `small` numbers
    or if every cell has three of them, and is otherwise an error. So is `1.234` in a file with `semicolons`, where
    points often group thousands.
    """
    values = cast_if_plain(as_arrow(values), pa.int64() if whole or semicolons else pa.float64())
    if pa.types.is_integer(values.type) or pa.types.is_floating(values.type) or pa.types.is_boolean(values.type):
        numbers = values.cast(pa.float64(), safe=False).to_numpy(zero_copy_only=False)
    else:
        encoded = pc.dictionary_encode(as_scalars(values, name))
        read = _read_numbers(_plain_digits(encoded.dictionary, name), name, whole, small, semicolons)
        numbers = read.take(encoded.indices).to_numpy(zero_copy_only=False)
    if (np.abs(numbers) > MAX_NUMBER).any():
        raise InputError(
            f"Column {name} holds an infinite value, or one past the limit of {MAX_NUMBER:g}."
            " Give a smaller number or leave the cell empty."
        )
    return numbers


def cast_if_plain(values: pa.Array, *types: pa.DataType) -> pa.Array:
    """Text as the first of these types that Arrow can read every cell as, which is far quicker than our rules."""
    for kind in types if is_text(values) else ():
        with suppress(pa.ArrowInvalid):
            values[:100].cast(kind)  # Arrow goes on to the end after a fault
            return values.cast(kind)
    return values


def _plain_digits(values: pa.Array, name: str) -> pa.Array:
    text = pc.utf8_lower(as_text_or_missing(values, name))
    for pattern, plain in ((r"(\d)[ '’\x{a0}\x{202f}](\d{3})", r"\1\2"),) * 2 + (
        ("−", "-"),
        ("^true$", "1"),
        ("^false$", "0"),
    ):
        text = pc.replace_substring_regex(text, pattern, plain)
    return text


def _read_numbers(text: pa.Array, name: str, whole: bool, small: bool, semicolons: bool) -> pa.Array:
    readings, misfits = {}, []
    for mark, group in (".,", ",."):
        misfit = text.filter(pc.invert(pc.match_substring_regex(text, _NUMBER[mark])))
        misfits.append(misfit)
        if len(misfit) == 0:
            readings[mark] = pc.replace_substring(pc.replace_substring(text, group, ""), mark, ".").cast(pa.float64())
            if not pc.any(pc.match_substring_regex(text, "[.,]")).as_py():
                break
    if not readings:
        raise InputError(
            f"Column {name} holds {quoted(min(misfits, key=len)[0].as_py())}, which is not a number written like the"
            " others. Write plain numbers, such as 1234.5, or leave the cell empty."
        )
    if len(readings) == 1:
        return readings.popitem()[1]
    marked = text.filter(pc.match_substring_regex(text, "[.,]"))
    example = marked[0].as_py()
    mark, other = ".," if "." in example else ",."
    if whole and not pc.all(pc.equal(readings[mark], pc.floor(readings[mark]))).as_py():
        return readings[other]
    if small or len(marked) == pc.count(text).as_py() or (mark == "." and not semicolons):
        return readings[mark]
    raise InputError(
        f"Column {name} holds {example!r}, which could be {example.replace(mark, '')} or a number with three decimals."
        " Save the numbers without thousands separators, or with four decimals."
    )


def is_list(values: pa.Array) -> bool:
    return isinstance(values.type, pa.ListType | pa.LargeListType | pa.FixedSizeListType)


def has_fields(values: pa.Array, *names: str) -> bool:
    return pa.types.is_struct(values.type) and set(names) <= set(values.type.names)


def flattened(lists: pa.Array) -> tuple[pa.Array, np.ndarray]:
    """The items of all the lists, end to end, and the row that each came from."""
    lengths = pc.fill_null(pc.list_value_length(lists), 0).to_numpy()
    return pc.list_flatten(lists), np.repeat(np.arange(len(lists)), lengths)
