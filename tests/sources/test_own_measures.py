"""A user's own measures: the same numbers from every source with text, never stale, and refused by name when faulty."""

import json
import re
import threading

import datasets
import numpy as np
import pandas as pd
import pytest

import stylevote as sv
from stylevote import sources
from stylevote.errors import ParameterError
from stylevote.parameters import Parameters
from stylevote.provenance import Provenance
from stylevote.sources import demo, parallel
from stylevote.sources.comparia import turn_rows

MEASURES = {"apology": r"(?i)sorry", "bangs": lambda texts: texts.str.count("!")}
COLUMNS = ["apology_a", "apology_b", "bangs_a", "bangs_b"]
EXPECTED = [[2, 0, 1, 2], [0, 1, 0, 0]]
VOTES = pd.DataFrame(
    {
        "model_a": "x",
        "model_b": "y",
        "winner": ["a", "b"],
        "response_a": ["Sorry, sorry!", "<think>sorry!</think>No."],
        "response_b": ["Yes!!", "SORRY"],
    }
)
# The built-in count of bold under `paper`, written as a user would, so that each row can be checked against it.
BOLD = r"\*\*[^*]+\*\*"
BOLD_AGAIN = {"by_pattern": BOLD, "by_function": lambda texts: texts.str.count(BOLD)}


def saved(frame, tmp_path):
    frame.to_csv(tmp_path / "votes.csv", index=False)
    return tmp_path / "votes.csv"


def as_conversations(frame, _):
    def messages(answer):
        return [{"role": "user", "content": "Sorry!"}, {"role": "assistant", "content": answer}]

    conversations = {f"conversation_{side}": frame[f"response_{side}"].map(messages) for side in "ab"}
    return frame.iloc[:, :3].assign(**conversations)


def as_kaggle(frame, _):
    turns = {f"response_{side}": frame[f"response_{side}"].map(lambda text: json.dumps([text])) for side in "ab"}
    return frame.drop(columns="winner").assign(winner_model_a=[1, 0], winner_model_b=[0, 1], winner_tie=0, **turns)


@pytest.mark.parametrize(
    "form",
    [lambda frame, _: frame, lambda frame, _: datasets.Dataset.from_pandas(frame), saved, as_conversations, as_kaggle],
)
def test_votes_in_any_form_get_a_pair_of_columns_from_their_visible_text(form, tmp_path):
    source = form(VOTES, tmp_path)
    battles = sv.load(source, measures=MEASURES)
    assert battles[COLUMNS].to_numpy().tolist() == EXPECTED
    pd.testing.assert_frame_equal(battles.drop(columns=COLUMNS), sv.load(source))


@pytest.mark.parametrize("names", [["by_pattern"], ["by_pattern", "by_function"]])
@pytest.mark.parametrize("source", ["demo", "turn rows"])
def test_turn_rows_and_the_demo_gain_the_columns_and_nothing_else_changes(
    source, names, fixtures, monkeypatch, empty_cache
):
    empty_cache()  # a table read in jobs of another size can differ in the last bit of a sum
    monkeypatch.setattr(turn_rows, "JOB_ROWS", 400)
    source, options = (
        ("demo", {"demo_battles": demo.JOB_BATTLES + 100}) if source == "demo" else (fixtures / "turns.parquet", {})
    )
    plain, battles = sv.load(source, **options), sv.load(source, measures={n: BOLD_AGAIN[n] for n in names}, **options)
    for name in names:
        np.testing.assert_array_equal(battles[[f"{name}_a", f"{name}_b"]], plain[["bold_a", "bold_b"]])
    pd.testing.assert_frame_equal(battles[plain.columns], plain, check_exact=True)


def test_a_function_runs_in_the_caller_s_process(fixtures, monkeypatch):
    monkeypatch.setattr(turn_rows, "JOB_ROWS", 400)
    lock, calls = threading.Lock(), []  # a lock cannot be sent to a worker

    def size(texts):
        with lock:
            calls.append(len(texts))
        return texts.str.len()

    assert sv.load(fixtures / "turns.parquet", measures={"size": size})["size_a"].gt(0).all() and min(calls) > 0


@pytest.mark.parametrize("source", ["votes", "turn rows", "demo"])
def test_no_result_is_served_for_another_pattern_or_function(source, fixtures, tmp_path):
    options = {"demo_battles": 100} if source == "demo" else {}
    source = {"votes": saved(VOTES, tmp_path), "turn rows": fixtures / "turns.parquet"}.get(source, source)
    state = {}

    def values(definition):
        return set(sv.load(source, measures={"mine": definition}, **options)["mine_a"])

    def from_state(texts):
        return [state["value"]] * len(texts)

    assert (values(r"\A"), values(r"\A|\Z"), values(r"\A")) == ({1}, {2}, {1})
    for state["value"] in (3, 4):
        assert values(from_state) == {state["value"]}


def test_a_pattern_is_part_of_the_fingerprint():
    keys = {sources.fingerprint(Parameters(measures=given)) for given in (None, "a=x", "a=y", "b=x")}
    assert len(keys) == 4


def test_a_new_pattern_does_not_repeat_the_built_in_measures_of_turn_rows(fixtures, monkeypatch):
    monkeypatch.setattr(parallel, "cpu_count", lambda: 1)
    sv.load(fixtures / "turns.parquet", mattr_window=41)
    monkeypatch.setattr("stylevote.text.batch.Vocabulary", None)
    assert sv.load(fixtures / "turns.parquet", mattr_window=41, measures={"e": "e"})["e_a"].any()


def test_a_function_never_sees_a_row_in_another_language():
    frame = VOTES.assign(language=["en", "fr"])
    battles = sv.load(frame, keep_language="fr", measures={"inverse": lambda texts: 1 / texts.str.len()})
    assert battles[["inverse_a", "inverse_b"]].to_numpy().tolist() == [[1 / 3, 1 / 5]]


def test_measures_survive_prepare_and_the_table_records_their_patterns(tmp_path):
    out = tmp_path / "battles.parquet"
    sources.prepare(Parameters(source=saved(VOTES, tmp_path), measures="apology=(?i)sorry,bangs=!"), out)
    for battles in (sv.load(out), sv.load(pd.read_parquet(out))):
        assert battles[COLUMNS].to_numpy().tolist() == EXPECTED
    assert Provenance.of(sv.load(out)).settings["measures.apology"] == "(?i)sorry"


def test_a_function_s_results_survive_as_parquet(tmp_path):
    sv.load(VOTES, measures=MEASURES).to_parquet(tmp_path / "battles.parquet")
    assert sv.load(tmp_path / "battles.parquet")[COLUMNS].to_numpy().tolist() == EXPECTED


def test_rank_adjusts_for_a_pattern(command, tmp_path):
    random = np.random.default_rng(0)
    a, b = random.integers(4, size=(2, 400))
    winner = np.where(random.logistic(size=400) < b - a, "a", "b")
    answers = {"response_a": ["Sorry. " * n + "No." for n in a], "response_b": ["Sorry. " * n + "No." for n in b]}
    path = saved(pd.DataFrame({"model_a": "x", "model_b": "y", "winner": winner, **answers}), tmp_path)
    done = command(
        "rank", path, "--format", "json", "-p", "measures", r"apology=(?i)\bsorry", "-p", "controls", "apology"
    )
    assert json.loads(done.stdout)["controls"] == ["apology"]


@pytest.mark.parametrize("definition", ["!", MEASURES["bangs"], re.compile("!")])
def test_a_source_with_no_text_refuses_them(definition, fixtures):
    for source in (VOTES.iloc[:, :3], fixtures / "standin", fixtures / "battles-v1.parquet"):
        with pytest.raises(ParameterError, match="measures cannot act: .*no (answers' )?text"):
            sv.load(source, measures={"bangs": definition})


@pytest.mark.parametrize("name", ["bold", "length", "tokens", "model", "winner", "turns", "response", "latency"])
def test_the_name_of_a_column_is_refused(name):
    with pytest.raises(ParameterError, match=f"cannot be called '{name}'"):
        sv.load(VOTES.assign(latency_a=1, latency_b=2), measures={name: "!"})


def test_a_measure_can_share_the_name_of_a_working_column(fixtures):
    battles = sv.load(fixtures / "turns.parquet", measures={"characters": BOLD, "reason": BOLD})
    assert battles["characters_a"].equals(battles["bold_a"]) and battles["reason_b"].equals(battles["bold_b"])


def test_a_function_s_own_error_is_not_blamed_on_the_file(fixtures, tmp_path):
    with pytest.raises(ParameterError, match="Measure score raised FileNotFoundError"):
        sv.load(fixtures / "turns.parquet", measures={"score": lambda _: (tmp_path / "absent").read_text()})
