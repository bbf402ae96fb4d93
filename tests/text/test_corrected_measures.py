"""Each fault that `corrected` mends, beside what `paper` makes of the same text."""

import unicodedata

import pandas as pd
import pytest
import textstat
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from stylevote.features import LANGUAGE
from stylevote.text import measure

MARKDOWN = {"headers": "heading_open", "lists": "list_item_open", "bold": "strong_open", "code_blocks": "fence"}
WORD_BASED = [*LANGUAGE, "mtld", "nocapmattr", "cwmattr", "hdd"]
ENGLISH = "The ferry doesn't leave until every crate is loaded. Gulls circle above the harbour all morning. " * 8
FRENCH = "L'eau de la rivière monte dès que la neige fond. Aujourd'hui l'équipe répare l'électricité abîmée. " * 8


def share_agreeing_with_markdown_it(texts):
    parser = MarkdownIt("commonmark").enable("table")
    parsed = (
        [token.type for block in parser.parse(text) for token in [block, *(block.children or [])]] for text in texts
    )
    expected = [[types.count(name) for name in MARKDOWN.values()] for types in parsed]
    return (measure(texts)[list(MARKDOWN)].to_numpy() == expected).all(axis=1).mean()


def word_measures(text, method="corrected", **options):
    return pytest.approx(measure([text], method, **options).loc[0, WORD_BASED].tolist(), nan_ok=True)


def test_markdown_counts_agree_with_markdown_it_on_the_fixture(fixtures):
    assert share_agreeing_with_markdown_it(pd.read_parquet(fixtures / "measures.parquet")["text"]) >= 0.99


def test_markdown_counts_agree_with_markdown_it_on_alpaca_eval(real):
    table = pd.read_parquet(real / "alpaca_eval.parquet")
    assert share_agreeing_with_markdown_it(pd.concat([table["response_a"], table["response_b"]]).unique()) >= 0.99


def test_markdown_counts_agree_with_markdown_it_on_lmarena(real):
    table = pd.read_parquet(real / "lmarena_140k_sample.parquet")
    messages = [message for side in "ab" for conversation in table[f"conversation_{side}"] for message in conversation]
    answers = [part["text"] for message in messages if message["role"] == "assistant" for part in message["content"]]
    assert len(answers) >= 2 * len(table)
    assert share_agreeing_with_markdown_it(answers) >= 0.99


@pytest.mark.parametrize(
    ("text", "name", "paper", "corrected"),
    [
        ("```sh\n# note\nls\n# note\n```", "headers", 2, 0),
        ("`x**2 + y**2`", "bold", 1, 0),
        ("```\n- a\n```", "lists", 1, 0),
        ("- a\n    - b\n        1. c", "lists", 1, 3),
        ("__bold__ and **bold *within* bold**", "bold", 0, 2),
        ("Title\n=====\n\n> ## Quoted", "headers", 0, 2),
        ("\ufeff# Title", "headers", 0, 1),
        ("| a | b |\n|---|---|\n| **c | d** |", "bold", 1, 0),
        ("```python\nnever closed", "code_blocks", 0, 1),
        ("````\n```\nnested\n```\n````\n\n    indented", "code_blocks", 2, 1),
        ("✅✅✅", "emoji", 1, 3),
        ("👨\u200d👩\u200d👧", "emoji", 3, 1),
        ("👍🏽 ☝🏽 ❤\ufe0f\u200d🔥", "emoji", 4, 3),
        ("🇫🇷🇩🇰", "emoji", 1, 2),
        ("⭐ ⏰ 🟢 1\ufe0f\u20e3 ▶\ufe0f", "emoji", 0, 5),
        ("✓ ★ ➔ © ™ ↔ 1 # ☀\ufe0e", "emoji", 4, 0),
    ],
)
def test_counts_what_is_displayed(text, name, paper, corrected):
    assert [measure([text], method)[name][0] for method in ("paper", "corrected")] == [paper, corrected]


def test_the_methods_agree_on_plain_english():
    assert word_measures(ENGLISH) == word_measures(ENGLISH, "paper").expected


@pytest.mark.parametrize(
    "dressed",
    [
        f"{ENGLISH}\n\n```python\nimport os. print(1)\n```\n\n    indented code\n",
        ENGLISH.replace("ferry", "**fer**ry").replace("crate", "[crate](http://a.test/b.c) `code.span`"),
        "\n".join(f"{number}. {sentence}" for number, sentence in enumerate(ENGLISH.split(". ")[:-1], 1)),
        "\n".join(f"- {sentence}" for sentence in ENGLISH.split(". ")[:-1]),
        "\n".join(f"## {sentence}" for sentence in ENGLISH.split(". ")[:-1]),
        "| " + ENGLISH.replace(". ", " |\n| ").replace("|\n", "|\n|---|\n", 1),
        f"> {ENGLISH}\n\n---\n\n![a chart](chart.png) https://a.test/b?c=1",
        f"<div>\n{ENGLISH}\n<script>let a = 1 < 2</script></div>",
        ENGLISH.replace("harbour", "— 'harbour' ✅"),
    ],
    ids=["code", "inline", "numerals", "bullets", "headings", "table", "addresses", "html", "symbols"],
)
def test_language_is_measured_on_prose_alone(dressed):
    assert word_measures(dressed) == word_measures(ENGLISH).expected
    assert word_measures(dressed, "paper") != word_measures(ENGLISH, "paper").expected


def test_a_decimal_point_ends_no_sentence():
    text = "The rate rose by 3.5 points this year. " * 5
    assert [measure([text], method)["asl"][0] for method in ("paper", "corrected")] == [4.5, 8]


@pytest.mark.parametrize("variant", [FRENCH.replace("'", "’"), unicodedata.normalize("NFD", FRENCH)], ids=["’", "NFD"])
def test_apostrophes_and_accents_have_one_spelling(variant):
    assert word_measures(variant, text_language="fr") == word_measures(FRENCH, text_language="fr").expected
    assert word_measures(variant, "paper") != word_measures(FRENCH, "paper").expected


def test_a_combining_vowel_does_not_split_a_word():
    assert measure(["किताब पानी " * 20])["ttr"][0] == pytest.approx(2 / 40)


def test_syllables_follow_the_language(naive):
    french = type(textstat.textstat)()
    french.set_lang("fr")
    grades = [measure([FRENCH], method, text_language="fr")["fkg"][0] for method in ("paper", "corrected")]
    assert grades == pytest.approx([textstat.flesch_kincaid_grade(FRENCH), french.flesch_kincaid_grade(FRENCH)])
    assert grades[0] != pytest.approx(grades[1])


@pytest.mark.parametrize(
    "sentence", ["今天的天气很好，我们用 Python 写程序。", "これは日本語の文です。", "วันนี้อากาศดีมาก"]
)
def test_scripts_without_spaces_have_no_word_measures(sentence):
    text = f"- {sentence}\n" * 60
    assert measure([text], "paper")["mattr"].notna().all()
    assert measure([text])[WORD_BASED].isna().all(axis=None)
    assert measure([text])["lists"][0] == 60
    assert measure([ENGLISH + sentence])[list(LANGUAGE)].notna().all(axis=None)


@given(st.lists(st.sampled_from(["one", "Two", "don't", "été", "well-kept", "end.", "why?"]), max_size=120))
def test_emphasis_changes_no_word_measure(words):
    marked = " ".join(f"**{word}**" if number % 3 else word for number, word in enumerate(words))
    assert word_measures(marked) == word_measures(" ".join(words)).expected
