"""Files as people save them: delimited text, JSON and workbooks, each handed to a library."""

import csv
import io
import json
import math
import re
from contextlib import suppress
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa

from stylevote.errors import InputError
from stylevote.sources.headers import Header
from stylevote.sources.part import Part, picked_from, table_of

TITLE_ROWS = 50  # the header must be among this many first rows
_ENCODINGS = ["utf_8", "utf_32", "utf_16", "cp1252", "utf_16_le"]  # in order of preference
_MOST_CHAOS = 0.2  # charset-normalizer's own bound for text that reads as a language
_LINE_BYTES = 64_000_000
_SPACES_ONLY = re.compile(r"\n[ \t]++(?=\n|\Z)")
# Kaggle's release holds halves of surrogate pairs, which Python accepts and UTF-8 cannot store.
_ESCAPES = re.compile(r"(\\\\|\\ud[89ab]..\\ud[c-f]..)|\\ud[89a-f]..", re.IGNORECASE)


def read_delimited(path: Path, where: str, header: Header) -> Part:
    import duckdb

    text, notes = _decode(path, where)
    text = _plain_lines(text)
    lines = text.split("\n", TITLE_ROWS)[:TITLE_ROWS]
    options = [(row, mark, _split(line, mark)) for row, line in enumerate(lines) for mark in ",;\t|"]
    row, delimiter, names = options[header.find([names for *_, names in options])]
    picked = header.pick(names, where)
    # The title is blanked, not cut, so that DuckDB's line numbers stay true.
    body = "\n" * (row + 1) + text[len("\n".join(lines[: row + 1])) + 1 :]
    try:
        with duckdb.connect() as database:
            rows = database.read_csv(
                io.BytesIO(body.encode()),
                auto_detect=False,
                header=False,
                columns={f"c{position}": "VARCHAR" for position in range(len(names))},
                sep=delimiter,
                quotechar='"',
                escapechar='"',
                max_line_size=_LINE_BYTES,
                buffer_size=_LINE_BYTES,
            ).to_arrow_table()
    except duckdb.Error as error:
        raise InputError(f"Cannot read {where}: {_fault(str(error))}") from None
    table = table_of({name: rows.column(position) for name, position in picked.items()}, where)
    return Part(where, table, semicolons=delimiter == ";", notes=notes)


def read_json(path: Path, where: str, header: Header) -> Part:
    frame, notes = json_rows(path, where, header)
    return Part(where, picked_from(frame, header, where), notes=notes)


def json_rows(path: Path, where: str, header: Header) -> tuple[pd.DataFrame, tuple[str, ...]]:
    """JSON Lines, a list of records, such a list under one key, or pandas' layouts by column and `split`."""
    text, notes = _decode(path, where)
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


def read_workbook(path: Path, where: str, header: Header) -> Part:
    from python_calamine import CalamineError

    try:
        sheets = pd.read_excel(path, sheet_name=None, header=None, dtype=object, na_filter=False, engine="calamine")
    except CalamineError as error:
        raise InputError(f"Cannot read {where}: it is not a whole workbook ({error}).") from None
    tables, faults = {}, []
    for name, cells in sheets.items():
        if cells.empty:
            continue
        row = header.find(cells[:TITLE_ROWS].to_numpy().tolist())
        body = cells[row + 1 :].set_axis(cells.iloc[row].tolist(), axis="columns")
        try:
            tables[name] = picked_from(body.where(body != "", None), header, where)
        except ValueError as error:
            faults.append((header.likeness(list(body.columns)), error))
    if len(tables) > 1:
        raise InputError(f"{where} has such a table on several sheets: {', '.join(tables)}. Save one sheet alone.")
    if not tables:
        raise max(faults, key=lambda fault: fault[0])[1] if faults else InputError(f"{where} is empty.")
    return Part(where, *tables.values())


def parse_json(text: str) -> Any:
    return json.loads(_ESCAPES.sub(lambda escape: escape[1] or "\ufffd", text), strict=False)


def content(path: Path, where: str, limit: int | None = None) -> bytes:
    try:
        with pa.input_stream(path) as stream:  # it also unpacks .gz
            return stream.read(limit)
    except OSError as error:
        raise InputError(f"Cannot read {where}: {error.strerror or error}.") from error


def _decode(path: Path, where: str) -> tuple[str, tuple[str, ...]]:
    from charset_normalizer import from_bytes

    # Valid UTF-8 is UTF-8 however odd it looks, and answers full of code and emoji do look odd.
    matches = from_bytes(content(path, where), cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False)
    found = min(matches, key=lambda match: ("\0" in str(match)[:20], _ENCODINGS.index(match.encoding)), default=None)
    if found is None or (found.encoding == "cp1252" and found.chaos > _MOST_CHAOS):
        raise InputError(f"Cannot read {where}: it is not text in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8.")
    text = str(found).removeprefix("\ufeff")
    if not text.strip():
        raise InputError(f"{where} is empty.")
    guessed = not found.encoding.startswith("utf")
    return text, (f"{where} is not Unicode and was read as Windows-1252.",) if guessed else ()


def _split(line: str, delimiter: str) -> list[str]:
    start = line[: csv.field_size_limit()].replace("\r", " ")
    return next(csv.reader([start], delimiter=delimiter, skipinitialspace=True))


def _plain_lines(text: str) -> str:
    """End every row alike, as DuckDB requires, and empty the rows of spaces. Quoted cells stay as they are."""
    if text.count("\n") in (0, text.count("\r\n")):  # the whole file was converted, its cells included
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if "\r" not in text and not _SPACES_ONLY.search(text):
        return text
    pieces = f"{text}\n".split('"')
    outside = re.sub(r"\r+\n?", "\n", '"'.join(pieces[::2]))
    pieces[::2] = _SPACES_ONLY.sub("\n", outside).split('"')
    return '"'.join(pieces)


def _fault(message: str) -> str:
    """DuckDB's message without the line that it quotes, which may hold an answer."""
    line = re.search(r"Line: (\d+)", message)
    place = f"line {line[1]}" if line else "a line"
    if cells := re.search(r"Expected Number of Columns: (\d+) Found: (\d+)", message):
        amount = "more" if int(cells[2]) > int(cells[1]) else "fewer"
        return f"{place} has {amount} cells than the header's {cells[1]}. Mend or remove it."
    if "Maximum line size" in message:
        return f"{place} is longer than the limit of {_LINE_BYTES:,} bytes."
    return f'{place} has a stray or unclosed quote. Is the file cut short? A quote inside a cell is written "".'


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
