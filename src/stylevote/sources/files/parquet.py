"""Parquet, read a batch at a time."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from stylevote.errors import InputError
from stylevote.sources.files.headers import Header
from stylevote.sources.files.prepared import provenance_in
from stylevote.sources.files.row_batch import RowBatch, as_table, batch_size
from stylevote.sources.limits import refuse_too_many_battles


def read_parquet(path: Path, where: str, header: Header) -> Iterator[RowBatch]:
    with open_parquet(path, where) as file:
        schema = file.schema_arrow
        provenance = provenance_in(schema, where)
        picked = {name: schema.names[at] for name, at in header.pick(schema.names, where).items()}
        refuse_too_many_battles(file.metadata.num_rows)
        start = 0
        for rows in file.iter_batches(batch_size(picked, header), columns=[*picked.values()]):
            table = as_table({name: rows[theirs] for name, theirs in picked.items()}, where)
            yield RowBatch(where, table, start, simulated=is_simulated(schema), provenance=provenance)
            start += len(table)


@contextmanager
def open_parquet(path: Path, where: str) -> Iterator[pq.ParquetFile]:
    try:
        with pq.ParquetFile(path, page_checksum_verification=True) as file:
            yield file
    except (OSError, pa.ArrowException) as error:
        raise InputError(f"Cannot read {where}: it is not a whole Parquet file. Is it cut short or damaged?") from error


def is_simulated(schema: pa.Schema) -> bool:
    return (schema.metadata or {}).get(b"simulated") == b"true"
