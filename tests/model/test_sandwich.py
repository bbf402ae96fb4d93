import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

import stylevote as sv

FEATURES = ("bold", "lists", "length")


@pytest.mark.parametrize("by", [None, "voter"])
def test_errors_equal_statsmodels(make, matrix_of, by):
    table = make(ties=0.2).assign(voter=np.arange(3000) % 150)
    fit = sv.fit(table, FEATURES)
    kind = (
        {"cov_type": "cluster", "cov_kwds": {"groups": table.voter, "use_correction": False}}
        if by
        else {"cov_type": "HC0"}
    )
    oracle = sm.Logit(fit.sample.score, matrix_of(fit)).fit(disp=0, **kind)
    degrees = fit.sandwich(by).degrees[-3:]
    assert ((degrees > 100) & (degrees < 149)).all() if by else np.isinf(degrees).all()
    allowance = 1 + 1 / degrees
    np.testing.assert_allclose(fit.sandwich(by).coefficients["error"] ** 2, allowance * oracle.bse[-3:] ** 2, rtol=1e-6)
    wald = oracle.wald_test(np.eye(len(oracle.params))[-2:], scalar=True).statistic
    assert fit.sandwich(by).wald(["lists", "length"])[0] == pytest.approx(
        wald / allowance[1:].mean(), rel=0.005 if by else 1e-6
    )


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


def clusters_of(battles, method="corrected", cluster=None):
    return sv.fit(battles, FEATURES, method).intervals(cluster=cluster).clusters


def test_two_way_errors_equal_statsmodels(make, matrix_of):
    table = make().assign(voter=np.arange(3000) % 150, prompt_id=np.arange(3000) % 113)
    fit = sv.fit(table, FEATURES)

    def variances(groups):
        options = {"groups": groups, "use_correction": False}
        return (
            sm.Logit(fit.sample.score, matrix_of(fit)).fit(disp=0, cov_type="cluster", cov_kwds=options).bse[-3:] ** 2
        )

    one_way = [variances(table[by]) * (1 + 1 / fit.sandwich(by).degrees[-3:]) for by in ("voter", "prompt_id")]
    both = sum(one_way) - variances(table.voter * 1000 + table.prompt_id)
    found = fit.intervals().sandwich.coefficients["error"] ** 2
    np.testing.assert_allclose(found, np.max([*one_way, both], axis=0), rtol=1e-6)


def test_few_groups_get_the_jackknife_of_real_refits(make):
    table = make().drop(columns="voter").assign(prompt_id=np.arange(3000) % 12)
    table.loc[table.prompt_id == 0, ["lists_a", "lists_b"]] *= 3  # one prompt holds much of the evidence on lists
    fit = sv.fit(table, FEATURES, cap=False)
    refits = np.array([fit.refit(table[table.prompt_id != left], scale=fit).coefficients for left in range(12)])
    sandwich = fit.intervals().sandwich
    expected = ((refits - fit.coefficients.to_numpy()) ** 2).sum(axis=0) / (1 + 1 / sandwich.degrees[-3:])
    np.testing.assert_allclose(sandwich.coefficients["error"], np.sqrt(expected), rtol=0.05)


def test_voters_and_prompts_are_both_clustered_on_unless_overridden(make):
    table = make().assign(prompt_id=np.arange(3000) % 47)
    assert clusters_of(table).counted == "60 voters and 47 prompts"
    assert clusters_of(table, cluster="voter").unit == "voters"
    assert clusters_of(table, cluster="none").unit == clusters_of(table, "paper").unit == "battles"


@pytest.mark.parametrize("column", ["prompt_id", "id", "pair_id"])
def test_copies_of_a_vote_add_no_certainty(make, column):
    once = make(battles=1000).drop(columns="voter").assign(**{column: np.arange(1000)})
    copied, single = (sv.fit(table, FEATURES).summary() for table in (once.loc[once.index.repeat(4)], once))
    np.testing.assert_allclose(copied["high"] - copied["low"], single["high"] - single["low"], rtol=0.03)


@pytest.mark.parametrize(("voters", "clustered"), [(1, False), (4, False), (5, True), (13, True)])
def test_clustering_starts_at_five_groups(make, voters, clustered):
    clusters = clusters_of(make().assign(voter=np.arange(3000) % voters))
    assert (clusters.unit, clusters.too_few) == (("voters", {}) if clustered else ("battles", {"voters": voters}))


def test_a_blank_id_is_a_group_of_its_own(make):
    table = make()
    assert clusters_of(table.assign(voter=table.voter.where(table.index >= 100))).counted == "160 voters"


def test_one_voter_among_some_blanks_is_too_few(make):
    clusters = clusters_of(make().assign(voter=[np.nan] * 40 + [7] * 2960))
    assert clusters.unit == "battles" and "voters" in clusters.too_few


def test_a_model_with_one_voter_is_no_surer_for_it(make):
    table = make()
    table.loc[(table.model_a == "m0") | (table.model_b == "m0"), "voter"] = 99
    fit = sv.fit(table)
    assert list(fit.sandwich("voter").dominated_models["voters"]) == ["m0"]
    assert fit.sandwich("voter").ratings.at["m0", "error"] == pytest.approx(fit.sandwich().ratings.at["m0", "error"])


def test_a_clustered_estimate_has_one_interval_however_it_is_asked_for(make):
    fit = sv.fit(make().assign(prompt_id=np.arange(3000) % 13), FEATURES)
    pd.testing.assert_frame_equal(fit.summary(200), fit.summary())


def test_ties_alone_give_no_certainty(make):
    assert (sv.fit(make(ties=1)).sandwich().ratings["error"] > 5).all()
