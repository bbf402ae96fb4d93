"""Differences between two fits of different battles, which can share voters, prompts or answers."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from stylevote.model import jackknife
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
        places = [fit.design.n_models + fit.coefficients.index.get_indexer(terms) for fit in (self.fit, self.reference)]
        return self._tests(terms, places, np.eye(len(terms)))

    def of_ratings(self, yardstick: pd.Series) -> pd.DataFrame:
        """In points, for each of `models`, beyond the change in their mean with the weights in `yardstick`."""
        weights = yardstick.reindex(self.models, fill_value=0).to_numpy() / yardstick.sum()
        places = [fit.ratings.index.get_indexer(self.models) for fit in (self.fit, self.reference)]
        return self._tests(self.models, places, POINTS_PER_LOG_ODDS * (np.eye(len(weights)) - weights))

    def _tests(self, names: pd.Index, places: list[np.ndarray], sums: np.ndarray) -> pd.DataFrame:
        """Each row of `sums` weights the parameters that the fit and the reference have at their `places`."""

        def of_sums(covariance: np.ndarray, rows: int, columns: int) -> np.ndarray:
            return ((sums @ covariance[np.ix_(places[rows], places[columns])]) * sums).sum(axis=1)

        ours = self._sandwiches[0].variances(lambda covariance: of_sums(covariance, 0, 0))
        theirs = self._sandwiches[1].variances(lambda covariance: of_sums(covariance, 1, 1))
        covariances = []
        for own, other, between in self._shared:
            # As a correlation, the covariance takes on the fits' own allowance for few groups.
            plain = np.maximum([of_sums(own, 0, 0), of_sums(other, 1, 1)], 1e-300)
            covariances.append(of_sums(between, 0, 1) * np.sqrt(np.minimum([ours, theirs] / plain, 1).prod(axis=0)))
        variances = ours + theirs - 2 * (np.max(covariances, axis=0) if covariances else 0)
        gaps = sums @ (self.fit.parameters[places[0]] - self.reference.parameters[places[1]])
        degrees = np.min([one.degrees[at] for one, at in zip(self._sandwiches, places, strict=True)], axis=0)
        # The floor keeps the rounding error between two copies of the same votes from being significant.
        return t_tests(pd.Series(gaps, names), np.maximum(variances, 1e-8 * (ours + theirs)), degrees)

    @cached_property
    def _sandwiches(self) -> list[Sandwich]:
        return [fit.intervals().sandwich for fit in (self.fit, self.reference)]

    @cached_property
    def _shared(self) -> list[list[np.ndarray]]:
        """For each grouping that spans both fits: the covariance of each fit, and that between them."""
        fit, reference, found = self.fit, self.reference, []
        named = {"winner", *IDENTIFIERS, *cluster_columns(fit.defaults.cluster, fit.battles)}
        both = Sample.of(pd.concat([one.battles.filter(named) for one in (fit, reference)], ignore_index=True))
        for codes in choose_clusters(both, fit.specification, fit.defaults.cluster).groupings.values():
            ours, theirs = (fit, codes[: len(fit.sample)]), (reference, codes[len(fit.sample) :])
            if np.isin(ours[1], theirs[1]).any():
                pairs, leave_out = ((ours, ours), (theirs, theirs), (ours, theirs)), codes.max() < jackknife.MAX_GROUPS
                found.append([covariance_between(*one, *other, leave_out) for one, other in pairs])
        return found
