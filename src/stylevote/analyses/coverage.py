"""Do our 95% intervals and rank sets hold the truth as often as they say? Counted on simulated arenas."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from stylevote.analyses.arena import Arena, analysis
from stylevote.analyses.results import Result, each
from stylevote.analyses.worlds import Simulation, World
from stylevote.model import Fit, fit
from stylevote.model.clusters import choose_clusters
from stylevote.model.scale import ranks, rating

WORLD = World(models=20, battles=4000, ties=0.2)
WITH_VOTERS = replace(WORLD, voters=150)
PROMISED = 95  # percent


class Trial(NamedTuple):
    """One simulated arena, its fit, and the column on which intervals are clustered."""

    setting: str
    truth: Simulation
    fit: Fit
    by: str | None


@dataclass(frozen=True)
class Coverage:
    arenas: int
    table: pd.DataFrame  # by setting and target: the percentage covered (value, low, high)

    def results(self) -> Iterator[Result]:
        return each("coverage", self.table.set_axis(self.table.index.map(".".join)), "percent")


@analysis
def coverage(arena: Arena, n_arenas: int) -> Coverage:
    seeds = [(arena.parameters.seed, number) for number in range(n_arenas)]
    return pool({trial.setting: sandwich_hits(trial) for trial in trials(seed)} for seed in seeds)


def trials(seed: tuple[int, int]) -> list[Trial]:
    """The same models judged by independent votes, and by returning voters with and without the cluster rule."""
    alone, returning = (world.simulate(seed) for world in (WORLD, WITH_VOTERS))
    # Uncapped, because the simulated voters do not cap: the fitted model is then the true one.
    first, second = (fit(truth.battles, WORLD.features, "corrected", cap=False) for truth in (alone, returning))
    return [
        Trial("independent", alone, first, None),
        Trial("voters_plain", returning, second, None),
        Trial("voters_clustered", returning, second, choose_clusters(second).column),
    ]


def sandwich_hits(trial: Trial) -> dict[str, float]:
    """The share of intervals that hold the truth, and whether the rank sets hold every true rank."""
    sandwich, ratings = trial.fit.sandwich(trial.by), true_ratings(trial)
    return {
        "coefficients": covered(sandwich.coefficients, true_coefficients(trial.truth, trial.fit)),
        "ratings": covered(sandwich.ratings, ratings),
        "rank_sets": float(covered(sandwich.rank_sets().set_axis(["low", "high"], axis=1), ranks(ratings)) == 1),
    }


def true_ratings(trial: Trial) -> pd.Series:
    strengths = trial.truth.strengths[trial.fit.ratings.index]
    return rating(strengths - strengths.mean())


def true_coefficients(truth: Simulation, scaled_as: Fit) -> pd.Series:
    return pd.Series({name: truth.effects[name] * scale.spread for name, scale in scaled_as.terms.scales.items()})


def covered(intervals: pd.DataFrame, truth: pd.Series) -> float:
    true = truth.reindex(intervals.index).to_numpy()
    return float(np.mean((intervals["low"].to_numpy() <= true) & (true <= intervals["high"].to_numpy())))


def pool(arenas: Iterable[dict[str, dict[str, float]]]) -> Coverage:
    """Average the arenas' hits, with Wilson's interval for the simulation's own error."""
    from statsmodels.stats.proportion import proportion_confint

    hits = pd.DataFrame(
        {(setting, target): hit for setting, found in arena.items() for target, hit in found.items()}
        for arena in arenas
    )
    share, variance = hits.mean(), hits.var(ddof=0)
    # The intervals of one arena miss together, so they count for fewer than their number.
    effective = len(hits) * (share * (1 - share) / variance).where(variance > 1e-12, 1)
    low, high = proportion_confint(share * effective, effective, method="wilson")
    table = 100 * pd.DataFrame({"value": share, "low": low, "high": high})
    return Coverage(len(hits), table.set_axis(pd.MultiIndex.from_tuples(table.index, names=["setting", "target"])))
