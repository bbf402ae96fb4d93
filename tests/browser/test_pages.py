"""The demo book, opened from file:// with no network."""

from urllib.parse import unquote, urlsplit

import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

pytestmark = pytest.mark.browser

PHONE = {"width": 390, "height": 800}

# Whatever reaches past the screen's edge, unless a box of its own scrolls it.
OVERFLOWING = """() => {
  const scrolls = (box) => box.tagName !== "ARTICLE" &&
    (getComputedStyle(box).overflowX !== "visible" || scrolls(box.parentElement));
  return [...document.querySelectorAll("article.bd-article *")]
    .filter((e) => e.checkVisibility() && e.getBoundingClientRect().right > innerWidth + 1 && !scrolls(e.parentElement))
    .map((e) => e.outerHTML.slice(0, 80));
}"""


def pages_of(site):
    return sorted([*site.glob("notebooks/*.html"), *site.glob("book/**/*.html")])


def test_every_page_loads_cleanly_with_its_maths_and_fits_a_phone(site, tab):
    tab.set_viewport_size(PHONE)
    formulas = 0
    for page in pages_of(site):
        tab.goto(page.as_uri())
        tab.evaluate("async () => { await window.MathJax?.startup?.promise }")
        formulas += tab.locator("article .math svg").count()
        assert tab.locator("article .math:not(:has(svg)), [data-mjx-error], [fill=red]").count() == 0, page.name
        assert tab.evaluate("[...document.images].every((image) => image.naturalWidth && image.alt)"), page.name
        assert tab.evaluate("document.documentElement.scrollWidth") <= PHONE["width"], page.name
        assert tab.evaluate(OVERFLOWING) == [], page.name
    assert formulas > 0


def test_no_table_is_clipped_on_a_laptop(site, tab):
    tab.set_viewport_size({"width": 1280, "height": 900})
    clipped = "(boxes) => boxes.filter((box) => box.scrollWidth > box.clientWidth + 1).map((box) => box.parentNode.id)"
    for page in sorted(site.glob("notebooks/*.html")):
        tab.goto(page.as_uri())
        assert tab.locator(".exhibit-scroll").evaluate_all(clipped) == []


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


def test_the_switch_changes_the_ranking_and_a_row_shows_its_interval(site, tab):
    tab.goto((site / "index.html").as_uri())
    chart = tab.locator(".exhibit-chart")
    labels = chart.locator(".role-axis-label").last
    raw = labels.text_content()
    chart.get_by_role("radio").last.check()
    expect(labels).not_to_have_text(raw)
    chart.locator(".mark-rect path").first.hover()
    expect(tab.locator("#vg-tooltip-element")).to_contain_text("95% interval")


def test_a_table_sorts_and_searches(site, tab):
    tab.goto((site / "notebooks/12_leaderboard.html").as_uri())
    table = tab.locator(".table-exhibit.long").first
    header = table.locator("th.number").last
    column = table.locator(f"td:nth-child({header.evaluate('(cell) => cell.cellIndex') + 1})[data-value]")

    def values():
        return column.evaluate_all("(cells) => cells.map((cell) => Number(cell.dataset.value))")

    first = values()
    assert len(set(first)) > 1
    for expected in (sorted(first), sorted(first, reverse=True), first):
        header.click()
        assert values() == expected

    model = table.locator("td:not(.number)").first.text_content()
    table.get_by_role("searchbox").fill(model.upper())
    shown = table.locator("tbody tr:visible").all_text_contents()
    assert 0 < len(shown) < table.locator("tbody tr").count()
    assert all(model in row for row in shown)


def test_models_are_open_and_other_code_is_one_click_away(site, tab):
    tab.goto((site / "notebooks/04_formatting.html").as_uri())
    expect(tab.locator(".cell_input", has_text="together = sv.fit(")).to_be_visible()
    code = tab.locator("details .cell_input").first
    expect(code).to_be_hidden()
    tab.locator(".cell summary").first.click()
    expect(code).to_be_visible()


def test_search_finds_a_page(site, tab):
    tab.goto((site / "search.html").as_uri() + "?q=formatting")
    expect(tab.locator("#search-results a[href*='04_formatting']").first).to_be_visible()


def test_the_menu_opens_on_a_phone(site, tab):
    tab.set_viewport_size(PHONE)
    tab.goto((site / "notebooks/04_formatting.html").as_uri())
    tab.locator(".primary-toggle:visible").click()
    expect(tab.get_by_role("link", name="References").first).to_be_in_viewport()


def test_print_has_a_still_of_the_ranking_and_no_controls(site, tab):
    tab.goto((site / "notebooks/00_overview.html").as_uri())
    expect(tab.locator(".interactive img")).to_be_hidden()
    tab.emulate_media(media="print")
    expect(tab.locator(".interactive img")).to_be_visible()
    expect(tab.locator("h1:visible")).to_have_count(1)
    expect(tab.locator(":is(.exhibit-chart, .exhibit-tools, .cell summary):visible")).to_have_count(0)
