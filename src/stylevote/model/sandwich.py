"""The robust covariance H⁻¹ (Σ s sᵀ) H⁻¹, with scores summed within clusters, and the intervals that rest on it.

With two groupings it is the sum of Cameron, Gelbach and Miller, and no variance is taken below either grouping's own.
Each parameter has its own effective number of groups G, and its t has G − 1 degrees of freedom. Its variance is
(G − 1) / G of the jackknife's or, where groups are many, G / (G − 1) of the plain sandwich's.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property, reduce
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from scipy.special import chdtrc, fdtrc, ndtri, stdtr, stdtrit

from stylevote.model import jackknife, unbeaten
from stylevote.model.clusters import DOMINATED, Clusters, effective_groups
from stylevote.model.rank_sets import Contest
from stylevote.model.scale import POINTS_PER_LOG_ODDS
from stylevote.model.solution import Solution
from stylevote.model.specification import PROVISIONAL_BELOW
from stylevote.model.threads import one_blas_thread

_MIN_DECISIVE = 30  # battles, for a model's residuals to say how uncertain it is
_TRUSTED = 3  # effective groups: with fewer, clustered errors can collapse, so the unclustered ones are a floor
_UPPER = 0.975


@dataclass(frozen=True, eq=False)
class Sandwich:
    fit: Solution
    clusters: Clusters

    @cached_property
    def covariance(self) -> np.ndarray:
        """Of the centred strengths, then γ, in log-odds."""
        return _with_floor(self._estimates[-1], self.variances(np.diagonal))

    def variances(self, of: Callable[[np.ndarray], Any]) -> Any:
        """What `of` finds in a covariance matrix, at its largest over the ways of clustering."""
        return reduce(np.maximum, (np.asarray(of(covariance)) for covariance in self._estimates))

    @cached_property
    def degrees(self) -> np.ndarray:
        """Of freedom, for each parameter. A grouping counts only where it is not dominated by one group."""
        usable = [np.where(groups < DOMINATED, np.inf, np.maximum(groups - 1, 1)) for groups in self._groups]
        return np.min([np.full(self.fit.design.size, np.inf), *usable], axis=0)

    @cached_property
    def dominated_models(self) -> dict[str, pd.Index]:
        """For each grouping, the models whose battles nearly all come from one of its groups."""
        models, finite = self.fit.ratings.index, self.fit.sample.limits == 0
        found = zip(self.clusters.groupings, self._groups, strict=True)
        return {unit: models[(groups[: len(models)] < DOMINATED) & finite] for unit, groups in found}

    @property
    def ratings(self) -> pd.DataFrame:
        """Each rating, its standard error and its 95% interval."""
        return self.ratings_around(None)

    def ratings_around(self, anchor: str | None) -> pd.DataFrame:
        """As `ratings`, with the errors of each model's distance from `anchor`, or else from the mean of all."""
        fit, models = self.fit, slice(self.fit.design.n_models)
        variances = self.variances(lambda covariance: self._from_anchor(covariance[models, models], anchor))
        table = _intervals(fit.ratings, variances * POINTS_PER_LOG_ODDS**2, self.degrees[models])
        if fit.sample.limits.any():
            evidence = (fit.sample, fit.log_odds, list(self.clusters.groupings.values()), ndtri(_UPPER))
            margins, finite = np.array(unbeaten.margins(*evidence)), fit.sample.limits == 0
            if finite.sum() == 1 and anchor is None:
                margins[:, finite] = np.array(unbeaten.lone_margins(*evidence))[:, None]
                margins *= 1 - 1 / len(finite)  # the mean of all ratings moves with each one
            table.loc[~finite, "error"] = np.nan
            table["low"] -= margins[0] * POINTS_PER_LOG_ODDS
            table["high"] += margins[1] * POINTS_PER_LOG_ODDS
        return table

    @cached_property
    def coefficients(self) -> pd.DataFrame:
        """Each γ, its standard error and its 95% interval."""
        terms = slice(self.fit.design.n_models, None)
        return _intervals(self.fit.coefficients, self.variances(np.diagonal)[terms], self.degrees[terms])

    def sums(self, sums: Mapping[Any, list[str]]) -> pd.DataFrame:
        """For each list of terms, the sum of their γ with its standard error, its 95% interval and its p-value."""
        places = [self._places(terms) for terms in sums.values()]
        values = pd.Series([self.fit.parameters[at].sum() for at in places], pd.Index(list(sums)), dtype=float)
        variances = self.variances(lambda covariance: [covariance[np.ix_(at, at)].sum() for at in places])
        return t_tests(values, variances, np.array([self.degrees[at].min() for at in places]))

    def wald(self, terms: list[str]) -> tuple[float, float]:
        """The statistic and p-value for these coefficients all being zero."""
        at, count = self._places(terms), len(terms)
        values, degrees = self.fit.parameters[at], self.degrees[at].min()
        blocks = [_without_negative_variance(covariance[np.ix_(at, at)]) for covariance in self._estimates]
        statistic = min(float(values @ np.linalg.pinv(block, hermitian=True) @ values) for block in blocks)
        if np.isinf(degrees):
            return statistic, float(chdtrc(count, statistic))
        spare = degrees - count + 1  # Hotelling's allowance for a covariance taken from few groups
        return statistic, float(fdtrc(count, spare, statistic * spare / (count * degrees))) if spare > 0 else 1.0

    def moves_from(self, raw: Solution, anchor: str | None = None) -> pd.DataFrame:
        """Each rating minus its value in another fit of the same battles, with a paired interval."""
        fit, other, models = self.fit, Sandwich(raw, self.clusters), slice(self.fit.design.n_models)
        parts = zip(self._uncorrected, other._uncorrected, self._covariances_with(raw), strict=True)
        gaps = [a[models, models] + b[models, models] - c[models, models] - c[models, models].T for a, b, c in parts]
        variances = np.max([self._from_anchor(gap, anchor) for gap in self._corrected(gaps, models)], axis=0)
        # A move follows a model's mean style. With n battles that mean has variance σ²/n, so use that as a floor.
        style = np.var(fit.design.terms @ fit.coefficients.to_numpy())
        floor = self._has_few_battles * style / fit.sample.battles.to_numpy() * (fit.ratings.index != anchor)
        variances = np.where(fit.sample.limits == 0, np.maximum(variances, floor), np.nan)
        moves = fit.ratings - raw.ratings
        moves -= 0 if anchor is None else moves[anchor]
        return t_tests(moves, variances * POINTS_PER_LOG_ODDS**2, self.degrees[models])

    def contest(self, seed: int = 0) -> Contest:
        """The tests between models."""
        fit, models = self.fit, slice(self.fit.design.n_models)

        def of_gaps(covariance: np.ndarray) -> np.ndarray:
            own = covariance.diagonal()[models]
            return own[:, None] + own - 2 * covariance[models, models]

        def margins(critical: float) -> tuple[np.ndarray, np.ndarray]:
            return unbeaten.margins(fit.sample, fit.log_odds, list(self.clusters.groupings.values()), critical)

        strengths = pd.Series(fit.parameters[models], fit.ratings.index)
        errors = np.sqrt(np.maximum(self.variances(of_gaps), 1e-16))
        unbounded = margins if fit.sample.limits.any() else None
        return Contest(strengths, self.covariance[models, models], errors, self.degrees[models], unbounded, seed)

    def rank_sets(self, seed: int = 0) -> pd.DataFrame:
        """The best and worst rank of each model, which hold for all models at once with 95% confidence."""
        return self.contest(seed).rank_sets()

    def _from_anchor(self, covariance: np.ndarray, anchor: str | None) -> np.ndarray:
        if anchor is None:
            return covariance.diagonal()
        at = self.fit.ratings.index.get_loc(anchor)
        return covariance.diagonal() + covariance[at, at] - 2 * covariance[at]

    def _places(self, terms: list[str]) -> np.ndarray:
        return self.fit.design.n_models + np.array([self.fit.terms.names.index(name) for name in terms], int)

    @cached_property
    def _has_few_battles(self) -> np.ndarray:
        sample = self.fit.sample
        return ((sample.battles < PROVISIONAL_BELOW) | (sample.decisive.battles < _MIN_DECISIVE)).to_numpy()

    @cached_property
    def _estimates(self) -> list[np.ndarray]:
        """The covariance by each grouping and then by both, with a floor where residuals can vanish for want of data.

        A few battles can fit by luck, or all tie: such a model gets no less than H⁻¹. And a parameter's scores sum to
        zero, so one that rests on very few groups gets no less than it would unclustered.
        """
        floor = np.full(self.fit.design.size, 1e-12)  # so that rounding error in an exact zero is never significant
        if self.fit.specification.models:
            floor[: self.fit.design.n_models] += self._has_few_battles
        floor *= self.fit.inverse_hessian.diagonal()
        if (few := np.any([groups < _TRUSTED for groups in self._groups], axis=0)).any():
            floor = np.maximum(floor, few * Sandwich(self.fit, Clusters())._uncorrected[0].diagonal())
        return [_with_floor(covariance, floor) for covariance in self._corrected(self._uncorrected, slice(None))]

    def _corrected(self, parts: list[np.ndarray], parameters: slice) -> list[np.ndarray]:
        """From `_covariances_with` to an estimate for each grouping, and then one for both."""
        factors = []
        for codes, groups in zip(self.clusters.groupings.values(), self._groups, strict=True):
            allowance = 1 + (groups[parameters] >= DOMINATED) / np.maximum(groups[parameters] - 1, 0.5)
            # The jackknife errs on the large side by as much as the plain sandwich does on the small.
            factors.append(allowance ** (-0.5 if codes.max() < jackknife.MAX_GROUPS else 0.5))
        scaled = [covariance * np.outer(factor, factor) for covariance, factor in zip(parts, factors, strict=False)]
        return [*scaled, scaled[0] + scaled[1] - parts[2]] if len(scaled) == 2 else scaled or parts

    @cached_property
    def _uncorrected(self) -> list[np.ndarray]:
        return self._covariances_with(self.fit)

    @cached_property
    @one_blas_thread()
    def _groups(self) -> list[np.ndarray]:
        """For each grouping and parameter, the effective number of groups, from each group's share of the evidence."""
        if not self.clusters.groupings:
            return []
        fit, design = self.fit, self.fit.design
        appearances = abs(design.model_columns(fit.sample.weights))
        pulls = design.log_odds(fit.inverse_hessian[design.n_models :].T)
        information = pulls**2 * (fit.sample.weights * fit.chances * (1 - fit.chances))[:, None]
        totals = [_totals(codes, np.ones(len(design))) for codes in self.clusters.groupings.values()]
        return [np.r_[effective_groups(by @ appearances), effective_groups(by @ information)] for by in totals]

    def _covariances_with(self, other: Solution) -> list[np.ndarray]:
        """Of this fit's parameters with another's on the same battles: by each grouping, then by their overlap."""
        fit, groupings = self.fit, list(self.clusters.groupings.values())
        if not groupings:
            # X₁ᵀWX₂ is a block of XᵀWX, where X has the terms of both fits.
            both = fit.design.with_terms(other.design.terms) if other is not fit else fit.design
            theirs = np.r_[: fit.design.n_models, both.size - other.design.terms.shape[1] : both.size]
            meat = both.gram(fit.residuals * other.residuals)[: fit.design.size, theirs]
            return [fit.inverse_hessian @ meat @ other.inverse_hessian.T]
        ways = [(codes, True) for codes in groupings]
        if len(groupings) == 2:
            ways.append((pd.factorize(groupings[0] * len(fit.design) + groupings[1])[0], False))
        return [covariance_between(fit, codes, other, codes, leave_out) for codes, leave_out in ways]


def covariance_between(
    first: Solution, its_groups: np.ndarray, second: Solution, groups: np.ndarray, leave_out: bool
) -> np.ndarray:
    """Of two fits' parameters, with no allowance for the number of groups. A code in both lists is the same group."""
    count = max(its_groups.max(), groups.max()) + 1
    models, terms = scores = _scores(first, its_groups, count, leave_out)
    other_models, other_terms = scores if second is first else _scores(second, groups, count, leave_out)
    top = [(models.T @ other_models).toarray(), models.T @ other_terms]
    meat = np.block([top, [terms.T @ other_models, terms.T @ other_terms]])
    return first.inverse_hessian @ meat @ second.inverse_hessian.T


def t_tests(values: pd.Series, variances: np.ndarray, degrees: np.ndarray) -> pd.DataFrame:
    """Each value with its standard error, its 95% interval and its two-sided p-value."""
    table = _intervals(values, variances, degrees)
    return table.assign(p=2 * stdtr(degrees, -(table["value"] / table["error"]).abs().fillna(0)))


def _intervals(values: pd.Series, variances: np.ndarray, degrees: np.ndarray) -> pd.DataFrame:
    errors = np.sqrt(np.maximum(variances, 0))
    margin = stdtrit(degrees, _UPPER) * errors
    return pd.DataFrame({"value": values, "error": errors, "low": values - margin, "high": values + margin})


def _scores(fit: Solution, groups: np.ndarray, count: int, leave_out: bool) -> tuple[csr_array, np.ndarray]:
    """Each group's gradient: the sparse part of the models, and the dense part of the terms."""
    residuals = _totals(groups, jackknife.left_out_residuals(fit, groups, count) if leave_out else fit.residuals, count)
    return residuals @ fit.design.model_columns(np.ones(len(groups))), residuals @ fit.design.terms


def _totals(groups: np.ndarray, weights: np.ndarray, count: int | None = None) -> csr_array:
    """The matrix that adds up weighted battles by group."""
    return csr_array((weights, groups, np.arange(len(groups) + 1)), (len(groups), count or groups.max() + 1)).T


def _with_floor(covariance: np.ndarray, floor: np.ndarray) -> np.ndarray:
    raised = covariance.copy()
    np.fill_diagonal(raised, np.maximum(covariance.diagonal(), floor))
    return raised


def _without_negative_variance(covariance: np.ndarray) -> np.ndarray:
    """A two-way sum need not be a covariance. This is the nearest matrix that is."""
    sizes, axes = np.linalg.eigh(covariance)
    return (axes * np.maximum(sizes, 0)) @ axes.T
