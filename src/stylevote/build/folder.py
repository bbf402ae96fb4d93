"""The folder that a book is written to, and replacing one book by the next without losing anything.

A new book is drafted in a hidden folder. One rename declares it ready; a few more move the old book out and then the
new one in, so the two are never mixed. If a kill lands among those renames, the next build completes them.
"""

import json
import shutil
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path

from filelock import FileLock, Timeout

from stylevote.cache import file_digest
from stylevote.console import say
from stylevote.errors import OutputError
from stylevote.output import refuse_overwrite

RECORD = ".stylevote.json"
ENTRIES = ("html", "notebooks", "tables", "figures", "results.csv", RECORD)


@dataclass(frozen=True)
class Record:
    """What stylevote last wrote in a folder."""

    key: str = ""
    pages: dict[str, str] = field(default_factory=dict)  # section -> key
    files: dict[str, str] = field(default_factory=dict)  # path -> SHA-256

    @classmethod
    def of(cls, folder: Path) -> "Record":
        try:
            return cls(**json.loads((folder / RECORD).read_bytes()))
        except (OSError, ValueError, TypeError):
            return cls()

    def vouches_for(self, folder: Path, name: str) -> bool:
        """Whether this file is there, exactly as it was written."""
        file = folder / name
        return name in self.files and file.is_file() and not file.is_symlink() and file_digest(file) == self.files[name]


class BookFolder:
    def __init__(self, path: Path, inputs: Iterable[Path]) -> None:
        self.path = path
        self._inputs = list(inputs)
        self._work = path / ".stylevote"

    def holds(self, key: str) -> bool:
        record = Record.of(self.path)
        return record.key == key and self._is_settled() and all(record.vouches_for(self.path, n) for n in record.files)

    def refuse_unsafe(self) -> None:
        """Stop if a new book would take the place of an input, or of anything that stylevote did not write."""
        if not self._is_settled():
            return  # checked again under the lock
        record = Record.of(self.path)
        refuse_overwrite(self.path, self._inputs, Path.is_dir)
        for entry in ENTRIES:
            refuse_overwrite(self.path / entry, self._inputs, lambda path: bool(record.key) and not path.is_symlink())
        inputs = {given.resolve() for given in self._inputs}
        for name in record.files:
            file = self.path / name
            if file.resolve() in inputs:
                raise OutputError(f"Will not replace {file}: it is an input. Choose another folder.")
            if file.exists() and not record.vouches_for(self.path, name):
                raise OutputError(f"Will not replace {file}: it changed after stylevote wrote it. Move or delete it.")

    @contextmanager
    def drafting(self) -> Iterator[Path]:
        """Yield an empty folder to write the next book in. Other builds of this folder wait."""
        draft = self._work / "draft"
        try:
            self._work.mkdir(parents=True, exist_ok=True)
            with self._lock():
                self._settle()
                self.refuse_unsafe()
                shutil.rmtree(draft, ignore_errors=True)
                draft.mkdir()
                try:
                    yield draft
                finally:
                    shutil.rmtree(draft, ignore_errors=True)
        except OSError as error:
            raise OutputError(f"Cannot write the book in {self.path}: {error.strerror or error}.") from error

    def publish(self, draft: Path, key: str, pages: dict[str, str]) -> None:
        self.refuse_unsafe()
        previous = Record.of(self.path)
        files = {name: file_digest(draft / name) for name in _files(draft)}
        for new in draft.rglob("*"):
            name = new.relative_to(draft).as_posix()
            if name not in previous.files:
                refuse_overwrite(self.path / name, (), _is_folder if new.is_dir() else lambda _: False)
        (draft / RECORD).write_text(json.dumps(asdict(Record(key, pages, files)), indent=1), encoding="utf-8")
        draft.rename(self._work / "ready")
        self._settle()

    def _lock(self) -> AbstractContextManager[object]:
        lock = FileLock(self._work / "lock")
        try:
            return lock.acquire(timeout=0)
        except Timeout:
            say(f"Waiting for another build of {self.path}.")
            return lock.acquire()

    def _is_settled(self) -> bool:
        return not any((self._work / stage).exists() for stage in ("ready", "old"))

    def _settle(self) -> None:
        """Put a ready book in place. Stopped at any step, it can be called again."""
        ready, leaving, old = (self._work / stage for stage in ("ready", "leaving", "old"))
        if ready.exists():
            if not old.exists():
                _move(self.path, leaving, ENTRIES)
                leaving.rename(old)
            _move(ready, self.path, ENTRIES)
            ready.rmdir()
        if old.exists():
            record = Record.of(old)
            _move(old, self.path, [name for name in _files(old) if name != RECORD and name not in record.files])
            old.rename(self._work / "trash")  # in one step, or the files could outlive their record
        shutil.rmtree(self._work / "trash", ignore_errors=True)


def _is_folder(path: Path) -> bool:
    return path.is_dir() and not path.is_symlink()


def _files(folder: Path) -> list[str]:
    return [path.relative_to(folder).as_posix() for path in sorted(folder.rglob("*")) if not _is_folder(path)]


def _move(origin: Path, target: Path, names: Iterable[str]) -> None:
    target.mkdir(exist_ok=True)
    for name in names:
        if (origin / name).exists() or (origin / name).is_symlink():
            (target / name).parent.mkdir(parents=True, exist_ok=True)
            (origin / name).rename(target / name)
