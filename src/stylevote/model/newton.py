"""The maximum-likelihood estimate, by Newton's method in double precision."""

from collections.abc import Iterator

import numpy as np
from scipy.linalg.lapack import dpotrf, dpotrs
from scipy.special import expit, log_expit

from stylevote.errors import NotEstimable
from stylevote.model.design import Design, anchor

TOLERANCE = 1e-8  # on the last step of every parameter
_MAX_STEPS = 100
_DETERMINED = 1e-10  # share of a column that those before it leave unexplained
_FLAT = 1e-11  # share of its first curvature that a parameter has left when the votes are separated


def log_likelihood(log_odds: np.ndarray, score: np.ndarray, weights: np.ndarray | float = 1.0) -> float:
    return float(np.sum(weights * (log_expit(log_odds) - (1 - score) * log_odds)))


def determined(gram: np.ndarray, free: np.ndarray, n_models: int) -> Iterator[int]:
    """The free columns that the free columns before them determine."""
    free = free.copy()
    while True:
        block = _free_block(gram, free, n_models)
        pivots = _factor(block).diagonal() ** 2
        weak = np.flatnonzero(free)[pivots <= _DETERMINED * block.diagonal()]
        if not len(weak):
            return
        yield int(weak[0])
        free[weak[0]] = False


def maximise(design: Design, weights: np.ndarray, limits: np.ndarray, start: np.ndarray | None = None) -> np.ndarray:
    """Maximise Σ w · [y · log σ(xθ) + (1 − y) · log σ(−xθ)] over the parameters whose limit is 0.

    The others come back as their limit. So does a term that turns out to have no estimate: NaN if the columns before
    it determine it, and ±inf if it separates the votes. The rest are fitted without it.
    """
    limits = limits.copy()
    while True:
        free = limits == 0
        found, last_step = _climb(design, weights, free, np.where(free, 0.0 if start is None else start, 0.0))
        if last_step is None:
            return np.where(free, found, limits)
        if not free[design.n_models :].any():
            raise NotEstimable("The ratings did not converge.")
        if redundant := list(determined(design.gram(weights), free, design.n_models)):
            limits[redundant] = np.nan
        else:
            drift = np.where(free, np.abs(last_step), -1.0)
            runaway = design.n_models + drift[design.n_models :].argmax()
            limits[runaway] = np.copysign(np.inf, last_step[runaway])


def _climb(
    design: Design, weights: np.ndarray, free: np.ndarray, theta: np.ndarray
) -> tuple[np.ndarray, np.ndarray | None]:
    """The maximum and `None`, or else where the search stopped and the direction in which it was running off."""
    log_odds, step = design.log_odds(theta), np.zeros_like(theta)
    first_pivots, moved = None, np.inf
    for _ in range(_MAX_STEPS):
        chance = expit(log_odds)
        if moved > 0.1:  # until then the curvature is within a tenth of the one already factored
            hessian = _free_block(design.gram(weights * chance * (1 - chance)), free, design.n_models)
            factor, moved = _factor(hessian), 0.0
            pivots = factor.diagonal() ** 2
            if first_pivots is None and (pivots <= _DETERMINED * hessian.diagonal()).any():
                break
            first_pivots = pivots if first_pivots is None else first_pivots
            if (pivots <= _FLAT * first_pivots).any():
                break
        step[free] = dpotrs(factor, design.column_sums(weights * (design.score - chance))[free])[0]
        if np.abs(step).max() < TOLERANCE:
            return theta + step, None
        change = design.log_odds(step)
        share = _safe_share(log_odds, change, design.score, weights)
        theta, log_odds = theta + share * step, log_odds + share * change
        moved += share * np.abs(change).max()
    return theta, step


def _safe_share(log_odds: np.ndarray, change: np.ndarray, score: np.ndarray, weights: np.ndarray) -> float:
    """Halve a step until it raises the likelihood. One that moves no log-odds by more than 1 always does."""
    share, reach = 1.0, np.abs(change).max()
    # From even odds the curvature only falls, so the first step is safe too.
    if reach > 1 and log_odds.any():
        before = log_likelihood(log_odds, score, weights)
        while share * reach > 1 and log_likelihood(log_odds + share * change, score, weights) < before:
            share /= 2
    return share


def _free_block(matrix: np.ndarray, free: np.ndarray, n_models: int) -> np.ndarray:
    return anchor(matrix.copy() if free.all() else matrix[np.ix_(free, free)], int(free[:n_models].sum()))


def _factor(matrix: np.ndarray) -> np.ndarray:
    """The Cholesky factor, with zero pivots from the first column at which it fails."""
    factor, failed_at = dpotrf(matrix.T)  # the same matrix, in the order that LAPACK reads
    if failed_at:
        factor[failed_at - 1 :] = 0
    return factor
