"""The maximum-likelihood solution of one specification on one sample, and what follows directly from it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd
from scipy.special import expit

from stylevote.cache import array_digest, cached
from stylevote.features import POSITION
from stylevote.model import newton, scale, unbeaten
from stylevote.model.design import Design, anchor
from stylevote.model.sample import Sample
from stylevote.model.specification import Specification
from stylevote.model.terms import DETERMINED, SEPARATES, Terms, build_terms, design_of, limits_of
from stylevote.model.threads import one_blas_thread


@dataclass(frozen=True, eq=False, repr=False)
class Solution:
    """P(A wins) = σ(β_A − β_B + γ·z), at its maximum likelihood."""

    specification: Specification
    sample: Sample
    terms: Terms
    design: Design
    parameters: np.ndarray  # β, then γ. The finite maximum-likelihood strengths have mean zero

    @classmethod
    @one_blas_thread()
    def solve(cls, sample: Sample, spec: Specification, **more: object) -> Self:
        """Fit a sample that the sample rule has already selected."""
        terms = build_terms(sample, spec)
        design = design_of(sample, terms.values, spec)
        is_by_pair = spec.models and set(terms.names) <= {POSITION} and terms.values.all()
        rows, weights = _by_pair(sample, len(terms.names)) if is_by_pair else (design, sample.weights)
        limits = limits_of(sample, design)
        key = [rows.digest, array_digest(weights, limits)]
        found = cached("fits", key, lambda: newton.maximise(rows, weights, limits), code=("model",))
        strengths, gamma = np.split(found, [design.n_models])
        failed = {
            name: DETERMINED if np.isnan(value) else SEPARATES
            for name, value in zip(terms.names, gamma, strict=True)
            if not np.isfinite(value)
        }
        if failed:
            terms = terms.without(failed)
            design = design_of(sample, terms.values, spec)
        parameters = np.r_[np.where(np.isfinite(strengths), strengths, 0), gamma[np.isfinite(gamma)]]
        if sample.limits.any():
            parameters = unbeaten.place(sample, design, parameters)
            if (sample.limits == 0).sum() == 1:  # one finite rating is no group to centre on
                parameters[: design.n_models] -= parameters[: design.n_models].mean()
        return cls(spec, sample, terms, design, parameters, **more)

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

    @property
    def residuals(self) -> np.ndarray:
        return self.sample.weights * (self.sample.score - self.chances)

    @cached_property
    def hessian(self) -> np.ndarray:
        """An unbounded strength has no curvature. It gets 1, so that the matrix can be inverted."""
        unbounded = limits_of(self.sample, self.design) != 0
        hessian = self.design.gram(self.sample.weights * self.chances * (1 - self.chances))
        hessian[unbounded, unbounded] += 1
        return hessian

    @cached_property
    def inverse_hessian(self) -> np.ndarray:
        """The covariance of the parameters if the model is right and battles are independent. 0 for the unbounded."""
        n_models, finite = self.design.n_models, limits_of(self.sample, self.design) == 0
        inverse = np.linalg.inv(anchor(self.hessian.copy(), n_models))
        inverse[:n_models] -= inverse[:n_models][finite[:n_models]].mean(axis=0)
        inverse[~finite] = inverse[:, ~finite] = 0
        return inverse

    @property
    def battles_per_parameter(self) -> float:
        return len(self.design) / max(self.design.size - 1, 1)


def _by_pair(sample: Sample, n_terms: int) -> tuple[Design, np.ndarray]:
    """With no term but the constant of position, one weighted row says all that the battles of a pair can."""
    a, b = np.nonzero(sample.pair_battles)
    battles = sample.pair_battles[a, b].astype(float)
    pairs = Design(a, b, len(sample.models), np.ones((len(a), n_terms)), sample.pair_wins[a, b] / battles)
    return pairs, battles * (sample.limits[a] == 0) * (sample.limits[b] == 0)
