"""Parquet, read a batch at a time."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from stylevote.errors import InputError
from stylevote.sources.files import row_batch
from stylevote.sources.files.headers import Header
from stylevote.sources.files.prepared import provenance_in
from stylevote.sources.files.row_batch import RowBatch


def read_parquet(path: Path, where: str, header: Header) -> Iterator[RowBatch]:
    with open_parquet(path, where) as file:
        schema, n_rows, start = file.schema_arrow, file.metadata.num_rows, 0
        provenance = provenance_in(schema, where)
        facts = {"simulated": is_simulated(schema), "provenance": provenance}
        picked = header.of_table(provenance).pick(schema.names, where)
        size = row_batch.TEXT_ROWS if header.is_bulky(picked.positions) else max(n_rows, 1)
        for rows in file.iter_batches(size, columns=list(dict.fromkeys(picked.headers.values()))):
            columns = {name: rows[theirs] for name, theirs in picked.headers.items()}
            yield RowBatch.of(where, columns, picked, start=start, share=len(rows) / n_rows, **facts)
            start += len(rows)


def count_rows(path: Path, where: str) -> int:
    with open_parquet(path, where) as file:
        return file.metadata.num_rows


@contextmanager
def open_parquet(path: Path, where: str) -> Iterator[pq.ParquetFile]:
    try:
        # Buffered, so that a row group is never held whole.
        with pq.ParquetFile(path, buffer_size=1 << 20, pre_buffer=False, page_checksum_verification=True) as file:
            yield file
    except (OSError, pa.ArrowException) as error:
        raise InputError(f"Cannot read {where}: it is not a whole Parquet file. Is it cut short or damaged?") from error


def is_simulated(schema: pa.Schema) -> bool:
    return (schema.metadata or {}).get(b"simulated") == b"true"
