"""The demo book, opened from file:// with no network."""

import io
import re
from urllib.parse import unquote, urlsplit

import nbformat
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

pytestmark = pytest.mark.browser

# Whatever reaches past the screen's edge, unless a box of its own scrolls it under a shadow that says so.
CUT_UNSEEN = """() => {
  const hasCue = (box) => getComputedStyle(box).backgroundAttachment.includes("local");
  const isCut = (e) => e.scrollWidth > e.clientWidth + 2 && getComputedStyle(e).overflowX !== "visible";
  const scrolls = (box) => box.tagName !== "ARTICLE" && (hasCue(box) || scrolls(box.parentElement));
  return [...document.querySelectorAll("article.bd-article *:not(mjx-assistive-mml, mjx-assistive-mml *)")]
    .filter((e) => e.checkVisibility() && (isCut(e) || e.getBoundingClientRect().right > innerWidth + 1) && !scrolls(e))
    .map((e) => e.outerHTML.slice(0, 80));
}"""
NUMBER = re.compile(r"\d[\d,]*(?:\.(\d+))?")


def pages_of(site):
    return sorted([*site.glob("notebooks/*.html"), *site.glob("book/**/*.html")])


def test_every_page_loads_cleanly_with_its_maths_and_fits_a_phone(site, phone):
    formulas = 0
    for page in pages_of(site):
        phone.goto(page.as_uri())
        phone.evaluate("async () => { await window.MathJax?.startup?.promise }")
        formulas += phone.locator("article .math svg").count()
        assert phone.locator("article .math:not(:has(svg)), [data-mjx-error], [fill=red]").count() == 0, page.name
        assert phone.evaluate("[...document.images].every((image) => image.naturalWidth && image.alt)"), page.name
        assert phone.evaluate("document.documentElement.scrollWidth <= innerWidth"), page.name
        assert phone.evaluate(CUT_UNSEEN) == [], page.name
    assert formulas > 0


def test_on_a_phone_the_scorecard_shows_both_figures(site, phone):
    phone.goto((site / "notebooks/11_scorecard.html").as_uri())
    box = phone.locator(".long .exhibit-scroll").first
    box.scroll_into_view_if_needed()
    for header in ("Paper", "This run"):
        expect(box.get_by_role("button", name=header).first).to_be_in_viewport(ratio=0.95)


def test_no_table_and_no_code_is_clipped_on_a_laptop(site, tab):
    clipped = "(boxes) => boxes.filter((box) => box.scrollWidth > box.clientWidth + 1).map((box) => box.parentNode.id)"
    for page in sorted(site.glob("notebooks/*.html")):
        tab.goto(page.as_uri())
        assert tab.locator(".exhibit-scroll, .cell_input pre").evaluate_all(clipped) == [], page.name


def test_no_link_is_broken(site):
    pages = {page.resolve(): BeautifulSoup(page.read_text("utf-8"), "html.parser") for page in pages_of(site)}
    ids = {page: {tag["id"] for tag in soup.select("[id]")} for page, soup in pages.items()}
    broken = []
    for page, soup in pages.items():
        for link in soup.select("a[href]"):
            address = urlsplit(link["href"])
            if address.scheme:
                continue
            target = (page.parent / unquote(address.path)).resolve() if address.path else page
            if not target.is_file() or (address.fragment and unquote(address.fragment) not in ids[target]):
                broken.append((page.name, link["href"]))
    assert len(pages) > 1
    assert broken == []


def test_every_download_has_its_tables_rows_and_columns_as_numbers(site):
    soups = (BeautifulSoup(page.read_text("utf-8"), "html.parser") for page in site.glob("notebooks/*.html"))
    exhibits = [exhibit for soup in soups for exhibit in soup.select(".table-exhibit")]
    assert len(exhibits) > 20
    for exhibit in exhibits:
        text = (site / "notebooks" / exhibit.select_one("a[download]")["href"]).read_text("utf-8")
        saved = pd.read_csv(io.StringIO(text), dtype=str, keep_default_na=False)
        assert set(saved.pop(saved.columns[-1])) == {exhibit.select("figcaption em")[-1].text.removesuffix(".")}
        rows = [row.select("td") for row in exhibit.select("tbody tr")]
        # A column of the page is one of the file, with its unit, followed by any that hold its interval or verdict.
        names = [name for name in saved if not re.search(r", (low|high|significant|unit)$", name)]
        for header, name, cells in zip(exhibit.select("th"), names, zip(*rows, strict=True), strict=True):
            assert re.fullmatch(rf"{re.escape(header.text)}( \(.+\))?", name) and "_" not in name, exhibit["id"]
            ends = [saved[end] for end in (name, f"{header.text}, low", f"{header.text}, high") if end in saved]
            for cell, *values in zip(cells, *ends, strict=True):
                assert says(cell, *values), (exhibit["id"], name, cell.text, values)


def says(cell, value, *interval):
    """Whether a cell of the page shows these values of the file, but for rounding."""
    is_label = "row-name" in cell["class"] or any(map(str.isalpha, cell.text))  # "5%", "80 prompts"
    if not cell.has_attr("data-value") or (is_label and cell.text == value):
        return cell.text == {"": "–", "True": "yes", "False": "no"}.get(value, value)
    if cell.text.startswith("<"):
        return 0 <= float(value) <= float(cell["data-value"]) + 0.001
    numbers = [number for number in map(float, filter(None, (value, *interval))) if abs(number) < 1e12]
    assert cell.text.count("unbounded") <= len([*filter(None, (value, *interval))]) - len(numbers)
    shown = list(NUMBER.finditer(cell.text))
    return len(shown) == len(numbers) and all(
        abs(float(digits[0].replace(",", "")) - abs(number)) <= 0.51 / 10 ** len(digits[1] or "")
        for digits, number in zip(shown, numbers, strict=True)
    )


def test_each_download_saves_a_file_and_leaves_the_page_open(site, built_book, tab):
    def saved(link):
        address = tab.url
        with tab.expect_download() as saving:
            link.click()
        assert tab.url == address and len(tab.context.pages) == 1
        return saving.value.suggested_filename, saving.value.path().read_bytes()

    tab.goto((site / "notebooks/04_formatting.html").as_uri())
    name, notebook = saved(tab.get_by_role("link", name="Download this page as a notebook"))
    assert (name, notebook) == ("04_formatting.ipynb", (built_book / "notebooks" / name).read_bytes())
    nbformat.validate(nbformat.reads(notebook.decode(), 4))
    name, table = saved(tab.get_by_role("link", name="Download CSV").first)
    assert table == (built_book / "tables" / name).read_bytes()
    for page in ("notebooks/04_formatting.ipynb", "book/manual/commands.md"):
        tab.goto((site / page).with_suffix(".html").as_uri())
        tab.get_by_role("button", name="Download this page").click()
        assert saved(tab.locator(".btn-download-source-button"))[1] == (site / "_sources" / page).read_bytes()


def test_models_are_open_and_other_code_is_one_click_away(site, tab):
    tab.goto((site / "notebooks/04_formatting.html").as_uri())
    expect(tab.locator(".cell_input", has_text="together = sv.fit(")).to_be_visible()
    code = tab.locator("details .cell_input").first
    expect(code).to_be_hidden()
    tab.locator(".cell summary").first.click()
    expect(code).to_be_visible()


def test_search_finds_the_definition_of_mattr_first_and_a_model_in_the_leaderboard(site, tab):
    first = tab.locator("#search-results li").first
    tab.goto((site / "search.html").as_uri() + "?q=MATTR")
    expect(first.locator("p")).to_contain_text(re.compile(r"mattr.*window", re.IGNORECASE))
    model = pd.read_csv(site / "tables/12_leaderboard-leaderboard.csv")["Model"].iloc[-1]
    tab.goto((site / "search.html").as_uri() + f"?q={model}")
    expect(first.get_by_role("link")).to_contain_text("Leaderboard")
    expect(first.locator("p")).to_contain_text(model)


def test_the_menu_opens_on_a_phone(site, phone):
    phone.goto((site / "notebooks/04_formatting.html").as_uri())
    phone.locator(".primary-toggle:visible").tap()
    expect(phone.get_by_role("link", name="References").first).to_be_in_viewport()


def test_print_has_the_ranking_and_no_controls(site, tab):
    tab.goto((site / "index.html").as_uri())
    expect(tab.locator(".ranking input").first).to_be_visible()
    tab.emulate_media(media="print")
    expect(tab.locator(".ranking summary").first).to_be_visible()
    expect(tab.locator("h1:visible")).to_have_count(1)
    expect(tab.locator("article :is(input, .download-file, .cell summary):visible")).to_have_count(0)
