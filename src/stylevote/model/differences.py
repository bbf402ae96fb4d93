"""Differences between two fits of different battles, which can share voters, prompts or answers."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from stylevote.model.clusters import IDENTIFIERS, choose_clusters
from stylevote.model.defaults import cluster_columns
from stylevote.model.fit_result import Fit
from stylevote.model.sample import Sample
from stylevote.model.sandwich import Sandwich, covariance_between, t_tests
from stylevote.model.scale import POINTS_PER_LOG_ODDS


@dataclass(frozen=True, eq=False)
class Differences:
    """A fit minus its reference. Each variance is the sum of the two fits' own, less twice their covariance."""

    fit: Fit
    reference: Fit

    @property
    def paired(self) -> bool:
        """Whether the two share any voter, prompt or pair of answers."""
        return bool(self._shared)

    @property
    def models(self) -> pd.Index:
        """Those with a finite rating in both."""
        ours, theirs = (fit.ratings.index[fit.sample.limits == 0] for fit in (self.fit, self.reference))
        return ours.intersection(theirs)

    def of_coefficients(self) -> pd.DataFrame:
        """In log-odds, for each term of both. The two fits must be on one scale."""
        terms = self.fit.coefficients.index.intersection(self.reference.coefficients.index)
        ours, theirs = (
            np.eye(fit.design.size)[fit.design.n_models + fit.coefficients.index.get_indexer(terms)]
            for fit in (self.fit, self.reference)
        )
        return self._tests(ours, theirs).set_axis(terms)

    def of_ratings(self, yardstick: pd.Series) -> pd.DataFrame:
        """In points, for each of `models`, beyond the change in their mean with the weights in `yardstick`."""
        weights = yardstick.reindex(self.models, fill_value=0).to_numpy() / yardstick.sum()
        return self.of_strengths(POINTS_PER_LOG_ODDS * (np.eye(len(weights)) - weights)).set_axis(self.models)

    def of_strengths(self, weights: np.ndarray, times: float = 1.0) -> pd.DataFrame:
        """For each row of weights on `models`: that sum in the fit, less `times` that sum in the reference."""
        ours, theirs = (
            np.atleast_2d(weights) @ np.eye(fit.design.size)[fit.ratings.index.get_indexer(self.models)]
            for fit in (self.fit, self.reference)
        )
        return self._tests(ours, times * theirs)

    def _tests(self, ours: np.ndarray, theirs: np.ndarray) -> pd.DataFrame:
        """Each row of `ours` weights the fit's parameters, and the same row of `theirs` the reference's."""
        sandwich, other = self._sandwiches
        our_variance = sandwich.variances(lambda covariance: _between(ours, covariance, ours))
        their_variance = other.variances(lambda covariance: _between(theirs, covariance, theirs))
        covariances = []
        for own, reference, shared in self._shared:
            # As a correlation, the covariance takes on the fits' own allowance for few groups.
            uncorrected = np.maximum([_between(ours, own, ours), _between(theirs, reference, theirs)], 1e-300)
            allowance = np.sqrt(np.minimum([our_variance, their_variance] / uncorrected, 1).prod(axis=0))
            covariances.append(_between(ours, shared, theirs) * allowance)
        total = our_variance + their_variance
        # The floor keeps the rounding error between two copies of the same votes from being significant.
        variances = np.maximum(total - 2 * (np.max(covariances, axis=0) if covariances else 0), 1e-8 * total)
        degrees = np.minimum(_degrees(ours, sandwich), _degrees(theirs, other))
        return t_tests(pd.Series(ours @ self.fit.parameters - theirs @ self.reference.parameters), variances, degrees)

    @cached_property
    def _sandwiches(self) -> list[Sandwich]:
        return [fit.intervals().sandwich for fit in (self.fit, self.reference)]

    @cached_property
    def _shared(self) -> list[list[np.ndarray]]:
        """For each grouping that spans both fits: the covariance of each fit, and that between them."""
        fit, reference, found = self.fit, self.reference, []
        named = {"winner", *IDENTIFIERS, *cluster_columns(fit.defaults.cluster, fit.sample.table)}
        both = Sample.of(pd.concat([one.battles.filter(named) for one in (fit, reference)], ignore_index=True))
        for codes in choose_clusters(both, fit.specification, fit.defaults.cluster).groupings.values():
            ours, theirs = (fit, codes[: len(fit.sample)]), (reference, codes[len(fit.sample) :])
            if np.isin(ours[1], theirs[1]).any():
                pairs = (ours, ours), (theirs, theirs), (ours, theirs)
                found.append([covariance_between(*one, *other, leave_out=True) for one, other in pairs])
        return found


def _between(left: np.ndarray, covariance: np.ndarray, right: np.ndarray) -> np.ndarray:
    return ((left @ covariance) * right).sum(axis=1)


def _degrees(weights: np.ndarray, sandwich: Sandwich) -> np.ndarray:
    """Of freedom, for each row of weights: those of the parameter that weighs most in it."""
    return sandwich.degrees[np.abs(weights).argmax(axis=1)]
