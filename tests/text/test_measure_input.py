"""What `measure` takes, gives and refuses."""

import subprocess
import sys

import pandas as pd
import pyarrow as pa
import pytest

from stylevote.errors import InputError, ParameterError
from stylevote.text import measure, measuring
from stylevote.text.measuring import MAX_CHARACTERS
from stylevote.text.registry import MEASURES

both_methods = pytest.mark.parametrize("method", ["paper", "corrected"])
TEXTS = ["**a**", None, "", "**a**", "# b"]


@pytest.mark.parametrize(
    "texts",
    [
        TEXTS,
        pd.Series(TEXTS),
        pd.Series(TEXTS, dtype="category"),
        pd.Series(TEXTS).to_numpy(),
        pa.array(["skipped", *TEXTS])[1:],
        pa.chunked_array([TEXTS[:2], TEXTS[2:]]),
    ],
)
def test_takes_any_column(texts):
    found = measure(texts)
    assert found.dtypes.to_dict() == dict.fromkeys(MEASURES, "float64")
    assert found["bold"].tolist() == [1, 0, 0, 1, 0]


def test_keeps_the_index_of_a_series():
    assert measure(pd.Series(["**a**", "b"], index=["x", "x"]))["bold"].index.tolist() == ["x", "x"]


@both_methods
@pytest.mark.parametrize("texts", [[], [""], [None], [" \n"]])
def test_nothing_to_measure(texts, method):
    found = measure(texts, method)
    assert found.shape == (len(texts), 16)
    assert (found["bold"] == 0).all() and found["ttr"].isna().all()


@both_methods
def test_batches_and_order_change_nothing(fixtures, monkeypatch, method):
    texts = pd.read_parquet(fixtures / "measures.parquet")["text"]
    together = measure(texts, method)
    monkeypatch.setattr(measuring, "BATCH_CHARACTERS", 3_000)
    pd.testing.assert_frame_equal(measure(texts[::-1], method)[::-1], together, rtol=1e-12)


@both_methods
@pytest.mark.parametrize("unit", ["*", "`", "[", ">", "<think>", "🇫", "\u0301\u0316"])
def test_a_million_characters_of_one_kind(unit, method):
    found = measure([unit * (1_000_000 // len(unit))], method).iloc[0]
    assert found[["headers", "lists", "bold"]].tolist() == [0, 0, 0]
    assert pd.isna(found["mattr"])


def test_an_answer_past_the_limit_is_refused():
    with pytest.raises(InputError, match="2,000,001 characters; the limit is 2,000,000"):
        measure(["short", "é" * (MAX_CHARACTERS + 1)])


@pytest.mark.parametrize("texts", [[["a"]], ["a", {"b": 1}], ["\ud800"], 3, pd.DataFrame({"text": ["a"]})])
def test_what_is_not_text_is_refused(texts):
    with pytest.raises(InputError, match="column of texts"):
        measure(texts)


@both_methods
@pytest.mark.parametrize(
    ("name", "value"), [("text_language", "klingon"), ("text_language", "zh"), ("mattr_window", 1)]
)
def test_a_bad_parameter_is_named(method, name, value):
    with pytest.raises(ParameterError, match=f"{name} cannot be {value!r}"):
        measure([], method, **{name: value})


def test_an_unknown_method_is_named():
    with pytest.raises(ParameterError, match="method cannot be 'Paper'"):
        measure(["a"], "Paper")


@pytest.mark.parametrize("spelling", ["FR", "fr-CA", "fr_FR"])
def test_a_language_can_be_typed_as_a_locale(spelling):
    text = ["Nous recommandons de commencer par un essai limité. " * 10]
    assert measure(text, text_language=spelling).equals(measure(text, text_language="fr"))


def test_nothing_that_downloads_is_even_imported():
    script = (
        "import sys, stylevote\n"
        "assert stylevote.measure(['A natural sentence. ' * 20], 'paper')['fkg'].notna().all()\n"
        "assert not {'nltk', 'textstat'} & set(sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0
