"""Spreadsheets: the one sheet that holds the table."""

import zipfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import pandas as pd

from stylevote.errors import InputError
from stylevote.sources.files.headers import TITLE_ROWS, Header
from stylevote.sources.files.row_batch import RowBatch
from stylevote.sources.limits import refuse_expansion


def read_workbook(path: Path, where: str, header: Header) -> Iterator[RowBatch]:
    from python_calamine import CalamineError

    with suppress(zipfile.BadZipFile), zipfile.ZipFile(path) as archive:  # the old .xls is no archive
        refuse_expansion(where, path.stat().st_size, sum(member.file_size for member in archive.infolist()))
    try:
        sheets = pd.read_excel(path, sheet_name=None, header=None, dtype=object, na_filter=False, engine="calamine")
    except CalamineError as error:
        raise InputError(f"Cannot read {where}: it is not a whole workbook ({error}).") from None
    tables, faults = {}, []
    for name, cells in sheets.items():
        if cells.empty:
            continue
        row = header.find_row(cells[:TITLE_ROWS].to_numpy().tolist())
        body = cells[row + 1 :].set_axis(cells.iloc[row].tolist(), axis="columns")
        try:
            tables[name] = RowBatch.of_frame(where, body.where(body != "", None), header, blank_may_be_null=True)
        except ValueError as error:
            faults.append((header.likeness(list(body.columns)), error))
    if len(tables) > 1:
        raise InputError(f"{where} has such a table on several sheets: {', '.join(tables)}. Save one sheet alone.")
    if not tables:
        raise max(faults, key=lambda fault: fault[0])[1] if faults else InputError(f"{where} is empty.")
    yield from tables.values()
