"""The ranking, the tables and the search, used as a reader does, in a book of 116 models opened from file://."""

import io

import pandas as pd
import pytest
from playwright.sync_api import expect
from pypdf import PdfReader

pytestmark = pytest.mark.browser

FROM_THE_TOP = """(all) => all.sort((a, b) => a.getBoundingClientRect().top - b.getBoundingClientRect().top)
  .map((one) => one.innerText)"""
SCROLL_TO_THE_MIDDLE = "(box) => box.scrollIntoView({block: 'center', behavior: 'instant'})"


def front(tab, arena):
    tab.goto((arena / "00_overview.html").as_uri())
    return tab.locator(".ranking")


def leaderboard(tab, arena):
    tab.goto((arena / "12_leaderboard.html").as_uri())
    return tab.locator(".table-exhibit").first


def listed(ranking, part="model"):
    return ranking.locator(f"summary .{part}:visible").evaluate_all(FROM_THE_TOP)


def rows(table):
    return table.locator("tbody tr:visible")


def leave_and_come_back(tab):
    tab.locator("article p a.reference").first.click()
    tab.wait_for_load_state()
    tab.go_back()


def printed(tab):
    return [" ".join(page.extract_text().split()) for page in PdfReader(io.BytesIO(tab.pdf())).pages]


def test_each_view_lists_its_own_leaders_in_order(arena, views, tab):
    ranking = front(tab, arena)
    for title in ("Adjusted", "Every feature", "Raw"):
        ranking.get_by_label(title).check()
        assert listed(ranking) == list(views[title].index[:20])
        assert listed(ranking, "rank") == [str(rank) for rank in views[title]["rank"][:20]]
        assert ranking.locator(".interval").count() == (20 if "low" in views[title] else 0)
        dots = [dot.bounding_box()["x"] for dot in ranking.locator("circle").all()]
        plot = ranking.locator("summary .plot").first.bounding_box()
        assert dots == sorted(dots, reverse=True) and plot["x"] < dots[-1] < dots[0] < plot["x"] + plot["width"]
    ranking.get_by_label("Adjusted").check()
    assert listed(ranking, "move")[0] == f"▲{views['Raw']['rank'][views['Adjusted'].index[0]] - 1}"


def test_every_model_can_be_found_in_the_ranking(arena, views, tab):
    ranking = front(tab, arena)
    expect(ranking).to_contain_text("20 of 116 models")
    ranking.get_by_label("Show all").check()
    assert listed(ranking) == list(views["Raw"].index)
    ranking.get_by_label("Show all").uncheck()
    ranking.get_by_role("searchbox").fill("MODEL-93")
    assert (listed(ranking), listed(ranking, "rank")) == (["model-93"], ["116"])
    ranking.get_by_label("Every feature").check()
    ranking.get_by_role("searchbox").fill("model-7")
    assert (listed(ranking)[-1], listed(ranking, "rank")[-1]) == ("model-7", "–")
    ranking.get_by_role("searchbox").fill("no such model")
    expect(ranking).to_contain_text("0 of 116 models")


def test_the_ranking_agrees_with_its_controls_after_back(arena, views, tab):
    ranking = front(tab, arena)
    ranking.get_by_label("Adjusted").check()
    ranking.get_by_label("Show all").check()
    leave_and_come_back(tab)
    expect(ranking.get_by_label("Adjusted")).to_be_checked()
    expect(ranking.get_by_label("Show all")).to_be_checked()
    expect(ranking.locator("summary .model")).to_have_text(list(views["Adjusted"].index))
    ranking.get_by_role("searchbox").fill("fusechat")
    leave_and_come_back(tab)
    expect(ranking.get_by_role("searchbox")).to_have_value("fusechat")
    expect(ranking.locator("summary")).to_have_count(3)


def test_on_a_phone_names_are_whole_and_a_tap_shows_the_interval(arena, views, phone):
    ranking = front(phone, arena)
    assert listed(ranking)[:3] == list(views["Raw"].index[:3])
    assert ranking.locator(".model").evaluate_all("(all) => all.every((one) => one.scrollWidth <= one.clientWidth)")
    for row, interval in enumerate(["95% interval 1,143 to 1,183", "95% interval 1,140 to unbounded"]):
        model = ranking.locator("details").nth(row)
        expect(model.get_by_text(interval)).to_be_hidden()
        model.locator(".plot").tap()
        expect(model.get_by_text(interval)).to_be_in_viewport()
        expect(model.get_by_text("no interval")).to_be_visible()


def test_the_ranking_prints_as_it_shows_and_downloads_whole(arena, views, tab):
    ranking = front(tab, arena)
    ranking.get_by_label("Adjusted").check()
    text = " ".join(printed(tab))
    assert "Adjusted" in text and "Every feature" not in text and "20 of 116 models" in text
    with tab.expect_download() as saving:
        tab.get_by_role("link", name="Download CSV").click()
    saved = pd.read_csv(saving.value.path(), index_col="Model")
    assert saved["Adjusted rank"].tolist() == views["Adjusted"]["rank"][views["Raw"].index].tolist()
    assert "Raw rating, low" in saved and "Every feature rating, low" not in saved


def test_a_table_sorts_and_shows_its_first_rows(arena, views, tab):
    table = leaderboard(tab, arena)
    best_first = list(views["Adjusted"].index)
    for expected in (best_first[::-1], best_first, list(views["Raw"].index)):
        rows(table).last.scroll_into_view_if_needed()
        table.get_by_role("button", name="Adjusted rating").click()
        assert table.locator("td.row-name").evaluate_all(FROM_THE_TOP) == expected
        expect(rows(table).first).to_be_in_viewport()


@pytest.mark.parametrize(
    ("query", "model"), [("MODEL-93", "model-93"), ("1183", "1-8B"), ("1,183", "1-8B"), ("fuse 1-7", "1-8B")]
)
def test_a_search_keeps_its_box_still_and_its_rows_in_view(arena, tab, query, model):
    table = leaderboard(tab, arena)
    rows(table).last.scroll_into_view_if_needed()
    box = table.get_by_role("searchbox")
    box.evaluate(SCROLL_TO_THE_MIDDLE)
    before = box.bounding_box()
    box.press_sequentially(query)
    expect(rows(table)).to_have_count(1)
    expect(rows(table)).to_contain_text(model)
    expect(rows(table)).to_be_in_viewport(ratio=0.9)
    assert box.bounding_box() == before


def test_a_table_agrees_with_its_controls_after_back(arena, views, tab):
    table = leaderboard(tab, arena)
    table.get_by_role("button", name="Adjusted rating").click()
    table.get_by_role("searchbox").fill("fusechat")
    leave_and_come_back(tab)
    expect(table.get_by_role("searchbox")).to_have_value("fusechat")
    expect(table.locator("td.row-name:visible")).to_have_text(list(views["Raw"].index[:3]))
    expect(table.locator("[aria-sort]")).to_have_count(0)


def test_a_printed_table_has_its_caption_its_header_on_each_page_and_any_filter(arena, tab):
    table = leaderboard(tab, arena)
    pages = [page for page in printed(tab) if "model-" in page or "[1, 7]" in page]
    assert len(pages) > 1 and "Ranks with their sets" in pages[0]
    assert all("Adjusted rating" in page for page in pages)
    assert all(f"model-{number} " in " ".join(pages) for number in range(94))
    table.get_by_role("searchbox").fill("fusechat")
    assert "3 of 116 rows found by “fusechat”" in " ".join(printed(tab))


def test_row_names_stay_while_a_wide_table_scrolls(arena, phone):
    leaderboard(phone, arena)
    for box in phone.locator(".exhibit-scroll").all():
        row = box.locator("tbody tr").first
        before = [name.bounding_box()["x"] for name in row.locator(".row-name").all()]
        assert box.evaluate("(box) => { box.scrollLeft = box.scrollWidth; return box.scrollLeft }") > 0
        names = [name.bounding_box() for name in row.locator(".row-name").all()]
        assert [name["x"] for name in names] == pytest.approx(before, abs=1)
        assert names[-1]["x"] + names[-1]["width"] <= row.locator("td").last.bounding_box()["x"]
    assert len(names) == 2


def search(tab, arena, query):
    front(tab, arena)
    tab.locator(".search-button-field:visible").click()
    tab.keyboard.type(query)
    tab.keyboard.press("Enter")
    return tab.locator("#search-results li")


def test_search_puts_a_definition_before_an_earlier_mention(arena, tab):
    results = search(tab, arena, "zest")
    expect(results.locator("p")).to_contain_text(["its share of verbs", "is high"])
    expect(results.first.locator("mark")).to_have_text("zest")
    results.first.get_by_role("link").click()
    expect(tab.get_by_text("its share of verbs")).to_be_in_viewport()


@pytest.mark.parametrize("model", ["model-93", "<script>alert(1)</script>"])
def test_search_leads_to_a_models_row_in_the_leaderboard_and_in_the_ranking(arena, tab, model):
    results = search(tab, arena, model)
    expect(results.get_by_role("link")).to_have_text(["Leaderboard › Table 1", "Front › Figure 1"])
    expect(results.first).to_contain_text(f"{model} · Rank")
    for result, place in ((results.first, "td.row-name:visible"), (results.last, "summary .model")):
        result.get_by_role("link").click()
        expect(tab.locator(place).first).to_have_text(model)
        expect(tab.locator(place).first).to_be_in_viewport()
        tab.go_back()


def test_a_search_with_no_result_says_so(arena, tab):
    search(tab, arena, "zzz (")
    expect(tab.locator("#search-results")).to_have_text("No places found for “zzz (”.")


def test_a_users_book_is_named_after_their_votes(arena, tab):
    front(tab, arena)
    expect(tab.locator(".logo__title")).to_contain_text("<b>R&D</b>.csv")
    assert "<b>R&D</b>.csv" in tab.title()
    assert "The paper" not in tab.locator("nav .caption-text").all_inner_texts()
