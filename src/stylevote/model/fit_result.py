"""What `fit` returns."""

import html
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit

from stylevote.errors import NotEstimable, ParameterError
from stylevote.features import POSITION, Features
from stylevote.model import newton, scale
from stylevote.model.bootstrap import Draws, bootstrap
from stylevote.model.cautions import fit_cautions
from stylevote.model.clusters import Clusters, choose_clusters, named_clusters
from stylevote.model.contrasts import contrast
from stylevote.model.defaults import Defaults
from stylevote.model.inference import EstimateUnit, Intervals
from stylevote.model.sample import Sample
from stylevote.model.sandwich import Sandwich
from stylevote.model.solution import Solution
from stylevote.model.terms import NEVER_VARIES, groups_in, slope_name


@dataclass(frozen=True, eq=False, repr=False)
class Fit(Solution):
    """A fitted model. It shows itself as a table: of its terms or, if it has none, of its ratings."""

    defaults: Defaults
    again: Callable[..., "Fit"]  # `fit`, with this one's arguments filled in

    def refit(self, battles: pd.DataFrame | None = None, **changes: Any) -> "Fit":
        """This model with some arguments of `fit` changed, on the same battles or on others."""
        if battles is not None:
            return self.again(battles, **changes)
        return self.again(replace(self.sample.afresh(), table=self._as_fitted(self.sample.table)), **changes)

    @property
    def ranks(self) -> pd.Series:
        return scale.ranks(self.ratings)

    @property
    def odds(self) -> pd.Series:
        """The change in the odds of winning, in percent, for one standard step of each term."""
        return scale.odds_change(self.coefficients).rename("odds_pct")

    @property
    def steps(self) -> pd.Series:
        """The size of each feature's standard step, in the unit of its contrast."""
        spreads = {name: self.terms.scales[name].spread for name in self.terms.names if name in self.terms.scales}
        return pd.Series(spreads, dtype=float, name="step").rename_axis("feature")

    @property
    def left_out(self) -> dict[str, str]:
        """Each term that has no estimate, and why."""
        return self.terms.left_out

    @property
    def set_aside(self) -> dict[str, str]:
        """Each model that has no rating, and why."""
        return self.sample.set_aside

    @property
    def log_likelihood(self) -> float:
        return newton.log_likelihood(self.log_odds, self.sample.score, self.sample.weights)

    @property
    def accuracy(self) -> float:
        """The share of decisive battles on the right side of one half."""
        decisive = self.sample.score != 0.5
        right = ((self.log_odds > 0) == (self.sample.score > 0.5))[decisive]
        return float(right.mean()) if decisive.any() else np.nan

    @property
    def battles(self) -> pd.DataFrame:
        """A copy of the rows that were fitted. Another fit of it keeps them all, and follows the same method."""
        return self._as_fitted(self.sample.table.take(self.sample.rows))

    @cached_property
    def clusters(self) -> Clusters:
        """What the errors take as independent."""
        return choose_clusters(self.sample, self.specification, self.defaults.cluster)

    @property
    def units(self) -> np.ndarray:
        """For each battle, a code for its cluster, or else for itself. Of two groupings, that with fewer groups."""
        return min(self.clusters.groupings.values(), key=np.max, default=np.arange(len(self.sample)))

    @property
    def contrasts(self) -> pd.DataFrame:
        """The standardised value of each term in each battle."""
        return pd.DataFrame(self.terms.values, self.sample.table.index[self.sample.rows], self.coefficients.index)

    @property
    def cautions(self) -> list[str]:
        """What a reader must know before trusting this fit, in whole sentences."""
        return fit_cautions(self, self.clusters)

    def summary(
        self,
        n_bootstrap: int | None = None,
        adjust: str | None = None,
        *,
        terms: Features | None = None,
        unit: EstimateUnit = "odds_pct",
        cluster: str | None = None,
        seed: int | None = None,
    ) -> pd.DataFrame:
        """A row for each term: `odds_pct`, its 95% interval from `low` to `high`, `p` and `significant`.

        `step` is the standard step in the unit of the contrast. For position, the estimate is that of being side A.

        n_bootstrap: resamples for percentile intervals. With none, the intervals come from the sandwich covariance, as
            they do wherever `corrected` clusters them.
        adjust: a correction for multiple tests that statsmodels knows, such as "fdr_bh". It adds `p_adjusted`, which
            then decides `significant`.
        terms: report these only, and correct for these only.
        unit: "odds_pct" for 100 · (e^γ − 1), or "log_odds" for γ. The first column has this name.
        cluster: a column whose groups are taken as the independent units, or "none". By default, the method's rule.
        seed: of the resamples.
        """
        if terms is None:
            self.require_estimate()
        names = self.terms.names if terms is None else terms.split(",") if isinstance(terms, str) else list(terms)
        if unknown := [name for name in names if name not in self.terms.names]:
            raise ParameterError(f"The fit has no term {unknown[0]!r}. It has {', '.join(self.terms.names)}.")
        intervals = self.intervals(n_bootstrap, cluster, seed)
        table = intervals.of_terms({name: [name] for name in names}, unit, adjust).rename_axis("feature")
        table["step"] = self.steps
        return table

    def slopes(self, n_bootstrap: int | None = None, adjust: str | None = None) -> pd.DataFrame:
        """As `summary`, with a row for each group of the first column of `slopes_by` and each feature.

        With more columns, these are the slopes within the reference group of each of the others.
        """
        reference, gaps = self._slope_terms()
        sums = {(reference, feature): [feature] for _, feature in gaps}
        sums |= {(group, feature): [feature, gap] for (group, feature), gap in gaps.items()}
        return self._by_group(sums, n_bootstrap, "odds_pct", adjust)

    def slope_differences(self, n_bootstrap: int | None = None, adjust: str | None = None) -> pd.DataFrame:
        """As `slopes`, for δ: each group's slope minus that of the reference group, in log-odds."""
        sums = {row: [gap] for row, gap in self._slope_terms()[1].items()}
        return self._by_group(sums, n_bootstrap, "log_odds", adjust)

    def slopes_differ(self) -> float:
        """The p-value of Wald's test that every δ of `slope_differences` is zero."""
        return self.intervals().sandwich.wald(list(self._slope_terms()[1].values()))[1]

    def intervals(
        self, n_bootstrap: int | None = None, cluster: str | None = None, seed: int | None = None
    ) -> Intervals:
        """The source of this fit's intervals, for the arguments of `summary`."""
        if not isinstance(n_bootstrap or 0, Integral):
            raise ParameterError(f"n_bootstrap must be a whole number, not {n_bootstrap!r}.")
        clusters = self.clusters if cluster is None else choose_clusters(self.sample, self.specification, cluster)
        return Intervals(self, clusters, n_bootstrap or 0, self.defaults.overridden(seed=seed).seed)

    def bootstrap(self, resamples: int = 1000, seed: int = 0, by: str | None = None) -> Draws:
        """Refit on resamples of the battles, or of the whole groups of the column `by`."""
        groupings = list(named_clusters(self.sample, by).groupings.values())
        if len(groupings) > 1:
            raise ParameterError("A bootstrap resamples the groups of one column. For two, use `sandwich`.")
        return bootstrap(self, resamples, seed, next(iter(groupings), None))

    def sandwich(self, by: str | None = None) -> Sandwich:
        """Robust standard errors and intervals: plain, or clustered on the column `by`, or on two as in "a,b"."""
        return Sandwich(self, named_clusters(self.sample, by))

    def predict(self, battles: pd.DataFrame) -> pd.Series:
        """A's chance in other battles, with this fit's caps and scales. NaN where a model has no rating."""
        spec = self.specification
        if spec.slopes_by or spec.products or (spec.rules.centre and not spec.models):
            raise ParameterError("A fit with slopes_by, with products, or with an intercept cannot predict.")
        sample = Sample.of(battles)
        strengths = (self.ratings.reindex(sample.models).to_numpy() - 1000) / scale.POINTS_PER_LOG_ODDS
        log_odds = strengths[sample.a] - strengths[sample.b] if spec.models else np.zeros(len(sample))
        for feature, coefficient in self.coefficients.items():
            values = contrast(spec.contrast, feature, sample)
            log_odds += coefficient * (values if feature == POSITION else self.terms.scales[feature].apply(values))
        return pd.Series(expit(log_odds), battles.index[sample.rows], name="chance")

    def require_estimate(self) -> None:
        """Raise `NotEstimable` if features were asked for and none has an estimate. Position alone is too little."""
        asked = set(self.specification.features)
        if asked and (asked - {POSITION} or asked).isdisjoint(self.terms.names):
            # Length differs most often, so its reason says most about the battles.
            reasons = sorted(self.left_out.items(), key=lambda one: (one[0] != "length", one[1] == NEVER_VARIES))
            shown = [f"`{name}`: {reason}" for name, reason in reasons[:2]] + ["and so on"] * (len(reasons) > 2)
            raise NotEstimable(f"No feature can be estimated from these battles ({'; '.join(shown)}).")

    def _as_fitted(self, table: pd.DataFrame) -> pd.DataFrame:
        return replace(self.defaults, fitted_battles=len(self.sample)).attach(table)

    def _slope_terms(self) -> tuple[object, dict[tuple[object, str], str]]:
        """The reference group, and the name of each δ that has an estimate, by group and feature."""
        if not self.specification.slopes_by:
            raise ParameterError("This fit has one slope for each feature. Give `slopes_by` to fit one for each group.")
        self.require_estimate()
        column, fitted = self.specification.slopes_by[0], set(self.terms.names)
        reference, *others = groups_in(self.sample, column)
        rows = [(group, feature) for group in others for feature in self.specification.features if feature in fitted]
        gaps = {(group, feature): slope_name(feature, column, group) for group, feature in rows}
        if fitted.isdisjoint(gaps.values()):
            raise NotEstimable(f"Too few battles have a `{column}` other than {reference} for slopes of their own.")
        return reference, {row: gap for row, gap in gaps.items() if gap in fitted}

    def _by_group(
        self,
        sums: Mapping[tuple[object, str], list[str]],
        resamples: int | None,
        unit: EstimateUnit,
        adjust: str | None,
    ) -> pd.DataFrame:
        table = self.intervals(resamples).of_terms(sums, unit, adjust)
        return table.rename_axis([self.specification.slopes_by[0], "feature"])

    def _shown(self) -> tuple[str, pd.DataFrame, list[str]]:
        intervals = self.intervals()
        if self.specification.features:
            table = self.summary(terms=self.terms.names).drop(columns="significant")
            table["p"] = table["p"].map("{:.2g}".format)
        else:
            table = intervals.sandwich.ratings.drop(columns="error").rename(columns={"value": "rating"})
            table = table.sort_values("rating", ascending=False)
        set_aside = [f"{model} is set aside: {reason}." for model, reason in self.set_aside.items()]
        rounded = table.round(dict.fromkeys(["odds_pct", "rating", "low", "high"], 1) | {"step": 3})
        return f"Method {self.defaults.method}; {intervals.basis}.", rounded, self.cautions + set_aside

    def __repr__(self) -> str:
        heading, table, remarks = self._shown()
        return "\n".join([heading, table.to_string() if len(table) else "No estimate.", *remarks])

    def _repr_html_(self) -> str:
        heading, table, remarks = self._shown()
        above, below = (html.escape(text) for text in (heading, " ".join(remarks)))
        # These classes keep MathJax away from a name that holds a dollar sign.
        return f'<div class="tex2jax_ignore mathjax_ignore"><p>{above}</p>{table.to_html(border=0)}<p>{below}</p></div>'
