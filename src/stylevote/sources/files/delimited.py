"""CSV and its relatives, parsed by DuckDB once the header and the delimiter are found."""

import csv
import io
import re
from pathlib import Path

from stylevote.errors import InputError
from stylevote.sources.files.decoding import read_text
from stylevote.sources.files.headers import TITLE_ROWS, Header
from stylevote.sources.files.row_batch import RowBatch, as_table

_LINE_BYTES = 64_000_000
_SPACES_ONLY = re.compile(r"\n[ \t]++(?=\n|\Z)")


def read_delimited(path: Path, where: str, header: Header) -> RowBatch:
    import duckdb

    text, notes = read_text(path, where)
    text = _plain_lines(text)
    lines = text.split("\n", TITLE_ROWS)[:TITLE_ROWS]
    options = [(row, mark, _split(line, mark)) for row, line in enumerate(lines) for mark in ",;\t|"]
    row, delimiter, names = options[header.find_row([names for *_, names in options])]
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
        raise InputError(f"Cannot read {where}: {_cause(str(error))}") from None
    table = as_table({name: rows.column(position) for name, position in picked.items()}, where)
    return RowBatch(where, table, semicolons=delimiter == ";", notes=notes)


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


def _cause(message: str) -> str:
    """DuckDB's message without the line that it quotes, which may hold an answer."""
    line = re.search(r"Line: (\d+)", message)
    place = f"line {line[1]}" if line else "a line"
    if cells := re.search(r"Expected Number of Columns: (\d+) Found: (\d+)", message):
        amount = "more" if int(cells[2]) > int(cells[1]) else "fewer"
        return f"{place} has {amount} cells than the header's {cells[1]}. Mend or remove it."
    if "Maximum line size" in message:
        return f"{place} is longer than the limit of {_LINE_BYTES:,} bytes."
    return f'{place} has a stray or unclosed quote. Is the file cut short? A quote inside a cell is written "".'
