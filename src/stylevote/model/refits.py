"""Refitting many resamples at once, each from the full sample's optimum.

Most battles have so little leverage that resampling them barely changes the Hessian, so steps can reuse the full
sample's. Battles of high leverage get their curvature afresh at each step. Every resample is checked for convergence,
and one that falls short is finished by the exact solver.
"""

import numpy as np
from scipy.linalg.lapack import dposv
from scipy.special import expit

from stylevote.model import newton
from stylevote.model.design import anchor
from stylevote.model.fitting import Fit
from stylevote.model.survey import Survey
from stylevote.model.tiles import Tiles

TOLERANCE = 0.003  # standard errors, on a last step that is at most half the one before it
_ROUNDING = 1e-4  # standard errors: a step this small is single-precision noise
_HIGH_LEVERAGE = 0.03
_MAX_PASSES = 16
_BISECTIONS = 10
_SINGULAR = 1e-5  # share of a column's curvature that the others leave, below which single precision cannot tell


class Refits:
    def __init__(self, fit: Fit, units: np.ndarray) -> None:
        self._fit, self._survey = fit, Survey(fit)
        design, curvature = fit.design, fit.chances * (1 - fit.chances)
        self._errors = np.sqrt(np.maximum(fit.inverse_hessian.diagonal(), 1e-300))
        leverage = _leverage(fit)
        influential = leverage > _HIGH_LEVERAGE
        self._plain, self._influential = (Tiles(design, np.flatnonzero(rows)) for rows in (~influential, influential))
        self._outliers = design.take(self._influential.order)
        self._plain_hessian = design.gram(curvature * ~influential)
        # Large groups, such as weeks, change the Hessian together although each of their battles is slight.
        self._large_units = np.bincount(units, leverage * ~influential).max() > 2 * _HIGH_LEVERAGE

    def solve(self, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The parameters for each row of weights, and each term's spread in that resample."""
        limits = np.zeros((len(weights), self._fit.design.size))
        for index, row in enumerate(weights):
            if not self._survey.looks_whole(row):
                limits[index] = self._survey.limits(row)
        plain, influential = (weights.take(tiles.order, axis=1) for tiles in (self._plain, self._influential))
        theta, converged = self._iterate(plain, influential, limits == 0)
        theta = np.where(limits == 0, theta, limits)
        for index in np.flatnonzero(~converged).tolist():
            theta[index] = self._exact(weights[index], limits[index])
            plain[index], influential[index] = (weights[index, t.order] for t in (self._plain, self._influential))
        return theta, self._spreads(plain, influential)

    def _iterate(self, plain: np.ndarray, influential: np.ndarray, free: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        start, count = self._fit.parameters, len(free)
        theta, converged = np.where(free, start, 0.0), np.zeros(count, bool)
        shared = not self._large_units and not influential.size and free.all()
        if self._large_units:
            settled = self._plain.hessians(plain, start[None])
        else:
            settled = np.broadcast_to(self._plain_hessian, (count, *self._plain_hessian.shape))
        active, previous = np.flatnonzero(free[:, : self._fit.design.n_models].any(axis=1)), np.zeros(count)
        for _ in range(_MAX_PASSES):
            if not len(active):
                break
            now, heavy = theta[active], influential[active]
            gradients = self._plain.gradients(plain if len(active) == count else plain[active], now)
            gradients += self._influential.gradients(heavy, now)
            if shared:
                steps = gradients @ self._fit.inverse_hessian
            else:
                cases = zip(active, self._influential.hessians(heavy, now), gradients, strict=True)
                steps = np.array([self._step(settled[at] + live, slope, free[at]) for at, live, slope in cases])
            theta[active] += steps if shared else steps * self._safe_shares(now, steps, gradients, heavy)
            sizes = np.abs(steps / self._errors).max(axis=1)
            converged[active] = (sizes < _ROUNDING) | ((sizes < TOLERANCE) & (2 * sizes < previous[active]))
            previous[active] = sizes
            active = active[~converged[active] & (sizes < 1e4)]  # NaN and runaways go to the exact solver
        return theta, converged

    def _step(self, hessian: np.ndarray, gradient: np.ndarray, free: np.ndarray) -> np.ndarray:
        """A Newton step in the free parameters, or NaN where single precision cannot be trusted with it."""
        block = hessian if free.all() else hessian[np.ix_(free, free)]
        diagonal = anchor(block, int(free[: self._fit.design.n_models].sum())).diagonal().copy()
        factor, solution, failed = dposv(block.T, gradient[free], overwrite_a=True)
        step = np.zeros_like(gradient)
        step[free] = np.nan if failed or (factor.diagonal() ** 2 < _SINGULAR * diagonal).any() else solution
        return step

    def _safe_shares(
        self, theta: np.ndarray, steps: np.ndarray, gradients: np.ndarray, heavy: np.ndarray
    ) -> np.ndarray:
        """How much of each step to take. An outlier's curvature changes fast, so a whole step can overshoot.

        Along a step, the influential battles' likelihood is exact, and the others' is the step's own parabola.
        """
        design, shares = self._outliers, np.ones(len(steps))
        log_odds, change = design.log_odds(theta.T).T, design.log_odds(np.nan_to_num(steps).T).T
        chance, rise = expit(log_odds), np.einsum("ij,ij->i", steps, gradients)
        bend = rise - (heavy * chance * (1 - chance) * change**2).sum(axis=1)
        low, high = np.zeros(len(steps)), np.ones(len(steps))
        far = np.abs(change * (heavy > 0)).max(axis=1, initial=0) > 1
        for _ in range(_BISECTIONS if far.any() else 0):
            shares = (low + high) / 2
            lost = (heavy * (expit(log_odds + shares[:, None] * change) - chance) * change).sum(axis=1)
            climbing = rise - shares * bend - lost > 0
            low, high = np.where(climbing, shares, low), np.where(climbing, high, shares)
        return np.where(far, high, 1)[:, None]

    def _exact(self, weights: np.ndarray, limits: np.ndarray) -> np.ndarray:
        if not limits.any():  # a group of models can be cut off although each has won and lost
            limits = self._survey.limits(weights)
        if not (limits[: self._fit.design.n_models] == 0).any():
            return np.where(limits == 0, np.nan, limits)
        rows = np.flatnonzero(weights)
        return newton.maximise(self._fit.design.take(rows), weights[rows].astype(float), limits, self._fit.parameters)

    def _spreads(self, plain: np.ndarray, influential: np.ndarray) -> np.ndarray:
        n_terms = len(self._fit.terms.names)
        if self._fit.specification.shared_scale or not n_terms:
            return np.ones((len(plain), n_terms))
        battles = plain.sum(axis=1, dtype=np.uint32) + influential.sum(axis=1, dtype=np.uint32)
        sums = np.add(self._plain.moments(plain, n_terms), self._influential.moments(influential, n_terms))
        mean, square = sums / np.maximum(battles, 1)[:, None]
        return np.sqrt(np.maximum(square - mean**2 if self._fit.specification.rules.centre else square, 1e-300))


def _leverage(fit: Fit) -> np.ndarray:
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
