"""Folders as dictionaries from path to bytes. A file that is already right is left alone, and keeps its date."""

from collections.abc import Mapping
from pathlib import Path


def contents_of(folder: Path) -> dict[str, bytes]:
    return {name: file.read_bytes() for name, file in files_by_name(folder).items()}


def mirror(contents: Mapping[str, bytes], folder: Path) -> None:
    """Make `folder` hold these files and no other."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, file in files_by_name(folder).items():
        if name not in contents:
            file.unlink()
    for name, data in contents.items():
        write_if_changed(folder / name, data)


def write_if_changed(file: Path, data: bytes) -> None:
    if not file.is_file() or file.read_bytes() != data:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(data)


def files_by_name(folder: Path) -> dict[str, Path]:
    return {file.relative_to(folder).as_posix(): file for file in sorted(folder.rglob("*")) if file.is_file()}
