"""A probability in place of a winner: a user's own, and AlpacaEval's."""

import gzip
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


def votes(**columns):
    return pd.DataFrame({"model_a": "x", "model_b": "y"} | columns)


@pytest.mark.parametrize(
    ("header", "columns"),
    [("probability", None), ("P(A)", None), ("prob_a", None), ("s", "s=probability"), ("winner", "winner=probability")],
)
def test_the_likelier_side_wins(header, columns):
    battles = sv.load(votes(**{header: ["0,125", "0,500", None, "1", "0"]}), columns=columns)
    expected = [["model_b", 0.125], ["tie", 0.5], ["model_a", 1], ["model_b", 0]]
    assert battles[["winner", "probability"]].to_numpy().tolist() == expected
    assert Provenance.of(battles).dropped == {"no vote": 1} and Provenance.of(battles).sides


@pytest.mark.parametrize("value", [1.0000001, -0.2, 73])
def test_a_probability_out_of_range_is_quoted_with_its_row(value):
    with pytest.raises(InputError, match=f"prob holds {value} in row 2 .* from 0 to 1"):
        sv.load(votes(prob=[0.5, value]))


@pytest.mark.parametrize(("labels", "hinted"), [([0, 1], False), ([1, 2], False), ([1, 0.5], False), ([1, 0.73], True)])
def test_numbers_under_winner_are_not_probabilities(labels, hinted):
    with pytest.raises(InputError, match="Unknown winner") as caught:
        sv.load(votes(winner=labels))
    assert ("winner=probability" in str(caught.value)) == hinted


def test_beside_a_winner_a_probability_is_the_vote_only_if_the_user_says_so():
    frame = votes(winner=["b"], probability=0.9, p_a=1, p_b=2)
    battles = sv.load(frame)
    assert battles.to_numpy().tolist() == [["x", "y", "model_b", 1, 2]]
    assert "not read: 'probability'" in Provenance.of(battles).notes[0]
    for columns in ("winner=ignore", "probability=probability"):
        assert sv.load(frame, columns=columns).loc[0, ["winner", "probability"]].tolist() == ["model_a", 0.9]


@given(st.lists(st.floats(0, 1), min_size=1, max_size=8))
def test_probabilities_survive_text_preparing_and_joining_with_plain_votes(tmp_path_factory, numbers):
    folder = tmp_path_factory.mktemp("soft")
    votes(probability=numbers).to_csv(folder / "0.csv")
    votes(winner=["a", "tie", "b"]).to_csv(folder / "1.csv")
    raw = sv.load(folder)
    for name in "01":
        prepare(Parameters(source=folder / f"{name}.csv"), folder / "_out" / f"{name}.parquet")
    assert raw["probability"].tolist() == [*numbers, 1, 0.5, 0] and sv.load(folder / "_out").equals(raw)


def annotations(model, preferences):
    row = {"instruction": "Why?", "generator_1": "base", "output_1": "**Yes**", "generator_2": model, "output_2": "No"}
    row |= {"dataset": "koala", "annotator": "judge", "price_per_example": 0.01, "raw_completion": {"index": 0}}
    return json.dumps([row | {"preference": preference} for preference in preferences], indent=2).encode()


def test_alpaca_eval_s_annotations_as_a_folder(tmp_path):
    (tmp_path / "x").mkdir(), (tmp_path / "y").mkdir()
    (tmp_path / "x" / "annotations.json").write_bytes(annotations("x", [1.25, 2, 0, None]))
    (tmp_path / "x" / "model_outputs.json").write_text('[{"output": "No"}]')
    (tmp_path / "y" / "annotations.json.gz").write_bytes(gzip.compress(annotations("y", [1.5])))
    battles = sv.load(tmp_path)
    expected = [["x", "model_a", 0.75], ["x", "model_b", 0], ["x", "tie", 0.5], ["y", "tie", 0.5]]
    assert battles[["model_b", "winner", "probability"]].to_numpy().tolist() == expected
    assert battles.loc[0, ["model_a", "bold_a", "length_b"]].tolist() == ["base", 1, 2]
    provenance = Provenance.of(battles)
    assert (provenance.sides, provenance.dropped) == (False, {"no vote": 1})
    assert provenance.notes == ("Files not read, as AlpacaEval's other files: x/model_outputs.json.",)


def test_alpaca_eval_s_evaluators_are_models_unless_called_humans(tmp_path_factory):
    folder, stored = tmp_path_factory.mktemp("annotations"), tmp_path_factory.mktemp("prepared") / "both.parquet"
    (folder / "x.json").write_bytes(annotations("x", [1.25] * 12 + [None]))
    (folder / "y.json").write_bytes(annotations("y", [2] * 10).replace(b'"judge"', b'"humans"'))
    prepare(Parameters(source=folder), stored)
    for source in (folder, stored):
        battles = sv.load(source, by="judge")
        assert battles["group"].value_counts().to_dict() == {"judge": 12, "human": 10}
        assert (Provenance.of(battles).model_judges, Provenance.of(battles).model_labelled) == (("judge",), 12)
        assert Provenance.of(sv.load(source, where="model_b=y")).model_labelled == 0
    assert Provenance.of(sv.load(folder, by="annotator", where="annotator=judge")).model_labelled == 12


def test_a_preference_out_of_range(tmp_path):
    (tmp_path / "annotations.json").write_bytes(annotations("x", [1, 0.4]))
    with pytest.raises(InputError, match="preference holds 0.4 in row 2"):
        sv.load(tmp_path / "annotations.json")


def test_the_published_win_rates(real):
    battles = sv.load(real / "alpaca_native")
    rates = 100 * (1 - battles.groupby("model_b")["probability"].mean())
    assert rates.round(2).to_dict() == {"claude-2": 17.19, "vicuna-13b": 5.83}
    assert Provenance.of(battles).model_labelled == len(battles)
    assert battles["prompt_id"].nunique() == 805 and not any("not read" in n for n in Provenance.of(battles).notes)
