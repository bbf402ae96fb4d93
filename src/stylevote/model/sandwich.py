"""Robust covariance, H⁻¹ (Σ s sᵀ) H⁻¹, and the intervals, tests and rank sets that rest on it."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from scipy.special import chdtrc, fdtrc, ndtr, stdtr, stdtrit

from stylevote.errors import NotEstimable
from stylevote.model.sample import Sample
from stylevote.model.scale import POINTS_PER_LOG_ODDS
from stylevote.model.solution import Solution
from stylevote.model.specification import PROVISIONAL_BELOW
from stylevote.model.threads import one_blas_thread

MIN_GROUPS = 30
_MIN_DECISIVE = 30  # battles, for a model's residuals to say how uncertain it is
_MAX_T_DRAWS = 4000


def effective_groups(sizes: np.ndarray) -> np.ndarray:
    """Kish's count: how many groups of one size these are worth. For a matrix, a count for each column."""
    return sizes.sum(axis=0) ** 2 / np.maximum((sizes * sizes).sum(axis=0), 1)


def resampling_units(sample: Sample, by: str | None) -> np.ndarray:
    """The unit of each battle, as codes from 0: its group in the column `by`, or the battle itself."""
    if by is None:
        return np.arange(len(sample))
    groups = sample.groups(by)
    if not groups.any():
        raise NotEstimable(f"`{by}` has one value only, so its groups cannot be resampled.")
    return groups


@dataclass(frozen=True, eq=False)
class Sandwich:
    """Scores are summed within each group of `by`. With G effective groups, variances grow by G / (G − 1)."""

    fit: Solution
    by: str | None = None

    @cached_property
    def _units(self) -> np.ndarray:
        return resampling_units(self.fit.sample, self.by)

    @cached_property
    def _degrees(self) -> float:
        return np.inf if self.by is None else max(float(effective_groups(np.bincount(self._units))) - 1, 1)

    @cached_property
    def groups_by_model(self) -> pd.Series:
        """The effective number of groups behind each model's battles."""
        design = self.fit.design
        sizes = csr_array((np.ones(2 * len(design)), (np.tile(self._units, 2), np.r_[design.a, design.b])))
        return pd.Series(effective_groups(sizes), self.fit.ratings.index)

    @cached_property
    def covariance(self) -> np.ndarray:
        """Of the centred strengths, then γ, in log-odds."""
        return self._covariance_with(self.fit)

    @cached_property
    def ratings(self) -> pd.DataFrame:
        """Each rating, its standard error and its 95% interval."""
        return self._intervals(self.fit.ratings, self._rating_covariance.diagonal())

    @cached_property
    def coefficients(self) -> pd.DataFrame:
        """Each γ, its standard error and its 95% interval."""
        return self._intervals(self.fit.coefficients, self.covariance.diagonal()[self.fit.design.n_models :])

    def sums(self, sums: Mapping[Any, list[str]]) -> pd.DataFrame:
        """For each list of terms, the sum of their γ with its standard error, its 95% interval and its p-value."""
        values = pd.Series({row: self.fit.coefficients[terms].sum() for row, terms in sums.items()}, dtype=float)
        return self._with_p(self._intervals(values, np.array([self._block(terms).sum() for terms in sums.values()])))

    def wald(self, terms: list[str]) -> tuple[float, float]:
        """The statistic and p-value for these coefficients all being zero."""
        values, count = self.fit.coefficients[terms].to_numpy(), len(terms)
        statistic = float(values @ np.linalg.pinv(self._block(terms), hermitian=True) @ values)
        if self.by is None:
            return statistic, float(chdtrc(count, statistic))
        spare = self._degrees - count + 1  # Hotelling's allowance for a covariance taken from few groups
        return statistic, float(fdtrc(count, spare, statistic * spare / (count * self._degrees))) if spare > 0 else 1.0

    def moves_from(self, raw: Solution) -> pd.DataFrame:
        """Each rating minus its value in another fit of the same battles, with a paired interval."""
        n_models = self.fit.design.n_models
        own, other, shared = (
            covariance.diagonal()[:n_models]
            for covariance in (self.covariance, Sandwich(raw, self.by).covariance, self._covariance_with(raw))
        )
        # A move follows a model's mean style. With n battles that mean has variance σ²/n, so use that as a floor.
        style = np.var(self.fit.design.terms @ self.fit.coefficients.to_numpy())
        floor = self._has_few_battles * style / self.fit.sample.battles.to_numpy()
        variances = np.maximum(own + other - 2 * shared, floor)
        return self._with_p(self._intervals(self.fit.ratings - raw.ratings, variances * POINTS_PER_LOG_ODDS**2))

    def rank_sets(self, seed: int = 0) -> pd.DataFrame:
        """The best and worst rank of each model, which hold for all models at once with 95% confidence.

        Every pairwise difference is tested against the simulated distribution of the largest t statistic.
        """
        # In order of rating, so that the simulation does not depend on the models' names.
        order = np.argsort(-self.fit.ratings.to_numpy(), kind="stable")
        ratings, covariance = self.fit.ratings.iloc[order], self._rating_covariance[np.ix_(order, order)]
        variances = covariance.diagonal()
        errors = np.sqrt(np.maximum(variances[:, None] + variances - 2 * covariance, 1e-12))
        critical = stdtrit(self._degrees, ndtr(_largest_t(covariance, errors, seed)))
        ahead = ratings.to_numpy()[:, None] - ratings.to_numpy() > critical * errors
        sets = pd.DataFrame({"best": 1 + ahead.sum(axis=0), "worst": len(order) - ahead.sum(axis=1)}, ratings.index)
        return sets.loc[self.fit.ratings.index]

    @cached_property
    def _has_few_battles(self) -> np.ndarray:
        sample = self.fit.sample
        return ((sample.battles < PROVISIONAL_BELOW) | (sample.decisive.battles < _MIN_DECISIVE)).to_numpy()

    @cached_property
    def _rating_covariance(self) -> np.ndarray:
        """With a floor under each model whose residuals can vanish for want of data.

        A few battles can fit by luck, or all tie: such a model gets no less than H⁻¹. And a model's residuals sum to
        zero, so one that few groups have judged gets no less than it would unclustered.
        """
        n_models = self.fit.design.n_models
        covariance = self.covariance[:n_models, :n_models]
        floor = self.fit.inverse_hessian.diagonal()[:n_models] * self._has_few_battles
        if self.by is not None and (few_groups := self.groups_by_model.to_numpy() < MIN_GROUPS).any():
            floor = np.maximum(floor, Sandwich(self.fit).covariance.diagonal()[:n_models] * few_groups)
        return (covariance + np.diag(np.maximum(floor - covariance.diagonal(), 0))) * POINTS_PER_LOG_ODDS**2

    def _block(self, terms: list[str]) -> np.ndarray:
        at = self.fit.design.n_models + self.fit.coefficients.index.get_indexer(terms)
        return self.covariance[np.ix_(at, at)]

    def _intervals(self, values: pd.Series, variances: np.ndarray) -> pd.DataFrame:
        errors = np.sqrt(np.maximum(variances, 0))
        margin = stdtrit(self._degrees, 0.975) * errors
        return pd.DataFrame({"value": values, "error": errors, "low": values - margin, "high": values + margin})

    def _with_p(self, intervals: pd.DataFrame) -> pd.DataFrame:
        t = (intervals["value"] / intervals["error"]).abs().fillna(0)
        return intervals.assign(p=2 * stdtr(self._degrees, -t))

    @one_blas_thread()
    def _covariance_with(self, other: Solution) -> np.ndarray:
        """The covariance of this fit's parameters with those of another fit of the same battles."""
        if self.by is None and other is self.fit:
            meat = other.design.gram((other.sample.score - other.chances) ** 2)
        else:
            (models, terms), (other_models, other_terms) = self._scores(self.fit), self._scores(other)
            top = [(models.T @ other_models).toarray(), models.T @ other_terms]
            meat = np.block([top, [terms.T @ other_models, terms.T @ other_terms]]) * (1 + 1 / self._degrees)
        return self.fit.inverse_hessian @ meat @ other.inverse_hessian.T

    def _scores(self, fit: Solution) -> tuple[csr_array, np.ndarray]:
        """Each unit's gradient: the sparse part of the models, and the dense part of the terms."""
        battles = len(fit.design)
        residuals = csr_array((fit.sample.score - fit.chances, self._units, np.arange(battles + 1))).T
        return residuals @ fit.design.model_columns(np.ones(battles)), residuals @ fit.design.terms


@one_blas_thread()
def _largest_t(covariance: np.ndarray, errors: np.ndarray, seed: int) -> float:
    """The 95th percentile of the largest pairwise |t| among normal draws."""
    sizes, axes = np.linalg.eigh(covariance)
    root = (axes * np.sqrt(np.maximum(sizes, 0))) @ axes.T
    draws = (root @ np.random.default_rng(seed).standard_normal((len(root), _MAX_T_DRAWS))).astype(np.float32)
    precision, largest = (1 / errors).astype(np.float32), np.zeros(_MAX_T_DRAWS, np.float32)
    for model in range(1, len(draws)):
        gaps = draws[:model] - draws[model]
        np.abs(gaps, out=gaps)
        gaps *= precision[model, :model, None]
        np.maximum(largest, gaps.max(axis=0), out=largest)
    return float(np.quantile(largest, 0.95))
