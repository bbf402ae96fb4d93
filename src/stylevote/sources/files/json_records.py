"""JSON and JSON Lines. A list of records is read a block at a time, and any other document whole."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import pandas as pd

from stylevote.errors import InputError
from stylevote.sources.files.decoding import Block, text_blocks
from stylevote.sources.files.headers import Header
from stylevote.sources.files.row_batch import RowBatch

# Kaggle's release holds halves of surrogate pairs, which Python accepts and UTF-8 cannot store.
_ESCAPES = re.compile(r"(\\\\|\\ud[89ab]..\\ud[c-f]..)|\\ud[89a-f]..", re.IGNORECASE)
_MAYBE_HALF = re.compile(r"\\u[dD](?:[89abAB]..(?!\\u[dD][c-fC-F])|(?<!\\u[dD][89abAB]..\\u[dD])[c-fC-F])")
_SEPARATORS = re.compile(r"[\s,]*+")
_DECODER = json.JSONDecoder(strict=False)
_LONGEST_TOKEN = 100  # a fault this near the end of a block may only be a number, a word or an escape cut in two


def read_json(path: Path, where: str, header: Header) -> Iterator[RowBatch]:
    start = 0
    for frame, block in read_records(path, where, header):
        yield RowBatch.of_frame(where, frame, header, start=start, share=block.share, notes=block.notes)
        start += len(frame)


def read_records(path: Path, where: str, header: Header) -> Iterator[tuple[pd.DataFrame, Block]]:
    """JSON Lines, a list of records, such a list under one key, or pandas' layouts by column and `split`."""
    keys = None
    for values, block in _values(text_blocks(path, where), where):
        is_document = keys is None and block.is_last and len(values) == 1
        frame = _json_frame(values[0] if is_document else values, header)
        if frame is None:
            break
        if keys is not None:  # a record can leave out a key, and so can all the records of a block
            frame = frame.reindex(columns=keys.union(frame.columns, sort=False))
        keys = frame.columns
        yield frame, block
    else:
        if keys is not None:
            return
    raise InputError(f"{where} holds no list of records, such as one JSON object for each row.")


def first_keys(path: Path, where: str) -> list[str]:
    """The keys near the start of a file, at any depth, found without parsing it."""
    return re.findall(r'"(\w+)"\s*:', next(text_blocks(path, where)).text[:1_000_000])


def parse_json(text: str) -> Any:
    return _DECODER.decode(_ESCAPES.sub(lambda escape: escape[1] or "\ufffd", text))


def _values(blocks: Iterable[Block], where: str) -> Iterator[tuple[list[Any], Block]]:
    """The values that follow each other in the text, or the items of its one list, by the block in which they end."""
    text, line, share, unparsed, in_list = "", 1, 0.0, 0, None
    for block in blocks:
        text, share = text + block.text, share + block.share
        if in_list is None and (in_list := text.lstrip().startswith("[")):
            text = text.replace("[", " ", 1)
        if len(text) < 2 * unparsed and not block.is_last:  # or a long document would be parsed again at every block
            continue
        try:
            values, end = _leading_values(text, bool(in_list), block.is_last)
        except json.JSONDecodeError as error:
            place = line + error.lineno - 1
            raise InputError(f"Cannot read {where}: line {place} is not valid JSON ({error.msg}).") from None
        except RecursionError:
            raise InputError(f"Cannot read {where}: its JSON is nested too deeply.") from None
        if values:
            mended = parse_json(json.dumps(values)) if _MAYBE_HALF.search(text, 0, end) else values
            yield mended, block._replace(share=share)
            share = 0.0
        text, line, unparsed = text[end:], line + text.count("\n", 0, end), len(text) - end


def _leading_values(text: str, in_list: bool, is_last: bool) -> tuple[list[Any], int]:
    """The whole values at the start of `text`, and where they end."""
    values, end = list[Any](), 0
    while True:
        end = _SEPARATORS.match(text, end).end()  # type: ignore[union-attr]
        closed = text.startswith("]", end) and not text[end + 1 :].strip() if in_list else end == len(text)
        if closed:
            return values, end
        try:
            value, end = _DECODER.raw_decode(text, end)
        except json.JSONDecodeError as error:
            if is_last or not (error.msg.startswith("Unterminated") or error.pos > len(text) - _LONGEST_TOKEN):
                raise
            return values, end
        values.append(value)


def _is_column(value: Any) -> bool:
    """Whether this is a list or a mapping of cells. In a file of one record, it can be that record's messages."""
    first = value[0] if value and isinstance(value, list) else value
    return isinstance(value, list | dict) and not (isinstance(first, dict) and {"role", "from"} & first.keys())


def _json_frame(data: Any, header: Header) -> pd.DataFrame | None:
    if isinstance(data, list):
        return pd.DataFrame(data, dtype=object) if set(map(type, data)) == {dict} else None
    if not isinstance(data, dict):
        return None
    with suppress(ValueError, TypeError):
        if {"columns", "data"} <= data.keys():
            return pd.DataFrame(data["data"], columns=data["columns"], dtype=object)
        if header.likeness(list(data))[0] > 1:
            by_column = all(map(_is_column, data.values()))
            return pd.DataFrame(data if by_column else [data], dtype=object)
    tables = [
        frame
        for value in data.values()
        if isinstance(value, list) and (frame := _json_frame(value, header)) is not None
    ]
    return tables[0] if len(tables) == 1 else None
