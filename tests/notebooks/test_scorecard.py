import io
import json

import pandas as pd
import pytest

import stylevote as sv
from stylevote.analyses.simulation import World
from stylevote.analyses.verdicts import judge, obstacle, verdict
from stylevote.provenance import Provenance
from stylevote.report.results import results_frame

VERIFIED = Provenance(kind="paper", method="paper", verified=True)
OURS = [
    {"id": "data.battles", "value": 137_293, "unit": "count"},
    {"id": "joint.full.headers", "value": 7.0, "low": 5, "high": 9, "unit": "odds_pct", "significant": True},
    {"id": "joint.full.lists", "value": 4.0, "low": 2, "high": 6, "unit": "odds_pct", "significant": True},
]


@pytest.mark.parametrize(
    ("result_id", "run", "expected"),
    [
        ("formatting.alone.bold", 27.04, "same"),
        ("formatting.alone.bold", 27.3, "close"),
        ("formatting.alone.bold", 27.31, "differs"),
        ("data.battles", 137_294, "differs"),
        ("length.median", 692, "differs"),
        ("joint.moved_10", 38, "close"),
        ("joint.moved_10", 39, "differs"),
        ("flips.battles", 7400, "close"),
        ("tier.top.battles", 16_300, "differs"),
        ("joint.rank_change.gpt-5.3", 41, "close"),
        ("habits.pearson.raw", 0.604, "same"),
        ("formatting.together.bold", (19.0, 16.02, 22.38), "same"),
        ("formatting.together.bold", (19.0, 15.1, 22.4), "close"),
        ("formatting.together.bold", (19.0, 15.0, 22.4), "differs"),
    ],
)
def test_verdicts(result_id, run, expected):
    ours = dict(zip(("value", "low", "high"), run if isinstance(run, tuple) else (run,), strict=False))
    assert verdict(result_id, sv.published().loc[result_id], ours) == expected


def test_only_the_papers_data_and_parameters_get_a_verdict():
    def changed(**update):
        return VERIFIED.model_copy(update=update)

    assert obstacle(VERIFIED, {}) is None
    assert obstacle(VERIFIED, {"source": "paper", "method": "paper", "seed": 3}) is None
    assert "n_bootstrap" in obstacle(VERIFIED, {"n_bootstrap": 100})
    assert "method" in obstacle(changed(method="corrected"), {})
    assert "not verified" in obstacle(changed(verified=False), {})
    assert "simulated" in obstacle(changed(simulated=True), {})
    for settings in ({"mattr_window": 100}, {"keep_language": "da"}):
        assert next(iter(settings)) in obstacle(changed(settings=settings), {})


def test_the_page_shows_each_verdict_and_the_refit(run, monkeypatch, tmp_path):
    (tmp_path / "recorded.json").write_text(json.dumps({"results": OURS, "given": {}, "seconds": {}}))
    monkeypatch.setenv("STYLEVOTE_RECORDED", str(tmp_path / "recorded.json"))
    battles = VERIFIED.attach(World(8, 3000, sv.JOINT).simulate().battles)
    monkeypatch.setattr("stylevote.sources.load_with", lambda _: battles)
    page = run("11_scorecard", "demo")
    assert "1 came back the same, 1 is close and 1 differs" in page.prose
    card = pd.read_csv(io.StringIO(page.tables["scorecard"]["csv"]), index_col="Id")
    rows = card.loc[[row["id"] for row in OURS]]
    assert rows["Verdict"].tolist() == ["same", "close", "differs"]
    assert rows["Significance"].fillna("").tolist() == ["", "agrees", "disagrees"]
    assert rows["Authors' optimiser"].notna().tolist() == [False, False, True]
    assert card.index[0] == "joint.full.lists" and sorted(card.index) == sorted(sv.published().index)
    assert card["Figure"].is_unique and not card["Figure"].str.contains("_").any()


def test_figures_from_our_own_word_lists_get_no_verdict():
    ours = results_frame([OURS[0], {"id": "task.code.battles", "value": 9000, "unit": "count"}])
    verdicts = judge(sv.published(), ours, VERIFIED.model_copy(update={"kind": "comparia"}))
    assert verdicts["verdict"].to_dict() == {"data.battles": "same"}
