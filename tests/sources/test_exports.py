"""What exporting a table does to it: each case gives the clean table's result, or a message that names the cause."""

import json
import unicodedata

import pandas as pd
import pytest

import stylevote as sv
from stylevote.errors import InputError
from stylevote.provenance import Provenance


def votes(**columns):
    return pd.DataFrame({"model_a": "x", "model_b": "y", "winner": ["a", "b"]} | columns)


def chat(user="user", assistant="assistant"):
    return [[{"role": user, "content": "A **question**"}, {"role": assistant, "content": "# Yes\n- one"}]] * 2


def as_csv(frame, tmp_path):
    frame.to_csv(tmp_path / "votes.csv", index=False)
    return tmp_path / "votes.csv"


def style(battles):
    return battles.loc[0, ["headers_a", "lists_a", "bold_a", "length_a"]].tolist()


def test_messages_saved_as_json_in_a_csv_are_messages(tmp_path):
    cells = list(map(json.dumps, chat()))
    assert style(sv.load(as_csv(votes(response_a=cells, response_b=cells), tmp_path))) == [1, 1, 0, 11]


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"response_a": chat()}, "JSON list in every row"),
        ({"response_a": [["# Yes", "No"]] * 2, "prompt": [["One", "Two"]] * 2}, "JSON list in every row"),
        ({"response_a": json.dumps(["# Yes", "No"])}, "could be turns"),
    ],
)
def test_a_printed_list_is_never_measured_as_an_answer(columns, message, tmp_path):
    with pytest.raises(InputError, match=message):
        sv.load(as_csv(votes(response_b=columns["response_a"], **columns), tmp_path))


def test_roles_go_by_their_usual_names_and_an_unknown_one_is_quoted():
    assert style(sv.load(votes(response_a=chat("Human", "model"), response_b=chat()))) == [1, 1, 0, 11]
    with pytest.raises(InputError, match="role 'robot'"):
        sv.load(votes(response_a=chat(assistant="robot"), response_b=chat()))


@pytest.mark.parametrize("unknown", [0, -1])
def test_a_placeholder_is_no_token_count(unknown):
    battles = sv.load(votes(response_a="Four", response_b="No", tokens_a=[unknown, 1], tokens_b=1))
    assert battles["length_a"].tolist() == [4, 4] and Provenance.of(battles).length_unit == "characters"


def test_an_accent_adds_no_length_however_it_is_stored():
    battles = sv.load(votes(response_a="été", response_b=unicodedata.normalize("NFD", "été")))
    assert battles.loc[0, ["length_a", "length_b"]].tolist() == [3, 3]


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"bold_a": [-1, 2], "bold_b": 0}, "bold_a holds -1"),
        ({"tokens_a": 5, "tokens_b": [3, -999]}, "length_b holds -999"),
        ({"cost_a": [1e200, 1], "cost_b": 0}, "cost_a .* past the limit"),
        ({"Count": [30, 2]}, "count=ignore"),
        ({"weight": [0.5, 1]}, "weight=ignore"),
    ],
)
def test_a_number_that_would_mislead_is_refused(columns, message):
    with pytest.raises(InputError, match=message):
        sv.load(votes(**columns))


def test_weights_can_be_one_or_be_ignored():
    assert len(sv.load(votes(weight=1.0))) == len(sv.load(votes(count=[30, 2]), columns="count=ignore")) == 2


def test_counts_keep_their_ties_and_are_not_read_twice():
    half = pd.DataFrame({"model_a": ["x", "x"], "model_b": ["y", "z"], "a_wins": [3, 1], "b_wins": [4, 2], "tie": 5})
    assert sv.load(half)["winner"].value_counts().to_dict() == {"tie": 10, "model_b": 6, "model_a": 4}
    other_half = half.set_axis(["model_b", "model_a", "b_wins", "a_wins", "tie"], axis=1)
    with pytest.raises(InputError, match="count twice"):
        sv.load(pd.concat([half, other_half]))
    assert len(sv.load(pd.concat([half, other_half.assign(a_wins=0)]))) == 34


def test_unknown_voters_are_not_one_voter():
    assert sv.load(votes(voter=["NA", "ann"]))["voter"].isna().tolist() == [True, False]


PROMPTS = ["Is it serious?", "Dear doctor,\nhello", "my rent is late", "word " * 13, "请" * 30]


@pytest.mark.parametrize("name", ["topic", "task", "mode", "Category"])
@pytest.mark.parametrize("prompt", [*PROMPTS, "help"])
def test_a_label_that_fewer_than_ten_rows_share_does_not_reach_the_table(name, prompt):
    battles = sv.load(votes(winner=["a"] * 20, **{name: ["code"] * 10 + [prompt] * 9 + [None]}))
    assert battles.iloc[:, 3].fillna("").tolist() == ["code"] * 10 + ["other"] * 9 + [""]
    (note,) = Provenance.of(battles).notes
    assert "9 rows have a label that fewer than 10 rows share" in note and prompt not in note


@pytest.mark.parametrize("prompt", PROMPTS)
def test_a_prompt_that_serves_as_an_id_becomes_a_code(prompt):
    ids = sv.load(votes(winner=["a"] * 4, id=["a-1", prompt, prompt, f"{prompt} again"]))["id"].tolist()
    assert ids[0] == "a-1" and ids[1] == ids[2] != ids[3] and ids[1].isdigit()


def test_a_long_label_is_still_a_label():
    topics = ["Natural Science & Formal Science & Technology", "What is art?"] * 10
    assert sv.load(votes(winner=["a"] * 20, topic=topics))["topic"].tolist() == topics
