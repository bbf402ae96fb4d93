"""A disk cache keyed on content and on code, so that an entry is never stale."""

import hashlib
import json
import os
import pickle
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import xxhash
from platformdirs import user_cache_path

from stylevote.cache_limit import lock_of, make_room_for
from stylevote.errors import OutputError
from stylevote.output import replacing
from stylevote.resources import PACKAGE

if TYPE_CHECKING:
    import numpy as np

T = TypeVar("T")

_SEAL_BYTES = xxhash.xxh3_128().digest_size
_FOLDER_SEAL = ".seal"
_LIBRARIES = ["numpy", "scipy", "pandas", "pyarrow", "scikit_learn", "statsmodels", "chardet"]
_LIBRARIES += ["pyromark", "pyphen", "regex", "stopwordsiso"]


def cache_dir() -> Path:
    return Path(os.environ.get("STYLEVOTE_CACHE") or user_cache_path("stylevote"))


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def digest(key: object) -> str:
    """A short hash of anything that JSON can hold."""
    return hashlib.sha256(json.dumps(key, sort_keys=True).encode()).hexdigest()[:32]


def array_digest(*arrays: "np.ndarray") -> str:
    """A short hash of the arrays' content, quick enough for millions of battles."""
    found = xxhash.xxh3_128()
    for array in arrays:
        found.update(f"{array.dtype}{array.shape}".encode())
        found.update(array.ravel().view("u1").data)
    return found.hexdigest()


@cache
def code_version(*packages: str) -> str:
    """A hash of the named subpackages, the modules that they all share, and the libraries behind results."""
    files = [PACKAGE / f"{name}.py" for name in ("features", "provenance", "parameters")]
    files += [file for package in packages for file in sorted((PACKAGE / package).rglob("*.py"))]
    libraries = [name for name in installed_libraries() if name.partition("-")[0] in _LIBRARIES]
    return digest([*map(file_digest, files), *libraries])


@cache
def installed_libraries() -> list[str]:
    """Names such as `numpy-2.4.6.dist-info`. Listing these folders is far quicker than reading their metadata."""
    return sorted({info.name.lower() for folder in sys.path for info in Path(folder).glob("*.*-info")})


def cached(kind: str, key: object, compute: Callable[[], T], *, code: tuple[str, ...]) -> T:
    """Return `compute()`, stored under `key` and the version of the subpackages in `code`.

    Processes that want the same entry wait for the first. A damaged entry is computed again, and a cache that cannot
    be written costs time only.
    """
    path = cache_dir() / kind / digest([key, code_version(*code)])
    with ExitStack() as stack:
        with suppress(OSError):
            stack.enter_context(lock_of(path))
            stored = memoryview(path.read_bytes())
            if xxhash.xxh3_128_digest(stored[_SEAL_BYTES:]) == stored[:_SEAL_BYTES]:
                _mark_used(path)
                return pickle.loads(stored[_SEAL_BYTES:])
        value = compute()
        payload = pickle.dumps(value, pickle.HIGHEST_PROTOCOL)
        with suppress(OutputError), replacing(path) as scratch, scratch.open("wb") as file:
            file.writelines([xxhash.xxh3_128_digest(payload), payload])
        make_room_for(path)
        return value


@contextmanager
def cached_folder(kind: str, key: object, version: object) -> Iterator[Path]:
    """Yield a folder to work in, while others who want it wait.

    It holds what its last user left, if they had the same `version`, ended well, and nothing has touched it since.
    Otherwise it is empty. If the cache cannot be written, it is a temporary one.
    """
    folder = (cache_dir() / kind / digest(key)).resolve()
    with ExitStack() as stack:
        try:
            stack.enter_context(lock_of(folder))
            folder.mkdir(exist_ok=True)
            (seal := folder / _FOLDER_SEAL).touch()
            is_whole = seal.read_bytes() == _folder_seal(folder, version)
            seal.unlink()
            if not is_whole:
                shutil.rmtree(folder)
                folder.mkdir()
        except OSError:
            yield Path(stack.enter_context(tempfile.TemporaryDirectory())).resolve()
            return
        try:
            yield folder
            (folder / _FOLDER_SEAL).write_bytes(_folder_seal(folder, version))
        finally:
            make_room_for(folder)


def _folder_seal(folder: Path, version: object) -> bytes:
    files = {str(file): file.stat() for file in folder.rglob("*") if file.is_file() and file.name != _FOLDER_SEAL}
    return digest([version, {name: (status.st_size, status.st_mtime_ns) for name, status in files.items()}]).encode()


def _mark_used(entry: Path) -> None:
    with suppress(OSError):
        os.utime(entry)
