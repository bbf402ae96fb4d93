import nbformat
import pandas as pd
import pytest
import yaml
from bs4 import BeautifulSoup
from nbformat import v4
from rendered_book import render_book, showing

from stylevote.build import links
from stylevote.errors import StylevoteError
from stylevote.report import charts, markup
from stylevote.report.blocks import Figure, Note, Table, Text
from stylevote.resources import ROOT

PROSE = r"""# 4.1 Formatting

$$ p = \sigma(x) \tag{model} $$

Equation [(model)](#equation-model) is from [Bradley and Terry](../book/references.md#bradley1952). See
[the data](02_data.ipynb) and [depth](06_depth.ipynb#turns).
"""


@pytest.fixture(scope="module")
def book(tmp_path_factory, awkward_names):
    folder = tmp_path_factory.mktemp("render")
    frame = pd.DataFrame({"label": awkward_names, "value": -1.5})
    escaped = [markup.escape(name) for name in awkward_names]
    listed = " ".join(escaped)
    formatting = [
        v4.new_markdown_cell(PROSE),
        v4.new_code_cell('source = "demo"', metadata={"tags": ["parameters"]}),
        v4.new_code_cell('source = "votes.csv"', metadata={"tags": ["injected-parameters"]}),
        showing(
            Text("## Names\n\n" + "\n\n".join(escaped)),
            Note(listed, listed, "warning"),
            Text(f"See {markup.ref('names')} and {markup.ref('bars')}."),
            Table("names", frame, listed),
            Figure("bars", charts.bars(frame, "x"), listed, 'Bars, "all" <equal>'),
        ),
        v4.new_code_cell("print('printed')", outputs=[v4.new_output("stream", text="printed")]),
    ]
    data = [v4.new_markdown_cell("# 2 Data"), showing(Table("names", frame.head(1), "First"))]
    return render_book(folder, {"02_data": data, "04_formatting": formatting})


@pytest.fixture(scope="module")
def page(book):
    return BeautifulSoup((book / "html/notebooks/04_formatting.html").read_text("utf-8"), "html.parser").article


def test_names_show_as_typed_everywhere(page, awkward_names):
    listed = " ".join(awkward_names)
    assert [p.text for p in page.select("#names > p")][: len(awkward_names)] == awkward_names
    assert [cell.text for cell in page.select("td:first-child")] == awkward_names
    assert [element.text for element in page.select(".caption-text, .warning p")] == [listed] * 4
    assert page.img["alt"] == 'Bars, "all" <equal>'
    assert page.select("script, #names .math") == []


def test_references_are_numbered_through_the_book_and_lead_to_their_targets(page):
    targets = {link.text: link["href"] for link in page.select("a.reference")}
    assert page.select_one(targets["Table 2"]).table
    assert page.select_one(targets["Figure 1"]).img
    assert r"\sigma(x)" in page.select_one(targets["(1)"]).text
    assert targets["Bradley and Terry"] == "../book/references.html#bradley1952"


def test_a_subset_keeps_the_links_that_it_can(book, page):
    assert page.find("a", string="the data")["href"] == "02_data.html"
    assert "and depth." in page.text and not page.find("a", string="depth")
    assert "notebooks/02_data.html" in (book / "html/index.html").read_text("utf-8")


def test_only_tagged_code_is_folded_and_other_outputs_are_kept(page):
    assert [bool(code.find_parent("details")) for code in page.select(".cell_input")] == [False, False, True, False]
    assert page.select_one(".cell_output").text.strip() == "printed"


def test_tables_figures_and_the_notebook_are_offered_as_files(book, page):
    table, notebook = (book / "html/notebooks" / link["href"] for link in page.select("a[download]"))
    assert table.read_bytes() == (book / "tables/04_formatting-names.csv").read_bytes()
    assert "\n'=1+1,-1.5\n" in table.read_text("utf-8")
    assert nbformat.read(notebook, 4).cells[0].source == PROSE
    assert [file.name for file in (book / "figures").iterdir()] == ["04_formatting-bars.svg"]


def test_no_file_names_a_folder_of_this_machine(book):
    folders = [book.parent.as_posix().encode(), b"site-packages", ROOT.as_posix().encode() + b"/src"]
    files = [file for file in book.rglob("*") if file.is_file()]
    assert [file for file in files if any(folder in file.read_bytes() for folder in folders)] == []


def test_the_demo_keeps_the_books_own_words_and_every_caption_to_rename_exists(book):
    settings, toc = (yaml.safe_load((ROOT / name).read_bytes()) for name in ("_config.yml", "_toc.yml"))
    sidebar = BeautifulSoup((book / "html/notebooks/02_data.html").read_text("utf-8"), "html.parser")
    assert sidebar.select_one(".logo__title").text == settings["title"]
    assert sidebar.select_one("nav .caption-text").text in (captions := {part["caption"] for part in toc["parts"]})
    assert settings["own_votes"]["captions"].keys() <= captions


def test_a_warning_fails_the_build_in_one_line(tmp_path):
    cells = [v4.new_markdown_cell(f"# Data\n\n{markup.ref('nowhere')} [typo](03_metods.ipynb)")]
    with pytest.raises(StylevoteError, match=r"^[^\n]*notebooks/02_data[^\n]*nowhere[^\n]*$") as caught:
        render_book(tmp_path, {"02_data": cells})
    assert "03_metods" in str(caught.value)
    assert not (tmp_path / "out").exists()


def test_a_name_used_twice_on_a_page_is_refused(tmp_path):
    table = Table("twice", pd.DataFrame({"x": [1]}), "Caption")
    with pytest.raises(StylevoteError, match="two tables or figures named 'twice'"):
        render_book(tmp_path, {"02_data": [showing(table, table)]})


@pytest.mark.parametrize(
    "markdown", ["`[a](06_depth.ipynb)`", "```python\nx[a](06_depth.ipynb)\n```", "[a](https://example.org/#exhibit-a)"]
)
def test_code_and_outside_links_are_left_alone(markdown):
    assert links.for_book(markdown, "notebooks/02_data", {"notebooks/06_depth"}) == markdown


def test_a_link_after_a_role_is_still_seen():
    markdown = "{cite}`a` [b](06_depth.ipynb) `c` `{d}` [e](06_depth.ipynb) `f`"
    assert links.for_book(markdown, "notebooks/02_data", {"notebooks/06_depth"}) == "{cite}`a` b `c` `{d}` e `f`"


def test_the_contents_list_every_page_and_no_other():
    toc = yaml.safe_load((ROOT / "_toc.yml").read_bytes())
    listed = {toc["root"], *(chapter["file"] for part in toc["parts"] for chapter in part["chapters"])}
    pages = [*ROOT.glob("notebooks/*.py"), *ROOT.glob("book/**/*.md")]
    assert listed == {page.relative_to(ROOT).with_suffix("").as_posix() for page in pages}
