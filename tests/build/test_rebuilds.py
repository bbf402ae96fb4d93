"""A site that Sphinx only updates is the same as one that it makes afresh."""

import base64
import re
import shutil

import pandas as pd
import pytest
from nbformat import v4
from rendered_book import render_book, showing

from stylevote.build.mirror import contents_of
from stylevote.errors import StylevoteError
from stylevote.report.blocks import Table


def pages(title="Data", section="Turns", tables=1, value=1, caption="Rows", plot=b"one"):
    data = [Table(f"t{number}", pd.DataFrame({"x": [value]}), caption) for number in range(tables)]
    image = v4.new_output("display_data", {"image/png": base64.b64encode(plot).decode()})
    links = "[Turns](02_data.ipynb#turns), {ref}`02_data-t0` and {numref}`02_data-t0`."
    return {
        "00_overview": [v4.new_markdown_cell("# Front")],
        "02_data": [
            v4.new_markdown_cell(f"# {title}\n\n## {section}"),
            showing(*data),
            v4.new_code_cell("plot()", outputs=[image]),
        ],
        "04_formatting": [
            v4.new_markdown_cell(f"# Formatting\n\n{links}"),
            showing(Table("own", pd.DataFrame({"x": [0]}), "Its own")),
        ],
    }


def files_of(book):
    """Without the stamps on stylesheets, one of which Sphinx adds only once the file is there."""
    return {name: re.sub(rb"\.css\?v=\w+", b".css", data) for name, data in contents_of(book).items()}


@pytest.fixture
def rebuild(tmp_path, empty_cache):
    empty_cache()

    def run(**changes):
        shutil.rmtree(tmp_path / "out", ignore_errors=True)
        return files_of(render_book(tmp_path, pages(**changes)))

    return run


def test_only_the_changed_page_is_written_and_nothing_of_its_past_stays(rebuild, tmp_path):
    rebuild()
    (site,) = tmp_path.glob("cache-*/sites/*/_build/html")
    written = (site / "notebooks/04_formatting.html").stat().st_mtime_ns
    updated = rebuild(value=2, plot=b"two")
    assert (site / "notebooks/04_formatting.html").stat().st_mtime_ns == written
    assert updated == files_of(render_book(tmp_path, pages(value=2, plot=b"two"), out="fresh"))


def test_other_pages_follow_a_title_a_caption_a_number_and_a_lost_heading(rebuild):
    def formatting(book):
        return book["html/notebooks/04_formatting.html"].decode()

    assert "Table 3" in formatting(rebuild(tables=2))
    fewer = rebuild()
    assert "Table 3" not in formatting(fewer) and not any("-t1" in name for name in fewer)
    assert "Counts" in formatting(rebuild(caption="Counts"))
    assert "Renamed" in formatting(rebuild(caption="Counts", title="Renamed"))
    for _ in range(2):  # a failure is not forgotten by the next build
        with pytest.raises(StylevoteError, match="turns"):
            rebuild(caption="Counts", title="Renamed", section="Depth")
