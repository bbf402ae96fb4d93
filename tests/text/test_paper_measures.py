"""`paper` against the authors' values, a plain loop, textstat and the formulas."""

import random
import sys
from collections import Counter
from math import comb

import numpy as np
import pandas as pd
import pyarrow as pa
import pyphen
import pytest
import stopwordsiso
from hypothesis import given
from hypothesis import strategies as st

from stylevote.text import measure
from stylevote.text.languages import HYPHENATION
from stylevote.text.syllables import count_syllables

PIECES = [
    *("the", "The", "cat", "natural", "doesn't", "we'VE", "'tis", "dogs'", "l'eau", "l’eau", "Été", "e\u0301te\u0301"),
    *("İstanbul", "ΟΔΟΣ", "ǅ", "ß", "cœur", "snake_case", "well-kept", "3.5", "٣", "²", "你好", "hyphenationless"),
    *(".", "...", "?!", "a.b.c", ",", "'", "«", "*", "**", "#", "###", "-", "+", "1.", "12)", "```", "~~~", "\0"),
    *("✅", "👨\u200d👩\u200d👧", "⭐"),
]
GAPS = ["", " ", " ", " ", "   ", "\n", "\n", "\n ", "\r\n", "\t", "\xa0", "\u202f", "\x1c", "\x85", "\u200b"]


@st.composite
def awkward_texts(draw):
    rng = random.Random(draw(st.integers()))
    pieces = rng.sample(PIECES, rng.randint(1, len(PIECES))) + draw(st.lists(st.text(max_size=6), max_size=4))
    return "".join(rng.choice(pieces) + rng.choice(GAPS) for _ in range(rng.choice([0, 5, 35, 60, 90, 300])))


def assert_same(found, expected):
    pd.testing.assert_frame_equal(found[expected.columns], expected, rtol=0, atol=1e-6)


@pytest.mark.parametrize("folder", ["fixtures", "real"])
def test_matches_the_authors_values(request, folder):
    expected = pd.read_parquet(request.getfixturevalue(folder) / "measures.parquet")
    assert_same(measure(expected.pop("text"), "paper"), expected)


def test_the_plain_loop_matches_the_authors_values(naive, fixtures):
    expected = pd.read_parquet(fixtures / "measures.parquet")
    assert_same(naive.plain_loop(expected.pop("text")), expected)


@given(texts=st.lists(awkward_texts(), min_size=1, max_size=8))
def test_matches_the_plain_loop_and_textstat(naive, texts):
    assert_same(measure(texts, "paper"), naive.plain_loop(texts))


def test_whitespace_is_pythons(naive):
    spaces = [character for character in map(chr, range(sys.maxunicode + 1)) if character.isspace()]
    texts = [f"-{gap}word{gap}" * 40 for gap in [*spaces, "\u180e", "\u200b", "\u2060", "\ufeff"]]
    assert_same(measure(texts, "paper"), naive.plain_loop(texts))


word_lists = st.integers(1, 200).flatmap(
    lambda types: st.lists(st.integers(0, types).map("w{}".format), min_size=50, max_size=150)
)


@given(tokens=word_lists)
def test_hdd_follows_its_formula(tokens):
    size = len(tokens)
    expected = sum(1 - comb(size - count, 42) / comb(size, 42) for count in Counter(tokens).values()) / 42
    assert measure(["other text", " ".join(tokens)], "paper")["hdd"][1] == pytest.approx(expected, abs=1e-10)


@given(tokens=word_lists, window=st.integers(2, 160))
def test_any_mattr_window(naive, tokens, window):
    row = measure([" ".join(tokens)], "paper", mattr_window=window).iloc[0]
    expected = pytest.approx([naive.mattr(tokens, window)] * 3, nan_ok=True)
    assert row[["mattr", "nocapmattr", "cwmattr"]].tolist() == expected


@pytest.mark.parametrize("method", ["paper", "corrected"])
@pytest.mark.parametrize("language", ["en", "fr"])
def test_cwmattr_leaves_out_the_function_words_of_the_language(naive, method, language):
    words = ["the", "which", "nous", "dont", "avec", *(f"w{number}" for number in range(30))]
    tokens = random.Random(0).choices(words, k=200)
    expected = naive.mattr([token for token in tokens if token not in stopwordsiso.stopwords(language)])
    assert measure([" ".join(tokens)], method, text_language=language)["cwmattr"][0] == pytest.approx(expected)


def test_elided_function_words_are_function_words():
    text = " ".join(f"qu'il c'est l'arbre{number}" for number in range(50))
    assert measure([text], "paper", text_language="fr")["cwmattr"][0] == 1


@pytest.mark.parametrize("language", ["fr", "da", "es", "ru"])
def test_syllables_are_pyphens(language):
    words = ["", "a", "x1y", "anticonstitutionnellement", *sorted(stopwordsiso.stopwords(language))]
    dictionary = pyphen.Pyphen(lang=HYPHENATION[language])
    expected = [len(dictionary.positions(word)) + 1 for word in words]
    assert count_syllables(pa.array(words), language).tolist() == expected


@pytest.mark.parametrize("method", ["paper", "corrected"])
def test_fifty_tokens_are_needed_and_all_may_differ(method):
    found = measure([" ".join(f"w{number}" for number in range(size)) for size in (29, 49, 60)], method)
    assert found["ttr"].isna().tolist() == [True, False, False]
    assert np.isnan(found.loc[1, ["mattr", "mtld", "nocapmattr", "cwmattr", "hdd"]]).all()
    assert found.loc[2, ["mattr", "mtld", "hdd"]].tolist() == [1, 60, 1]
