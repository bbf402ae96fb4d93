"""What kind of source a name or a path is, found without importing the libraries that read it."""

import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal, Self

from stylevote.errors import InputError
from stylevote.resources import DATA
from stylevote.sources.comparia import paper_files
from stylevote.sources.files.paths import checksum, readable_file, shards_in

SHIPPED = ("llmfao", "vicuna80", "pandalm")  # real votes, stored as battle tables in `SHIPPED_FOLDER`
SHIPPED_FOLDER = DATA / "votes"
BUILT_IN = ("demo", "paper", "comparia", *SHIPPED)


@dataclass(frozen=True)
class Origin:
    kind: Literal["demo", "paper", "comparia", "shipped", "hub", "files"]
    files: dict[str, Path]  # the local ones, by the name that messages and provenance give them

    @classmethod
    def of(cls, source: str) -> Self:
        if source in SHIPPED:
            return cls("shipped", {source: readable_file(SHIPPED_FOLDER / f"{source}.parquet")})
        if source in BUILT_IN:
            return cls(source, {})  # type: ignore[arg-type]
        if source.startswith("hf://"):
            return cls("hub", {})
        if "://" in source or not source.strip():
            raise InputError(f"Cannot read {source!r}: a source is {', '.join(BUILT_IN)}, a path or an hf:// address.")
        path = Path(source).expanduser()
        try:
            if not path.is_dir():
                return cls("files", {path.name: readable_file(path)})
            if paper_files.is_folder(path):
                return cls("paper", paper_files.files_in(path))
            return cls("files", shards_in(path))
        except OSError as error:
            raise InputError(f"Cannot read {source}: {error.strerror}.") from error

    @cached_property
    def checksums(self) -> dict[str, str]:
        return {name: checksum(path) for name, path in self.files.items()}


def source_name(source: str) -> str:
    """A folder name for the source's book. A user's file never gets the name of a built-in source."""
    if source in BUILT_IN:
        return source
    if source.startswith("hf://"):
        name = source.removeprefix("hf://datasets/")
    else:
        path = Path(source).expanduser().absolute()
        name = path.resolve().name if path.is_dir() else Path(path.name.removesuffix(".gz")).stem
    name = re.sub(r"[^\w.-]+", "-", name).strip(".-")[:100] or "votes"
    return f"{name}-votes" if name.lower() in BUILT_IN else name
