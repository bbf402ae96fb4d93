import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st

import stylevote as sv
from stylevote.model.comparison import split_moves
from stylevote.model.scale import ranks

FEATURES = ("bold", "lists", "length")
seeds = st.integers(0, 10_000)


def by_the_book(table, method, cap):
    """The design written out naively, with no code of ours."""
    table = table if method == "corrected" else table[table.winner != "tie"]
    columns = pd.get_dummies(table.model_a, dtype=float) - pd.get_dummies(table.model_b, dtype=float)
    for name in FEATURES:
        gap = table[f"{name}_a"] - table[f"{name}_b"]
        if method == "paper":
            gap = gap.clip(*np.percentile(gap, [1, 99])) if cap else gap
            columns[name] = (gap - gap.mean()) / gap.std(ddof=0)
        else:
            limit = np.percentile(gap[gap != 0].abs(), 98) if cap else np.inf
            columns[name] = gap.clip(-limit, limit) / np.sqrt((gap.clip(-limit, limit) ** 2).mean())
    return columns.iloc[:, 1:], table.winner.map({"model_a": 1.0, "model_b": 0.0, "tie": 0.5})


@pytest.mark.parametrize("method", ["paper", "corrected"])
@pytest.mark.parametrize("cap", [True, False])
def test_fit_equals_statsmodels(make, method, cap):
    table = make(ties=0.2, tail=1.2)
    columns, outcome = by_the_book(table, method, cap)
    oracle = sm.Logit(outcome, columns).fit(disp=0, tol=1e-12).params
    strengths = np.r_[0, oracle.iloc[:-3]]
    fit = sv.fit(table, FEATURES, method, cap)
    np.testing.assert_allclose(fit.coefficients, oracle.iloc[-3:], atol=1e-8)
    np.testing.assert_allclose(fit.ratings, 1000 + 400 * (strengths - strengths.mean()) / np.log(10), atol=1e-6)


def test_ten_to_one_is_four_hundred_points():
    table = pd.DataFrame({"model_a": "x", "model_b": "y", "winner": ["model_a"] * 10 + ["model_b"]})
    assert sv.fit(table).ratings.to_dict() == pytest.approx({"x": 1200, "y": 800})


def test_a_tie_is_half_a_win_or_is_dropped():
    table = pd.DataFrame({"model_a": "x", "model_b": "y", "winner": ["model_a", "model_b", "model_a", "tie", "tie"]})
    assert np.diff(sv.fit(table, method="corrected").ratings)[0] == pytest.approx(-400 * np.log10(3 / 2))
    assert np.diff(sv.fit(table, method="paper", min_battles=0).ratings)[0] == pytest.approx(-400 * np.log10(2))


def test_the_method_defaults_to_the_tables_own(make):
    table = make(ties=0.2)
    assert len(sv.fit(table).sample) == len(table)
    table.attrs["method"] = "paper"
    assert len(sv.fit(table).sample) == (table.winner != "tie").sum()


@given(seeds, st.sampled_from(["paper", "corrected"]))
def test_names_and_row_order_change_nothing(make, seed, method):
    table, rng = make(seed, 800, 5, ties=0.1), np.random.default_rng(seed)
    names = {f"m{index}": f"n{other}" for index, other in enumerate(rng.permutation(5))}
    changed = table.sample(frac=1, random_state=seed).replace({"model_a": names, "model_b": names})
    before, after = (sv.fit(battles, FEATURES, method) for battles in (table, changed))
    np.testing.assert_allclose(after.coefficients, before.coefficients, atol=1e-8)
    for part in (lambda fit: fit.sandwich("voter").ratings, lambda fit: fit.sandwich().rank_sets()):
        np.testing.assert_allclose(part(after), part(before).rename(names).sort_index(), atol=1e-6)


@given(seeds)
def test_corrected_treats_the_sides_alike(make, seed):
    table = make(seed, 800, 5, ties=0.1)
    sides = {f"{name}_{one}": f"{name}_{other}" for name in ("model", *FEATURES) for one, other in ("ab", "ba")}
    mirrored = table.rename(columns=sides).replace({"winner": {"model_a": "model_b", "model_b": "model_a"}})
    swap = np.random.default_rng(seed).random(len(table)) < 0.5
    before, after = (sv.fit(t, FEATURES, products=True) for t in (table, pd.concat([table[~swap], mirrored[swap]])))
    assert "bold_x_lists" in after.coefficients
    np.testing.assert_allclose(after.coefficients, before.coefficients, atol=1e-8)
    np.testing.assert_allclose(after.ratings, before.ratings, atol=1e-6)


def test_the_papers_product_keeps_its_sign_when_sides_swap(make):
    fit = sv.fit(make(), ("bold", "lists"), "paper", cap=False, products=True)
    bold, lists, product = fit.terms.values.T
    assert np.corrcoef(bold * lists, product)[0, 1] == pytest.approx(1)


def test_equal_ratings_share_a_rank():
    assert ranks(pd.Series([900, 1100, 1100 + 1e-9, 1000])).tolist() == [4, 1, 1, 3]


def test_the_parts_of_a_move_add_up(make):
    table = make(ties=0.1)
    table["bold_a"] += 5 * (table.model_a == "m0")
    table["bold_b"] += 5 * (table.model_b == "m0")
    raw, adjusted = sv.fit(table), sv.fit(table, FEATURES)
    parts = split_moves(raw, adjusted)
    np.testing.assert_allclose(parts.sum(axis=1), adjusted.ratings - raw.ratings, atol=1e-6)
    assert parts.loc["m0"].abs().idxmax() == "bold"


def test_predictions_use_the_fitted_scales(make):
    table = make(tail=1.5)
    fit = sv.fit(table, FEATURES, "paper")
    np.testing.assert_allclose(fit.predict(table.head(50)), fit.chances[:50])
