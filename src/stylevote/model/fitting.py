"""Fitting the model, and the result of a fit."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from scipy.special import expit

from stylevote.errors import ParameterError
from stylevote.features import Method
from stylevote.model import newton, scale
from stylevote.model.contrasts import contrast
from stylevote.model.design import Design, anchor
from stylevote.model.sample import Sample
from stylevote.model.specification import RULES, Specification
from stylevote.model.terms import DETERMINED, SEPARATES, Terms, build_terms, design_of
from stylevote.model.threads import one_blas_thread

if TYPE_CHECKING:
    from stylevote.model.draws import Draws
    from stylevote.model.sandwich import Sandwich


@dataclass(frozen=True, eq=False)
class Fit:
    """P(A wins) = σ(β_A − β_B + γ·z), at its maximum likelihood."""

    specification: Specification
    sample: Sample
    terms: Terms = field(repr=False)
    design: Design = field(repr=False)
    parameters: np.ndarray = field(repr=False)  # β with mean zero, then γ

    @cached_property
    def ratings(self) -> pd.Series:
        strengths = self.parameters[: self.design.n_models]
        if self.specification.pooled:
            return pd.Series(name="rating", dtype=float)
        return pd.Series(scale.rating(strengths), self.sample.models, name="rating")

    @cached_property
    def coefficients(self) -> pd.Series:
        """γ: the change in log-odds for one standard deviation of each contrast."""
        names = pd.Index(self.terms.names, name="feature", dtype="str")
        return pd.Series(self.parameters[self.design.n_models :], names, name="coefficient")

    @property
    def ranks(self) -> pd.Series:
        return scale.ranks(self.ratings)

    @property
    def odds(self) -> pd.Series:
        """The change in the odds of winning, in percent, for one standard deviation."""
        return scale.odds_change(self.coefficients).rename("odds_pct")

    @property
    def battles_per_parameter(self) -> float:
        return len(self.design) / max(self.design.size - 1, 1)

    @property
    def left_out(self) -> dict[str, str]:
        """Each feature that has no estimate, and why."""
        return self.terms.left_out

    @property
    def set_aside(self) -> dict[str, str]:
        """Each model that has no rating, and why."""
        return self.sample.set_aside

    @cached_property
    def log_odds(self) -> np.ndarray:
        return self.design.log_odds(self.parameters)

    @cached_property
    def chances(self) -> np.ndarray:
        return expit(self.log_odds)

    @property
    def log_likelihood(self) -> float:
        return newton.log_likelihood(self.log_odds, self.sample.score)

    @property
    def accuracy(self) -> float:
        """The share of decisive battles on the right side of one half."""
        decisive = self.sample.score != 0.5
        return (
            float(np.mean((self.log_odds > 0)[decisive] == self.sample.score[decisive])) if decisive.any() else np.nan
        )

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

    def predict(self, battles: Sample) -> np.ndarray:
        """A's chance in other battles, with this additive fit's caps and scales. NaN where a model has no rating."""
        strengths = (self.ratings.reindex(battles.models).to_numpy() - 1000) / scale.POINTS_PER_LOG_ODDS
        log_odds = strengths[battles.a] - strengths[battles.b]
        for feature, coefficient in self.coefficients.items():
            contrasts = contrast(self.specification.contrast, feature, battles.numbers)
            log_odds += coefficient * self.terms.scales[feature].apply(contrasts)
        return expit(log_odds)

    def bootstrap(self, resamples: int = 1000, seed: int = 0, by: str | None = None) -> "Draws":
        """Refit on resamples of the battles, or of the whole groups of the column `by`."""
        from stylevote.model.bootstrap import bootstrap

        return bootstrap(self, resamples, seed, by)

    def sandwich(self, by: str | None = None) -> "Sandwich":
        """Robust standard errors and intervals: plain, or clustered on the column `by`."""
        from stylevote.model.sandwich import Sandwich

        return Sandwich(self, by)


def fit(
    battles: pd.DataFrame,
    features: Sequence[str] = (),
    method: Method | None = None,
    cap: bool = True,
    *,
    min_battles: int | None = None,
) -> Fit:
    """Fit ratings, and a coefficient for each feature, to a battle table.

    `method` defaults to the table's own, and `min_battles` to the method's.
    """
    method = method or battles.attrs.get("method", "corrected")
    if method not in RULES:
        raise ParameterError(f"Unknown method {method!r}: choose 'paper' or 'corrected'.")
    spec = Specification(RULES[method], (features,) if isinstance(features, str) else tuple(features), cap)
    if min_battles is not None:
        spec = spec.with_rules(min_battles=min_battles)
    return fit_sample(Sample.of(battles).select(spec.features, spec.rules), spec)


@one_blas_thread()
def fit_sample(sample: Sample, spec: Specification) -> Fit:
    """Fit a specification to a sample that the sample rule has already selected."""
    terms = build_terms(sample, spec)
    design = design_of(sample, terms.values, spec)
    rows, weights = (design, np.ones(len(design))) if terms.names or spec.pooled else _by_pair(sample)
    found = newton.maximise(rows, weights, np.zeros(design.size))
    failed = {
        name: DETERMINED if np.isnan(value) else SEPARATES
        for name, value in zip(terms.names, found[design.n_models :], strict=True)
        if not np.isfinite(value)
    }
    if failed:
        terms = terms.without(failed)
        design = design_of(sample, terms.values, spec)
    return Fit(spec, sample, terms, design, found[np.isfinite(found)])


def _by_pair(sample: Sample) -> tuple[Design, np.ndarray]:
    """With no terms, one weighted row says all that the battles of a pair can."""
    a, b = np.nonzero(sample.pair_battles)
    battles = sample.pair_battles[a, b].astype(float)
    return Design(a, b, len(sample.models), np.empty((len(a), 0)), sample.pair_wins[a, b] / battles), battles
