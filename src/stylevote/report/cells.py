"""A DataFrame as an HTML table: how each cell reads, aligns and sorts."""

import math
import re
from collections.abc import Callable
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from stylevote.report.markup import literal_html

Format = Callable[[Any], str]

MISSING = "–"
_LEADING_NUMBER = re.compile(r"[<>≤≥≈±×]?\s*([+−-]?(?:\d[\d,]*(?:\.\d+)?(?:e[+−-]?\d+)?|∞))(?=$|[\s%×–/*†])")
_TWO_WORDS = re.compile(r"[A-Za-z] [A-Za-z]")  # a phrase such as "124 voters and 13 prompts" is no number
_WRAPS_FROM = 30  # characters
_LONGEST_INTERVAL = 24  # characters of a value with its interval, past which a line may break between the two ends


def table_html(frame: pd.DataFrame, name_columns: int) -> str:
    """The table, whose first `name_columns` name its rows. A numeric cell carries the value that it sorts by."""
    names = min(name_columns, frame.shape[1] - 1)
    columns = [_column(str(header), values, place < names) for place, (header, values) in enumerate(frame.items())]
    head, *body = ("<tr>" + "".join(cells) + "</tr>" for cells in zip(*columns, strict=True))
    return f"<table><thead>{head}</thead><tbody>{''.join(body)}</tbody></table>"


def _column(header: str, values: pd.Series, names_rows: bool) -> list[str]:
    write = _default_format(values)
    texts = [MISSING if absent else write(value) for value, absent in zip(values, values.isna(), strict=True)]
    keys = [_sort_key(value, text) for value, text in zip(values, texts, strict=True)]
    filled = [key for key, text in zip(keys, texts, strict=True) if text not in (MISSING, "")]
    # Most, not all: a column of estimates may say "not run" here and there. But only prose can wrap a checksum.
    has_prose = any(key is None and len(text) > _WRAPS_FROM for key, text in zip(keys, texts, strict=True))
    has_names = names_rows and any(letter.isalpha() for text in texts for letter in text)  # such as "4.1 Formatting"
    numeric = 2 * sum(key is not None for key in filled) > len(filled) and not has_prose and not has_names
    kind = "number" if numeric else "prose" if max(map(len, texts), default=0) > _WRAPS_FROM else "word"
    classes = f"{kind} row-name" if names_rows else kind
    shared = f'class="{classes}"' if numeric else f'class="{classes}" style="text-align:left"'
    cells = [f'<th scope="col" {shared}>{literal_html(header)}</th>']
    for text, key in zip(texts, keys, strict=True):
        sort = f' data-value="{np.nan_to_num(key):.12g}"' if numeric and key is not None else ""
        # A very long interval may wrap, so that it does not widen the whole column.
        breakable = text.replace("\N{NO-BREAK SPACE}", " ") if numeric and len(text) > _LONGEST_INTERVAL else text
        cells.append(f"<td {shared}{sort}>{literal_html(breakable)}</td>")
    return cells


def _is_number(value: object) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool) and not math.isnan(value)


def _sort_key(value: Any, text: str) -> float | None:
    if _is_number(value):
        return float(value)
    match = not _TWO_WORDS.search(text) and _LEADING_NUMBER.match(text)
    return float(match[1].replace(",", "").replace("−", "-").replace("∞", "inf")) if match else None


def _default_format(values: pd.Series) -> Format:
    """Numbers of like size get the same decimals all down the column: none if they are whole or large."""
    numbers = [float(value) for value in values if _is_number(value) and math.isfinite(value)]
    sizes = [abs(number) for number in numbers]
    unsigned = numbers == sizes
    if len(numbers) > 1 and 0 < min(sizes) < 1 and max(sizes) >= 100:  # units differ from row to row
        return lambda value: f"{value:,.{0 if abs(value) >= 100 else 1 if abs(value) >= 1 else 3}f}".replace("-", "−")
    whole = all(size.is_integer() for size in sizes)
    decimals = 0 if whole or min(sizes) >= 100 else 1 if max(sizes) >= 100 else 2 if max(sizes) >= 1 else 3

    def write(value: Any) -> str:
        if isinstance(value, bool | np.bool_):
            return "yes" if value else "no"
        if _is_number(value) and unsigned and 0 < value < 10**-decimals:  # a tiny p-value is not zero
            return f"<{10**-decimals:g}"
        if _is_number(value):
            return f"{value:z,.{decimals}f}".replace("-", "−").replace("inf", "∞")
        return str(value)

    return write
