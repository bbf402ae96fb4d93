"""What `fit` returns."""

import html
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.special import expit

from stylevote.errors import NotEstimable, ParameterError
from stylevote.model import newton, scale
from stylevote.model.bootstrap import Draws, bootstrap
from stylevote.model.cautions import fit_cautions
from stylevote.model.clusters import Clusters, choose_clusters
from stylevote.model.contrasts import contrast
from stylevote.model.defaults import Defaults
from stylevote.model.inference import Errors, EstimateUnit
from stylevote.model.sample import Sample
from stylevote.model.sandwich import Sandwich, resampling_units
from stylevote.model.solution import Solution
from stylevote.model.terms import groups_in, slope_name


@dataclass(frozen=True, eq=False, repr=False)
class Fit(Solution):
    """A fitted model. It shows itself as a table: of its terms or, if it has none, of its ratings."""

    defaults: Defaults = Defaults()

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
        return newton.log_likelihood(self.log_odds, self.sample.score)

    @property
    def accuracy(self) -> float:
        """The share of decisive battles on the right side of one half."""
        decisive = self.sample.score != 0.5
        right = (self.log_odds > 0)[decisive] == self.sample.score[decisive]
        return float(right.mean()) if decisive.any() else np.nan

    @cached_property
    def battles(self) -> pd.DataFrame:
        """The rows that were fitted. Another fit of this table keeps them all, and follows the same method."""
        rows = self.sample.table.take(self.sample.rows)
        return replace(self.defaults, selected=len(rows)).attach(rows)

    @cached_property
    def clusters(self) -> Clusters:
        """What the errors take as independent."""
        return choose_clusters(self, self.defaults.cluster)

    @property
    def units(self) -> np.ndarray:
        """The independent unit of each battle, as a code: its cluster, or the battle itself."""
        return resampling_units(self.sample, self.clusters.column)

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
        terms: Sequence[str] | None = None,
        unit: EstimateUnit = "odds_pct",
        cluster: str | None = None,
        seed: int | None = None,
    ) -> pd.DataFrame:
        """A row for each term: `odds_pct`, its 95% interval from `low` to `high`, `p` and `significant`.

        n_bootstrap: resamples for percentile intervals. With none, the intervals come from the sandwich covariance.
        adjust: a correction for multiple tests that statsmodels knows, such as "fdr_bh". It adds `p_adjusted`, which
            then decides `significant`.
        terms: report these only, and correct for these only.
        unit: "odds_pct" for 100 · (e^γ − 1), or "log_odds" for γ. The first column has this name.
        cluster: a column whose groups are taken as the independent units, or "none". By default, the method's rule.
        seed: of the resamples.
        """
        self.require_estimate()
        names = self.terms.names if terms is None else list(terms)
        if unknown := [name for name in names if name not in self.terms.names]:
            raise ParameterError(f"The fit has no term {unknown[0]!r}. It has {', '.join(self.terms.names)}.")
        errors = self.errors(n_bootstrap, cluster, seed)
        return errors.of_sums({name: [name] for name in names}, unit, adjust).rename_axis("feature")

    def slopes(self, n_bootstrap: int | None = None, adjust: str | None = None) -> pd.DataFrame:
        """As `summary`, with a row for each group of the first column of `slopes_by` and each feature."""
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
        return self.errors().sandwich.wald(list(self._slope_terms()[1].values()))[1]

    def errors(self, n_bootstrap: int | None = None, cluster: str | None = None, seed: int | None = None) -> Errors:
        """The source of this fit's intervals, for the arguments of `summary`."""
        clusters = self.clusters if cluster is None else choose_clusters(self, cluster)
        return Errors(self, clusters, n_bootstrap or 0, self.defaults.but(seed=seed).seed)

    def bootstrap(self, resamples: int = 1000, seed: int = 0, by: str | None = None) -> Draws:
        """Refit on resamples of the battles, or of the whole groups of the column `by`."""
        return bootstrap(self, resamples, seed, by)

    def sandwich(self, by: str | None = None) -> Sandwich:
        """Robust standard errors and intervals: plain, or clustered on the column `by`."""
        return Sandwich(self, by)

    def predict(self, battles: pd.DataFrame) -> pd.Series:
        """A's chance in other battles, with this fit's caps and scales. NaN where a model has no rating."""
        spec = self.specification
        if spec.slopes_by or spec.products or not spec.models:
            raise ParameterError("Only a fit with model terms, and with no slopes_by and no products, can predict.")
        sample = Sample.of(battles)
        strengths = (self.ratings.reindex(sample.models).to_numpy() - 1000) / scale.POINTS_PER_LOG_ODDS
        log_odds = strengths[sample.a] - strengths[sample.b]
        for feature, coefficient in self.coefficients.items():
            log_odds += coefficient * self.terms.scales[feature].apply(contrast(spec.contrast, feature, sample.numbers))
        return pd.Series(expit(log_odds), battles.index[sample.rows], name="chance")

    def require_estimate(self) -> None:
        """Raise `NotEstimable` if features were asked for and none has an estimate."""
        if self.specification.features and not self.terms.names:
            reasons = "; ".join(f"`{name}`: {reason}" for name, reason in self.left_out.items())
            raise NotEstimable(f"No feature can be estimated from these battles ({reasons}).")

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
        table = self.errors(resamples).of_sums(sums, unit, adjust)
        return table.rename_axis([self.specification.slopes_by[0], "feature"])

    def _shown(self) -> tuple[str, pd.DataFrame, list[str]]:
        errors = self.errors()
        if self.terms.names:
            table = self.summary().drop(columns="significant").round({"odds_pct": 1, "low": 1, "high": 1, "p": 4})
        else:
            table = errors.sandwich.ratings.drop(columns="error").rename(columns={"value": "rating"}).round(1)
            table = table.sort_values("rating", ascending=False)
        set_aside = [f"{model} is set aside: {reason}." for model, reason in self.set_aside.items()]
        return f"Method {self.defaults.method}; {errors.basis}.", table, self.cautions + set_aside

    def __repr__(self) -> str:
        heading, table, remarks = self._shown()
        return "\n".join([heading, table.to_string(), *remarks])

    def _repr_html_(self) -> str:
        heading, table, remarks = self._shown()
        above, below = (html.escape(text) for text in (heading, " ".join(remarks)))
        # These classes keep MathJax away from a name that holds a dollar sign.
        return f'<div class="tex2jax_ignore mathjax_ignore"><p>{above}</p>{table.to_html(border=0)}<p>{below}</p></div>'
