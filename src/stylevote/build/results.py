"""Gathering what the pages report into one table."""

import math
from collections.abc import Mapping
from typing import Any

import pandas as pd
from nbformat import NotebookNode

from stylevote.errors import StylevoteError
from stylevote.notebook import RESULT_COLUMNS, RESULTS_MIME


def gather(pages: Mapping[str, NotebookNode]) -> pd.DataFrame:
    """A row for each id. A page may quote a value without its interval, but two pages may not contradict each other."""
    merged: dict[str, dict[str, Any]] = {}
    first_page: dict[str, str] = {}
    for page, notebook in pages.items():
        outputs = (output for cell in notebook.cells for output in cell.get("outputs", ()))
        bundles = (output.data[RESULTS_MIME] for output in outputs if RESULTS_MIME in output.get("data", ()))
        for row in (row for bundle in bundles for row in bundle["rows"]):
            known = merged.setdefault(row["id"], dict(row))
            first = first_page.setdefault(row["id"], page)
            for column in RESULT_COLUMNS:
                old, new = known.get(column), row.get(column)
                if column in ("low", "high") and None in (old, new):
                    known[column] = new if old is None else old
                elif not _agree(old, new):
                    raise StylevoteError(f"{first} and {page} disagree on {row['id']}: its {column} is {old} or {new}.")
    rows = [[_number(row.get(column)) for column in RESULT_COLUMNS] for row in merged.values()]
    return pd.DataFrame(rows, columns=RESULT_COLUMNS, dtype=object)


def _agree(old: Any, new: Any) -> bool:
    if isinstance(old, int | float) and isinstance(new, int | float):
        return math.isclose(old, new, rel_tol=1e-9, abs_tol=1e-12)
    return old == new


def _number(value: Any) -> Any:
    """JSON carries an infinite end as text."""
    return float(value) if value in ("inf", "-inf") else value
