"""Is the depth effect a matter of scale? The model of section 4.3, with the contrast taken in other ways."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from stylevote.analyses.arena import Arena, analysis, refit
from stylevote.analyses.depth import by_depth, depth_model, depth_terms, is_multi_turn
from stylevote.analyses.estimate import Estimate
from stylevote.analyses.results import Result, as_odds, each
from stylevote.analyses.stress.losses import losses, mean_gain
from stylevote.features import FORMATTING
from stylevote.model import Fit
from stylevote.model.clusters import Clusters
from stylevote.model.contrasts import contrast
from stylevote.model.sandwich import excludes_zero, resampling_units

# How each scale departs from the paper's. The cap is part of a scale, since it mostly clips long conversations.
_SCALES: dict[str, dict[str, Any]] = {
    "difference": {},
    "uncapped": {"cap": False},
    "per_turn": {"contrast": "per_turn"},
    "relative": {"contrast": "relative"},
}


@dataclass(frozen=True)
class Slopes:
    """The depth model on one scale."""

    single: pd.DataFrame  # odds changes, by feature
    multi: pd.DataFrame
    delta: pd.DataFrame  # log-odds
    p: float  # for every δ being zero


@dataclass(frozen=True)
class DepthScales:
    estimate: Estimate  # on the paper's scale
    slopes: dict[str, Slopes]
    widening: pd.Series  # by feature: the size of its differences after several turns, over that after one
    behind: pd.DataFrame  # by scale: the log-likelihood that it loses to the best one, with an interval

    @property
    def best(self) -> str:
        return self.behind["value"].idxmin()

    def results(self) -> Iterator[Result]:
        for scale, slopes in self.slopes.items():
            yield from each(f"stress.depth.{scale}.single", slopes.single, "odds_pct")
            yield from each(f"stress.depth.{scale}.multi", slopes.multi, "odds_pct")
            yield from each(f"stress.depth.{scale}.delta", slopes.delta, "log_odds")
            yield Result(f"stress.depth.{scale}.p", slopes.p, "proportion")
        yield from each("stress.depth.behind", self.behind, "log_likelihood")


@analysis
def depth_scales(arena: Arena) -> DepthScales:
    """All scales have the same battles and as many parameters, so their likelihoods compare (Vuong's test)."""
    sample = by_depth(arena)
    first = arena.fit(depth_model(arena, FORMATTING), sample.keep(sample.numbers("turns") > 0))
    estimate, slopes, loss = arena.estimate(first), {}, {}
    for scale, changes in _SCALES.items():
        if "cap" in changes and arena.parameters.cap is not None:
            continue
        fit = refit(first, first.specification.features, **changes) if changes else first
        slopes[scale], loss[scale] = _slopes(fit, estimate.clusters), losses(fit.chances, fit.sample.score)
    least, units = min(loss.values(), key=np.sum), resampling_units(first.sample, estimate.clusters.column)
    behind = pd.DataFrame({scale: mean_gain(own - least, units) * len(units) for scale, own in loss.items()}).T
    return DepthScales(estimate, slopes, _widening(first), behind)


def _slopes(fit: Fit, clusters: Clusters) -> Slopes:
    terms, sandwich = depth_terms(fit), fit.sandwich(clusters.column)
    delta = sandwich.coefficients.loc[list(terms.values())].set_axis(list(terms))
    return Slopes(
        single=as_odds(sandwich.coefficients.loc[list(terms)]),
        multi=as_odds(pd.DataFrame({pair[0]: sandwich.combination(list(pair)) for pair in terms.items()}).T),
        delta=delta.assign(significant=excludes_zero(delta)),
        p=sandwich.wald(list(terms.values()))[1],
    )


def _widening(fit: Fit) -> pd.Series:
    multi = is_multi_turn(fit.sample.numbers("turns"))
    sizes = pd.DataFrame({name: np.abs(contrast("difference", name, fit.sample.numbers)) for name in depth_terms(fit)})
    return sizes[multi].mean() / sizes[~multi].mean()
