"""Refitting many resamples at once, each from the full sample's optimum.

Gradients are exact and only the curvature is approximate, so the steps end at each resample's own maximum. Every
resample is checked for convergence, and one that falls short is finished by the exact solver.
"""

import numpy as np

from stylevote.features import POSITION
from stylevote.model import newton
from stylevote.model.bootstrap.curvature import Curvature
from stylevote.model.bootstrap.estimability import Estimability
from stylevote.model.bootstrap.outliers import Outliers, leverage, most_influential
from stylevote.model.bootstrap.tiles import FirstPass, Tiles, tile_order
from stylevote.model.design import anchor
from stylevote.model.solution import Solution

# In standard errors, on a last step that is at most half the one before it.
TOLERANCE = 0.003
_STRICT_TOLERANCE = 0.0005  # where single units weigh so much that a resample can lose most of a curvature
_HEAVY_UNIT = 0.1  # leverage
_ROUNDING = 5e-5  # a step this small is single-precision noise

_BATTLES_PER_PARAMETER = 4  # with fewer, a resample may not determine a term, which only the exact solver sees
_MAX_PASSES = 40
_MAX_STRIDE = 1.5  # log-odds, of any parameter in one step
_RUNAWAY = 5.0  # log-odds, in all: beyond it, the resample may be separated
_OUTLIERS_TRACE = 1e-4  # of their curvature stays with the ordinary battles', which alone may be singular


class Refits:
    """`units` is each battle's resampling unit, or `None` where battles stand alone."""

    def __init__(self, fit: Solution, units: np.ndarray | None) -> None:
        design, leverages = fit.design, leverage(fit) * fit.sample.weights
        self.order = tile_order(design)  # of the battles in a row of weights
        self._fit, self._tiles, self._estimability = fit, Tiles(design, self.order), Estimability(fit, self.order)
        self._errors = np.sqrt(np.where(fit.inverse_hessian.diagonal() > 0, fit.inverse_hessian.diagonal(), 1))

        self._outlier_places = most_influential(leverages[self.order])
        rows, curvatures = self.order[self._outlier_places], fit.chances * (1 - fit.chances)
        self._outliers = Outliers(design.take(rows))
        theirs = self._outliers.matrix.T * curvatures[rows] @ self._outliers.matrix
        ordinary = fit.hessian - (1 - _OUTLIERS_TRACE) * theirs
        self._trace, self._diagonal = _OUTLIERS_TRACE * theirs.diagonal(), ordinary.diagonal().copy()
        self._inverse = np.linalg.inv(anchor(ordinary, design.n_models))

        leverages[rows] = 0
        heaviest = (leverages if units is None else np.bincount(units, leverages)).max()
        self._tolerance = _STRICT_TOLERANCE if heaviest > _HEAVY_UNIT else TOLERANCE

    def solve(self, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The parameters for each row of weights, and each term's spread in that resample. Overwrites `weights`."""
        n_models, restated = self._fit.design.n_models, not self._fit.specification.shared_scale
        limits = np.zeros((len(weights), self._fit.design.size))
        for index in np.flatnonzero(~self._estimability.surely_estimable(weights)).tolist():
            limits[index] = self._estimability.limits(weights[index])
        battles = weights.sum(axis=1, dtype=np.uint32)
        heavy = weights[:, self._outlier_places]
        weights[:, self._outlier_places] = 0
        first = self._tiles.first_pass(weights, self._fit.parameters, moments=restated)
        moments = first.moments + heavy @ self._outliers.moments if restated else first.moments

        ordinary = (limits[:, :n_models] == 0).any(axis=1) & ~limits[:, n_models:].any(axis=1)
        ordinary &= len(self.order) >= _BATTLES_PER_PARAMETER * limits.shape[1]
        theta = self._iterate(weights, heavy, first, ordinary)
        unfinished = np.flatnonzero(np.isnan(theta).any(axis=1)).tolist()
        theta = np.where(limits == 0, theta, limits)
        for index in unfinished:
            weights[index, self._outlier_places] = heavy[index]
            theta[index], battles[index], moments[index] = self._exact(weights[index], limits[index])
        if not restated:
            return theta, np.ones_like(theta[:, n_models:])
        mean, square = np.split(moments / np.maximum(battles, 1)[:, None], 2, axis=1)
        centred = [self._fit.specification.rules.centre and name != POSITION for name in self._fit.terms.names]
        return theta, np.sqrt(np.maximum(square - mean**2 * centred, 1e-300))

    def _iterate(self, weights: np.ndarray, heavy: np.ndarray, first: FirstPass, going: np.ndarray) -> np.ndarray:
        """The maximum of each resample marked as `going`, or NaN where it was not reached."""
        start = self._fit.parameters
        kept = (first.curvatures + self._trace + 1e-300) / (self._diagonal + 1e-300)
        curvature = Curvature(self._inverse, np.maximum(kept, 0.05) ** -0.5, self._outliers.matrix)
        found, theta = np.full(kept.shape, np.nan), np.tile(start, (len(kept), 1))
        active, slopes, before = np.arange(len(kept)), first.gradients, np.zeros(len(kept))
        steps = np.zeros_like(theta)
        for passes in range(_MAX_PASSES):
            if not going.any():
                break
            if not going.all():
                curvature.keep(going)
                arrays = (active, weights, heavy, theta, slopes, steps, before)
                active, weights, heavy, theta, slopes, steps, before = (array[going] for array in arrays)
            if passes:
                earlier, slopes = slopes, self._tiles.gradients(weights, theta)
                curvature.learn(steps, earlier - slopes)
            pulls, curvatures = self._outliers.derivatives(heavy, theta)
            steps = curvature.solve(slopes + pulls, curvatures)
            sizes = np.abs(steps / self._errors).max(axis=1)
            done = (sizes < _ROUNDING) | ((sizes < self._tolerance) & (2 * sizes < before))
            found[active[done]] = (theta + steps)[done]

            shares = self._outliers.safe_shares(heavy, theta, steps, np.vecdot(steps, slopes + pulls))
            strides = np.abs(steps).max(axis=1)
            steps *= np.minimum(shares, _MAX_STRIDE / np.maximum(strides, _MAX_STRIDE))[:, None]
            theta, before = theta + steps, sizes
            going = ~done & (np.abs(theta - start).max(axis=1) < _RUNAWAY)
        return found

    def _exact(self, weights: np.ndarray, limits: np.ndarray) -> tuple[np.ndarray, int, np.ndarray]:
        """One resample's parameters, its number of battles and its terms' moments, in double precision."""
        if not limits.any():  # a group of models can be cut off although each has won and lost
            limits = self._estimability.limits(weights)
        places = np.flatnonzero(weights)
        design, counts = self._fit.design.take(self.order[places]), weights[places].astype(float)
        if (limits[: design.n_models] == 0).any():
            theta = newton.maximise(design, counts, limits, self._fit.parameters)
        else:
            theta = np.where(limits == 0, np.nan, limits)
        moments = np.r_[counts @ design.terms, counts @ design.terms**2]
        return theta, int(counts.sum()), moments[: 0 if self._fit.specification.shared_scale else None]
