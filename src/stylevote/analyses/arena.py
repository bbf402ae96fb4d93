"""The battles and the settings of a run: what every analysis starts from."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, wraps
from inspect import signature
from typing import Any, Concatenate, ParamSpec, TypeVar

import numpy as np
import pandas as pd

from stylevote import sources
from stylevote.analyses.estimate import Estimate
from stylevote.cache import cached
from stylevote.errors import NotEstimable, ParameterError
from stylevote.features import Method
from stylevote.model import RULES, Fit, Specification, fit_sample
from stylevote.model.clusters import Clusters, choose_clusters
from stylevote.model.draws import Draws
from stylevote.model.sample import Sample
from stylevote.model.specification import Rules
from stylevote.parameters import FITTING, Parameters
from stylevote.provenance import Provenance

P = ParamSpec("P")
T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Arena:
    battles: pd.DataFrame
    parameters: Parameters = Parameters()
    _opened: tuple[str, pd.DataFrame] | None = field(default=None, init=False, repr=False)  # key, and battles as read

    @classmethod
    def open(cls, parameters: Parameters) -> "Arena":
        key, battles = sources.fingerprint(parameters), sources.load_with(parameters)
        arena = cls(battles, parameters)
        object.__setattr__(arena, "_opened", (key, battles.copy(deep=False)))
        return arena

    @property
    def key(self) -> str | None:
        """What names these battles in the cache. A table made in memory, or edited since it was read, has none."""
        return self._opened[0] if self._opened and self.battles.equals(self._opened[1]) else None

    def __post_init__(self) -> None:
        column = self.parameters.cluster
        if column not in (None, "none") and column not in self.battles:
            raise ParameterError(
                f"Parameter cluster cannot act: the battle table has no column {column!r}. To resample a column of "
                f"your own, read it as the voter: -p columns {column}=voter -p cluster voter."
            )

    @cached_property
    def provenance(self) -> Provenance:
        return Provenance.of(self.battles)

    @property
    def method(self) -> Method:
        return self.parameters.method or self.provenance.method

    @cached_property
    def rules(self) -> Rules:
        minimum = self.parameters.min_battles
        rules = RULES[self.method]
        return rules if minimum is None else replace(rules, min_battles=minimum, min_battles_in_stratum=minimum)

    @cached_property
    def everything(self) -> Sample:
        return Sample.of(self.battles)

    @cached_property
    def votes(self) -> Sample:
        """The battles that count under the method, before any model or feature is asked for."""
        return self.everything.complete((), self.rules)

    def share(self, fit: Fit) -> float:
        """The part of the votes that a fit rests on, out of those that count under its own rules."""
        return len(fit.sample) / len(self.everything if fit.specification.rules.ties else self._decisive)

    @cached_property
    def _decisive(self) -> Sample:
        return self.everything.decisive

    def share_known(self, features: Sequence[str]) -> float:
        """The part of all battles that have these features on both sides."""
        return float(np.mean(np.all([self.everything.known(name) for name in features], axis=0)))

    def has(self, column: str) -> bool:
        return column in self.battles and bool(self.battles[column].notna().any())

    def require(self, column: str, meaning: str) -> None:
        if not self.has(column):
            raise NotEstimable(f"This needs a `{column}` column ({meaning}), and the data has none.")

    def available(self, features: Sequence[str]) -> tuple[str, ...]:
        """Those of the features that the data has. It must have one."""
        found = tuple(name for name in features if self.has(f"{name}_a") and self.has(f"{name}_b"))
        if not found:
            raise NotEstimable(
                "This needs the answers' text (`response_a` and `response_b`) or ready columns such as "
                f"`{features[-1]}_a` and `{features[-1]}_b`, and the data has no values for them."
            )
        return found

    def model(self, features: Sequence[str], *, cap: bool, **options: Any) -> Specification:
        """A specification under this run's rules. The `cap` parameter overrides the analysis's own choice."""
        chosen = cap if self.parameters.cap is None else self.parameters.cap
        return Specification(self.rules, self.available(features) if features else (), chosen, **options)

    def select(self, spec: Specification, among: Sample | None = None) -> Sample:
        return (self.everything if among is None else among).select(spec.features, spec.rules)

    def fit(self, spec: Specification, among: Sample | None = None) -> Fit:
        """Apply the sample rule and fit. Some feature must have an estimate."""
        fit = fit_sample(self.select(spec, among), spec)
        if spec.features and fit.coefficients.empty:
            reasons = "; ".join(f"`{name}`: {reason}" for name, reason in fit.left_out.items())
            raise NotEstimable(f"No feature can be estimated from these battles ({reasons}).")
        return fit

    def clusters(self, fit: Fit) -> Clusters:
        return choose_clusters(fit, self.parameters.cluster)

    def resamples(self, default: int) -> int:
        return self.parameters.n_bootstrap or default

    def draws(self, fit: Fit, resamples: int, clusters: Clusters) -> Draws:
        return fit.bootstrap(self.resamples(resamples), self.parameters.seed, clusters.column)

    def estimate(self, fit: Fit, resamples: int = 0, family: Sequence[str] = ()) -> Estimate:
        """With bootstrap intervals or, given no resamples, sandwich intervals."""
        clusters = self.clusters(fit)
        draws = self.draws(fit, resamples, clusters) if resamples else None
        return Estimate.of(fit, self.share(fit), clusters, draws, family)


def raw_fit(arena: Arena, among: Sample | None = None) -> Fit:
    return arena.fit(arena.model((), cap=False), among)


def refit(fit: Fit, features: Sequence[str] = (), **changes: Any) -> Fit:
    """The same battles with other features: by default none, which gives the raw ratings."""
    return fit_sample(fit.sample, replace(fit.specification, features=tuple(features), **changes))


def analysis(function: Callable[Concatenate[Arena, P], T]) -> Callable[Concatenate[Arena, P], T]:
    """Cache an analysis on the battles, the parameters of every fit, its own arguments and the code."""

    @wraps(function)
    def run(arena: Arena, /, *args: P.args, **kwargs: P.kwargs) -> T:
        # The version of the code covers this package only.
        if (battles := arena.key) is None or not function.__module__.startswith("stylevote."):
            return function(replace(arena) if arena._opened else arena, *args, **kwargs)
        call = signature(function).bind(arena, *args, **kwargs)
        call.apply_defaults()
        own = [value.to_csv() if isinstance(value, pd.DataFrame) else value for value in call.args[1:]]
        shared = arena.parameters.model_dump(include={"method", "seed", *FITTING})
        key = [function.__module__, function.__name__, battles, shared, own]
        code = ("analyses", "model", "sources", "text")
        return cached("analyses", key, lambda: function(arena, *args, **kwargs), code=code)

    return run


def attempt(function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T | NotEstimable:
    """The result, or the reason why the votes cannot give one."""
    try:
        return function(*args, **kwargs)
    except NotEstimable as reason:
        return reason
