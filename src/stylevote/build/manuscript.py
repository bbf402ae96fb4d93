"""The book's sources: where they are, and copying them."""

import shutil
from collections.abc import Iterable, Iterator
from pathlib import Path

from stylevote.cache import digest
from stylevote.errors import OutputError
from stylevote.resources import ROOT
from stylevote.sources import checksum

PARTS = ("_config.yml", "_toc.yml", "book", "notebooks")


def find_manuscript() -> Path:
    """The book that the current folder holds, or whose notebooks it holds; else the one that came with the package."""
    settings = (Path.cwd().parent if Path.cwd().name == "notebooks" else Path.cwd()) / "_config.yml"
    # Our Sphinx extension tells this book from any other Jupyter Book, whose notebooks are not ours to run.
    return settings.parent if settings.is_file() and b"stylevote.build." in settings.read_bytes() else ROOT


def files_in(root: Path, *parts: str) -> Iterator[Path]:
    """The files of these parts, relative to `root`, without what Python, Jupyter and editors leave behind."""
    for part in parts:
        for path in [root / part, *sorted((root / part).rglob("*"))]:
            relative = path.relative_to(root)
            if path.is_file() and not any(name.startswith((".", "__pycache__")) for name in relative.parts):
                yield relative


def tree_key(root: Path, parts: Iterable[str]) -> str:
    """A key of the names and the content of these parts' files."""
    return digest({file.as_posix(): checksum(root / file) for file in files_in(root, *parts)})


def copy_manuscript(folder: Path) -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise OutputError(f"Will not write into {folder}: it is not a new or empty folder.")
    # Oldest first, so that the half of a pair that was edited last still is.
    for file in sorted(files_in(ROOT, *PARTS), key=lambda file: (ROOT / file).stat().st_mtime_ns):
        (folder / file).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(ROOT / file, folder / file)
