"""Keeping the cache within its size limit, by removing the entries that were used longest ago.

An entry is a file or a folder, `<cache>/<kind>/<digest>`. Whoever uses one holds its lock, and sets its date.
"""

import math
import os
import shutil
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from filelock import FileLock

from stylevote.errors import ParameterError

DEFAULT_GIGABYTES = 2.0
_SLACK = 0.05  # of the limit: a sweep frees this much, and the next one comes when as much has been written
_BLOCK = 4096  # bytes that even a small file takes on disk
_MARK = ".stylevote"  # in each folder of entries, since the cache's own folder may hold other people's files too
_DIGEST = "[0-9a-f]" * 32
_ABANDONED_AFTER = 24 * 3600  # seconds


def lock_of(entry: Path) -> FileLock:
    if not (mark := entry.with_name(_MARK)).exists():
        entry.parent.mkdir(parents=True, exist_ok=True)
        mark.touch()
    return FileLock(entry.with_suffix(".lock"))


def make_room_for(entry: Path) -> None:
    """Count an entry that was just written, and sweep the cache if it may have passed its limit."""
    cache, limit = entry.parent.parent, _limit()
    # Looking at every entry is slow, so all processes share a tally: a file that grows by a byte for each block.
    tally = cache / ".written"
    with suppress(OSError):
        with tally.open("ab") as file:
            file.write(b"." * (_size(entry) // _BLOCK))
            written = file.tell() * _BLOCK
        if written > _SLACK * limit:
            tally.write_bytes(b"")
            _sweep(cache, (1 - _SLACK) * limit)


def _limit() -> float:
    typed = os.environ.get("STYLEVOTE_CACHE_GB") or DEFAULT_GIGABYTES
    with suppress(ValueError):
        if float(typed) >= 0:
            return float(typed) * 1e9
    raise ParameterError(f"STYLEVOTE_CACHE_GB cannot be {typed!r}: write a number of gigabytes, such as 0.5 or 10.")


def _sweep(cache: Path, room: float) -> None:
    entries = sorted(_entries(cache))
    excess = sum(size for _, size, _ in entries) - room
    for used, size, entry in entries:
        if excess <= 0:
            return
        # An entry that is in use stays, as does one that was used since it was listed.
        with suppress(OSError), lock_of(entry).acquire(timeout=0):
            if entry.stat().st_mtime_ns == used:
                excess -= size
                if entry.is_dir():
                    shutil.rmtree(entry)  # its lock file stays: two holders of a folder would spoil each other's work
                else:
                    entry.unlink()
                    entry.with_suffix(".lock").unlink()  # at worst two processes compute the same file


def _entries(cache: Path) -> Iterator[tuple[int, int, Path]]:
    """When each was last used, and its size. What killed processes left half written is removed on the way."""
    for kind in (mark.parent for mark in cache.glob(f"*/{_MARK}")):
        for scratch in kind.glob(f".{_DIGEST}.*.part"):
            with suppress(OSError):
                if time.time() - scratch.stat().st_mtime > _ABANDONED_AFTER:
                    scratch.unlink()
        for entry in kind.glob(_DIGEST):
            with suppress(OSError):  # another process has just removed it
                yield entry.stat().st_mtime_ns, _size(entry), entry


def _size(entry: Path) -> int:
    files = entry.rglob("*") if entry.is_dir() else [entry]
    return sum(math.ceil(file.stat().st_size / _BLOCK) * _BLOCK for file in files)
