import os
import subprocess
import sys
from itertools import count
from pathlib import Path

import pytest
from filelock import FileLock
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=30, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def private_folders(tmp_path_factory):
    """Tests never read or fill the user's cache, nor touch their secret."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("STYLEVOTE_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("STYLEVOTE_CONFIG", str(tmp_path_factory.mktemp("config")))
        yield


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    """Call it to forget every result, so that the next one is computed."""
    folders = (tmp_path / f"cache-{number}" for number in count())
    return lambda: monkeypatch.setenv("STYLEVOTE_CACHE", str(next(folders)))


@pytest.fixture(scope="session")
def fixtures():
    return Path(__file__).parent / "fixtures"


@pytest.fixture(scope="session")
def real():
    """The folder of other people's real data, which the project may not ship."""
    folder = os.environ.get("STYLEVOTE_TEST_DATA")
    if not folder or not (Path(folder) / "llmfao.parquet").exists():
        pytest.skip("set STYLEVOTE_TEST_DATA to the folder of real test data")
    return Path(folder)


@pytest.fixture(scope="session")
def installed():
    """The environment of a user who has put the project's commands on the path."""
    return lambda: os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}


@pytest.fixture(scope="session")
def command(installed):
    """Run `stylevote` as a user does."""

    def run(*arguments, cwd=None, **variables):
        line = ["stylevote", *map(str, arguments)]
        return subprocess.run(line, cwd=cwd, env=installed() | variables, capture_output=True, encoding="utf-8")

    return run


@pytest.fixture(scope="session")
def built_book(tmp_path_factory, command):
    """The output folder of one small build of the whole book on the demo. Read it; do not change it."""
    root = tmp_path_factory.getbasetemp()
    shared = root.parent if "PYTEST_XDIST_WORKER" in os.environ else root
    small = ("-p", "demo_battles", 4000, "-p", "n_bootstrap", 40, "-p", "n_arenas", 10)
    with FileLock(shared / "book.lock"):  # the first worker builds it, and the others find nothing to do
        done = command("build", "--out", shared / "book", *small, cwd=shared)
    assert done.returncode == 0, done.stderr
    return shared / "book"


@pytest.fixture(scope="session")
def awkward_names():
    """Names that mean something to HTML, Markdown, MyST, TeX, a spreadsheet or a font."""
    return [
        "<script>alert(1)</script>",
        "a|b",
        "*x*",
        "$1$",
        r"$\frac$",
        r"\(x\)",
        "{ref}`x`",
        "=1+1",
        "a--b",
        '"q"',
        "it's...",
        "www.x.com",
        "1. x",
        "# x",
        "[x](#exhibit-x)",
        "&amp;",
        ":::::::::",
        "_x_",
        "通义千问 😀",
    ]
