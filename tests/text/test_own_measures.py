"""How a user's patterns are counted, what a function may return, and the message for each mistake."""

import re

import numpy as np
import pandas as pd
import pytest

from stylevote.errors import ParameterError
from stylevote.text import measure
from stylevote.text.registry import MEASURES

TEXTS = pd.Series(["Désolé, été! Désolé!", None, "ab", "ab"], index=[*"wxyz"])


def mine(definition):
    return measure(TEXTS, measures={"mine": definition})["mine"].tolist()


def test_own_columns_follow_the_built_in_ones():
    found = measure(TEXTS, measures={"z": "a", "b2_c": "b"})
    assert list(found) == [*MEASURES, "z", "b2_c"] and found.index.equals(TEXTS.index)
    assert found[list(MEASURES)].equals(measure(TEXTS))
    assert measure([], measures={"never_called": lambda _: 1 / 0}).shape == (0, 17)


@pytest.mark.parametrize(
    ("definition", "counts"),
    [
        (r"\b\w+\b", [3, 0, 1, 1]),
        (r"\bété\b", [1, 0, 0, 0]),
        (r"(a)(b)|(Désolé)", [2, 0, 1, 1]),
        (r"(?<=é)!", [2, 0, 0, 0]),
        (re.compile("DÉSOLÉ", re.IGNORECASE), [2, 0, 0, 0]),
        (lambda texts: texts.str.count(r"\w+"), [3, 0, 1, 1]),
    ],
)
def test_matches_are_counted_as_python_s_re_finds_them(definition, counts):
    assert mine(definition) == counts


@pytest.mark.parametrize(
    ("function", "values"),
    [
        (lambda texts: [len(text) for text in texts], [20, 0, 2, 2]),
        (lambda texts: map(len, texts), [20, 0, 2, 2]),
        (lambda texts: texts.str.len().sort_values(), [20, 0, 2, 2]),
        (lambda texts: texts.str.len().astype("category"), [20, 0, 2, 2]),
        (lambda texts: texts.str.contains("!"), [1, 0, 0, 0]),
        (lambda texts: texts.str.len().astype("Int64").where(texts != ""), [20, np.nan, 2, 2]),
        (lambda texts: [True if text else None for text in texts], [1, np.nan, 1, 1]),
        (lambda texts: ["!" in text if text else 0 for text in texts], [1, 0, 0, 0]),
        (lambda texts: [None] * len(texts), [np.nan] * 4),
    ],
)
def test_a_function_can_return_any_column_of_numbers(function, values):
    np.testing.assert_array_equal(mine(function), values)


def test_a_function_cannot_change_what_the_next_one_sees():
    def vandal(texts):
        texts[:] = ""
        return texts.str.len()

    assert measure(["ab"], measures={"first": vandal, "second": lambda texts: texts.str.len()})["second"][0] == 2


@pytest.mark.parametrize(
    ("measures", "message"),
    [
        ({"mine": "(sorry"}, r"mine has an invalid pattern, '\(sorry': missing \)"),
        ({"mine": "a{99999999999}"}, "invalid pattern"),
        ({"mine": ""}, "empty pattern"),
        ({"mine": "\bsorry"}, "backspace"),
        ({"mine": 3}, "pattern or a function, not int"),
        *(({name: "a"}, "Start with a letter") for name in ("Mine", "my measure", "2x", "", "_x", "x_", "x\n", 3)),
        ({"bold": "a"}, "bold is a built-in"),
        ({"length": "a"}, "length is a built-in"),
        ({"codeblocks": "a"}, "code_blocks is a built-in"),
        (["a"], "must map names"),
        ({"mine": len}, "returned int, not a column"),
        ({"mine": lambda texts: None}, "returned NoneType"),
        ({"mine": lambda texts: texts.to_frame()}, "returned DataFrame"),
        ({"mine": lambda texts: texts.str.len()[1:]}, "wrong length: 2, not 3"),
        ({"mine": lambda texts: texts.str.len().astype(str)}, "not numbers"),
        ({"mine": lambda texts: texts.str.split()}, "not numbers"),
        ({"mine": lambda texts: 1 / texts.str.len()}, "infinite"),
        ({"mine": lambda text: text.lower().count("a")}, "raised AttributeError: .* takes a Series"),
    ],
)
def test_a_mistake_is_one_line_that_names_it(measures, message):
    with pytest.raises(ParameterError, match=message) as caught:
        measure(TEXTS, measures=measures)
    assert "\n" not in str(caught.value)
