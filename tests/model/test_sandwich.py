import numpy as np
import pytest
import statsmodels.api as sm

import stylevote as sv
from stylevote.model.clusters import choose_clusters

FEATURES = ("bold", "lists", "length")


@pytest.mark.parametrize("by", [None, "voter"])
def test_errors_equal_statsmodels(make, matrix_of, by):
    table = make(ties=0.2)
    fit = sv.fit(table, FEATURES)
    kind = (
        {"cov_type": "cluster", "cov_kwds": {"groups": table.voter, "use_correction": False}}
        if by
        else {"cov_type": "HC0"}
    )
    oracle = sm.Logit(fit.sample.score, matrix_of(fit)).fit(disp=0, **kind)
    allowance = 60 / 59 if by else 1
    np.testing.assert_allclose(fit.sandwich(by).coefficients["error"] ** 2, allowance * oracle.bse[-3:] ** 2, rtol=1e-6)
    wald = oracle.wald_test(np.eye(len(oracle.params))[-2:], scalar=True).statistic
    assert fit.sandwich(by).wald(["lists", "length"])[0] == pytest.approx(wald / allowance)


@pytest.mark.parametrize("by", [None, "voter"])
def test_errors_agree_with_the_bootstrap(make, by):
    table = make()
    table["bold_a"] += 4 * (table.model_a == "m0")
    table["bold_b"] += 4 * (table.model_b == "m0")
    raw, fit = sv.fit(table), sv.fit(table, FEATURES)
    draws, raw_draws = fit.bootstrap(1500, by=by), raw.bootstrap(1500, by=by)
    np.testing.assert_allclose(fit.sandwich(by).ratings["error"], draws.ratings.std(), rtol=0.08)
    np.testing.assert_allclose(
        fit.sandwich(by).moves_from(raw)["error"], (draws.ratings - raw_draws.ratings).std(), rtol=0.12
    )


def test_a_model_with_two_ties_is_not_certain(make, add):
    table = add(make(), ("new", "m0"), ("m0", "new"))
    table.loc[table.index[-2:], "winner"] = "tie"
    sandwich = sv.fit(table).sandwich()
    assert sandwich.ratings.at["new", "high"] - sandwich.ratings.at["new", "low"] > 800
    assert sandwich.rank_sets().loc["new"].tolist() == [1, 9]


def test_rank_sets_hold_the_ranks_and_narrow_with_votes(make):
    few, many = (sv.fit(make(battles=battles)) for battles in (500, 100_000))
    for fit in (few, many):
        assert fit.ranks.between(*fit.sandwich().rank_sets().T.to_numpy()).all()
    widths = [np.ptp(fit.sandwich().rank_sets().to_numpy(), axis=1).mean() for fit in (few, many)]
    assert widths[1] < 1 < widths[0]


def test_the_unit_with_the_wider_errors_is_resampled(make):
    table = make(battles=1000).assign(prompt_id=np.arange(1000))
    # Four copies of each prompt's vote carry the information of one.
    table = table.loc[table.index.repeat(4)].assign(voter=np.arange(4000) % 61)
    assert choose_clusters(sv.fit(table, FEATURES)).column == "prompt_id"
    assert choose_clusters(sv.fit(table, FEATURES), "voter").column == "voter"
    assert choose_clusters(sv.fit(table, FEATURES), "none").column is None
    assert choose_clusters(sv.fit(table, FEATURES, "paper")).column is None


@pytest.mark.parametrize("voters", [1, 3, 13])
def test_few_voters_are_not_resampled(make, voters):
    clusters = choose_clusters(sv.fit(make().assign(voter=np.arange(3000) % voters)))
    assert (clusters.column, clusters.too_few) == (None, {"voters": voters})


def test_a_blank_id_is_a_group_of_its_own(make):
    table = make()
    assert choose_clusters(sv.fit(table.assign(voter=table.voter.where(table.index >= 100)))).groups == 160
