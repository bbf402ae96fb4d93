"""Section 4.1: formatting, the side of the screen, and features in pairs."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd
from scipy.special import chdtrc

from stylevote.analyses.arena import Arena, analysis, attempt, raw_fit, refit
from stylevote.analyses.estimate import Estimate, Shift
from stylevote.analyses.results import Result, each, slugs
from stylevote.errors import NotEstimable
from stylevote.features import FORMATTING
from stylevote.model import Fit
from stylevote.model.clusters import Clusters
from stylevote.model.draws import summarise, with_significance
from stylevote.model.sample import Sample
from stylevote.model.terms import product_name

_LOPSIDED = 0.2  # Cramér's V between model and side


def formatting_fit(arena: Arena, among: Sample | None = None) -> Fit:
    """The five features together, uncapped."""
    return arena.fit(arena.model(FORMATTING, cap=False), among)


@dataclass(frozen=True)
class Formatting:
    together: Estimate
    alone: pd.DataFrame  # odds changes
    shift: Shift
    changes: pd.DataFrame  # each model's rating change: value, low, high, significant

    def results(self) -> Iterator[Result]:
        yield Result("formatting.battles", self.together.battles, "count")
        yield Result("formatting.models", len(self.shift.raw), "count")
        yield from each("formatting.alone", self.alone, "odds_pct")
        yield from self.together.results("formatting.together")
        yield Result("formatting.pearson", self.shift.pearson, "correlation")
        yield Result("formatting.models_changed", int(self.changes["significant"].sum()), "count")
        moves = pd.DataFrame({"value": self.shift.table["rank_change"], "significant": self.changes["significant"]})
        yield from each("formatting.rank_change", moves, "ranks")
        yield from each("formatting.rating.raw", self.shift.raw, "rating")
        yield from each("formatting.rating.controlled", self.shift.adjusted, "rating")
        yield from each("formatting.rating_change", self.changes, "rating")


@analysis
def formatting(arena: Arena) -> Formatting:
    together = formatting_fit(arena)
    raw, clusters = refit(together), arena.clusters(together)
    # The same seed and the same battles give both fits the same resamples.
    draws, raw_draws = (arena.draws(fit, 1000, clusters) for fit in (together, raw))
    return Formatting(
        together=Estimate.of(together, arena.share(together), clusters, draws, family=FORMATTING),
        alone=pd.concat(arena.estimate(refit(together, [name])).odds for name in together.coefficients.index),
        shift=Shift(raw.ratings, together.ratings),
        changes=with_significance(summarise(together.ratings - raw.ratings, draws.ratings - raw_draws.ratings)),
    )


@dataclass(frozen=True)
class Position:
    battles: int
    a_win_pct: float
    p: float
    clusters: Clusters
    modes: pd.DataFrame  # battles, a_win_pct

    def results(self) -> Iterator[Result]:
        yield Result("position.a_win_pct", self.a_win_pct, "percent")
        yield Result("position.p", self.p, "proportion")
        for mode, slug in slugs(self.modes.index).items():
            yield Result(f"position.{slug}.a_win_pct", self.modes.at[mode, "a_win_pct"], "percent")


@analysis
def position(arena: Arena) -> Position:
    """Does side A win more than half of the decisive battles?"""
    from scipy.stats import binomtest, ttest_1samp

    found = attempt(formatting_fit, arena)
    fit = found if isinstance(found, Fit) else raw_fit(arena)
    sample, clusters = fit.sample.decisive, arena.clusters(fit)
    if len(np.unique(sample.score)) < 2:
        raise NotEstimable("One side never wins here, so the sides in the data are not those of the screen.")
    if _side_goes_with_model(sample):
        raise NotEstimable(
            "Models are not placed on the two sides at random here, so side and model cannot be told apart."
        )
    if clusters.column is None:
        p = binomtest(int(sample.score.sum()), len(sample)).pvalue
    else:
        p = ttest_1samp(np.bincount(sample.groups(clusters.column), sample.score - 0.5), 0).pvalue
    modes = sample.column("mode").to_numpy() if arena.has("mode") else np.full(len(sample), None)
    by_mode = pd.Series(100 * sample.score).groupby(modes).agg(battles="size", a_win_pct="mean")
    return Position(len(sample), float(100 * sample.score.mean()), float(p), clusters, by_mode)


def _side_goes_with_model(sample: Sample) -> bool:
    as_a, as_b = sample.pair_battles.sum(axis=1), sample.pair_battles.sum(axis=0)
    statistic = np.sum((as_a - as_b) ** 2 / np.maximum(as_a + as_b, 1))
    return bool(chdtrc(len(as_a), statistic) < 0.001 and statistic / (2 * len(sample)) > _LOPSIDED**2)


@dataclass(frozen=True)
class Products:
    estimate: Estimate
    pairs: dict[str, tuple[str, str]]  # each product that has an estimate -> its two features
    test: str  # "lr" (likelihood ratio) or "wald"
    statistic: float
    p: float

    def results(self) -> Iterator[Result]:
        odds = self.estimate.odds
        yield from each("products.main", odds.drop(list(self.pairs)), "odds_pct")
        yield from each("products", odds.loc[list(self.pairs)], "odds_pct")
        yield Result(f"products.{self.test}_statistic", self.statistic, "chi2")


def products_fit(additive: Fit) -> tuple[Fit, dict[str, tuple[str, str]]]:
    """The fit with a term for each pair of features, and the pairs that have an estimate."""
    fit = refit(additive, additive.specification.features, products=True)
    named = {product_name(*pair): pair for pair in combinations(additive.coefficients.index, 2)}
    pairs = {name: pair for name, pair in named.items() if name in fit.coefficients}
    if not pairs:
        raise NotEstimable("No two formatting features occur together often enough for their product to be estimated.")
    return fit, pairs


def products_p(fit: Fit, additive: Fit, terms: list[str], clusters: Clusters) -> float:
    """For all products being zero: the larger of the sandwich Wald test's p-value and the likelihood ratio's.

    Products have tails so long that a few battles fit exactly and shrink the sandwich, which the ratio does not mind.
    But the ratio knows nothing of clusters. It is scaled for the variance that ties take out of the votes.
    """
    dispersion = np.sum((fit.sample.score - fit.chances) ** 2) / np.sum(fit.chances * (1 - fit.chances)) or 1.0
    ratio = max(2 * (fit.log_likelihood - additive.log_likelihood), 0) / dispersion
    return max(fit.sandwich(clusters.column).wald(terms)[1], float(chdtrc(len(terms), ratio)))


@analysis
def products(arena: Arena) -> Products:
    additive = formatting_fit(arena)
    fit, pairs = products_fit(additive)
    estimate = arena.estimate(fit, 400, family=list(pairs))
    # Half wins and clusters both void the likelihood ratio's distribution.
    if arena.rules.ties or estimate.clusters.column:
        wald, _ = fit.sandwich(estimate.clusters.column).wald(list(pairs))
        return Products(estimate, pairs, "wald", wald, products_p(fit, additive, list(pairs), estimate.clusters))
    statistic = 2 * (fit.log_likelihood - additive.log_likelihood)
    return Products(estimate, pairs, "lr", statistic, float(chdtrc(len(pairs), statistic)))
