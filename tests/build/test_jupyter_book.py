"""`jupyter-book build .`, typed in a copy of the book that is cut down to two small chapters."""

import subprocess

import pytest
from bs4 import BeautifulSoup

from stylevote.build.manuscript import copy_manuscript


@pytest.fixture
def copy(tmp_path):
    copy_manuscript(folder := tmp_path / "my book")
    for file in folder.glob("notebooks/[0-9]*"):
        if file.name in ("00_overview.py", "12_leaderboard.py"):
            file.write_text(
                file.read_text("utf-8").replace("\nsource = ", "\ndemo_battles = 4000\nsource = ", 1), "utf-8"
            )
        else:
            file.unlink()
    return folder


@pytest.fixture
def jupyter_book(copy, installed):
    def run(*arguments):
        line = ["jupyter-book", "build", *arguments]
        return subprocess.run(line, cwd=copy, env=installed(), capture_output=True, encoding="utf-8")

    return run


def test_it_gives_the_book_with_its_results_and_no_warning(copy, jupyter_book):
    done = jupyter_book(".", "-W", "-n")
    assert done.returncode == 0, done.stderr
    pages = copy / "_build" / "html" / "notebooks"
    page = BeautifulSoup((pages / "12_leaderboard.html").read_text("utf-8"), "html.parser")
    assert len(page.select("tbody tr")) > 10 and "Simulated votes" in page.text
    offered = [pages / link["href"] for link in page.select("a.download-file, a.exhibit-still")]
    assert len(offered) > 2 and all(file.is_file() for file in offered)
    assert "data-ranking" in (pages / "00_overview.html").read_text("utf-8")
    assert (pages.parent / "index.html").is_file() and (pages.parent / "book/manual/commands.html").is_file()


def test_a_failure_is_one_line(copy, jupyter_book):
    one_page = jupyter_book("notebooks/12_leaderboard.py")
    (copy / "notebooks" / "77_unlisted.py").touch()
    for done, cause in ((one_page, "stylevote build --only"), (jupyter_book("."), "is not in _toc.yml")):
        assert done.returncode == 1 and cause in done.stderr and done.stderr.count("\n") == 1, done.stderr
