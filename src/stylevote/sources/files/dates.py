"""Times in any usual spelling, as UTC. A time without a zone is taken to be UTC."""

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from stylevote.console import quoted
from stylevote.errors import InputError
from stylevote.sources.files.values import Column, as_arrow, as_numbers, as_text_or_missing, cast_if_plain, is_text

_TYPE = "datetime64[us, UTC]"
_FIX = "Write dates as 2025-01-31, or leave the column out with `-p columns timestamp=ignore`."
_YEAR_LAST = r"^(\d{1,2})[./-] ?(\d{1,2})[./-] ?(\d{4}|\d{2})\b,?"
_SPREADSHEET_1970 = 25_569  # spreadsheets count days from 1899-12-30


def parse_timestamps(values: Column) -> pd.arrays.DatetimeArray:
    """Read text, epoch numbers, spreadsheet day counts, dates, and naive or zoned times."""
    values = cast_if_plain(as_arrow(values), pa.float64(), pa.timestamp("us"), pa.timestamp("us", "UTC"))
    if pa.types.is_timestamp(values.type) or pa.types.is_date(values.type):
        return values.cast(pa.timestamp("us", "UTC"), safe=False).to_pandas().array
    if is_text(values) or pa.types.is_nested(values.type):
        values = as_text_or_missing(values, "timestamp")
        if not pc.all(pc.match_substring_regex(values, r"^\d+([.,]\d+)?([eE]\+?\d+)?$"), min_count=0).as_py():
            return _from_text(values.to_pandas()).astype(_TYPE).array
    return _from_numbers(pd.Series(as_numbers(values, "timestamp"))).astype(_TYPE).array


def _from_numbers(numbers: pd.Series) -> pd.Series:
    typical = numbers.median() if numbers.notna().any() else 1e9
    if 1.9e7 < typical < 2.2e7 or 1.9e13 < typical < 2.2e13:  # 20250131, with or without a time
        return _from_text(numbers.round().astype("Int64").astype("str"))
    if typical < 1e5:
        seconds = ((numbers - _SPREADSHEET_1970) * 86_400).round(3)
    else:
        seconds = numbers / next((unit for unit in (1, 1e3, 1e6) if typical / unit < 1e10), 1e9)
    odd = numbers[(seconds < 1e8) | (seconds > 9e9)]
    if len(odd):
        raise InputError(f"Column timestamp holds {odd.iloc[0]:.15g}, which is not a date. {_FIX}")
    return pd.to_datetime((seconds * 1e6).round(), unit="us", utc=True)


def _from_text(written: pd.Series) -> pd.Series:
    text = _year_first(written).str.replace(r" ?(UTC|GMT)$", "Z", regex=True)
    # The general parser reads GMT+2 as two hours behind, which nobody who writes it means.
    text = text.str.replace(r"(UTC|GMT) ?([+-]\d+(:\d+)?)( \(.*\))?$", r"\2", regex=True)
    # It would also complete a part of a date, such as 10:30, from today's.
    complete = text.str.contains(r"\d{8}|\d{4}\D\d\d?\D\d|\d\d?\W*[A-Za-z]{3,}\W+\d\d|[A-Za-z]{3}\W+\d+\w*\W.*\d{4}")
    times = pd.to_datetime(text.where(complete), format="ISO8601", utc=True, errors="coerce").astype(_TYPE)
    others = times.isna() & complete
    if others.any():
        times[others] = pd.to_datetime(text[others], format="mixed", utc=True, errors="coerce").astype(_TYPE)
    unread = written[times.isna() & written.notna()]
    if len(unread):
        raise InputError(
            f"Column timestamp holds {quoted(unread.iloc[0])}, which is not a date that can be read. {_FIX}"
        )
    return times


def _year_first(text: pd.Series) -> pd.Series:
    """Respell 31/01/2025 and 01/31/2025 as 2025-01-31, in the one order that fits the whole column."""
    found = text[text.str.contains(r"^\d{1,2}[./-] ?\d{1,2}[./-] ?\d{2}")]
    if found.empty:
        return text
    days = found.str.replace(_YEAR_LAST + ".*", r"\1 \2 \3", regex=True).drop_duplicates()
    year = "%Y" if days.str.contains(r"\d{4}$").all() else "%y"
    century = "" if year == "%Y" else "20"
    orders = {f"%d %m {year}": rf"{century}\3-\2-\1"}
    if not found.str.contains(r"^\d+\.").all():  # dates with points put the day first everywhere
        orders[f"%m %d {year}"] = rf"{century}\3-\1-\2"
    if century and found.str.contains(r"^\d+-").all():
        orders["%y %m %d"] = r"20\1-\2-\3"
    readings = {order: pd.to_datetime(days, format=order, errors="coerce") for order in orders}
    best, *rivals = sorted(readings, key=lambda order: readings[order].isna().sum())
    if readings[best].isna().any():
        value = found[readings[best].isna().idxmax()]
        raise InputError(f"Column timestamp holds {quoted(value)}, which is not a date written like the others. {_FIX}")
    for rival in rivals:
        differs = readings[rival] != readings[best]
        if readings[rival].notna().all() and differs.any():
            row = differs.idxmax()
            raise InputError(
                f"Column timestamp holds {quoted(found[row])}, which could be {readings[best][row]:%d %B %Y} or"
                f" {readings[rival][row]:%d %B %Y}. {_FIX}"
            )
    return text.str.replace(_YEAR_LAST, orders[best], regex=True)
