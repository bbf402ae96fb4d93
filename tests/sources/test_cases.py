"""How the small inputs under `fixtures/cases` are read."""

import pandas as pd
import pytest

import stylevote as sv
from stylevote.parameters import Parameters
from stylevote.provenance import Provenance
from stylevote.sources import prepare


@pytest.fixture(scope="module")
def cases(fixtures):
    return fixtures / "cases"


@pytest.mark.parametrize("name", ["first_side", "fixed_side", "unbeaten", "sweep"])
def test_plain_votes_keep_their_rows_and_their_sides(name, cases):
    battles = sv.load(cases / f"{name}.csv")
    pd.testing.assert_frame_equal(battles, pd.read_csv(cases / f"{name}.csv"))
    assert Provenance.of(battles).sides and not Provenance.of(battles).notes


def test_both_orders_share_their_question(cases):
    assert sv.load(cases / "both_orders.csv")["prompt_id"].value_counts().tolist() == [6] * 150


def test_ten_annotators_are_ten_voters(cases):
    voters = sv.load(cases / "ten_annotators.csv")["voter"]
    assert (voters.nunique(), voters.count()) == (10, 2000)


@pytest.mark.parametrize("name", ["null_answers.jsonl", "zero_tokens.csv"])
def test_one_model_s_answers_are_unknown(name, cases):
    battles = sv.load(cases / name)
    provenance, theirs = Provenance.of(battles), (battles[["model_a", "model_b"]] == "dunlin").to_numpy()
    assert (battles[["length_a", "length_b"]].isna().to_numpy() == theirs).all()
    assert (provenance.unknown_answers, provenance.blank_answers) == ({"dunlin": theirs.sum()}, {})
    assert f"(dunlin: {theirs.sum()})" in provenance.notes[0]


def test_prepared_shards_have_the_raw_files_voters(cases, tmp_path):
    for name in "ab":
        prepare(Parameters(source=cases / "shards" / f"{name}.csv"), tmp_path / f"{name}.parquet")
    battles = sv.load(tmp_path)
    assert battles.equals(sv.load(cases / "shards")) and battles["voter"].nunique() == 75


def test_a_private_task_is_pooled(cases, tmp_path):
    battles = prepare(Parameters(source=cases / "private_task.csv"), tmp_path / "battles.parquet")
    assert battles["task"].value_counts().to_dict() == {"writing": 353, "code": 346, "other": 1}
    assert "rent" not in str(battles.attrs)


def test_a_vote_on_the_first_turn_has_none_of_the_second_s_bold(cases):
    battles, rows = sv.load(cases / "judged_turn.jsonl"), pd.read_json(cases / "judged_turn.jsonl", lines=True)
    assert battles["turns"].equals(rows["turn"]) and (battles["winner"] == "tie").sum() == 6
    assert (battles["bold_a"] + battles["bold_b"]).gt(0).equals(rows["turn"] == 2)
    assert not Provenance.of(battles).notes


def test_preference_pairs_are_the_same_as_text_and_as_messages(cases):
    plain, messages = sv.load(cases / "preferences.jsonl"), sv.load(cases / "preferences_messages.jsonl")
    pd.testing.assert_frame_equal(messages.drop(columns="turns"), plain)
    assert (len(plain), set(plain["winner"]), "model_a" in plain) == (200, {"model_a"}, False)
    assert plain["length_a"].mean() > plain["length_b"].mean() and not plain[["bold_a", "bold_b"]].any(axis=None)


def test_winners_become_side_a(cases):
    battles, rows = sv.load(cases / "winner_loser.csv"), pd.read_csv(cases / "winner_loser.csv")
    assert battles.to_numpy().tolist() == rows.assign(won="model_a").to_numpy().tolist()
    assert not Provenance.of(battles).sides


def test_graded_labels_are_wins_ties_and_losses(cases):
    meanings = {"A>>B": "model_a", "A>B": "model_a", "A=B": "tie", "B>A": "model_b", "B>>A": "model_b"}
    assert sv.load(cases / "graded.csv")["winner"].equals(pd.read_csv(cases / "graded.csv")["winner"].map(meanings))


def test_comparia_s_earlier_release_keeps_its_ties(cases):
    battles = sv.load(cases / "comparia_votes.jsonl")
    assert (len(battles), (battles["winner"] == "tie").sum(), battles["voter"].nunique()) == (60, 20, 20)
    assert (battles["winner"][1], set(battles["turns"])) == ("model_b", {2})
    assert (Provenance.of(battles).text_language, Provenance.of(battles).notes) == ("fr", ())
