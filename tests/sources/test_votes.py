"""What a row of votes means: its winner, its names, its measures, and why it may be left out."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from joblib import parallel_config

import stylevote as sv
from stylevote.errors import InputError, ParameterError
from stylevote.features import paired_features
from stylevote.provenance import Provenance
from stylevote.sources import layouts, limits
from stylevote.sources.files import row_batch
from stylevote.text.registry import MEASURES


def votes(winner=("a", "b"), **columns):
    return pd.DataFrame({"model_a": "x", "model_b": "y", "winner": list(winner), **columns})


@pytest.mark.parametrize(
    ("labels", "meaning"),
    [
        (["model_a", "Model A", " A ", "a_better", "LEFT", "x", "X", "A>>B", "a > b", "[[A>B]]", "B<A"], "model_a"),
        (["MODEL_B", "model-b", "b", "B_better", "Right", "y", "B>>A", "B>A", "A<B"], "model_b"),
        (["tie", "Draw", "both_good", "both_bad", "tie (bothbad)", "TIE\u00a0", "A=B"], "tie"),
    ],
)
def test_every_label_has_its_meaning(labels, meaning):
    assert sv.load(votes(labels))["winner"].tolist() == [meaning] * len(labels)


@pytest.mark.parametrize("label", ["modle_a", "1", "z", "NA", "ties"])
def test_an_unknown_label_is_quoted_with_its_first_row(label):
    with pytest.raises(InputError, match=f"'{label}', first in row 3 "):
        sv.load(votes(["a", "tie (bothbad)", label, label]))


def test_rows_are_numbered_across_batches(monkeypatch):
    monkeypatch.setattr(row_batch, "TEXT_ROWS", 2)
    with pytest.raises(InputError, match="row 5 "):
        sv.load(votes([*"abab", "oops"], response_a="one", response_b="two"))


def test_labels_map_other_words_and_numbers():
    assert sv.load(votes(["Gauche", "b"]), labels="gauche=a")["winner"].tolist() == ["model_a", "model_b"]
    battles = sv.load(votes([1.0, -1, 0.5, 9, None]), labels={1: "model_a", -1: "model_b", 0.5: "tie", 9: "idk"})
    assert battles["winner"].tolist() == ["model_a", "model_b", "tie"]
    assert Provenance.of(battles).dropped == {"no vote": 2}
    with pytest.raises(ParameterError, match="'first'"):
        sv.load(votes(), labels={"a": "first"})


def test_a_label_that_is_a_side_and_the_other_models_name_needs_settling():
    frame = votes(["A", "A"], model_a=["A", "B"], model_b=["B", "A"])
    with pytest.raises(InputError, match="'A' in row 2 .* could mean model_a or the model"):
        sv.load(frame)
    assert sv.load(frame, labels="A=model_a")["winner"].tolist() == ["model_a", "model_a"]
    assert sv.load(frame, labels="A=name")["winner"].tolist() == ["model_a", "model_b"]
    assert sv.load(frame[:1])["winner"].tolist() == ["model_a"]


def test_names_that_differ_by_case_stay_apart_and_are_reported():
    battles = sv.load(votes(["GPT", "gpt"], model_a="gpt", model_b="GPT"))
    assert battles["winner"].tolist() == ["model_b", "model_a"]
    assert "GPT and gpt" in Provenance.of(battles).notes[0]
    with pytest.raises(InputError, match="'Gpt'"):
        sv.load(votes(["Gpt"], model_a="gpt", model_b="GPT"))


def test_names_that_look_the_same_are_one_model():
    spellings = ["Modèle 2", "Mode\u0300le\u00a02\u200b"]
    battles = sv.load(votes(spellings[::-1], model_a=spellings))
    assert battles[["model_a", "winner"]].to_numpy().tolist() == [["Modèle 2", "model_a"]] * 2


def test_each_row_left_out_is_counted_once():
    battles = sv.load(
        votes(
            ["a", "b", "a", "lost", "idk", "", "a"],
            model_a=["x", " x ", "y ", " ", "x", "x", None],
            id=[1, 1, 2, 3, 4, 5, 6],
        )
    )
    provenance = Provenance.of(battles)
    assert provenance.dropped == {"blank model name": 2, "model against itself": 1, "no vote": 2}
    assert (provenance.rows, battles["model_a"].tolist(), battles["id"].tolist()) == (7, ["x", "x"], ["1", "1"])
    assert provenance.notes == ("1 row has a repeated id. Every such row is kept.",)


NAMES = st.sampled_from(["x", "y", " y", "z", "", None])


@given(st.lists(st.tuples(NAMES, NAMES, st.sampled_from(["left", "right", "draw", "idk", None])), max_size=30))
def test_the_table_equals_a_plain_reading_of_the_rows(rows):
    rows = [("x", "y", "left"), *rows]
    frame = pd.DataFrame(rows, columns=["model_a", "model_b", "winner"]).assign(id=range(len(rows)))
    meanings = {"left": "model_a", "right": "model_b", "draw": "tie"}
    trimmed = [((a or "").strip(), (b or "").strip(), meanings.get(winner)) for a, b, winner in rows]
    battles = sv.load(frame)
    assert [*battles.iloc[:, :3].itertuples(index=False)] == [row for row in trimmed if all(row) and row[0] != row[1]]
    assert Provenance.of(battles).rows == len(rows)


def test_one_model_or_no_row_is_refused():
    with pytest.raises(InputError, match="no vote between two different models.*model against itself: 2"):
        sv.load(votes(model_b="x"))
    with pytest.raises(InputError, match="only a header"):
        sv.load(votes([]))


def test_limits():
    names = [f"m{number}" for number in range(limits.MAX_MODELS)]
    assert len(sv.load(votes(["a"] * len(names), model_a=names, model_b=np.roll(names, 1)))) == 2_000
    with pytest.raises(InputError, match="2,001 models; the limit is 2,000"):
        sv.load(votes(["a"] * len(names), model_a=names))
    with pytest.raises(InputError, match="limit of 300 characters"):
        sv.load(votes(model_a="x" * 301))
    with pytest.raises(InputError, match="limit is 20,000,000"):
        sv.load(pd.DataFrame({"model_a": ["x"], "model_b": "y", "a_wins": 10**12, "b_wins": 1}))


@pytest.mark.parametrize("columns", [{"Vote": "winner", "answer_a": "response_a"}, "winner=vote,response_a=answer_a"])
def test_columns_map_in_either_direction_and_displace_a_namesake(columns):
    frame = votes(["?", "?"], Vote=["b", "a"], answer_a="four", response_a="no", response_b="three")
    battles = sv.load(frame, columns=columns)
    assert (battles["winner"].tolist(), battles["length_a"].tolist()) == (["model_b", "model_a"], [4, 4])


@pytest.mark.parametrize(
    ("frame", "parameters", "message"),
    [
        (votes().rename(columns={"winner": "vote"}), {}, "no column winner. It has 'model_a', 'model_b', 'vote'"),
        (votes(Winner="a"), {}, "two columns for winner"),
        (votes(response_a="text"), {}, "no response_b"),
        (votes(response_a=[["text"], "text"], response_b="text"), {}, "response_a must hold text"),
        (votes(model_a=[["x"], ["y"]]), {}, "model_a must hold one plain value"),
        (votes(), {"columns": "vote=winner"}, "cannot map 'vote'"),
        (votes(), {"mattr_window": 20}, "mattr_window cannot act"),
        (votes(), {"text_language": "fr"}, "text_language cannot act"),
        (votes(), {"keep_language": "fr"}, "keep_language cannot act"),
        (votes(language="en"), {"keep_language": "fr"}, "has only 'en'"),
        (votes(), {"demo_battles": 500}, "demo_battles cannot act"),
        (votes(), {"revision": "main"}, "revision cannot act"),
        (votes(), {"n_bootstrap": 100}, "n_bootstrap cannot act"),
        ("demo", {"labels": "x=a"}, "labels cannot act"),
        ([1, 2], {}, "Cannot read a list"),
    ],
)
def test_what_cannot_be_read_or_cannot_act_is_named(frame, parameters, message):
    with pytest.raises(sv.StylevoteError, match=message):
        sv.load(frame, **parameters)


def test_own_numeric_pairs_become_features_and_other_pairs_do_not():
    frame = votes(latency_a=[1, 2], latency_b=["0.5", "n/a"], size_a="7B", size_b="70B", extra_a=[{}, {}], extra_b=1)
    battles = sv.load(frame.rename(columns={"latency_a": "Latency (A)"}))
    assert paired_features(battles) == ("latency",)
    np.testing.assert_array_equal(battles[["latency_a", "latency_b"]], [[1, 0.5], [2, np.nan]])
    assert "size_a and size_b are not numbers" in Provenance.of(battles).notes[0]


def test_a_blank_answer_is_dropped_under_paper_and_has_length_zero_under_corrected():
    frame = votes("aba", response_a=["**yes**", "", "<think>hm</think> "], response_b="no", tokens_a=9, tokens_b=2)
    assert Provenance.of(sv.load(frame, "paper")).dropped == {"blank answer": 2}
    battles = sv.load(frame)
    assert (battles["length_a"].tolist(), battles["bold_a"].tolist()) == ([9, 0, 0], [1, 0, 0])
    assert Provenance.of(battles).length_unit == "tokens"


def test_one_missing_token_count_puts_every_length_in_characters():
    battles = sv.load(votes(response_a=[" été ", "ab"], response_b="c", tokens_a=[7, None], tokens_b=1))
    assert (battles["length_a"].tolist(), Provenance.of(battles).length_unit) == ([3, 2], "characters")


def test_without_text_the_method_changes_only_the_fit():
    frame = votes(bold_a=[1, 2], bold_b=0)
    default, paper = sv.load(frame), sv.load(frame, "paper")
    assert default.equals(paper) and not Provenance.of(default).notes
    assert paper.attrs["method"] == "paper" and "changes only the fit" in Provenance.of(paper).notes[0]


def test_prompts_give_tasks_and_codes_unless_the_input_has_them():
    frame = votes("aba", prompt=["Translate this into French", "Hello", "Translate this into French "])
    battles = sv.load(frame)
    assert battles["prompt_id"].factorize()[0].tolist() == [0, 1, 0]
    assert battles["task"].tolist() == ["translation", "other", "translation"]
    assert sv.load(pd.concat([frame] * 4).assign(task="mine"))["task"].tolist() == ["mine"] * 12


VOTERS = "user_id user annotator annotator_id rater worker worker_id session_id visitor_id"


@pytest.mark.parametrize(
    ("header", "ours"),
    [
        *((header, "voter") for header in VOTERS.split()),
        *(("Question ID", "prompt_id"), ("question", "prompt"), ("instruction", "prompt"), ("category", "topic")),
    ],
)
def test_the_usual_headers_are_read(header, ours):
    battles = sv.load(votes("a" * 20, **{header: ["p", "q"] * 10}))
    assert battles.equals(sv.load(votes("a" * 20, **{ours: ["p", "q"] * 10}))) and not Provenance.of(battles).notes


def test_one_note_names_the_columns_that_were_not_read():
    frame = votes(session_id=[1, 2], user_id=7, Comment="fine", hidden=1, category=[["p"], ["q"]], **{"Unnamed: 0": 0})
    battles = sv.load(frame, columns="hidden=ignore")
    assert battles["voter"].nunique() == 1
    (note,) = Provenance.of(battles).notes
    assert note.startswith("Columns not read: 'session_id', 'Comment', 'category'. ")


def test_a_table_with_no_header_does_not_show_its_answers():
    with pytest.raises(InputError, match="It has 'x', 'y', …"):
        sv.load(pd.DataFrame([[1, 2, 3]], columns=["x", "y", "Take two of them daily."]))


def test_the_input_is_left_alone_and_the_table_can_be_edited():
    frame = votes(bold_a=[1.0, 2.0], bold_b=0.0, voter=["p", None]).astype({"model_a": "category"})
    before = frame.copy(deep=True)
    battles = sv.load(frame)
    assert sv.load(battles).equals(battles)
    battles.loc[0, ["bold_a", "voter", "model_a"]] = [7.0, 3, "z"]
    assert frame.equals(before) and not frame.attrs


@pytest.mark.parametrize("method", ["paper", "corrected"])
def test_measures_are_the_same_in_batches_and_in_parallel(method, fixtures, monkeypatch, capsys):
    texts = pd.read_parquet(fixtures / "measures.parquet")["text"].str.strip()
    texts = texts[texts.str.len() > 0].tolist()
    frame = votes(["a"] * len(texts), response_a=texts, response_b=texts[::-1], prompt=np.arange(len(texts)) % 7)
    whole = sv.load(frame, method)
    expected = sv.measure(texts[::-1], method)
    np.testing.assert_allclose(whole[[f"{name}_b" for name in MEASURES]], expected, rtol=1e-12)
    monkeypatch.setattr(row_batch, "TEXT_ROWS", 50)
    monkeypatch.setattr(layouts, "_PARALLEL_WORK", 8_000)
    with parallel_config("threading" if method == "paper" else "loky"):
        pd.testing.assert_frame_equal(sv.load(frame, method), whole)
        assert capsys.readouterr().err.endswith("read: 100/100\n")
        with pytest.raises(InputError, match=f"'oops', first in row {len(texts)} "):
            sv.load(frame.assign(winner=["a"] * (len(texts) - 1) + ["oops"]), method)
