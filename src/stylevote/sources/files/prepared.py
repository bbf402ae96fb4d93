"""The file that `prepare` writes: Parquet, with its format version, method and provenance in the metadata."""

import json
import os
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from stylevote.errors import InputError
from stylevote.output import replacing
from stylevote.provenance import Provenance

FORMAT_VERSION = 2
_VERSION, _METHOD, _PROVENANCE = b"stylevote.format_version", b"stylevote.method", b"stylevote.provenance"
_PANDAS_ATTRS = b"PANDAS_ATTRS"


def write(battles: pd.DataFrame, out: Path) -> None:
    """`group` is not stored: `by` makes it again, from the table's labels."""
    provenance = Provenance.of(battles).model_copy(update={"by": None})
    battles = provenance.attach(battles.drop(columns="group", errors="ignore"))
    metadata = {_VERSION: str(FORMAT_VERSION), _METHOD: provenance.method, _PROVENANCE: provenance.model_dump_json()}
    if provenance.simulated:
        metadata[b"simulated"] = "true"
    metadata[_PANDAS_ATTRS] = json.dumps(battles.attrs)  # so that `pandas.read_parquet` keeps the method too
    table = pa.Table.from_pandas(battles, preserve_index=False).replace_schema_metadata(metadata)
    with replacing(out) as scratch, scratch.open("wb") as file:
        pq.write_table(table, file, compression="zstd", write_page_checksum=True)
        file.flush()
        os.fsync(file.fileno())  # a full disk may be reported no earlier


def is_prepared(path: Path) -> bool:
    try:
        return _VERSION in (pq.read_schema(path).metadata or {})
    except (OSError, pa.ArrowException):
        return False


def provenance_in(schema: pa.Schema, where: str) -> Provenance | None:
    """The provenance of a battle table that `prepare` wrote, or that pandas wrote with its `attrs`."""
    metadata = schema.metadata or {}
    try:
        version = int(metadata.get(_VERSION, FORMAT_VERSION))
        if version <= FORMAT_VERSION:
            attrs = json.loads(metadata.get(_PANDAS_ATTRS, "{}"))
            recorded = metadata[_PROVENANCE] if _VERSION in metadata else attrs.get("provenance")
            return Provenance.model_validate_json(recorded) if recorded else None
    except (KeyError, ValueError):
        raise InputError(f"Cannot read {where}: its stylevote metadata is damaged. Prepare it again.") from None
    raise InputError(
        f"{where} is a battle table of format version {version}, from a newer stylevote;"
        f" this one reads up to version {FORMAT_VERSION}. Upgrade stylevote."
    )
