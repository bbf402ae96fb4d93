from nbformat import v4

from stylevote.build.order import arranged
from stylevote.report.blocks import BLOCK_MIME


def text(source, *tags):
    return v4.new_markdown_cell(source, metadata={"tags": list(tags)})


def code(source, *tags, **block):
    outputs = [v4.new_output("display_data", {BLOCK_MIME: block})] if block else []
    return v4.new_code_cell(source, outputs=outputs, metadata={"tags": list(tags)})


def page(kind):
    cells = [text("# Title"), code("study", source_kind=kind), text("## Paper", "paper"), code("theirs", "paper")]
    cells += [text("## First?"), code("one", answer="Yes."), code("names", "not-demo"), text("planted", "demo")]
    cells += [text("## Is it *so*?"), code("two", answer="No."), text("## Try it")]
    return [cell.source or "banner" for cell in arranged(cells)]


def test_on_the_demo_the_paper_comes_before_the_warning_and_the_answers():
    *opening, summary = page("demo")[:7]
    assert opening == ["# Title", "study", "## Paper", "theirs", "## The same analysis on simulated votes", "banner"]
    assert "| [First?](#first) | Yes. |\n| [Is it *so*?](#is-it-so) | No. |" in summary
    assert "planted" in page("demo") and "names" not in page("demo")


def test_on_other_votes_the_answers_come_first_and_the_paper_last():
    found = page("votes")
    assert "Question" in found[2] and found[-3:] == ["## Paper", "theirs", "## Try it"]
    assert "names" in found and "planted" not in found
