import runpy

import numpy as np
import pandas as pd
import pyarrow.parquet as pq
import pytest
import statsmodels.api as sm
from scipy import stats

import stylevote as sv
from stylevote.errors import OutputError
from stylevote.features import JOINT
from stylevote.parameters import Parameters
from stylevote.provenance import Provenance
from stylevote.resources import ROOT
from stylevote.sources import demo, parallel
from stylevote.sources.demo import votes
from stylevote.sources.demo.roster import make_roster

SIZE = 3000


@pytest.fixture(scope="module")
def battles():
    return sv.load("demo", demo_battles=SIZE)


def planted_errors(battles, truth):
    """An independent, uncapped joint fit by depth: how far it is from the truth, and its covariance."""
    differences = pd.DataFrame({name: battles[f"{name}_a"] - battles[f"{name}_b"] for name in JOINT})
    models = pd.get_dummies(battles["model_a"], dtype=float) - pd.get_dummies(battles["model_b"], dtype=float)
    fading = differences[["headers", "bold"]].mul(battles["turns"] > 1, axis=0).add_prefix("multi ")
    design = differences.join(fading).join(models.iloc[:, 1:])[battles["winner"] != "tie"].dropna()
    fit = sm.Logit(battles["winner"][design.index] == "model_a", design).fit(disp=False)
    single = pd.Series(truth.single)
    deltas = (pd.Series(truth.multi) - single).add_prefix("multi ")
    expected = pd.concat([single, deltas, truth.strengths - truth.strengths[models.columns[0]]])
    return fit.params - expected[design.columns], fit.cov_params()


def test_a_joint_fit_recovers_what_was_planted(battles):
    errors, covariance = planted_errors(battles, demo.planted(Provenance.of(battles)))
    assert stats.chi2.sf(errors @ np.linalg.solve(covariance, errors), len(errors)) > 0.001


def test_many_votes_on_the_same_answers_tell_each_effect_from_zero(battles):
    truth = demo.planted(Provenance.of(battles))
    many = pd.concat([battles] * 40, ignore_index=True)
    many["winner"] = np.where(truth.vote(many, np.random.default_rng(0)), "model_a", "model_b")
    errors, covariance = planted_errors(many, truth)
    spread = pd.Series(np.sqrt(np.diag(covariance)), errors.index)
    assert (errors.abs() < 4 * spread).all()
    assert all(abs(truth.single[name]) > 4 * spread[name] for name in ("headers", "bold", "length", "ttr", "mattr"))
    assert truth.single["bold"] - truth.multi["bold"] > 4 * spread["multi bold"]


def test_what_is_planted_is_what_the_paper_finds_significant():
    joint = sv.published("joint.full")
    significant = joint.loc[joint["significant"].astype(bool), "value"].to_dict()
    assert {name: percent for name, (percent, _) in votes.ESTIMATES.items()} == significant
    for depth, percents in votes.BY_DEPTH.items():
        assert percents.items() <= sv.published(f"depth.joint.{depth}")["value"].to_dict().items()


def test_the_overall_effect_lies_between_those_of_the_two_depths(battles):
    truth = demo.planted(Provenance.of(battles))
    for overall in (truth.overall(battles), truth.overall(battles.head(500))):
        assert truth.multi["bold"] < overall["bold"] < truth.single["bold"] and overall["ttr"] == truth.single["ttr"]
        assert [name for name in JOINT if overall[name] == 0] == ["lists", "rel", "fkg", "asl"]
    assert truth.overall(battles.query("turns == 1")) == truth.single
    assert truth.overall(battles.query("turns > 1")) == pytest.approx(truth.multi)


@pytest.mark.parametrize("seed", [0, 1])
def test_the_default_demo_gives_the_paper_s_main_results(seed):
    check = runpy.run_path(ROOT / "benchmarks" / "demo_likeness.py")
    assert not check["misses"](check["results"](seed))


def test_models_that_format_more_are_rated_higher_as_in_the_paper():
    battles = sv.load("demo")
    habits = battles.groupby("model_a")[["bold_a", "lists_a", "headers_a"]].mean().sum(axis=1)
    published = sv.published("habits.pearson").at["raw", "value"]
    assert habits.corr(sv.fit(battles).ratings) == pytest.approx(published, abs=0.15)


def test_a_few_answers_apologise():
    apologies = sv.load("demo", demo_battles=SIZE, measures={"apology": "désolé"})["apology_a"]
    assert 0.01 < (apologies > 0).mean() < 0.06


def test_the_voters_follow_the_measures_in_the_table(tmp_path, monkeypatch):
    monkeypatch.setenv("STYLEVOTE_CACHE", str(tmp_path))
    monkeypatch.setitem(votes.ESTIMATES, "bold", (11.0, 1e-4))
    decisive = sv.load("demo", demo_battles=200).query("winner != 'tie' and bold_a != bold_b")
    assert ((decisive["bold_a"] > decisive["bold_b"]) == (decisive["winner"] == "model_a")).all()


def test_the_shape_follows_the_paper(battles):
    provenance = Provenance.of(battles)
    assert (len(battles), provenance.simulated, provenance.method) == (SIZE, True, "paper")
    assert (battles["turns"] > 1).mean() == pytest.approx(0.11, abs=0.02)
    assert (battles["post_vote_turns"] > 0).mean() == pytest.approx(0.11, abs=0.02)
    assert battles["mode"].value_counts(normalize=True).tolist() == pytest.approx([0.72, 0.19, 0.08, 0.02], abs=0.025)
    assert battles["length_a"].quantile([0.25, 0.5, 0.75]).tolist() == pytest.approx([380, 691, 1138], rel=0.1)
    assert (battles["topic"].nunique(), battles["timestamp"].dt.strftime("%G%V").nunique()) == (18, 89)
    assert battles["task"].nunique() == 10
    assert (battles[["length_a", "bold_a", "lists_a"]].corr("spearman") > 0.5).all(axis=None)
    assert battles["bold_a"].max() > 20 * battles["bold_a"].median()
    assert 0 < (battles["winner"] == "tie").mean() < 0.1
    assert {"no vote", "another language", "blank answer", "replaced by a later vote"} < set(provenance.dropped)
    assert provenance.audit["think_paired"] > 0


def test_a_small_demo_has_well_seen_models(battles):
    assert pd.concat([battles["model_a"], battles["model_b"]]).value_counts().ge(100).sum() >= 12
    assert len(make_roster(0, 50_000)) == 116 and make_roster(0, 2_000_000).index.is_unique


def test_benchmarks_follow_the_true_strengths(battles):
    provenance = Provenance.of(battles)
    scores = demo.benchmarks(provenance)
    assert scores.groupby("kind")["benchmark"].nunique().to_dict() == {"capability": 4, "preference": 2}
    index = scores.query("benchmark == 'Simulated capability index'").set_index("model")
    assert index["score"].corr(demo.planted(provenance).strengths) > 0.7 and index["provider"].nunique() > 3


def test_one_core_gives_the_same_table_as_several(battles, tmp_path, monkeypatch):
    monkeypatch.setenv("STYLEVOTE_CACHE", str(tmp_path))
    monkeypatch.setattr(parallel, "cpu_count", lambda: 1)
    pd.testing.assert_frame_equal(sv.load("demo", demo_battles=SIZE), battles, check_exact=True)


def test_the_seed_changes_the_arena_and_the_method_does_not():
    first, second = (sv.load("demo", demo_battles=100, seed=seed).set_index("id") for seed in (1, 2))
    assert first["length_a"].tolist() != second["length_a"].tolist()
    corrected = sv.load("demo", "corrected", demo_battles=100, seed=1).set_index("id").loc[first.index]
    assert corrected["winner"].equals(first["winner"]) and not corrected["asl_a"].equals(first["asl_a"])


def test_the_simulated_file_gives_the_demo(tmp_path, monkeypatch):
    monkeypatch.setattr(demo, "JOB_BATTLES", 60)
    monkeypatch.setattr(parallel, "cpu_count", lambda: 1)
    monkeypatch.setenv("STYLEVOTE_CACHE", str(tmp_path / "cache"))
    out = tmp_path / "turns.parquet"
    demo.simulate(Parameters(demo_battles=100), out)
    demo.simulate(Parameters(demo_battles=170), out)
    assert pq.read_metadata(out).num_row_groups == 3
    from_file = sv.load(out)
    numbered = from_file.assign(prompt_id=pd.array(from_file["prompt_id"].factorize()[0], "Int64"))
    pd.testing.assert_frame_equal(numbered, sv.load("demo", demo_battles=170))
    assert Provenance.of(from_file).simulated


def test_simulate_never_replaces_a_foreign_file(fixtures, tmp_path):
    for content in (b"notes", (fixtures / "turns.parquet").read_bytes()):
        (out := tmp_path / "mine.parquet").write_bytes(content)
        with pytest.raises(OutputError, match="did not write it"):
            demo.simulate(Parameters(demo_battles=100), out)
        assert out.read_bytes() == content
