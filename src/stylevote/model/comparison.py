"""Two fits side by side: how the ratings move, which features move them, and whether added terms help."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import chdtrc

from stylevote.errors import NotEstimable, ParameterError
from stylevote.model.design import anchor
from stylevote.model.fit_result import Fit
from stylevote.model.remarks import model_remarks
from stylevote.model.scale import POINTS_PER_LOG_ODDS, ranks


def compare(raw: Fit, adjusted: Fit, n_bootstrap: int | None = None, adjust: str | None = None) -> pd.DataFrame:
    """A row for each model that both fits rate, in the order of the second.

    `move` is `rating_adjusted` minus `rating_raw`, and `rank_change` is the places gained from `rank_raw` to
    `rank_adjusted`. If the fits share their battles, `move` has a paired 95% interval from `low` to `high`, with `p`
    and `significant`; `n_bootstrap` and `adjust` are then as in `Fit.summary`. `note` says what to beware of in a
    model's rating, such as its few `battles`.
    """
    ratings = pd.DataFrame({"rating_raw": raw.ratings, "rating_adjusted": adjusted.ratings}).dropna()
    if ratings.empty:
        raise NotEstimable("The two fits have no rated model in common.")
    if _share_battles(raw, adjusted):
        table = adjusted.intervals(n_bootstrap).of_moves(raw, adjust)
    elif n_bootstrap or adjust:
        raise ParameterError("A paired interval needs two fits of the same battles: fit one to the other's `.battles`.")
    else:
        table = (ratings["rating_adjusted"] - ratings["rating_raw"]).to_frame("move")
    table[list(ratings)] = ratings
    table["rank_raw"], table["rank_adjusted"] = ranks(ratings["rating_raw"]), ranks(ratings["rating_adjusted"])
    table["rank_change"] = table["rank_raw"] - table["rank_adjusted"]
    table["battles"], table["note"] = adjusted.sample.battles, model_remarks(adjusted.intervals().sandwich)
    return table.rename_axis("model").sort_values("rank_adjusted", kind="stable")


def split_moves(raw: Fit, adjusted: Fit) -> pd.DataFrame:
    """Rating points by model and feature. Each row sums exactly to the adjusted rating minus the raw one.

    Both fits give each model its observed wins, so Mᵀ(p − p_raw) = 0. With V the slope of the logistic curve between
    the two fits, that is MᵀV(MΔβ + Zγ) = 0, and Δβ = −(MᵀVM)⁻¹MᵀVZγ has one part for each feature.
    """
    gap = adjusted.log_odds - raw.log_odds
    tangent = raw.chances * (1 - raw.chances)
    slope = np.divide(adjusted.chances - raw.chances, gap, out=tangent, where=np.abs(gap) > 1e-7)
    finite, gram = np.flatnonzero(adjusted.sample.limits == 0), adjusted.design.gram(slope * adjusted.sample.weights)
    shifts = np.linalg.solve(
        anchor(gram[np.ix_(finite, finite)], len(finite)), gram[finite, adjusted.design.n_models :]
    )
    points = -POINTS_PER_LOG_ODDS * shifts * adjusted.coefficients.to_numpy()
    return pd.DataFrame(points, adjusted.ratings.index[finite], adjusted.coefficients.index)


class AddedTerms(NamedTuple):
    """Tests of some terms all being zero. Each statistic is a χ² with a degree of freedom for each term."""

    terms: list[str]
    lr: float  # the likelihood ratio's statistic
    wald: float  # from the sandwich covariance
    exact: bool  # whether the likelihood ratio has its textbook distribution, which half wins and clusters void
    p: float  # the larger of the two tests' p-values


def added_terms(smaller: Fit, larger: Fit) -> AddedTerms:
    """Test the terms that `larger` adds to a fit of the same battles.

    With long-tailed terms a few battles fit exactly, which shrinks the sandwich and makes Wald's test reject too often.
    The likelihood ratio does not mind that, but knows nothing of clusters. So `p` is the larger of their p-values.
    """
    if not _share_battles(smaller, larger):
        raise ParameterError("This test needs two fits of the same battles: fit one to the other's `.battles`.")
    shared = [larger.terms.names.index(name) for name in smaller.terms.names if name in larger.terms.names]
    same_models = smaller.specification.models == larger.specification.models
    if not same_models or not np.array_equal(larger.terms.values[:, shared], smaller.terms.values):
        raise ParameterError("This test needs the larger fit to hold the smaller one. Make it with `refit`.")
    if not (terms := [name for name in larger.terms.names if name not in smaller.terms.names]):
        raise NotEstimable("No added term can be estimated. A product needs two features that vary together.")
    chances, ratio = larger.chances, 2 * (larger.log_likelihood - smaller.log_likelihood)
    # Ties make the votes vary less than coin tosses would, so the ratio is scaled by the variance that is left.
    dispersion = np.sum(larger.residuals**2) / (larger.sample.weights @ (chances * (1 - chances))) or 1.0
    wald, wald_p = larger.intervals().sandwich.wald(terms)
    p = max(wald_p, float(chdtrc(len(terms), max(ratio, 0) / dispersion)))
    exact = not (larger.specification.rules.ties or larger.clusters.groupings or larger.sample.is_soft)
    return AddedTerms(terms, ratio, wald, exact, p)


def _share_battles(first: Fit, second: Fit) -> bool:
    one, other = first.sample, second.sample
    pairs = ((one.a, other.a), (one.b, other.b), (one.score, other.score))
    return one.models.equals(other.models) and all(np.array_equal(*pair) for pair in pairs)
