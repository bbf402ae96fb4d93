"""Local files: their formats, their checksums, and those of a folder."""

import re
from pathlib import Path

from stylevote.cache import cached, file_digest
from stylevote.errors import InputError

FORMATS = {
    **dict.fromkeys((".csv", ".tsv", ".tab", ".txt"), "delimited"),
    **dict.fromkeys((".json", ".jsonl", ".ndjson"), "json"),
    **dict.fromkeys((".parquet", ".pq"), "parquet"),
    **dict.fromkeys((".xlsx", ".xlsm", ".xls", ".ods"), "workbook"),
}
_NOT_SHARDS = re.compile(r"[._]|~\$|dataset_infos?\.json$")
_BLANK_BYTES = 2  # a `.txt` file of this size is a marker, or a line ending
_LARGE_BYTES = 100_000_000


def format_of(path: Path) -> str | None:
    name = path.name.lower()
    found = FORMATS.get(Path(name.removesuffix(".gz")).suffix)
    return found if found in ("delimited", "json") or not name.endswith(".gz") else None


def readable_file(path: Path) -> Path:
    """`path`, once it is known to be a file with something in it, in a format that can be read."""
    if not path.is_file():
        raise InputError(f"Cannot read {path}: there is no such file.")
    if format_of(path) is None:
        raise InputError(f"Cannot tell the format of {path}: its name must end in one of {', '.join(FORMATS)}.")
    if path.stat().st_size == 0:
        raise InputError(f"{path} is empty.")
    return path


def checksum(path: Path) -> str:
    """A file's SHA-256. That of a large file is remembered until the file is touched in any way."""
    try:
        status = path.stat()
        if status.st_size < _LARGE_BYTES:
            return file_digest(path)
        key = [str(path.resolve()), status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns]
        return cached("checksums", key, lambda: file_digest(path), code=())
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error


def shards_in(folder: Path) -> dict[str, Path]:
    """The tables in and below a folder, by their paths from it."""
    found = (path.relative_to(folder) for path in sorted(folder.rglob("*")) if format_of(path) and path.is_file())
    names = [name for name in found if not any(map(_NOT_SHARDS.match, name.parts)) and not _is_marker(folder / name)]
    if not names:
        raise InputError(f"The folder {folder} holds no CSV, TSV, JSON, JSON Lines, Parquet or xlsx file.")
    return {name.as_posix(): readable_file(folder / name) for name in names}


def _is_marker(path: Path) -> bool:
    return path.suffix.lower() == ".txt" and path.stat().st_size <= _BLANK_BYTES
