import re

import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from stylevote.text.reasoning import reasoning_tags, visible_text


@pytest.mark.parametrize(
    ("message", "paper", "corrected", "tags"),
    [
        (None, "", "", []),
        ("\xa0 plain <b>\n", "plain <b>", "plain <b>", []),
        ("<THINK>a\nb</Think>\nfinal", "final", "final", ["paired"]),
        ("a<think>b</think>c<think>d</think>e", "ace", "ace", ["paired"]),
        ("start <think>never closed", "start", "start", ["unclosed"]),
        ("draft</think>final", "draft", "final", ["unopened"]),
        ("a</think>b</think>c<think>d</think>e<think>f", "a", "ce", ["paired", "unclosed", "unopened"]),
    ],
)
def test_reasoning_is_removed_and_counted(message, paper, corrected, tags):
    messages = pa.array(["other", message])
    assert visible_text(messages, "paper").to_pylist() == ["other", paper]
    assert visible_text(messages, "corrected").to_pylist() == ["other", corrected]
    found = reasoning_tags(messages)
    assert found.columns[found.loc[1]].tolist() == tags


@given(st.lists(st.lists(st.sampled_from(["<think>", "</think>", "</THINK>", "é", "b", " ", "\n"])).map("".join)))
def test_matches_a_plain_reading(messages):
    rests = [re.sub(r"(?is)<think>.*?</think>", "", message) for message in messages]
    paper = [re.split(r"(?i)</?think>", rest)[0].strip() for rest in rests]
    corrected = [re.split(r"(?i)</think>", rest)[-1].partition("<think>")[0].strip() for rest in rests]
    assert visible_text(messages, "paper").to_pylist() == paper
    assert visible_text(messages, "corrected").to_pylist() == corrected


@pytest.mark.parametrize("method", ["paper", "corrected"])
def test_a_million_unclosed_tags(method):
    assert visible_text(["answer" + "<think>" * 1_000_000], method).to_pylist() == ["answer"]
