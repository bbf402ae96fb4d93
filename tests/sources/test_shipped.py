"""The real votes that ship with the package."""

import subprocess
import sys
import tarfile

import pandas as pd
import pyarrow.parquet as pq
import pytest
from sklearn.metrics import cohen_kappa_score

import stylevote as sv
from stylevote import sources
from stylevote.errors import OutputError, ParameterError
from stylevote.parameters import Parameters
from stylevote.provenance import Provenance
from stylevote.resources import ROOT
from stylevote.sources.origin import SHIPPED_FOLDER
from stylevote.text.registry import MEASURES

CONTESTANTS = ("Bard", "Claude", "GPT-3.5", "GPT-4", "Vicuna-13B")
VOTES = {
    "llmfao": {"human": 8931, "GPT 3.5 Turbo Instruct": 2139, "GPT 4": 2139},
    "vicuna80": {"human": 1760} | dict.fromkeys(CONTESTANTS, 1600),
    "pandalm": {"human": 3 * 999, "GPT-3.5": 974, "PandaLM-7B": 999},
}
each_source = pytest.mark.parametrize("name", sources.SHIPPED)


@pytest.mark.parametrize(
    ("name", "models", "prompts", "people", "also_contestants"),
    [("llmfao", 59, 13, 124, {"GPT 4"}), ("vicuna80", 5, 80, 0, set(CONTESTANTS)), ("pandalm", 5, 170, 3, set())],
)
def test_who_voted_on_what(name, models, prompts, people, also_contestants):
    battles = sv.load(name)
    provenance, judges = Provenance.of(battles), battles.groupby("judge")
    contestants = {*battles["model_a"], *battles["model_b"]}
    assert judges.size().to_dict() == VOTES[name] and len(contestants) == models
    assert provenance.model_judges == tuple(VOTES[name])[1:]
    assert provenance.model_labelled == len(battles) - VOTES[name]["human"]
    assert contestants & set(provenance.model_judges) == also_contestants
    assert judges["voter"].nunique().to_dict() == dict.fromkeys(VOTES[name], 1) | {"human": people}
    assert battles["voter"].nunique() == people + len(provenance.model_judges)
    assert battles["prompt_id"].nunique() == prompts and judges["prompt_id"].nunique().min() >= 0.99 * prompts


@each_source
def test_a_table_has_every_measure_and_no_text(name):
    table, provenance = pd.read_parquet(SHIPPED_FOLDER / f"{name}.parquet"), Provenance.of(sv.load(name))
    assert {f"{measure}_{side}" for measure in (*MEASURES, "length") for side in "ab"} < set(table)
    assert (provenance.name, provenance.measured_with, provenance.length_unit) == (name, "corrected", "characters")
    worded = table.select_dtypes(exclude="number")
    assert set(worded) == {"model_a", "model_b", "winner", "topic", "task", "judge"}
    assert all(worded[column].nunique() < 60 and worded[column].str.len().max() < 40 for column in worded)
    assert len(pq.read_schema(SHIPPED_FOLDER / f"{name}.parquet").metadata[b"stylevote.provenance"]) < 2500
    assert provenance.credit and (SHIPPED_FOLDER / f"{name}.LICENSE").stat().st_size


def test_pandalm_has_the_totals_and_the_agreement_of_its_readme():
    people = sv.load("pandalm", where="judge=human")
    first, second, third = (votes["winner"].to_numpy() for _, votes in people.groupby("voter", sort=False))
    majority = pd.DataFrame([first, second, third]).mode().iloc[0]
    assert majority.value_counts().to_dict() == {"tie": 105, "model_a": 422, "model_b": 472}
    pairs = [(first, second), (first, third), (second, third)]
    assert [round(cohen_kappa_score(*pair), 2) for pair in pairs] == [0.85, 0.88, 0.86]


def test_every_judge_of_vicuna80_puts_gpt4_first():
    battles = sv.load("vicuna80")
    score = battles["winner"].map({"model_a": 1, "tie": 0.5, "model_b": 0})
    sides = [
        battles.assign(model=battles["model_a"], won=score),
        battles.assign(model=battles["model_b"], won=1 - score),
    ]
    assert set(pd.concat(sides).pivot_table("won", "model", "judge").idxmax()) == {"GPT-4"}


@each_source
def test_selecting_and_grouping_by_judge(name, tmp_path):
    everyone, judge = sv.load(name, by="judge"), list(VOTES[name])[-1]
    assert everyone["group"].value_counts().to_dict() == VOTES[name]
    sources.prepare(Parameters(source=name, by="judge"), tmp_path / "all.parquet")
    for source in (name, tmp_path / "all.parquet", everyone):
        people, model = sv.load(source, where="judge=human"), sv.load(source, where=f"judge={judge}")
        assert (Provenance.of(people).model_judges, Provenance.of(people).model_labelled) == ((), 0)
        assert (Provenance.of(model).model_judges, Provenance.of(model).model_labelled) == ((judge,), len(model))
        assert Provenance.of(people).credit == Provenance.of(everyone).credit
        assert model["prompt_id"].tolist() == everyone.loc[everyone["judge"] == judge, "prompt_id"].tolist()


def test_the_count_of_model_labelled_votes_follows_the_rows(tmp_path):
    battles = sv.load("vicuna80")
    assert Provenance.of(battles[battles["judge"].isin(["human", "Bard"])]).model_labelled == 1600
    assert Provenance.of(sv.load(battles.drop(columns="judge"))).model_labelled == 8000
    for name in ("vicuna80", "pandalm"):
        sources.prepare(Parameters(source=name), tmp_path / f"{name}.parquet")
    joined = Provenance.of(sv.load(tmp_path))
    assert joined.model_labelled == 8000 + 974 + 999 and "MIT" in joined.credit and "Apache" in joined.credit


@pytest.mark.parametrize(
    "given",
    [
        {"measures": {"apology": "sorry"}},
        {"measures": {"size": lambda texts: texts.str.len()}},
        {"mattr_window": 20},
        {"text_language": "fr"},
        {"keep_language": "en"},
        {"columns": "judge=voter"},
        {"labels": "1=model_a"},
    ],
)
def test_parameters_that_cannot_act(given):
    with pytest.raises(ParameterError, match=f"Parameter {next(iter(given))} cannot act: .*llmfao"):
        sv.load("llmfao", **given)


def test_a_name_is_never_a_local_path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "pandalm").mkdir()
    (tmp_path / "pandalm" / "votes.csv").write_text("model_a,model_b,winner\nx,y,x\n")
    assert (len(sv.load("pandalm")), len(sv.load("./pandalm"))) == (4970, 1)
    assert [*map(sources.source_name, ["pandalm", "./pandalm"])] == ["pandalm", "pandalm-votes"]


def test_prepare_does_not_write_over_the_shipped_table(tmp_path, monkeypatch):
    copy = tmp_path / "pandalm.parquet"
    copy.write_bytes((SHIPPED_FOLDER / copy.name).read_bytes())
    monkeypatch.setattr("stylevote.sources.origin.SHIPPED_FOLDER", tmp_path)
    with pytest.raises(OutputError):
        sources.prepare(Parameters(source="pandalm", where="judge=human"), copy)


def test_the_tables_are_what_the_script_makes(real, tmp_path):
    for name in sources.SHIPPED:
        with tarfile.open(real / "upstream" / f"{name}.tar.xz") as archive:
            archive.extractall(tmp_path, filter="data")
    subprocess.run([sys.executable, ROOT / "tools" / "make_votes", tmp_path, "--out", tmp_path / "made"], check=True)
    for name in sources.SHIPPED:
        made, shipped = (folder / name for folder in (tmp_path / "made", SHIPPED_FOLDER))
        tables = [pd.read_parquet(stem.with_suffix(".parquet")) for stem in (made, shipped)]
        pd.testing.assert_frame_equal(*tables, rtol=1e-9)
        assert Provenance.of(tables[0]) == Provenance.of(tables[1])
        assert made.with_suffix(".LICENSE").read_text("utf-8") == shipped.with_suffix(".LICENSE").read_text("utf-8")


def test_llmfao_s_human_votes_are_those_of_the_table_with_text(real):
    theirs = sv.load(real / "llmfao.parquet").drop(columns=["voter", "prompt_id"])
    pd.testing.assert_frame_equal(sv.load("llmfao", where="judge=human")[theirs.columns], theirs)
