"""CSV and its relatives, parsed by Arrow a block at a time once the header and the delimiter are found."""

import csv
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa
import pyarrow.csv

from stylevote.errors import InputError
from stylevote.sources.files.decoding import Block, text_blocks
from stylevote.sources.files.headers import TITLE_ROWS, Header
from stylevote.sources.files.row_batch import RowBatch

MAX_ROW_CHARACTERS = 64_000_000
_LINE = re.compile(r"([^\r\n]*+)(?:\r*\n|\r|\Z)")
_QUOTED = r'"[^"]*+(?:""[^"]*+)*+"'


class HeaderRow(NamedTuple):
    names: list[str]
    delimiter: str
    line: int  # from 1
    end: int  # where the rows start in the text


def read_delimited(path: Path, where: str, header: Header) -> Iterator[RowBatch]:
    blocks = text_blocks(path, where)
    first = next(blocks)
    names, delimiter, line, end = find_header(first.text, header)
    picked = header.pick(names, where)
    # Where no line ends in a plain newline, the whole file was converted, its cells included.
    converted = "\r" in first.text and first.text.count("\n") in (0, first.text.count("\r\n"))
    body, start = chain([first._replace(text=first.text[end:])], blocks), 0
    for rows, first_line in _whole_rows(body, delimiter, line + 1, where):
        text = rows.text.replace("\r\n", "\n").replace("\r", "\n") if converted else rows.text
        table = _parse(text, delimiter, len(names), picked.positions.values(), first_line, where)
        columns = {name: table[str(position)] for name, position in picked.positions.items()}
        facts = {"share": rows.share, "notes": rows.notes, "semicolons": delimiter == ";"}
        yield RowBatch.of(where, columns, picked, start=start, blank_may_be_null=True, **facts)
        start += len(table)


def find_header(text: str, header: Header) -> HeaderRow:
    lines = enumerate(islice(_LINE.finditer(text), TITLE_ROWS), 1)
    rows = [HeaderRow(_split(line[1], mark), mark, number, line.end()) for number, line in lines for mark in ",;\t|"]
    return rows[header.find_row([row.names for row in rows])]


def _split(line: str, delimiter: str) -> list[str]:
    return next(csv.reader([line[: csv.field_size_limit()]], delimiter=delimiter, skipinitialspace=True))


def _cell(delimiter: str) -> str:
    return rf'(?: *+{_QUOTED} *+|(?! *+")[^{delimiter}\r\n]*+)'


def _without_spare_delimiters(text: str, delimiter: str, width: int) -> str:
    """Some programs end every row with a delimiter. Empty cells past the header's last hold nothing to lose."""
    first, further = _cell(delimiter), f"(?:[{delimiter}]{_cell(delimiter)})"
    row = rf"({first}{further}{{,{width - 1}}}+)(?:[{delimiter}]++(?=[\r\n]))?({further}*+[\r\n])"
    return re.sub(row, r"\1\2", text)


def _whole_rows(blocks: Iterable[Block], delimiter: str, line: int, where: str) -> Iterator[tuple[Block, int]]:
    """The blocks, cut again between rows, each with the number of its first line.

    Arrow lets a stray quote swallow the rows that follow it, so a row counts as whole only if its quotes are in order.
    """
    cell = _cell(delimiter)
    rows = re.compile(rf"(?:{cell}(?:[{delimiter}]{cell})*+(?:\r?\n|\r(?!\Z)))*+")
    rest = ""
    for block in blocks:
        text = rest + block.text + "\n" * block.is_last
        matched = rows.match(text) if '"' in text or "\n" not in text else None
        end = matched.end() if matched else text.rfind("\n") + 1
        whole, rest = text[:end], text[end:]
        next_line = line + (whole.count("\n") or whole.count("\r")) if rest or not block.is_last else line
        if rest and (block.is_last or len(rest) > MAX_ROW_CHARACTERS):
            fault = 'has a stray or unclosed quote. Is the file cut short? A quote inside a cell is written "".'
            too_long = "" if block.is_last else f"is longer than the limit of {MAX_ROW_CHARACTERS:,} characters, or "
            raise InputError(f"Cannot read {where}: line {next_line} {too_long}{fault}")
        if whole:
            yield block._replace(text=whole), line
        line = next_line


def _parse(text: str, delimiter: str, width: int, wanted: Iterable[int], line: int, where: str) -> pa.Table:
    """The `wanted` columns as text, named by their positions. An empty cell is null."""
    if '"' in text and re.search(f'[{delimiter}] +"[^"]', text):  # Arrow sees a quote only at the very start of a cell
        text = re.sub(rf"(?<![^{delimiter}\r\n]) *+({_QUOTED})", r"\1", text)
    uneven: list[pyarrow.csv.InvalidRow] = []

    def on_uneven(row: pyarrow.csv.InvalidRow) -> str:
        if not row.text.strip(f" \t{delimiter}"):
            return "skip"
        uneven.append(row)
        return "error"

    data, types = text.encode(), dict.fromkeys(map(str, wanted), pa.large_string())
    try:
        return pyarrow.csv.read_csv(
            pa.BufferReader(data),
            pyarrow.csv.ReadOptions(
                use_threads=False, block_size=len(data) + 1, column_names=[*map(str, range(width))]
            ),
            pyarrow.csv.ParseOptions(delimiter=delimiter, newlines_in_values=True, invalid_row_handler=on_uneven),
            pyarrow.csv.ConvertOptions(
                column_types=types, include_columns=list(types), null_values=[""], strings_can_be_null=True
            ),
        )
    except pa.ArrowInvalid:  # its message quotes the row, which may hold an answer
        if (trimmed := _without_spare_delimiters(text, delimiter, width)) != text:
            return _parse(trimmed, delimiter, width, map(int, types), line, where)
        found = uneven and re.search(rf"(?m)^{re.escape(uneven[0].text)}\r*$", text)
        if not found:
            raise InputError(f"Cannot read {where}: its rows do not fit its header.") from None
        line += text.count("\n", 0, found.start())
        amount = "more" if uneven[0].actual_columns > width else "fewer"
        raise InputError(
            f"Cannot read {where}: line {line} has {amount} cells than the header's {width}. Mend or remove it."
        ) from None
