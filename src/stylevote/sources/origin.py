"""What a source is and what it holds, found without importing the libraries that read it."""

import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal, Self

from stylevote.cache import cached, file_digest
from stylevote.errors import InputError
from stylevote.sources import paper

FORMATS = {
    **dict.fromkeys((".csv", ".tsv", ".tab", ".txt"), "delimited"),
    **dict.fromkeys((".json", ".jsonl", ".ndjson"), "json"),
    **dict.fromkeys((".parquet", ".pq"), "parquet"),
    **dict.fromkeys((".xlsx", ".xlsm", ".xls", ".ods"), "workbook"),
}
_NOT_SHARDS = re.compile(r"[._]|~\$|dataset_infos?\.json$|.*\.txt$")
_LARGE_BYTES = 100_000_000


@dataclass(frozen=True)
class Origin:
    kind: Literal["demo", "paper", "comparia", "hub", "files"]
    files: dict[str, Path]  # the local ones, by the name that messages and provenance give them

    @classmethod
    def of(cls, source: str) -> Self:
        if source in ("demo", "paper", "comparia"):
            return cls(source, {})  # type: ignore[arg-type]
        if source.startswith("hf://"):
            return cls("hub", {})
        if "://" in source or not source.strip():
            raise InputError(f"Cannot read {source!r}: a source is demo, paper, comparia, a path or an hf:// address.")
        path = Path(source).expanduser()
        try:
            if not path.is_dir():
                return cls("files", {path.name: existing(path)})
            return cls("paper", paper.files_in(path)) if paper.is_folder(path) else cls("files", _shards(path))
        except OSError as error:
            raise InputError(f"Cannot read {source}: {error.strerror}.") from error

    @cached_property
    def checksums(self) -> dict[str, str]:
        return {name: checksum(path) for name, path in self.files.items()}


def source_name(source: str) -> str:
    """A folder name for the source's book. A user's file never gets the name of a built-in source."""
    if source in ("demo", "paper", "comparia"):
        return source
    if source.startswith("hf://"):
        name = source.removeprefix("hf://datasets/")
    else:
        path = Path(source).expanduser().absolute()
        name = path.resolve().name if path.is_dir() else Path(path.name.removesuffix(".gz")).stem
    name = re.sub(r"[^\w.-]+", "-", name).strip(".-")[:100] or "votes"
    return f"{name}-votes" if name.lower() in ("demo", "paper", "comparia") else name


def format_of(path: Path) -> str | None:
    name = path.name.lower()
    found = FORMATS.get(Path(name.removesuffix(".gz")).suffix)
    return found if found in ("delimited", "json") or not name.endswith(".gz") else None


def existing(path: Path) -> Path:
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


def _shards(folder: Path) -> dict[str, Path]:
    found = (path.relative_to(folder) for path in sorted(folder.rglob("*")) if format_of(path) and path.is_file())
    names = [name for name in found if not any(map(_NOT_SHARDS.match, name.parts))]
    if not names:
        raise InputError(f"The folder {folder} holds no CSV, TSV, JSON, JSON Lines, Parquet or xlsx file.")
    by_stem: dict[str, Path] = {}
    for name in names:
        twin = by_stem.setdefault(str(Path(str(name).removesuffix(".gz")).with_suffix("")), name)
        if twin != name:
            raise InputError(f"{folder} holds both {twin} and {name}, which may be the same votes. Give one of them.")
    return {name.as_posix(): existing(folder / name) for name in names}
