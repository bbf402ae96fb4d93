"""JSON and JSON Lines."""

import json
import re
from contextlib import suppress
from pathlib import Path
from typing import Any

import pandas as pd

from stylevote.errors import InputError
from stylevote.sources.files.decoding import read_bytes, read_text
from stylevote.sources.files.headers import Header
from stylevote.sources.files.row_batch import RowBatch, pick_columns

# Kaggle's release holds halves of surrogate pairs, which Python accepts and UTF-8 cannot store.
_ESCAPES = re.compile(r"(\\\\|\\ud[89ab]..\\ud[c-f]..)|\\ud[89a-f]..", re.IGNORECASE)


def read_json(path: Path, where: str, header: Header) -> RowBatch:
    frame, notes = read_records(path, where, header)
    return RowBatch(where, pick_columns(frame, header, where), notes=notes)


def read_records(path: Path, where: str, header: Header) -> tuple[pd.DataFrame, tuple[str, ...]]:
    """JSON Lines, a list of records, such a list under one key, or pandas' layouts by column and `split`."""
    text, notes = read_text(path, where)
    try:
        records = parse_json("[" + re.sub(r"\}(?=[ \t]*[\r\n]\s*\{)", "},", text) + "]")
    except json.JSONDecodeError as error:
        raise InputError(f"Cannot read {where}: line {error.lineno} is not valid JSON ({error.msg}).") from None
    except RecursionError:
        raise InputError(f"Cannot read {where}: its JSON is nested too deeply.") from None
    frame = _json_frame(records[0] if len(records) == 1 else records, header)
    if frame is None:
        raise InputError(f"{where} holds no list of records, such as one JSON object for each row.")
    return frame, notes


def first_keys(path: Path, where: str) -> list[str]:
    """The keys near the start of a file, at any depth, found without parsing it."""
    return re.findall(r'"(\w+)"\s*:', read_bytes(path, where, 1_000_000).decode(errors="ignore"))


def parse_json(text: str) -> Any:
    return json.loads(_ESCAPES.sub(lambda escape: escape[1] or "\ufffd", text), strict=False)


def _json_frame(data: Any, header: Header) -> pd.DataFrame | None:
    if isinstance(data, list):
        return pd.DataFrame(data, dtype=object) if set(map(type, data)) == {dict} else None
    if not isinstance(data, dict):
        return None
    with suppress(ValueError, TypeError):
        if {"columns", "data"} <= data.keys():
            return pd.DataFrame(data["data"], columns=data["columns"], dtype=object)
        if header.likeness(list(data))[0] > 1:
            by_column = all(isinstance(value, list | dict) for value in data.values())
            return pd.DataFrame(data if by_column else [data], dtype=object)
    tables = [
        frame
        for value in data.values()
        if isinstance(value, list) and (frame := _json_frame(value, header)) is not None
    ]
    return tables[0] if len(tables) == 1 else None
