"""Each option of `fit`, against statsmodels on a dense design that is written out with no code of ours."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
import seaborn
import statsmodels.api as sm
from matplotlib.figure import Figure

import stylevote as sv

FEATURES = ["bold", "lists", "length"]
CONTRASTS = {
    "difference": lambda a, b, turns: a - b,
    "relative": lambda a, b, turns: ((a - b) / (a + b)).fillna(0),
    "log": lambda a, b, turns: np.log1p(a) - np.log1p(b),
    "per_turn": lambda a, b, turns: (a - b) / turns,
}


@pytest.fixture
def table(make):
    rows = np.arange(3000)
    votes = make(ties=0.2, tail=1.0).drop(columns="voter")
    return votes.assign(turns=1 + rows % 3, topic=np.take(["food", "law", "art", "food"], rows % 4))


def standardised(gap, method, cap, like=None):
    like = gap if like is None else like
    if method == "paper":
        limits = np.percentile(like, [1, 99]) if cap else (None, None)
        return (gap.clip(*limits) - like.clip(*limits).mean()) / like.clip(*limits).std(ddof=0)
    limit = np.percentile(like[like != 0].abs(), 98) if cap else np.inf
    return gap.clip(-limit, limit) / np.sqrt((like.clip(-limit, limit) ** 2).mean())


def oracle(table, method, cap=True, contrast="difference", slopes_by=None, products=False, models=True, ties=None):
    table = table if (method == "corrected" if ties is None else ties) else table[table.winner != "tie"]
    design = (pd.get_dummies(table.model_a, dtype=float) - pd.get_dummies(table.model_b, dtype=float)).iloc[:, 1:]
    if not models:
        design = pd.DataFrame({"intercept": 1.0} if method == "paper" else {}, table.index)
    for name in FEATURES:
        gap = CONTRASTS[contrast](table[f"{name}_a"], table[f"{name}_b"], table.turns)
        design[name] = standardised(gap, method, cap)
    for x, y in combinations(FEATURES, 2) if products else ():
        own = table[f"{x}_a"] * table[f"{y}_a"] - table[f"{x}_b"] * table[f"{y}_b"]
        design[f"{x}_x_{y}"] = standardised(design[x] * design[y] if method == "paper" else own, method, cap)
    for group in ("art", "law") if slopes_by else ():
        for name in FEATURES:
            design[f"{name}:topic={group}"] = design[name] * (table.topic == group)
    outcome = table.winner.map({"model_a": 1.0, "model_b": 0.0, "tie": 0.5})
    return sm.Logit(outcome, design).fit(disp=0, tol=1e-12, cov_type="HC0")


OPTIONS = [
    *({"contrast": name} for name in CONTRASTS),
    {"slopes_by": "topic"},
    {"products": True},
    {"products": True, "cap": False},
    {"models": False},
    {"ties": True},
    {"ties": False},
    {"contrast": "log", "slopes_by": "topic", "models": False, "ties": False},
]


@pytest.mark.parametrize("method", ["paper", "corrected"])
@pytest.mark.parametrize("options", OPTIONS, ids=str)
def test_each_option_equals_statsmodels(table, method, options):
    fit, expected = sv.fit(table, FEATURES, method, **options), oracle(table, method, **options)
    summary, terms = fit.summary(), expected.params.index.difference(["intercept", *table.model_a], sort=False)
    assert list(summary.index) == list(terms)
    np.testing.assert_allclose(summary["odds_pct"], 100 * np.expm1(expected.params[terms]), atol=1e-6)
    np.testing.assert_allclose(summary[["low", "high"]], 100 * np.expm1(expected.conf_int().loc[terms]), atol=1e-6)
    np.testing.assert_allclose(summary["p"], expected.pvalues[terms], atol=1e-8)
    strengths = np.r_[0, expected.params.filter(regex=r"^m\d")]
    ratings = 1000 + 400 * (strengths - strengths.mean()) / np.log(10) if options.get("models", True) else []
    np.testing.assert_allclose(fit.ratings, ratings, atol=1e-6)


def test_each_groups_slope_is_the_sum_of_its_terms(table):
    fit, expected = sv.fit(table, FEATURES, slopes_by="topic"), oracle(table, "corrected", slopes_by="topic")
    names = expected.params.index
    total = expected.t_test(names.isin(["bold", "bold:topic=law"]).astype(float))
    slopes, gaps = fit.slopes(), fit.slope_differences()
    assert list(slopes.index.unique("topic")) == ["food", "art", "law"]
    np.testing.assert_allclose(
        slopes.loc[("law", "bold"), ["low", "high"]].astype(float), 100 * np.expm1(total.conf_int()[0])
    )
    assert gaps.at[("law", "bold"), "log_odds"] == pytest.approx(expected.params["bold:topic=law"])
    joint = expected.wald_test(np.eye(len(names))[names.str.contains(":")], scalar=True)
    assert fit.slopes_differ() == pytest.approx(joint.pvalue)


@pytest.mark.parametrize("method", ["paper", "corrected"])
def test_a_part_can_keep_the_scale_of_the_whole(table, method):
    whole = sv.fit(table, "length", method)
    part = sv.fit(table[table.topic == "law"], "length", method, min_battles=0, scale=whole)
    gap, like = (fit.battles.length_a - fit.battles.length_b for fit in (part, whole))
    np.testing.assert_allclose(part.contrasts["length"], standardised(gap, method, True, like))


def test_a_fits_own_battles_are_all_kept_and_keep_its_method(table, add):
    """`rare` is set aside, which leaves `thin` under the minimum. The rule applies once, so `thin` stays."""
    games = [("thin", "rare"), ("rare", "thin")] * 5 + [("thin", "m0"), ("m0", "thin")] * 46
    adjusted = sv.fit(add(table, *games), FEATURES, "paper", ties=True)
    raw = sv.fit(adjusted.battles)
    assert "thin" in raw.ratings and len(raw.sample) == len(adjusted.sample) == 3092
    assert "thin" not in sv.fit(adjusted.battles.iloc[1:]).ratings


def test_results_go_straight_into_seaborn_and_latex(table):
    adjusted = sv.fit(table, "bold, Length")
    moves = sv.compare(sv.fit(adjusted.battles), adjusted, 50, adjust="fdr_bh")
    np.testing.assert_allclose(moves["move"], moves["rating_adjusted"] - moves["rating_raw"])
    assert moves["rank_adjusted"].tolist() == list(range(1, 9)) and (moves["low"] <= moves["high"]).all()
    axes = seaborn.scatterplot(moves, x="rating_raw", y="rating_adjusted", ax=Figure().subplots())
    assert len(axes.collections[0].get_offsets()) == 8
    assert "length" in adjusted.summary().to_latex()


def test_fits_of_different_battles_compare_without_an_interval(table):
    first, second = sv.fit(table), sv.fit(table[:2000], FEATURES)
    assert "low" not in sv.compare(first, second)
    with pytest.raises(sv.ParameterError, match="same battles"):
        sv.compare(first, second, 100)


def test_a_fit_shows_itself_as_a_table(table):
    table = table.replace({"m0": "<b>"})
    assert all(word in repr(sv.fit(table, FEATURES)) for word in ("odds_pct", "bold", "3,000 battles"))
    assert "<b>" in repr(sv.fit(table)) and "&lt;b&gt;" in sv.fit(table)._repr_html_()


@pytest.mark.parametrize(
    "options", [{"contrast": "ratio"}, {"cap": "false"}, {"ties": "half"}, {"products": 2}, {"rules": {"tie": True}}]
)
def test_a_bad_option_is_named(table, options):
    with pytest.raises(sv.ParameterError, match=next(iter(options)).removesuffix("s")):
        sv.fit(table, FEATURES, **options)


def test_the_cache_follows_the_data_and_every_option(table, empty_cache):
    edited = table.assign(bold_a=table.bold_a.mask(table.index < 5, 0))
    calls = [
        *((table, options, {}) for options in OPTIONS[:8]),
        (edited, {}, {}),
        (table, {"method": "paper"}, {}),
        (table, {"scale": table[:500]}, {}),
        *((table, {}, errors) for errors in ({"seed": 1}, {"cluster": "topic"}, {"n_bootstrap": 21})),
    ]

    def summary(rows, options, errors):
        return sv.fit(rows, FEATURES, **options).summary(**{"n_bootstrap": 20} | errors)

    shared = [summary(*call) for call in calls]
    for call, found in zip(calls, shared, strict=True):
        empty_cache()
        pd.testing.assert_frame_equal(found, summary(*call), check_exact=True)


def test_a_second_fit_and_its_resamples_come_from_the_cache(table, monkeypatch):
    first = sv.fit(table, FEATURES).summary(20)
    monkeypatch.delattr("stylevote.model.newton.maximise")
    monkeypatch.delattr("stylevote.model.bootstrap.Refits")
    pd.testing.assert_frame_equal(sv.fit(table.copy(), FEATURES).summary(20), first)
