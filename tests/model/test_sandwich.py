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
    sizes = table.voter.value_counts()
    worth = sizes.sum() ** 2 / (sizes**2).sum()
    allowance = worth / (worth - 1) if by else 1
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
    assert (clusters.column, clusters.too_few) == (None, {"voters": str(voters)})


def test_a_blank_id_is_a_group_of_its_own(make):
    table = make()
    assert choose_clusters(sv.fit(table.assign(voter=table.voter.where(table.index >= 100)))).groups == 160


def test_one_voter_among_some_blanks_is_too_few(make):
    clusters = choose_clusters(sv.fit(make().assign(voter=[np.nan] * 40 + [7] * 2960)))
    assert (clusters.column, clusters.too_few) == (None, {"voters": "the equivalent of 1"})


def test_a_model_with_one_voter_is_no_surer_for_it(make):
    table = make()
    table.loc[(table.model_a == "m0") | (table.model_b == "m0"), "voter"] = 99
    fit = sv.fit(table)
    assert fit.sandwich("voter").groups_by_model["m0"] == 1
    assert fit.sandwich("voter").ratings.at["m0", "error"] == pytest.approx(fit.sandwich().ratings.at["m0", "error"])


def test_ties_alone_give_no_certainty(make):
    assert (sv.fit(make(ties=1)).sandwich().ratings["error"] > 5).all()
