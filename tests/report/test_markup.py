import csv
import io
import subprocess
import sys

import pandas as pd
import pytest
from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st

from stylevote.build import links
from stylevote.report import markup

texts = st.text(st.sampled_from("ab1 \n\r\t*_`$\\[](){}<>&#|!~=+-@:.,;\"'é"), min_size=1, max_size=20)


def read_csv(frame):
    return list(csv.reader(io.StringIO(markup.csv_text(frame), newline="")))


@given(texts)
def test_escaped_text_shows_as_typed(text):
    page = BeautifulSoup(markup.to_html(markup.escape(text)), "html.parser")
    assert page.get_text().strip() == markup.one_line(text)
    assert {tag.name for tag in page.find_all()} <= {"p", "span"}


@given(texts)
def test_escaped_text_is_never_taken_for_a_reference(text):
    escaped = markup.escape(f"[{text}](#exhibit-x) $$ {text} \\tag{{x}} $$")
    assert links.for_book(escaped, "notebooks/01", ()) == escaped


def test_jupyterlab_typesets_maths_but_not_names():
    shown = markup.to_html(f"$a_1 < b_1$ and {markup.escape('$1$')}")
    assert "$a_1 &lt; b_1$" in shown
    assert "<span>$</span>1<span>$</span>" in shown


@given(texts)
def test_no_text_cell_or_header_is_a_formula(text):
    for dtype in ("str", object, "category"):
        header, row = read_csv(pd.DataFrame({text: pd.Series([text], dtype=dtype), "n": [1]}))
        for cell in (header[0], row[0]):
            assert not cell.lstrip().startswith(("=", "+", "-", "@")) or float(cell) == float(text)


def test_numbers_stay_numbers_and_missing_stays_empty():
    frame = pd.DataFrame({"model": ["=1+1", None], "move": [-1.5, None], "mixed": [-2, "-x"]})
    frame["rank"] = pd.array([-3, None], dtype="Int64")
    assert read_csv(frame)[1:] == [["'=1+1", "-1.5", "-2", "-3"], ["", "", "'-x", ""]]
    assert frame["model"][0] == "=1+1"


def test_a_name_that_could_not_be_a_file_is_refused():
    with pytest.raises(ValueError, match="named with letters"):
        markup.ref("../x")


def test_the_toolkit_imports_its_libraries_late():
    code = """
import sys
import stylevote.report.markup, stylevote.report.blocks
assert "pandas" not in sys.modules
import stylevote.report.charts
assert not {"matplotlib", "seaborn"} & set(sys.modules)
"""
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
