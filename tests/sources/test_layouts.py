"""LMArena's releases, counts per pair, turn rows, Datasets and the Hub, and the real files."""

import json
import sys

import datasets
import numpy as np
import pandas as pd
import pytest

import stylevote as sv
from stylevote import sources
from stylevote.errors import InputError
from stylevote.parameters import Parameters
from stylevote.provenance import Provenance
from stylevote.sources import layouts

PAIR = {"model_a": "x", "model_b": "y"}
ANSWERS = {"a": ["# One", "**two**"], "b": ["", "no"]}


def conversation(side, content):
    turns = [
        ("system", "# rules"),
        *(pair for text in ANSWERS[side] for pair in (("user", "**q**"), ("assistant", text))),
    ]
    return [{"role": role, "content": content(text)} for role, text in turns]


def measured(battles):
    return battles.loc[0, ["winner", "turns", "headers_a", "bold_a", "bold_b", "length_a", "length_b"]].tolist()


def test_lmarena_140k(tmp_path):
    def blocks(text):
        return [{"type": "image", "text": None}, {"type": "text", "text": text}]

    row = PAIR | {f"conversation_{side}": conversation(side, blocks) for side in "ab"}
    row |= {"winner": "both_bad", "full_conversation": "**other**", "evaluation_session_id": "s"}
    row |= {"conv_metadata": {"sum_assistant_a_tokens": 5, "sum_assistant_b_tokens": 1}}
    pd.DataFrame([row | {"language": tag} for tag in ("zh", "en", "zh-Hant", None)]).to_parquet(tmp_path / "a.parquet")
    battles = sv.load(tmp_path, keep_language="ZH")
    assert measured(battles) == ["tie", 2, 1, 1, 0, 5, 1]
    assert (battles["voter"].value_counts().tolist(), Provenance.of(battles).dropped) == ([2], {"another language": 2})
    assert not Provenance.of(battles).notes


def test_lmarena_with_plain_content_and_no_token_counts(tmp_path):
    row = PAIR | {f"conversation_{side}": conversation(side, lambda text: text) for side in "ab"}
    row |= {"winner": "tie (bothbad)", "tstamp": 1738346400.5, "judge": "arena_user_9"}
    (tmp_path / "old.json").write_text(json.dumps([row]))
    battles = sv.load(tmp_path / "old.json")
    assert measured(battles) == ["tie", 2, 1, 1, 0, len("# One\n**two**"), 2]
    assert (battles["timestamp"][0], battles["voter"].count()) == (pd.Timestamp("2025-01-31 18:00:00.5Z"), 1)


def test_lmarena_on_kaggle(tmp_path):
    row = PAIR | {f"response_{side}": json.dumps(texts) for side, texts in ANSWERS.items()}
    row |= {"prompt": json.dumps(["q\ud83d", "r"]), "winner_model_a": 0, "winner_model_b": 1, "winner_tie": 0}
    pd.DataFrame([row, row | {"winner_model_b": 0}]).to_csv(tmp_path / "train.csv", index=False)
    battles = sv.load(tmp_path / "train.csv")
    assert measured(battles) == ["model_b", 2, 1, 1, 0, 13, 2]
    assert Provenance.of(battles).dropped == {"no vote": 1} and "winner_model_a" not in battles
    with pytest.raises(InputError, match="at most one 1: see row 2"):
        sv.load(pd.DataFrame([row, row | {"winner_tie": 1}]))
    with pytest.raises(InputError, match="response_b .* JSON list"):
        sv.load(pd.DataFrame([row | {"response_b": '["cut'}]))


def test_answers_that_happen_to_be_json_stay_text():
    row = PAIR | {"winner": "a", "prompt": "List two", "response_a": '["p", "q"]', "response_b": "[]"}
    assert sv.load(pd.DataFrame([row]))[["length_a", "length_b"]].to_numpy().tolist() == [[10, 2]]


def test_counts_per_pair():
    counts = pd.DataFrame({"model_a": [*"xy"], "model_b": "y", "a_wins": [2, 4], "b_wins": 1, "draws": [1, None]})
    battles = sv.load(counts)
    assert battles["winner"].tolist() == ["model_a", "model_a", "model_b", "tie"]
    assert not Provenance.of(battles).sides
    assert (Provenance.of(battles).rows, Provenance.of(battles).dropped) == (9, {"model against itself": 5})
    for wrong, shown in ((-1, "-1"), (0.5, "0.5"), (None, "nothing")):
        with pytest.raises(InputError, match=f"b_wins holds {shown} in row 2"):
            sv.load(counts.assign(b_wins=[1, wrong]))


def test_a_winner_column_goes_before_flags_and_counts():
    row = PAIR | {"winner": "b", "a_wins": 5, "b_wins": 0}
    flags = {"winner_model_a": 1, "winner_model_b": 0, "winner_tie": 0}
    for battles in (sv.load(pd.DataFrame([row])), sv.load(pd.DataFrame([row | flags]))):
        assert battles.to_dict("records") == [PAIR | {"winner": "model_b"}] and Provenance.of(battles).sides


def test_kaggle_s_turns_need_no_prompt():
    row = PAIR | {f"response_{side}": json.dumps(texts) for side, texts in ANSWERS.items()}
    battles = sv.load(pd.DataFrame([row | {"winner_model_a": 0, "winner_model_b": 1, "winner_tie": 0}]))
    assert measured(battles) == ["model_b", 2, 1, 1, 0, 13, 2]


def test_an_empty_row_keeps_its_number():
    counts = pd.DataFrame([PAIR | {"a_wins": 1, "b_wins": 1}, {}, PAIR | {"a_wins": 1, "b_wins": -1}])
    with pytest.raises(InputError, match="holds -1 in row 3"):
        sv.load(counts)


NEW_LAYOUT = """
import numpy as np
from stylevote.sources.layouts.shared.layout import B_WINS, Layout, Votes

def restate(batch):
    sides = batch.with_columns(model_a=batch["beaten"], model_b=batch["champion"])
    return Votes(sides, np.full(len(batch), B_WINS))

LAYOUT = Layout(needs=("champion", "beaten"), restate=restate)
"""


def test_a_new_module_is_a_new_layout(tmp_path, monkeypatch):
    (tmp_path / "knockout.py").write_text(NEW_LAYOUT)
    (tmp_path / "votes.csv").write_text("Our cup\nChampion;Beaten;Judge\ny;x;ann\n")
    monkeypatch.setattr(layouts, "__path__", [*layouts.__path__, str(tmp_path)])
    monkeypatch.setattr(layouts, "registry", layouts.registry.__wrapped__)
    assert sv.load(tmp_path / "votes.csv").equals(sv.load(pd.DataFrame([PAIR | {"winner": "b", "voter": "ann"}])))
    del sys.modules[f"{layouts.__name__}.knockout"]


def test_turn_rows_give_the_same_battles_in_any_container(fixtures, tmp_path):
    rows = pd.read_parquet(fixtures / "turns.parquet")[:60]
    rows.to_parquet(tmp_path / "turns.parquet")
    rows.to_json(tmp_path / "turns.jsonl", orient="records", lines=True, date_format="iso", date_unit="us")
    expected = sv.load(tmp_path / "turns.parquet")
    assert expected.attrs["method"] == "paper"
    for source in (rows, tmp_path / "turns.jsonl", datasets.Dataset.from_pandas(rows)):
        pd.testing.assert_frame_equal(sv.load(source), expected)


def dataset(winners):
    rows = datasets.Dataset.from_list([PAIR | {"winner": winner} for winner in winners])
    return rows.cast_column("winner", datasets.ClassLabel(names=["right", "left"]))


def test_a_dataset_is_read_as_selected_and_by_its_labels_names():
    assert sv.load(dataset([0, 1, -1, 1]).select([3, 2, 0]))["winner"].tolist() == ["model_a", "model_b"]


def test_the_hub_through_a_patched_loader(monkeypatch):
    splits, asked = {"train": dataset([1]), "test": dataset([0])}, []

    def load_dataset(repository, **options):
        asked.append((repository, options))
        if repository != "me/arena":
            raise datasets.exceptions.DatasetNotFoundError(repository)
        return datasets.DatasetDict(splits)

    monkeypatch.setattr(datasets, "load_dataset", load_dataset)
    address = "hf://datasets/me/arena@v2"
    assert sv.load(address)["winner"].tolist() == ["model_a", "model_b"]
    assert asked[0] == ("me/arena", {"revision": "v2", "data_files": None})
    before = sources.fingerprint(Parameters(source=address))
    splits["train"] = dataset([0, 0])
    assert sources.fingerprint(Parameters(source=address)) != before and len(sv.load(address)) == 3
    splits["judged"] = dataset([1])
    for source, message in ((address, "the splits"), ("hf://datasets/me/other", "log in"), ("hf://me", "write it as")):
        with pytest.raises(InputError, match=message):
            sv.load(source)


@pytest.mark.parametrize(
    ("part", "asked"),
    [
        ("data", {"data_dir": "data"}),
        ("v1.0/data/", {"data_dir": "v1.0/data"}),
        ("data/human-*", {"data_files": "data/human-*"}),
        ("votes.jsonl.zst", {"data_files": "votes.jsonl.zst"}),
    ],
)
def test_an_address_can_end_in_a_folder(part, asked, monkeypatch):
    calls = []
    monkeypatch.setattr(datasets, "load_dataset", lambda _, **options: calls.append(options) or dataset([1]))
    assert len(sv.load(f"hf://datasets/me/arena/{part}")) == 1 and calls[0] == {"revision": None} | asked


@pytest.mark.parametrize("as_text", [False, True])
def test_a_conversation_is_measured_up_to_the_judged_turn(as_text):
    sides = {f"conversation_{side}": conversation(side, str) for side in "ab"}
    row = PAIR | {"winner": "a"} | {name: json.dumps(side) if as_text else side for name, side in sides.items()}
    battles = sv.load(pd.DataFrame([row | {"turn": turn} for turn in (1, 2, None)]))
    assert battles[["turns", "bold_a", "length_a"]].to_numpy().tolist() == [[1, 0, 5], [2, 1, 13], [2, 1, 13]]
    with pytest.raises(InputError, match="turn holds 0 in row 2 .* counted from 1"):
        sv.load(pd.DataFrame([row | {"turn": turn} for turn in (1, 0)]))


@pytest.mark.parametrize("columns", [None, "chosen_model_name=winner"])
def test_the_earlier_comparia_release_tells_a_tie_from_no_vote(columns):
    rows = pd.DataFrame({"chosen_model_name": ["y", None, None], "both_equal": [False, True, None]})
    rows = rows.assign(model_a_name="x", model_b_name="y", conv_comments_a="private", conv_comments_b="private")
    battles = sv.load(rows, columns=columns)
    assert battles["winner"].tolist() == ["model_b", "tie"]
    assert (Provenance.of(battles).dropped, Provenance.of(battles).notes) == ({"no vote": 1}, ())


def test_llmfao(real):
    rows, battles = pd.read_parquet(real / "llmfao.parquet"), sv.load(real / "llmfao.parquet")
    assert battles["winner"].equals(rows["winner"].replace({"left": "model_a", "right": "model_b"}))
    assert (battles["voter"].nunique(), battles["prompt_id"].nunique()) == (124, 13)
    np.testing.assert_array_equal(battles["length_a"], rows["response_a"].fillna("").str.strip().str.len())
    assert sum(Provenance.of(battles).blank_answers.values()) == 1208 and not Provenance.of(battles).unknown_answers
    blank = int((battles[["length_a", "length_b"]] == 0).any(axis=1).sum())
    assert Provenance.of(sv.load(real / "llmfao.parquet", "paper")).dropped == {"blank answer": blank}


def test_alpaca_eval(real):
    battles = sv.load(real / "alpaca_eval.parquet")
    assert len(battles) == 16_100
    assert battles[["model_a", "model_b", "prompt_id"]].nunique().tolist() == [1, 20, 805]


def test_lmarena_sample(real):
    path = real / "lmarena_140k_sample.parquet"
    theirs, battles = pd.DataFrame(pd.read_parquet(path)["conv_metadata"].tolist()), sv.load(path)
    np.testing.assert_array_equal(battles[["length_b", "turns"]], theirs[["sum_assistant_b_tokens", "turns"]])
    assert not any("not read" in note for note in Provenance.of(battles).notes)
    assert battles["bold_a"].corr(theirs["bold_count_a"].map(lambda counts: sum(counts.values()))) > 0.95


def test_comparia_pair_counts(real):
    counts, battles = pd.read_csv(real / "comparia_pair_counts.csv"), sv.load(real / "comparia_pair_counts.csv")
    assert len(battles) == 102_864
    by_outcome = battles["winner"].value_counts()[["model_a", "model_b", "tie"]]
    assert by_outcome.tolist() == counts[["a_wins", "b_wins", "draws"]].sum().tolist()
