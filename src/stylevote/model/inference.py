"""Estimates with their intervals and p-values, from the bootstrap or from the sandwich covariance."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np
import pandas as pd

from stylevote.errors import ParameterError
from stylevote.model.bootstrap import Draws, bootstrap, percentile_intervals
from stylevote.model.cautions import fit_cautions, resampling_cautions
from stylevote.model.clusters import Clusters
from stylevote.model.sample import has_models
from stylevote.model.sandwich import Sandwich
from stylevote.model.scale import odds_change
from stylevote.model.solution import Solution

EstimateUnit = Literal["odds_pct", "log_odds"]
LEVEL = 0.05
_MANY_GROUPS = 30


@dataclass(frozen=True, eq=False)
class Intervals:
    """Its tables say in `attrs` what they rest on (`basis`) and what to beware of (`cautions`)."""

    fit: Solution
    clusters: Clusters
    requested: int  # resamples; 0 asks for the sandwich
    seed: int

    @property
    def resamples(self) -> int:
        """0 if the sandwich is used. It is for clusters too: percentile intervals from few of them are too narrow."""
        match list(self.clusters.groupings.values()):
            case []:
                return self.requested
            case [codes] if self.fit.specification.rules.resamples_clusters and codes.max() + 1 >= _MANY_GROUPS:
                return self.requested
        return 0

    @cached_property
    def sandwich(self) -> Sandwich:
        return Sandwich(self.fit, self.clusters)

    @property
    def basis(self) -> str:
        """For a caption: the sample, and where the intervals come from."""
        models = f", {len(self.fit.sample.models):,} models" * has_models(self.fit.sample.table)
        sample = f"{len(self.fit.sample):,} battles{models}"
        if self.resamples:
            return f"{sample}; 95% intervals from {self.resamples:,} resamples of {self.clusters.unit}"
        if self.clusters.groupings:
            return f"{sample}; 95% sandwich intervals, clustered on {self.clusters.unit}"
        return f"{sample}; 95% sandwich intervals, with battles taken as independent"

    def of_terms(self, sums: Mapping[Any, list[str]], unit: EstimateUnit, adjust: str | None) -> pd.DataFrame:
        """A row for each sum of coefficients."""
        if unit not in ("odds_pct", "log_odds"):
            raise ParameterError(f"An estimate's unit is 'odds_pct' or 'log_odds', not {unit!r}.")
        if self.resamples:
            drawn = self._draws(self.fit).coefficients
            values = pd.Series({row: self.fit.coefficients[terms].sum() for row, terms in sums.items()}, dtype=float)
            draws = np.array([sum(drawn[term] for term in terms) for terms in sums.values()]).T
            table = percentile_intervals(values, draws)
        else:
            table = self.sandwich.sums(sums)
        table = self._tested(table, adjust)
        if unit == "odds_pct":
            table[["value", "low", "high"]] = odds_change(table[["value", "low", "high"]])
        return table.rename(columns={"value": unit})

    def of_moves(self, raw: Solution, adjust: str | None) -> pd.DataFrame:
        """Each rating minus its value in another fit of the same battles, with a paired interval."""
        if self.resamples:
            # The same seed and the same battles give both fits the same resamples.
            draws = self._draws(self.fit).ratings - self._draws(raw).ratings
            table = percentile_intervals(self.fit.ratings - raw.ratings, draws.to_numpy())
        else:
            table = self.sandwich.moves_from(raw)
        return self._tested(table, adjust).rename(columns={"value": "move"})

    def _draws(self, fit: Solution) -> Draws:
        return bootstrap(fit, self.resamples, self.seed, next(iter(self.clusters.groupings.values()), None))

    def _tested(self, intervals: pd.DataFrame, adjust: str | None) -> pd.DataFrame:
        table = intervals[["value", "low", "high", "p"]]
        if adjust:
            table["p_adjusted"] = adjusted_p(table["p"].to_numpy(), adjust)
        table["significant"] = table["p_adjusted"] <= LEVEL if adjust else (table["low"] > 0) | (table["high"] < 0)
        if 0 < self.resamples < 2 / LEVEL - 1:  # no p-value from so few can reach the level
            table["significant"] = False
        cautions = fit_cautions(self.fit, self.clusters)
        if self.resamples:
            cautions += resampling_cautions(
                intervals["support"], self.resamples, all_failed=bool(adjust) and not table["significant"].any()
            )
        table.attrs = {"basis": self.basis, "cautions": cautions}
        return table


def adjusted_p(p: np.ndarray, method: str) -> np.ndarray:
    from statsmodels.stats.multitest import fdrcorrection, multipletests

    if method == "fdr_bh":  # `multipletests` would run the garbage collector, which takes longer than a fit
        return fdrcorrection(p)[1]
    try:
        return multipletests(p, LEVEL, method)[1]
    except ValueError:
        raise ParameterError(f"statsmodels knows no correction {method!r}. Try 'fdr_bh' or 'holm'.") from None
