"""Which models are ahead of which, allowing for the number of comparisons."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.special import ndtr, ndtri, stdtrit

_DRAWS = 4000
_EACH = np.arange(_DRAWS)
_CONFIDENCE = 0.95
# Two standard errors higher, so that the luck of the draws does not rule a model out of first place.
_CAUTIOUS_QUANTILE = _CONFIDENCE + 2 * (_CONFIDENCE * (1 - _CONFIDENCE) / _DRAWS) ** 0.5


@dataclass(frozen=True, eq=False)
class Contest:
    """A lead counts if its t statistic passes the 95th percentile of the largest one among simulated normal draws."""

    strengths: pd.Series
    covariance: np.ndarray
    errors: np.ndarray  # of the gap between each two models
    degrees: np.ndarray  # of freedom, for each model
    unbounded: Callable[[float], tuple[np.ndarray, np.ndarray]] | None  # as `unbeaten.margins`
    seed: int

    def rank_sets(self) -> pd.DataFrame:
        """The best and worst rank of each model. All pairs are compared, so the sets hold for all models at once."""
        ahead = self._ahead(np.full(len(self.errors), self._critical_for_all))
        ranks = {"best": 1 + ahead.sum(axis=0), "worst": len(ahead) - ahead.sum(axis=1)}
        return pd.DataFrame(ranks, self.strengths.index)

    def contenders(self) -> pd.Series:
        """Whether each model could be first.

        Each is compared with its own rivals only, and on one side, so the true best stays in with 95% confidence.
        """
        draws, top = self._draws, self._extremes[0]
        # Bonferroni's threshold is always safe. The one from each draw's top rival alone is a lower bound.
        # Only a model whose fate differs between the two needs a threshold of its own.
        critical = np.full(len(self.errors), -ndtri((1 - _CONFIDENCE) / (len(self.errors) - 1)))
        lowest = np.quantile((draws[_EACH, top, None] - draws) * self._precisions[top], _CAUTIOUS_QUANTILE, axis=0)
        for model in np.flatnonzero(self._ahead(lowest).any(axis=0) & ~self._ahead(critical).any(axis=0)):
            deficits = draws - draws[:, [model]]
            deficits *= self._precisions[model]
            critical[model] = min(critical[model], np.quantile(deficits.max(axis=1), _CAUTIOUS_QUANTILE))
        return pd.Series(~self._ahead(critical).any(axis=0), self.strengths.index, name="could_be_first")

    def _ahead(self, critical: np.ndarray) -> np.ndarray:
        """Whether each row's model is clearly ahead of each column's, given a normal threshold for each column."""
        critical, strengths = np.maximum(critical, 1.645), self.strengths.to_numpy()
        # Of two models, the one with fewer degrees of freedom decides. Rounded down, few distinct values remain.
        levels, level = np.unique(np.floor(np.minimum(self.degrees, 1e6) ** 0.25 * 50), return_inverse=True)
        degrees = np.maximum((levels / 50) ** 4, 1)
        t = stdtrit(degrees[:, None], ndtr(critical))[np.minimum.outer(level, level), np.arange(len(level))]
        margins = t * self.errors
        if self.unbounded:
            below, above = self.unbounded(float(critical.max()))
            margins = np.sqrt(margins**2 + below[:, None] ** 2 + above**2)
        return strengths[:, None] - strengths > margins

    @cached_property
    def _critical_for_all(self) -> float:
        """Among equal models, the t statistic that the widest gap between any two passes in one draw of twenty.

        The search is exact, but skips most pairs. Each model has a radius, and r₁ + r₂ is at most their gap's error.
        So a gap's statistic can pass t only if x₁ − t·r₁ > x₂ + t·r₂. Here t is that of the draw's two extremes.
        """
        draws, precisions, (top, bottom) = self._draws, self._precisions, self._extremes
        shares = self._spreads[:, None] / (self._spreads[:, None] + self._spreads)
        radii = np.min(shares / precisions, axis=1, where=~np.eye(len(shares), dtype=bool), initial=1e6)
        widest = (draws[_EACH, top] - draws[_EACH, bottom]) * precisions[top, bottom]
        margins = widest[:, None] * radii
        could_lead = draws - margins > (draws + margins).min(axis=1, keepdims=True)
        for model, rows in enumerate(map(np.flatnonzero, could_lead.T)):
            leads = (draws[rows, model, None] - draws[rows]) * precisions[model]
            widest[rows] = np.maximum(widest[rows], leads.max(axis=1))
        return float(np.quantile(widest, _CONFIDENCE))

    @cached_property
    def _extremes(self) -> tuple[np.ndarray, np.ndarray]:
        """In each draw, the model that is highest for its spread, and the one that is lowest."""
        standardised = self._draws / self._spreads
        return standardised.argmax(axis=1), standardised.argmin(axis=1)

    @cached_property
    def _spreads(self) -> np.ndarray:
        return np.sqrt(np.maximum(self.covariance.diagonal(), 1e-16), dtype=np.float32)

    @cached_property
    def _precisions(self) -> np.ndarray:
        return (1 / self.errors).astype(np.float32)

    @cached_property
    def _draws(self) -> np.ndarray:
        """Draws × models: the estimated strengths of models that are all equal."""
        # In order of rating, so that the simulation does not depend on the models' names.
        order = np.argsort(-self.strengths.to_numpy(), kind="stable")
        root = _square_root(self.covariance[np.ix_(order, order)])[np.argsort(order)].astype(np.float32)
        draws = np.random.default_rng(self.seed).standard_normal((_DRAWS, len(root)), np.float32) @ root.T
        return draws - draws.mean(axis=1, keepdims=True)


def _square_root(covariance: np.ndarray) -> np.ndarray:
    """A matrix R whose RRᵀ gives every gap between two models the variance that `covariance` gives it."""
    # Centred strengths have a singular covariance. Adding a constant mends that, and cancels in every gap.
    with suppress(np.linalg.LinAlgError):
        root = np.linalg.cholesky(covariance + covariance.diagonal().mean() / len(covariance))
        if root.diagonal().min() > 1e-4 * root.diagonal().max():
            return root
    # Ten times as slow, but it takes the singular covariance that few clusters give.
    sizes, axes = np.linalg.eigh(covariance)
    return (axes * np.sqrt(np.maximum(sizes, 0))) @ axes.T
