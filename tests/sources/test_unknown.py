"""An unknown answer is not an empty one, in any layout or format."""

import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import stylevote as sv
from stylevote.features import paired_features
from stylevote.provenance import Provenance


def votes(rows=2, **columns):
    return pd.DataFrame({"model_a": "x", "model_b": "y", "winner": ["a"] * rows} | columns)


def counts(battles):
    provenance = Provenance.of(battles)
    return provenance.blank_answers, provenance.unknown_answers


def side_a(battles, row):
    return battles.loc[row, [f"{name}_a" for name in paired_features(battles)]].astype(float)


def chat(*answers):
    turns = (({"role": "user", "content": "Well?"}, {"role": "assistant", "content": text}) for text in answers)
    return [message for turn in turns for message in turn]


def blocks(*texts):
    return [{"role": "assistant", "content": [{"type": "text", "text": text} for text in texts]}]


@pytest.mark.parametrize(
    ("known", "unknown", "blank"),
    [
        ("ab", None, " "),
        (["a", "b"], ["a", None], ["", ""]),
        (["a", "b"], ["a"], ["", ""]),
        (["a"], [], [""]),
        (["a"], None, [""]),
        (chat("a", "b"), chat(None, "b"), chat("", "")),
        (chat("a", "b"), chat("a", "b")[:-1], chat("", "")),
        (chat("a"), chat("a")[:1], chat("")),
        (blocks("a"), blocks(None), blocks()),
    ],
)
@pytest.mark.parametrize("given_too", [{}, {"tokens_a": [3, 0, 0], "tokens_b": 3, "bold_a": 0, "bold_b": 0}])
def test_null_or_absent_is_unknown_and_blank_has_length_zero(known, unknown, blank, given_too):
    frame = votes(3, response_a=[known, unknown, blank], response_b=[known] * 3, **given_too)
    battles = sv.load(frame, measures={"letters": "[a-z]"})
    assert side_a(battles, 1).isna().all() and battles["length_b"].gt(0).all()
    assert side_a(battles, 2)[["length_a", "bold_a", "letters_a"]].tolist() == [0, 0, 0]
    assert counts(battles) == ({"x": 1}, {"x": 1})
    assert Provenance.of(battles).length_unit == ("tokens" if given_too else "characters")


def test_paper_drops_null_and_blank_alike():
    battles = sv.load(votes(4, response_a=[["a"], [None], [""], [None, "ab"]], response_b=[["b"]] * 4), "paper")
    assert (battles["length_a"].tolist(), Provenance.of(battles).dropped) == ([1, 2], {"blank answer": 2})
    assert counts(battles) == ({}, {})


@pytest.mark.parametrize("name", ["tokens", "length"])
def test_a_count_of_zero_with_no_text_is_unknown(name):
    battles = sv.load(votes(**{f"{name}_a": [0, 5], f"{name}_b": 5}, bold_a=0, bold_b=0, latency_a=2, latency_b=1))
    assert side_a(battles, 0).dropna().to_dict() == {"latency_a": 2} and side_a(battles, 1).notna().all()
    assert counts(battles) == ({}, {"x": 1})


def test_a_shard_with_text_confirms_no_zero_in_another(tmp_path):
    votes(tokens_a=[0, 5], tokens_b=5, response_a=["", "a"], response_b="b").to_parquet(tmp_path / "0.parquet")
    votes(tokens_a=[0, 5], tokens_b=5).to_parquet(tmp_path / "1.parquet")
    assert sv.load(tmp_path)["length_a"].fillna(-1).tolist() == [0, 5, -1, 5]


@pytest.mark.parametrize(("name", "null"), [("votes.csv", ""), ("votes.csv", "NA"), ("votes.xlsx", "")])
def test_where_null_is_written_as_blank_a_model_with_nothing_else_has_unknown_answers(name, null, tmp_path):
    frame = votes(3, model_a=["x", "y", "z"], model_b=["y", "x", "y"], response_a=[None, "a", "c"])
    frame["response_b"] = ["b", None, ""]
    getattr(frame, "to_csv" if name.endswith("csv") else "to_excel")(tmp_path / name, index=False, na_rep=null)
    battles = sv.load(tmp_path / name)
    pd.testing.assert_frame_equal(battles, sv.load(frame))
    assert counts(battles) == ({"y": 1}, {"x": 2})


def test_nulls_inside_the_lists_of_a_csv_are_unknown(tmp_path):
    lists = {"prompt": ["q", "r"], "response_b": ["b", "c"]}
    frame = votes(response_a=['["a", null]', '["a", "b"]'], **{name: json.dumps(cell) for name, cell in lists.items()})
    frame.to_csv(tmp_path / "votes.csv")
    assert counts(sv.load(tmp_path / "votes.csv")) == ({}, {"x": 1})


def test_each_kind_has_one_note_which_follows_the_rows():
    battles = sv.load(votes(3, response_a=["", "", "a"], response_b=["", None, "b"]))
    blank, unknown = Provenance.of(battles).notes
    assert blank == "Blank answers, kept at length 0: 3 (x: 2, y: 1)."
    assert unknown.startswith("Unknown answers") and unknown.endswith(": 1 (y: 1).")
    assert sv.load(battles).attrs == battles.attrs and not Provenance.of(sv.load(battles[2:])).notes


@given(st.lists(st.tuples(*[st.sampled_from([None, "", "ab"])] * 2), min_size=1, max_size=12))
def test_lengths_equal_a_plain_reading(answers):
    a, b = zip(*answers, strict=True)
    battles = sv.load(votes(len(answers), response_a=a, response_b=b))
    expected = [[np.nan if text is None else len(text) for text in pair] for pair in answers]
    np.testing.assert_array_equal(battles[["length_a", "length_b"]], expected)
    assert [sum(found.values()) for found in counts(battles)] == [(a + b).count(""), (a + b).count(None)]
