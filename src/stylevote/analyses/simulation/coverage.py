"""Do our 95% intervals and rank sets hold the truth as often as they say?"""

from collections.abc import Iterable, Mapping

import numpy as np
import pandas as pd

from stylevote.analyses.simulation.worlds import Simulation
from stylevote.features import POSITION
from stylevote.model import Fit
from stylevote.model.scale import ranks, rating


def hits(truth: Simulation, fit: Fit, cluster: str | None = None) -> dict[str, float]:
    """The share of the sandwich intervals that hold the truth, and whether the rank sets hold every true rank."""
    sandwich, ratings = fit.intervals(cluster=cluster).sandwich, true_ratings(truth, fit)
    return {
        "coefficients": covered(sandwich.coefficients, true_coefficients(truth, fit)),
        "ratings": covered(sandwich.ratings, ratings),
        "rank_sets": float(covered(sandwich.rank_sets().set_axis(["low", "high"], axis=1), ranks(ratings)) == 1),
    }


def true_coefficients(truth: Simulation, scaled_as: Fit) -> pd.Series:
    return pd.concat([truth.effects * scaled_as.steps, pd.Series({POSITION: truth.side})])


def true_ratings(truth: Simulation, fit: Fit) -> pd.Series:
    strengths = truth.strengths[fit.ratings.index]
    return rating(strengths - strengths.mean())


def covered(intervals: pd.DataFrame, truth: pd.Series) -> float:
    true = truth.reindex(intervals.index).to_numpy()
    return float(np.mean((intervals["low"].to_numpy() <= true) & (true <= intervals["high"].to_numpy())))


def pool(arenas: Iterable[Mapping[str, Mapping[str, float]]]) -> pd.DataFrame:
    """The mean of each arena's hits, by setting and target, with Wilson's interval for the simulation's own error."""
    from statsmodels.stats.proportion import proportion_confint

    found = pd.DataFrame(
        {(setting, target): hit for setting, targets in arena.items() for target, hit in targets.items()}
        for arena in arenas
    )
    share, variance = found.mean(), found.var(ddof=0)
    # The intervals of one arena miss together, so they count for fewer than their number.
    effective = len(found) * (share * (1 - share) / variance).where(variance > 1e-12, 1)
    low, high = proportion_confint(share * effective, effective, method="wilson")
    table = 100 * pd.DataFrame({"percent": share, "low": low, "high": high})
    return table.set_axis(pd.MultiIndex.from_tuples(table.index, names=["setting", "target"]))
