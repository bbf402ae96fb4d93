"""The maximum-likelihood solution of one specification on one sample, and what follows directly from it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd
from scipy.special import expit

from stylevote.cache import array_digest, cached
from stylevote.model import newton, scale
from stylevote.model.design import Design, anchor
from stylevote.model.sample import Sample
from stylevote.model.specification import Specification
from stylevote.model.terms import DETERMINED, SEPARATES, Terms, build_terms, design_of
from stylevote.model.threads import one_blas_thread


@dataclass(frozen=True, eq=False, repr=False)
class Solution:
    """P(A wins) = σ(β_A − β_B + γ·z), at its maximum likelihood."""

    specification: Specification
    sample: Sample
    terms: Terms
    design: Design
    parameters: np.ndarray  # β with mean zero, then γ

    @classmethod
    @one_blas_thread()
    def solve(cls, sample: Sample, spec: Specification, **more: object) -> Self:
        """Fit a sample that the sample rule has already selected."""
        terms = build_terms(sample, spec)
        design = design_of(sample, terms.values, spec)
        rows, weights = _by_pair(sample) if spec.models and not terms.names else (design, np.ones(len(design)))
        key = [rows.digest, array_digest(weights)]
        found = cached("fits", key, lambda: newton.maximise(rows, weights, np.zeros(design.size)), code=("model",))
        failed = {
            name: DETERMINED if np.isnan(value) else SEPARATES
            for name, value in zip(terms.names, found[design.n_models :], strict=True)
            if not np.isfinite(value)
        }
        if failed:
            terms = terms.without(failed)
            design = design_of(sample, terms.values, spec)
        return cls(spec, sample, terms, design, found[np.isfinite(found)], **more)

    @cached_property
    def ratings(self) -> pd.Series:
        if not self.specification.models:
            return pd.Series(name="rating", dtype=float)
        return pd.Series(scale.rating(self.parameters[: self.design.n_models]), self.sample.models, name="rating")

    @cached_property
    def coefficients(self) -> pd.Series:
        """γ: the change in log-odds for one standard step of each contrast."""
        names = pd.Index(self.terms.names, name="feature", dtype="str")
        return pd.Series(self.parameters[self.design.n_models :], names, name="coefficient")

    @cached_property
    def log_odds(self) -> np.ndarray:
        return self.design.log_odds(self.parameters)

    @cached_property
    def chances(self) -> np.ndarray:
        return expit(self.log_odds)

    @cached_property
    def hessian(self) -> np.ndarray:
        return self.design.gram(self.chances * (1 - self.chances))

    @cached_property
    def inverse_hessian(self) -> np.ndarray:
        """The covariance of the parameters if the model is right and battles are independent."""
        n_models = self.design.n_models
        inverse = np.linalg.inv(anchor(self.hessian.copy(), n_models))
        inverse[:n_models] -= inverse[:n_models].mean(axis=0)
        return inverse

    @property
    def battles_per_parameter(self) -> float:
        return len(self.design) / max(self.design.size - 1, 1)


def _by_pair(sample: Sample) -> tuple[Design, np.ndarray]:
    """With no terms, one weighted row says all that the battles of a pair can."""
    a, b = np.nonzero(sample.pair_battles)
    battles = sample.pair_battles[a, b].astype(float)
    return Design(a, b, len(sample.models), np.empty((len(a), 0)), sample.pair_wins[a, b] / battles), battles
