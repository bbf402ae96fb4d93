"""On the demo the truth is known: does the whole pipeline, from turn rows to a fit, find it?"""

from collections.abc import Iterator
from dataclasses import dataclass

import pandas as pd

from stylevote.analyses.arena import Arena, analysis
from stylevote.analyses.estimate import Estimate, correlation
from stylevote.analyses.results import Result, each
from stylevote.errors import NotEstimable
from stylevote.features import JOINT
from stylevote.sources import demo


def planted_effects(arena: Arena) -> dict[str, float] | None:
    """The demo's log-odds for one unit of each feature's difference, or `None` on any other source."""
    return demo.planted(arena.provenance).effects if arena.provenance.kind == "demo" else None


@dataclass(frozen=True)
class Recovery:
    estimate: Estimate
    planted: pd.Series  # odds changes, for the same standard deviations
    strength_pearson: float

    @property
    def covered(self) -> int:
        """How many intervals hold their planted value."""
        return int(self.planted.between(self.estimate.odds["low"], self.estimate.odds["high"]).sum())

    def results(self) -> Iterator[Result]:
        yield from self.estimate.results("recovery.fitted")
        yield from each("recovery.planted", self.planted, "odds_pct")
        yield Result("recovery.strength_pearson", self.strength_pearson, "correlation")


@analysis
def recovery(arena: Arena) -> Recovery:
    """Fit the model that the simulated voters follow: every feature, uncapped."""
    effects = planted_effects(arena)
    if effects is None:
        raise NotEstimable("Only the demo has planted values to recover.")
    estimate = arena.estimate(arena.fit(arena.model(JOINT, cap=False)))
    strengths = demo.planted(arena.provenance).strengths
    return Recovery(estimate, estimate.odds_of(effects), correlation(estimate.ratings, strengths))
