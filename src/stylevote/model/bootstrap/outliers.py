"""The few battles of high leverage, whose likelihood each resample follows exactly."""

import numpy as np
from scipy.special import expit

from stylevote.model.design import Design
from stylevote.model.solution import Solution

HIGH_LEVERAGE = 0.02
_BISECTIONS = 10


def leverage(fit: Solution) -> np.ndarray:
    """xᵀH⁻¹x / 4: each battle's leverage at even odds, the most that it can have."""
    design, inverse, m = fit.design, fit.inverse_hessian, fit.design.n_models
    a, b = design.a, design.b
    total = inverse[a, a] + inverse[b, b] - 2 * inverse[a, b]
    for start in range(0, len(design), 8192):
        rows = slice(start, start + 8192)
        terms = design.terms[rows]
        through = terms @ inverse[m:, m:] + 2 * (inverse[:m, m:][a[rows]] - inverse[:m, m:][b[rows]])
        total[rows] += np.einsum("ij,ij->i", through, terms)
    return total / 4


def most_influential(leverages: np.ndarray) -> np.ndarray:
    """The battles of highest leverage, but no more than cost a small part of a pass over all of them."""
    high = np.flatnonzero(leverages > HIGH_LEVERAGE)
    return high[np.argsort(-leverages[high], kind="stable")[: int(np.clip(np.sqrt(len(leverages)) / 3, 16, 200))]]


class Outliers:
    """Weights come as resamples × these battles."""

    def __init__(self, design: Design) -> None:
        self.matrix = np.hstack([design.model_columns(np.ones(len(design))).toarray(), design.terms])
        self.moments = np.hstack([design.terms, design.terms**2])
        self._score = design.score

    def derivatives(self, weights: np.ndarray, theta: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Their part of each resample's gradient, and each one's curvature there."""
        chances = expit(theta @ self.matrix.T)
        return (weights * (self._score - chances)) @ self.matrix, weights * chances * (1 - chances)

    def safe_shares(self, weights: np.ndarray, theta: np.ndarray, steps: np.ndarray, rises: np.ndarray) -> np.ndarray:
        """How much of each step to take. An outlier's curvature changes fast, so a whole step can overshoot.

        `rises` is the slope at the start of each step. Along it, the other battles follow the step's own parabola.
        """
        shares, change = np.ones(len(steps)), steps @ self.matrix.T
        far = np.abs(change * (weights > 0)).max(axis=1, initial=0) > 1
        if not far.any():
            return shares
        log_odds, change, pull, rise = theta[far] @ self.matrix.T, change[far], (weights * change)[far], rises[far]
        chances = expit(log_odds)
        curvature = np.maximum(rise - (pull * chances * (1 - chances) * change).sum(axis=1), 0)
        high = np.ones(len(rise))
        for halving in range(1, _BISECTIONS + 1):
            trial = high - 0.5**halving
            lost = (pull * (expit(log_odds + trial[:, None] * change) - chances)).sum(axis=1)
            high = np.where(rise - trial * curvature > lost, high, trial)
        shares[far] = high
        return shares
