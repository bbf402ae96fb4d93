"""Votes in which the winner comes first: chosen and rejected answers, and winners and losers."""

import json

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import stylevote as sv
from stylevote.errors import InputError
from stylevote.parameters import Parameters
from stylevote.provenance import Provenance
from stylevote.sources import prepare

ANSWERS = {"chosen": "# Yes, **twice**", "rejected": "No"}
HISTORY = ["**Why**?", "- Because **so**", "Really?"]
MEASURED = ["headers_a", "bold_a", "lists_a", "length_a", "bold_b", "lists_b", "length_b"]


def chat(*texts, fields=("role", "content"), roles=("user", "assistant")):
    return [dict(zip(fields, (roles[at % 2], text), strict=True)) for at, text in enumerate(texts)]


def share_gpt(*texts):
    return chat(*texts, fields=("from", "value"), roles=("human", "gpt"))


def transcript(*texts):
    return "".join(f"\n\n{'Assistant' if at % 2 else 'Human'}: {text}" for at, text in enumerate(texts))


def pair(form, **others):
    return {name: form(text) for name, text in ANSWERS.items()} | others


FORMS = {
    "text": pair(str, prompt=HISTORY[0]),
    "text after messages": pair(str, prompt=chat(*HISTORY)),
    "one message": pair(lambda text: chat("", text)[1], prompt=chat(*HISTORY)),
    "a list of one": pair(lambda text: chat("", text)[1:], prompt=chat(*HISTORY)),
    "whole lists": pair(lambda text: [{"role": "system", "content": "**Be kind**"}, *chat(*HISTORY, text)]),
    "whole lists and a prompt": pair(lambda text: chat(*HISTORY, text), prompt=HISTORY[0]),
    "ShareGPT": pair(lambda text: share_gpt("", text)[1], conversations=share_gpt(*HISTORY)),
    "whole ShareGPT lists": pair(lambda text: share_gpt(*HISTORY, text)),
    "transcripts": pair(lambda text: transcript(*HISTORY, text)),
}


def saved(rows, path):
    if path.suffix == ".jsonl":
        path.write_text("\n".join(map(json.dumps, rows)))
    elif path.suffix == ".parquet":
        pd.DataFrame(rows).to_parquet(path)
    else:
        pd.DataFrame(rows).map(lambda cell: cell if isinstance(cell, str) else json.dumps(cell)).to_csv(path)
    return path


@pytest.mark.parametrize("name", ["pairs.jsonl", "pairs.csv", "pairs.parquet"])
@pytest.mark.parametrize("form", FORMS)
def test_every_form_measures_the_two_answers_alone(form, name, tmp_path):
    battles = sv.load(saved([FORMS[form]], tmp_path / name))
    assert battles[["winner", *MEASURED]].to_numpy().tolist() == [["model_a", 1, 1, 0, 16, 0, 0, 2]]
    assert battles["prompt_id"].equals(sv.load(pd.DataFrame([FORMS["text"]]))["prompt_id"])
    assert "turns" not in battles if form == "text" else battles["turns"].tolist() == [2]
    provenance = Provenance.of(battles)
    assert not ({"model_a", "model_b"} & set(battles) or provenance.sides or provenance.notes)


@given(*[st.lists(st.sampled_from(["a", "bb"]), min_size=1, max_size=3)] * 2)
def test_what_the_two_share_before_they_part_is_not_measured(chosen, rejected):
    rows = {"chosen": chosen, "rejected": rejected}
    battles = sv.load(pd.DataFrame([{name: chat(*(t for text in rows[name] for t in ("?", text))) for name in rows}]))
    while min(len(chosen), len(rejected)) > 1 and chosen[0] == rejected[0]:
        chosen, rejected = chosen[1:], rejected[1:]
    assert battles.loc[0, ["length_a", "length_b"]].tolist() == [len("\n".join(side)) for side in (chosen, rejected)]


def test_transcripts_can_be_a_few_of_the_rows():
    dialogue = {"chosen": transcript("Hi", "Hello"), "rejected": "No"}
    battles = sv.load(pd.DataFrame([ANSWERS] * 3 + [dialogue, FORMS["transcripts"]]))
    assert battles["length_a"].tolist() == [16, 16, 16, len(dialogue["chosen"].strip()), 16]


def test_a_missing_answer_is_unknown_and_is_counted_by_its_side():
    rows = [{"chosen": chat("?", ""), "rejected": chat("?")}, {"chosen": chat("?", "a"), "rejected": None}]
    provenance = Provenance.of(sv.load(pd.DataFrame(rows)))
    assert (provenance.blank_answers, provenance.unknown_answers) == ({"chosen": 1}, {"rejected": 2})


def test_pairs_with_no_models_survive_preparing_editing_and_joining(tmp_path):
    for shard in "01":
        source = saved([FORMS["text"] | {"prompt": shard}] * 2, tmp_path / f"{shard}.jsonl")
        battles = prepare(Parameters(source=source), tmp_path / "out" / f"{shard}.parquet")
    for copy, rows in ((tmp_path / "out" / "1.parquet", 2), (battles[:1], 1), (tmp_path / "out", 4)):
        again = sv.load(copy)
        assert (len(again), Provenance.of(again).sides) == (rows, False)
        pd.testing.assert_frame_equal(again[-1:].reset_index(drop=True), battles[:1])


def test_a_battle_table_that_was_edited_wrongly_is_refused():
    battles = sv.load(pd.DataFrame([ANSWERS]))
    for edit, message in (({"model_a": "x"}, "model_a but no model_b"), ({"winner": "oops"}, "Unknown winner")):
        with pytest.raises(InputError, match=message):
            sv.load(battles.assign(**edit))


def test_models_are_read_where_they_differ():
    def load(**models):
        return sv.load(pd.DataFrame([ANSWERS] * 2).assign(**models))

    assert load(chosen_model="x", rejected_model="y").iloc[0, :3].tolist() == ["x", "y", "model_a"]
    some, none = load(chosen_model="x", rejected_model=["x", "y"]), load(chosen_model="x", rejected_model="x")
    assert len(some) == 1 and "chosen_model=ignore" in Provenance.of(some).notes[0]
    assert none.equals(load()) and "names were not read" in Provenance.of(none).notes[0]
    with pytest.raises(InputError, match="chosen_model but no rejected_model"):
        load(chosen_model="x")


@pytest.mark.parametrize("row", [ANSWERS, {"winner": "x", "loser": "y"}])
def test_columns_of_sides_are_not_taken_for_the_winner_s_unless_mapped(row):
    frame = pd.DataFrame([row | {"cost_a": 1, "cost_b": 2, "won": 3, "lost": 4}])
    assert "cost_a" not in sv.load(frame) and "'cost_a', 'cost_b'" in Provenance.of(sv.load(frame)).notes[0]
    assert sv.load(frame, columns="won=cost_a,lost=cost_b").loc[0, ["cost_a", "cost_b"]].tolist() == [3, 4]


def test_a_winner_and_a_loser_can_have_drawn():
    frame = pd.DataFrame({"Winner": ["a", "tie"], "Loser": ["b", "a"], "Draw": ["TRUE", ""]})
    assert sv.load(frame).to_numpy().tolist() == [["a", "b", "tie"], ["tie", "a", "model_a"]]
    assert sv.load(frame, where="winner=a")["model_b"].tolist() == ["b"]
    with pytest.raises(InputError, match="Draw holds 3 in row 1"):
        sv.load(frame.assign(Draw=3))


def test_a_table_with_sides_keeps_them_whatever_else_it_has():
    battles = sv.load(pd.DataFrame([ANSWERS | {"model_a": "x", "model_b": "y", "winner": "y", "loser": "x"}]))
    assert battles.to_numpy().tolist() == [["x", "y", "model_b"]] and Provenance.of(battles).sides
    assert "'chosen', 'rejected', 'loser'" in Provenance.of(battles).notes[0]
