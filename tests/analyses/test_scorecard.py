from types import SimpleNamespace

import pandas as pd
import pytest

from stylevote.analyses import scorecard as module
from stylevote.analyses.arena import Arena
from stylevote.analyses.results import Result
from stylevote.analyses.scorecard import obstacle, scorecard, verdict
from stylevote.analyses.worlds import World
from stylevote.features import JOINT
from stylevote.parameters import Parameters
from stylevote.provenance import Provenance
from stylevote.published import published
from stylevote.report.chapters import scorecard as chapter
from stylevote.report.context import Context

VERIFIED = Provenance(kind="paper", method="paper", verified=True)


def arena(provenance=VERIFIED, **parameters):
    return Arena(provenance.attach(World(8, 3000, JOINT).simulate().battles), Parameters(**parameters))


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
    ours = dict(zip(("run", "run_low", "run_high"), run if isinstance(run, tuple) else (run,), strict=False))
    assert verdict(result_id, SimpleNamespace(**published().loc[result_id], **ours)) == expected


def test_only_the_papers_data_and_parameters_get_a_verdict():
    assert obstacle(arena()) is None
    assert obstacle(arena(method="paper", seed=3)) is None
    assert "n_bootstrap" in obstacle(arena(n_bootstrap=100))
    assert "method" in obstacle(arena(method="corrected"))
    assert "not verified" in obstacle(arena(VERIFIED.model_copy(update={"verified": False})))
    assert "simulated" in obstacle(arena(VERIFIED.model_copy(update={"simulated": True})))
    for settings in ({"mattr_window": 100}, {"keep_language": "da"}):
        assert next(iter(settings)) in obstacle(arena(VERIFIED.model_copy(update={"settings": settings})))


def test_the_page_shows_each_verdict_and_the_refit(monkeypatch):
    ours = [
        Result("data.battles", 137_293, "count"),
        Result("joint.full.headers", 7.0, "odds_pct", 5, 9, significant=True),
        Result("joint.full.lists", 4.0, "odds_pct", 2, 6, significant=True),
    ]
    monkeypatch.setattr(module, "paper_results", lambda arena: (ours, []))
    card = scorecard(arena())
    rows = card.table.loc[[result.id for result in ours]]
    assert rows["verdict"].tolist() == ["same", "close", "differs"]
    assert rows["agrees"].tolist() == [None, True, False]
    assert rows["as_authors"].notna().tolist() == [False, False, True]

    context = Context(VERIFIED, "paper", Parameters(), 3000, None)
    assert "1 came back the same, 1 is close and 1 differs" in next(chapter.summary(context, card)).markdown
    *_, table = chapter.figures(context, card)
    assert len(table.frame) == len(published())
    assert table.frame.iloc[0]["Verdict"] == "differs" and pd.notna(table.frame.iloc[0]["Authors' optimiser"])


def test_figures_from_our_own_word_lists_get_no_verdict(monkeypatch):
    ours = [Result("data.battles", 137_293, "count"), Result("task.code.battles", 9000, "count")]
    monkeypatch.setattr(module, "paper_results", lambda arena: (ours, ["No benchmarks."]))
    card = scorecard(arena(VERIFIED.model_copy(update={"kind": "comparia", "measured_with": "paper"})))
    assert card.table["verdict"].dropna().to_dict() == {"data.battles": "same"}
    assert card.gaps[0] == "No benchmarks." and "our own lists" in card.gaps[1]
