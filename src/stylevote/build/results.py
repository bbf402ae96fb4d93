"""Gathering what the pages recorded."""

import math
from collections.abc import Iterable, Mapping
from typing import Any

from nbformat import NotebookNode

from stylevote.build.plan import Job
from stylevote.build.sections import is_scored
from stylevote.errors import StylevoteError
from stylevote.report.results import RESULT_COLUMNS, RESULTS_MIME, Row

HANDED_OVER = "STYLEVOTE_RECORDED"  # the variable that tells the scorecard where `hand_over` was written
_FRONT_PAGE = "00_overview"


def gather(pages: Mapping[str, NotebookNode]) -> list[Row]:
    """A row for each id. Two pages may not contradict each other, but the front page gives way to any other."""
    rows: dict[str, Row] = {}
    homes: dict[str, str] = {}
    for page, notebook in pages.items():
        outputs = (output for cell in notebook.cells for output in cell.get("outputs", ()))
        bundles = (output.data[RESULTS_MIME] for output in outputs if RESULTS_MIME in output.get("data", ()))
        for row in (row for bundle in bundles for row in bundle["rows"]):
            name = row["id"]
            if homes.get(name, page) not in (page, _FRONT_PAGE) and not _agree(rows[name], row):
                raise StylevoteError(f"{homes[name]} and {page} disagree on {name}. Record one of them under a new id.")
            rows[name], homes[name] = dict(row), page
    return list(rows.values())


def hand_over(pages: Mapping[str, NotebookNode], jobs: Iterable[Job]) -> dict[str, Any]:
    """For the scorecard: the results of the paper's sections, the parameters set for them, and the time of each."""
    scored = sorted(filter(is_scored, pages))
    return {
        "results": gather({name: pages[name] for name in scored}),
        "given": {name: value for job in jobs if is_scored(job.section.name) for name, value in job.passed.items()},
        "seconds": {name: round(pages[name].metadata.papermill.duration, 1) for name in scored},
    }


def _agree(old: Row, new: Row) -> bool:
    def close(one: Any, other: Any) -> bool:
        numbers = isinstance(one, int | float) and isinstance(other, int | float)
        return math.isclose(one, other, rel_tol=1e-9, abs_tol=1e-12) if numbers else one == other

    return all(close(old.get(column), new.get(column)) for column in RESULT_COLUMNS)
