"""The authors' bootstrap: scikit-learn, refitted from zero on a dense matrix of resampled rows."""

from typing import NamedTuple

import numpy as np
from joblib import Parallel, cpu_count, delayed
from sklearn.linear_model import LogisticRegression
from threadpoolctl import threadpool_limits
from timing import timed

from stylevote.model.scale import POINTS_PER_LOG_ODDS


class Baseline(NamedTuple):
    seconds: float  # for one resample
    gap: float  # from our draw to a converged refit, in standard errors
    early_gap: float  # the same, to the refit that was timed


def refit_densely(fit, draws, refits):
    """Time the first few of our own resamples, and compare the answers on one."""
    design = fit.design
    matrix = np.hstack([design.model_columns(np.ones(len(design))).toarray(), design.terms])
    # Where a feature separates a resample's votes, scikit-learn has no optimum to stop at.
    chosen = np.flatnonzero(np.isfinite(draws.coefficients).all(axis=1))[: max(refits, cpu_count())]
    resamples = [np.repeat(np.arange(len(design)), draws.weights(index)) for index in chosen]

    def refit(rows):
        solver = LogisticRegression(C=np.inf, fit_intercept=False, max_iter=5000)
        return solver.fit(matrix[rows], design.score[rows]).coef_[0]

    # The baseline gets the better of two ways to use every core: within each refit, or a refit on each.
    in_turn, stopped = timed(lambda: [refit(rows) for rows in resamples])
    with threadpool_limits(1):
        abreast, _ = timed(lambda: Parallel(-1, prefer="threads")(delayed(refit)(rows) for rows in resamples))

    ours = np.r_[draws.ratings.iloc[chosen[0]] / POINTS_PER_LOG_ODDS, draws.coefficients.iloc[chosen[0]]]
    converged = _converged(matrix, design, resamples[0], np.isfinite(ours))
    gaps = (_gap(fit, resamples[0], ours, theirs) for theirs in (converged, stopped[0]))
    return Baseline(min(in_turn, abreast) / len(resamples), *gaps)


def _converged(matrix, design, rows, finite):
    """Newton's method on the models that have a rating in the resample, with the first of them held at zero."""
    rows, counts = np.unique(rows[finite[design.a[rows]] & finite[design.b[rows]]], return_counts=True)
    free, parameters = np.flatnonzero(finite)[1:], np.zeros(design.size)
    solver = LogisticRegression(C=np.inf, fit_intercept=False, solver="newton-cholesky", tol=1e-10)
    parameters[free] = solver.fit(matrix[np.ix_(rows, free)], design.score[rows], sample_weight=counts).coef_[0]
    return parameters


def _gap(fit, rows, ours, theirs):
    """The largest difference in a rating or a coefficient, in standard errors."""
    spec, models, terms = fit.specification, fit.design.n_models, fit.design.terms[rows]
    spreads = terms.std(axis=0) if spec.rules.centre else np.sqrt(np.mean(terms**2, axis=0))
    gaps = np.ma.masked_invalid(ours) - np.r_[theirs[:models], theirs[models:] * (1 if spec.shared_scale else spreads)]
    gaps[:models] -= gaps[:models].mean()
    return float(np.abs(gaps / np.sqrt(fit.inverse_hessian.diagonal())).max())
