import os
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import pytest

from stylevote.cache import cached, cached_folder
from stylevote.errors import ParameterError

SIZE = 100_000  # bytes of an entry: nine fit in the limit below


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("STYLEVOTE_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("STYLEVOTE_CACHE_GB", "0.001")
    return tmp_path / "cache"


def is_computed(number):
    """Ask for an entry, and tell whether it had to be made."""
    made = []
    value = bytes([number]) * SIZE
    assert cached("fits", number, lambda: made.append(number) or value, code=()) == value
    return bool(made)


def fill(numbers):
    return list(map(is_computed, numbers))


def size(folder):
    return sum(file.stat().st_size for file in folder.rglob("*") if file.is_file())


def age(cache):
    """Move every date back, so that no test depends on how finely the file system tells the time."""
    for entry in cache.glob("*/*"):
        os.utime(entry, (entry.stat().st_mtime - 10,) * 2)


def test_the_entries_used_longest_ago_go_first(cache):
    for number in range(30):
        assert is_computed(number) and not is_computed(0)
        assert size(cache) <= 1e6
        age(cache)
    assert fill([29, 28, 25, 1]) == [False, False, False, True]
    assert len(list(cache.glob("*/*.lock"))) <= 10


def test_only_our_own_entries_are_removed(cache):
    others = [cache / name for name in ("notes.txt", f"thumbnails/{'0' * 32}", "fits/mine.csv", "paper/x/data.parquet")]
    abandoned = cache / "fits" / f".{'0' * 32}.1.part"
    for file in (*others, abandoned):
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(bytes(SIZE))
        os.utime(file, (0, 0))
    fill(range(20))
    assert all(file.exists() for file in others) and not abandoned.exists()


def test_a_folder_is_removed_only_when_nobody_works_in_it():
    with cached_folder("sites", "book", 1) as folder:
        (folder / "page").write_bytes(bytes(SIZE))
        fill(range(20))
        assert (folder / "page").exists()
    fill(range(20, 40))
    assert not folder.exists()


def test_processes_that_evict_each_others_entries_get_the_right_values(cache):
    with ProcessPoolExecutor(3, get_context("fork")) as pool:
        list(pool.map(fill, [[*range(start, 40), *range(40)] for start in (0, 3, 20)]))
    is_computed(41)
    assert size(cache) <= 1e6


def test_a_folder_is_kept_only_if_it_is_whole_and_of_this_version():
    def found(version=1):
        with cached_folder("sites", "book", version) as folder:
            names = [file.name for file in folder.iterdir()]
            (folder / "page").write_text("text")
        return names, folder

    assert (found()[0], found()[0], found(2)[0], found()[0]) == ([], ["page"], [], [])
    (found()[1] / "page").write_text("damaged")
    assert found()[0] == []
    with pytest.raises(KeyboardInterrupt), cached_folder("sites", "book", 1):
        raise KeyboardInterrupt
    assert found()[0] == []


def test_a_cache_that_cannot_be_written_costs_time_only(cache):
    cache.write_text("a file is in the way")
    assert fill([1, 1]) == [True, True]
    with cached_folder("sites", "book", 1) as folder:
        (folder / "page").touch()
    assert not folder.exists()


@pytest.mark.parametrize("typed", ["2GB", "-1", "nan"])
def test_a_limit_that_is_no_size_is_refused(monkeypatch, typed):
    monkeypatch.setenv("STYLEVOTE_CACHE_GB", typed)
    with pytest.raises(ParameterError, match="STYLEVOTE_CACHE_GB"):
        is_computed(1)
