"""Which models are ahead of which, allowing for the number of comparisons."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.special import ndtr, stdtrit

from stylevote.model.threads import one_blas_thread

_DRAWS = 4000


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
        ahead = self._ahead(np.full(len(self.errors), np.quantile(self._worst_deficits.max(axis=0), 0.95)))
        ranks = {"best": 1 + ahead.sum(axis=0), "worst": len(ahead) - ahead.sum(axis=1)}
        return pd.DataFrame(ranks, self.strengths.index)

    def contenders(self) -> pd.Series:
        """Whether each model could be first.

        Each is compared with its own rivals only, and on one side, so the true best stays in with 95% confidence.
        """
        ahead = self._ahead(np.quantile(self._worst_deficits, 0.95, axis=1))
        return pd.Series(~ahead.any(axis=0), self.strengths.index, name="could_be_first")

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
    @one_blas_thread()
    def _worst_deficits(self) -> np.ndarray:
        """Models × draws: among equal models, the t statistic of the furthest that a rival gets ahead by chance."""
        # In order of rating, so that the simulation does not depend on the models' names.
        order = np.argsort(-self.strengths.to_numpy(), kind="stable")
        sizes, axes = np.linalg.eigh(self.covariance[np.ix_(order, order)])
        root = (axes * np.sqrt(np.maximum(sizes, 0))) @ axes.T
        draws = (root @ np.random.default_rng(self.seed).standard_normal((len(root), _DRAWS))).astype(np.float32)
        precision = (1 / self.errors[np.ix_(order, order)]).astype(np.float32)
        deficits = np.zeros_like(draws)
        for model in range(1, len(draws)):
            gaps = draws[:model] - draws[model]
            gaps *= precision[model, :model, None]
            deficits[model] = gaps.max(axis=0)
            np.maximum(deficits[:model], np.negative(gaps, out=gaps), out=deficits[:model])
        return deficits[np.argsort(order)]
