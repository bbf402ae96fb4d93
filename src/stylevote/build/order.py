"""Which of a notebook's cells its page shows, and in what order. Cell tags decide:

paper     what the paper reports: it opens a page on the demo, and otherwise follows this run's results
demo      shown only in a book on the demo
not-demo  shown only in other books, since it lists models by name

The run's part of a page opens with its banner, and a table of what `answer` said under each heading.
"""

import copy
import re
from collections.abc import Iterator

from nbformat import NotebookNode, v4

from stylevote.report.blocks import BLOCK_MIME

_DEMO_HEADING = "## The same analysis on simulated votes"


def has_tag(cell: NotebookNode, tag: str) -> bool:
    return tag in cell.metadata.get("tags", ())


def banner_of(cells: list[NotebookNode]) -> dict[str, str]:
    """What the page says of its votes. It is empty if the page reads none."""
    return next((block for cell in cells for block in _blocks(cell) if "source_kind" in block), {})


def arranged(executed: list[NotebookNode]) -> list[NotebookNode]:
    on_demo = banner_of(executed).get("source_kind") == "demo"
    cells = [copy.copy(cell) for cell in executed if not has_tag(cell, "not-demo" if on_demo else "demo")]
    paper, own = ([cell for cell in cells if has_tag(cell, "paper") == wanted] for wanted in (True, False))
    headed = [place for place, cell in enumerate(own) if place and _heading(cell)] or [len(own)]
    opening, body, closing = own[: headed[0]], own[headed[0] : headed[-1]], own[headed[-1] :]
    summary = _summary(body + closing)
    if not (on_demo and paper):
        return opening + summary + body + paper + closing
    # The warning that votes are simulated must not stand above the paper's real results.
    after_study = next(place for place, cell in enumerate(opening) if banner_of([cell]))
    banner = v4.new_code_cell(outputs=opening[after_study].outputs)
    opening[after_study]["outputs"] = []
    heading = v4.new_markdown_cell(_DEMO_HEADING)
    return [
        *opening[: after_study + 1],
        *paper,
        heading,
        banner,
        *opening[after_study + 1 :],
        *summary,
        *body,
        *closing,
    ]


def _summary(cells: list[NotebookNode]) -> list[NotebookNode]:
    answers: dict[str, str] = {}
    question = None
    for cell in cells:
        question = _heading(cell) or question
        for block in _blocks(cell):
            if question and block.get("answer"):
                answers[question] = f"{answers.get(question, '')} {block.answer}"
    rows = [f"| [{question}](#{_slug(question)}) |{answer} |" for question, answer in answers.items()]
    table = "\n".join([":::{table}", ":class: verdicts", "", "| Question | Answer |", "|---|---|", *rows, ":::"])
    comes_next = list(answers) == [_heading(cell) for cell in cells[:1]]
    return [v4.new_markdown_cell(table)] if rows and not comes_next else []


def _heading(cell: NotebookNode) -> str | None:
    """The last one in the cell."""
    found = re.findall(r"(?m)^## (.+)", cell.source) if cell.cell_type == "markdown" else []
    return found[-1] if found else None


def _slug(heading: str) -> str:
    """MyST's anchor for a heading."""
    return re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-")


def _blocks(cell: NotebookNode) -> Iterator[NotebookNode]:
    return (output.data[BLOCK_MIME] for output in cell.get("outputs", ()) if BLOCK_MIME in output.get("data", ()))
