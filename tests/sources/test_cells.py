"""Numbers and dates as people write them."""

import datetime

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from stylevote.errors import InputError
from stylevote.sources.files.dates import parse_timestamps
from stylevote.sources.files.values import as_numbers


@pytest.mark.parametrize(
    ("cells", "options", "expected"),
    [
        (["1,5", "1.234,5", "2"], {}, [1.5, 1234.5, 2]),
        (["1,234.5", " 1e3", "−2"], {}, [1234.5, 1000, -2]),
        (["1\u202f234\u202f567,5", "0,125"], {}, [1234567.5, 0.125]),
        (["1,234", "987"], {"whole": True}, [1234, 987]),
        (["1.234", "987"], {"whole": True, "semicolons": True}, [1234, 987]),
        (["1.000", "987.000"], {"whole": True}, [1, 987]),
        (["1.234", "987"], {}, [1.234, 987]),
        (["1,234", "2,500"], {"semicolons": True}, [1.234, 2.5]),
        (["TRUE", "false"], {}, [1, 0]),
    ],
)
def test_numbers(cells, options, expected):
    assert as_numbers(pd.Series(cells), "x", **options).tolist() == expected


@pytest.mark.parametrize(
    ("cells", "options", "message"),
    [
        (["1,234", "987"], {}, "'1,234', which could be 1234"),
        (["1.234", "987"], {"semicolons": True}, "'1.234', which could be 1234"),
        (["1.5", "2.5", "3,5"], {}, "'3,5', which is not a number"),
        (["1", "2 ms"], {}, "'2 ms'"),
        (["1", "1e999"], {}, "infinite"),
    ],
)
def test_doubtful_numbers_are_quoted(cells, options, message):
    with pytest.raises(InputError, match=message):
        as_numbers(pd.Series(cells), "x", **options)


@given(st.lists(st.floats(-1e100, 1e100), max_size=8), st.sampled_from(".,"))
def test_any_number_comes_back_with_either_decimal_mark(numbers, mark):
    numbers = [0.5, *numbers]
    assert as_numbers(pd.Series([repr(number).replace(".", mark) for number in numbers]), "x").tolist() == numbers


@pytest.mark.parametrize(
    "value",
    [
        *("2025-01-31 18:00", "2025-01-31T20:00:00+02:00", "2025/1/31 18:00 UTC", "2025-01-31 20:00 GMT+2"),
        *("31/01/2025 18:00", "1/31/25 6:00 PM", "31.01.2025, 18:00", "Jan 31, 2025 18:00", "31-Jan-25 18:00"),
        *("Fri, 31 Jan 2025 18:00:00 GMT", "1738346400", 1738346400.0, 1738346400_000, 1738346400 * 10**9),
        *(45688.75, "45688,75", 20250131180000, datetime.datetime(2025, 1, 31, 18)),
        pd.Timestamp("2025-01-31 19:00", tz="Europe/Paris"),
    ],
)
def test_one_instant_in_every_spelling(value):
    times = parse_timestamps(pd.Series([value, None]))
    assert times[0] == pd.Timestamp("2025-01-31 18:00Z") and times[1] is pd.NaT
    assert str(times.dtype) == "datetime64[us, UTC]"


def test_one_telling_date_settles_the_whole_column():
    assert parse_timestamps(pd.Series(["01/02/2025", "13/02/2025"])).month.tolist() == [2, 2]
    assert parse_timestamps(pd.Series(["01/02/2025", "02/13/2025"])).month.tolist() == [1, 2]


@pytest.mark.parametrize(
    "cells", [["01/02/2025"], ["13/01/2025", "01/13/2025"], ["25-01-31"], ["2025-01-31", "soon"], ["10:30"], [3]]
)
def test_doubtful_dates_are_quoted_with_the_fix(cells):
    with pytest.raises(InputError, match=f"{cells[-1]}.*Write dates as 2025-01-31"):
        parse_timestamps(pd.Series(cells))
