"""Do features interact? The paper's product of two contrasts, beside the contrast of each answer's own product."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import get_args

import pandas as pd

from stylevote.analyses.arena import Arena, analysis
from stylevote.analyses.estimate import Estimate
from stylevote.analyses.formatting import formatting_fit, products_fit, products_p
from stylevote.analyses.results import Result, as_odds, each
from stylevote.model import Fit
from stylevote.model.clusters import Clusters
from stylevote.model.draws import with_significance
from stylevote.model.specification import Product


@dataclass(frozen=True)
class Pairs:
    """Every pair's term, of one kind."""

    odds: pd.DataFrame  # by term; significant by Benjamini-Hochberg
    p: float  # for all of them being zero


@dataclass(frozen=True)
class Interactions:
    additive: Estimate
    kinds: dict[Product, Pairs]
    features: dict[str, tuple[str, str]]  # of each term

    def results(self) -> Iterator[Result]:
        for kind, pairs in self.kinds.items():
            yield from each(f"stress.products.{kind}", pairs.odds, "odds_pct")
            yield Result(f"stress.products.{kind}.p", pairs.p, "proportion")


@analysis
def interactions(arena: Arena) -> Interactions:
    additive = formatting_fit(arena)
    estimate, kinds = arena.estimate(additive), {}
    features: dict[str, tuple[str, str]] = {}
    for kind in get_args(Product):
        fit, pairs = products_fit(replace(additive, specification=additive.specification.with_rules(product=kind)))
        kinds[kind] = _tested(fit, additive, list(pairs), estimate.clusters)
        features |= pairs
    return Interactions(estimate, kinds, features)


def _tested(fit: Fit, additive: Fit, terms: list[str], clusters: Clusters) -> Pairs:
    sandwich = fit.sandwich(clusters.column)
    table = sandwich.coefficients.loc[terms].assign(p=[sandwich.wald([term])[1] for term in terms])
    return Pairs(as_odds(with_significance(table)), products_p(fit, additive, terms, clusters))
