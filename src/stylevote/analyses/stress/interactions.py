"""Do features interact? The paper's product of two contrasts, beside the contrast of each answer's own product."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import get_args

import numpy as np
import pandas as pd
from scipy.special import chdtrc

from stylevote.analyses.arena import Arena, analysis
from stylevote.analyses.estimate import Estimate
from stylevote.analyses.formatting import formatting_fit, products_fit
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
    # Products have tails so long that a few battles fit exactly and shrink the sandwich, which the likelihood ratio
    # does not mind. But the ratio knows nothing of clusters. So both tests must reject.
    return Pairs(as_odds(with_significance(table)), max(sandwich.wald(terms)[1], _ratio_p(fit, additive, len(terms))))


def _ratio_p(fit: Fit, additive: Fit, degrees: int) -> float:
    """The likelihood-ratio test, allowing for the variance that ties take out of the votes."""
    dispersion = np.sum((fit.sample.score - fit.chances) ** 2) / np.sum(fit.chances * (1 - fit.chances))
    return float(chdtrc(degrees, max(2 * (fit.log_likelihood - additive.log_likelihood), 0) / dispersion))
