import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

import stylevote as sv
from stylevote.analyses.simulation import World
from stylevote.analyses.simulation.judges import Judge, simulate_panel

PANEL = {
    "human": Judge(length=0.4, bold=0.2),
    "sim-1": Judge(length=1.0, bold=0.2, side=0.8, own=0.7, sharpness=2),
    "sim-2": Judge(length=0.4, bold=0.8, side=-0.4, sharpness=0.5),
}


def log_odds(percent):
    return np.log1p(percent / 100)


def by_row(effects):
    return effects.table.set_index(["group", "feature"])


def test_planted_tastes_sides_and_self_preference_come_back():
    rows = by_row(sv.effects(simulate_panel(PANEL, prompts=1500), by="judge", cap=False))
    found = log_odds(rows["odds_pct"]) / rows["step"].fillna(1)
    for name, judge in PANEL.items():
        assert 1000 * found[name, "length"] == pytest.approx(judge.length, abs=0.1)
        assert log_odds(rows.at[(name, "bold"), "unit_odds_pct"]) == pytest.approx(judge.bold, abs=0.15)
        assert found[name, "position"] == pytest.approx(judge.side, abs=0.05)
        assert found.get((name, "self_preference"), 0) == pytest.approx(judge.own, abs=0.2)
    assert ("human", "self_preference") not in rows.index


def test_judges_of_the_same_answers_get_a_narrower_paired_difference():
    battles = simulate_panel(PANEL)
    apart = battles.assign(prompt_id=battles["prompt_id"].astype(str) + battles["judge"])
    paired, unpaired = (by_row(sv.effects(table, by="judge")).loc["sim-2", "length"] for table in (battles, apart))
    assert paired["paired"] and not unpaired["paired"] and paired["reference"] == "human"
    assert paired["difference_pct"] == pytest.approx(unpaired["difference_pct"])
    assert (
        paired["difference_low"] > unpaired["difference_low"]
        and paired["difference_high"] < unpaired["difference_high"]
    )


def test_a_copy_of_a_judge_does_not_differ_from_it():
    battles = simulate_panel({"human": PANEL["human"]})
    rows = by_row(sv.effects(pd.concat([battles, battles.assign(judge="copy")]), by="judge")).loc["copy"]
    assert (rows["difference_p"] > 0.9).all() and (rows["difference_high"] < 5).all()


def test_vicuna_80_equals_statsmodels_by_hand_with_position():
    battles = sv.load("vicuna80", by="judge")
    rows = by_row(sv.effects(battles, "lists,bold,length", by="judge"))
    contrasts = pd.DataFrame({x: battles[f"{x}_a"] - battles[f"{x}_b"] for x in ("lists", "bold", "length")})
    caps = contrasts.abs().replace(0, np.nan).quantile(0.98)
    contrasts = contrasts.clip(-caps, caps, axis=1)
    contrasts /= np.sqrt((contrasts**2).mean())
    models = pd.get_dummies(battles["model_a"], dtype=float) - pd.get_dummies(battles["model_b"], dtype=float)
    design = pd.concat([models.iloc[:, 1:], contrasts], axis=1).assign(position=1.0)
    score = battles["winner"].map({"model_a": 1, "tie": 0.5, "model_b": 0}).astype(float)

    def by_hand(judge, columns):
        own = battles["judge"] == judge
        return sm.GLM(score[own], design.loc[own, columns], sm.families.Binomial()).fit(tol=1e-12).params

    for judge in battles["judge"].unique():
        expected = by_hand(judge, design.columns)[-4:]
        np.testing.assert_allclose(log_odds(rows.loc[judge, "odds_pct"][expected.index]), expected, atol=1e-6)
    assert by_hand("Bard", design.columns[:-1])["length"] < 0.7 * log_odds(rows.at[("Bard", "length"), "odds_pct"])


def test_a_doubling_is_right_however_much_lengths_vary():
    random = np.random.default_rng(0)
    lengths = random.lognormal(7, 1.0, (2, 40_000))
    a_wins = random.logistic(size=40_000) < 0.8 * np.log2(lengths[0] / lengths[1])
    pairs = pd.DataFrame({"length_a": np.where(a_wins, *lengths), "length_b": np.where(a_wins, *lengths[::-1])})
    found = sv.effects(pairs.assign(winner="model_a"))
    assert log_odds(found.table.at[0, "unit_odds_pct"]) == pytest.approx(0.8, rel=0.04)
    assert found.groups.at["all", "longer_wins_pct"] == pytest.approx(100 * (pairs.length_a > pairs.length_b).mean())
    assert np.isnan(found.groups.at["all", "a_wins_pct"])


@pytest.mark.parametrize("method", ["paper", "corrected"])
def test_votes_with_no_models_equal_a_logit_through_the_origin(method):
    random = np.random.default_rng(1)
    pairs = pd.DataFrame({"bold_a": random.poisson(4, 800), "bold_b": random.poisson(3, 800), "winner": "model_a"})
    fit = sv.fit(pairs, "bold,position", method, cap=False)
    gap = (pairs.bold_a - pairs.bold_b).to_numpy(float)
    expected = sm.Logit(np.repeat([1, 0], 800), np.r_[gap, -gap]).fit(disp=0).params[0]
    assert fit.coefficients["bold"] / fit.steps["bold"] == pytest.approx(expected) and "position" in fit.left_out
    np.testing.assert_allclose(fit.summary(1000)[["low", "high"]], fit.summary()[["low", "high"]], rtol=0.05)
    with pytest.raises(sv.NotEstimable, match="stylevote effects"):
        sv.leaderboard(pairs)


def test_the_reference_is_the_period_before_or_the_one_named():
    battles = World(5, 3000).simulate().battles
    battles["month"] = np.array(["2025-03", "2025-01", "2025-02"])[np.arange(3000) % 3]

    def references(**options):
        return sv.effects(battles, by="month", **options).table.groupby("group")["reference"].first().dropna().to_dict()

    assert references() == {"2025-02": "2025-01", "2025-03": "2025-02"}
    assert references(reference="2025-03") == {"2025-01": "2025-03", "2025-02": "2025-03"}
    with pytest.raises(sv.ParameterError, match="'2024-12'.*2025-01"):
        references(reference="2024-12")


def test_a_group_that_is_too_small_is_named():
    battles = World(5, 3000).simulate().battles.assign(team=["small"] * 20 + ["large"] * 2980)
    found = sv.effects(battles, by="team")
    assert list(found.fits) == ["large"] and any("no fit for small" in note for note in found.notes)
