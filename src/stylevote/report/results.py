"""Results under ids: how a notebook hands them to `build`, and the CSV file that they end in."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from stylevote.report.markup import csv_rows

# `build` gathers the results without pandas, which would double the time of a small rebuild.
if TYPE_CHECKING:
    import pandas as pd

    from stylevote.estimates import Estimates

RESULTS_MIME = "application/vnd.stylevote.results+json"
RESULT_COLUMNS = ("id", "value", "low", "high", "unit")

Row = dict[str, Any]


def result_rows(name: str, values: float | Estimates | Mapping[str, Any], unit: str | None) -> list[Row]:
    """A row that JSON can hold for each value that is known. The arguments are those of `Study.record`."""
    import pandas as pd

    from stylevote.estimates import tidy, unit_named

    pattern = name if "{}" in name else f"{name}.{{}}"
    if isinstance(values, Mapping):
        return [row for key, part in values.items() for row in result_rows(pattern.replace("{}", str(key)), part, unit)]
    if not isinstance(values, pd.Series | pd.DataFrame):
        pattern, values = name, pd.Series([values], name="count")
    return [
        {
            "id": pattern.replace("{}", ".".join(map(str, row.Index if isinstance(row.Index, tuple) else [row.Index]))),
            **{column: _for_json(getattr(row, column)) for column in ("value", "low", "high")},
            "unit": unit_named(unit or row.unit).recorded_as,
            "significant": None if pd.isna(row.significant) else bool(row.significant),
        }
        for row in tidy(values).dropna(subset="value").itertuples()
    ]


def results_frame(rows: Iterable[Row]) -> pd.DataFrame:
    """Indexed by id, in the shape of every other result."""
    import pandas as pd

    frame = pd.DataFrame(list(rows), columns=[*RESULT_COLUMNS, "significant"]).set_index("id")
    return frame.astype(dict.fromkeys(("value", "low", "high"), float))


def results_csv(rows: Iterable[Row]) -> str:
    def cell(value: Any) -> Any:
        return float(value) if value in ("inf", "-inf") else value

    return csv_rows([RESULT_COLUMNS, *([cell(row.get(column)) for column in RESULT_COLUMNS] for row in rows)])


def holds_results(path: Path) -> bool:
    """Whether a file is empty or starts as ours do."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.readline(100).rstrip() in (b"", ",".join(RESULT_COLUMNS).encode())


def _for_json(value: Any) -> float | str | None:
    import pandas as pd

    if pd.isna(value):
        return None
    return str(value) if math.isinf(value) else int(value) if pd.api.types.is_integer(value) else float(value)
