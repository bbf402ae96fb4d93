"""Bias or quality? Simulated worlds in which the answer is known, and what adjusting does to the ranking in each."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from stylevote.analyses.arena import Arena, analysis, refit
from stylevote.analyses.discussion import habits, tiers
from stylevote.analyses.formatting import formatting_fit
from stylevote.analyses.results import Result, each
from stylevote.analyses.worlds import Simulation, World
from stylevote.model.scale import ranks

LARGE = World(models=80, battles=80_000)
SMALL = World(models=30, battles=10_000)
# The share of the style effects that is hidden merit, and the share that belongs to true quality.
WORLDS = {"bias": (0.0, 0.0), "carrier": (0.0, 1.0), "sign": (1.0, 1.0), "mixture": (0.5, 0.5)}
SHARES = np.linspace(0, 1, 11)


def rank_errors(arena: Arena, truth: Simulation, shares: np.ndarray) -> np.ndarray:
    """The mean distance from the true rank: raw, then adjusted, for each share of the style effects that is quality."""
    adjusted = formatting_fit(arena)
    strengths, style = (part.reindex(adjusted.ratings.index).to_numpy() for part in (truth.strengths, truth.style))
    true = np.array([ranks(pd.Series(strengths + share * style)) for share in shares])
    return np.array([np.abs(true - fit.ranks.to_numpy()).mean(axis=1) for fit in (refit(adjusted), adjusted)])


@dataclass(frozen=True)
class Lookalikes:
    tests: pd.DataFrame  # by world: Pearson's r of the habit with the raw rating, the controlled one and the change
    tiers: pd.DataFrame  # by world: bold's odds change in the bottom, middle and top tier
    errors: pd.DataFrame  # by world: the mean rank error, raw and adjusted

    def results(self) -> Iterator[Result]:
        for prefix, frame, unit in (
            ("habits", self.tests, "correlation"),
            ("tier", self.tiers, "odds_pct"),
            ("rank_error", self.errors, "ranks"),
        ):
            for world, row in frame.iterrows():
                yield from each(f"truth.{world}.{prefix}", row, unit)


@analysis
def lookalikes(arena: Arena) -> Lookalikes:
    """The paper's three tests in each world, on the same models and the same answers."""
    tests, bold, errors = {}, {}, {}
    for name, (sign, quality) in WORLDS.items():
        truth = replace(LARGE, sign=sign).simulate(arena.parameters.seed)
        world = Arena(truth.battles)
        tests[name] = habits(world).pearson
        bold[name] = {tier: found.odds.at["bold", "value"] for tier, found in tiers(world).estimates.items()}
        errors[name] = pd.Series(rank_errors(world, truth, np.array([quality]))[:, 0], ["raw", "adjusted"])
    return Lookalikes(*(pd.DataFrame(columns).T for columns in (tests, bold, errors)))


@dataclass(frozen=True)
class Mixtures:
    """Frames by the percentage of the style effects that is quality."""

    arenas: int
    raw: pd.DataFrame  # the mean rank error: value, low, high
    adjusted: pd.DataFrame
    helps_pct: pd.Series  # arenas in which adjusting brings the ranking closer to the true one
    break_even: float | None  # the percentage at which the two errors cross

    def results(self) -> Iterator[Result]:
        yield from each("truth.mixtures.raw", self.raw, "ranks")
        yield from each("truth.mixtures.adjusted", self.adjusted, "ranks")
        yield from each("truth.mixtures.helps", self.helps_pct, "percent")
        if self.break_even is not None:
            yield Result("truth.mixtures.break_even", self.break_even, "percent")


@analysis
def mixtures(arena: Arena, n_arenas: int) -> Mixtures:
    """From bias to carrier the votes stay the same and only the truth moves, so one fit serves every mixture."""
    truths = (SMALL.simulate((arena.parameters.seed, number)) for number in range(n_arenas))
    raw, adjusted = np.stack([rank_errors(Arena(truth.battles), truth, SHARES) for truth in truths], axis=1)
    percents = np.rint(100 * SHARES).astype(int)

    def mean(errors: np.ndarray) -> pd.DataFrame:
        value, margin = errors.mean(axis=0), stdtrit(n_arenas - 1, 0.975) * errors.std(axis=0, ddof=1) / n_arenas**0.5
        return pd.DataFrame({"value": value, "low": value - margin, "high": value + margin}, percents)

    harm = (adjusted - raw).mean(axis=0)
    after = int(np.argmax(harm > 0))
    crossing = float(np.interp(0, harm[after - 1 : after + 1], percents[after - 1 : after + 1])) if after else None
    helps = pd.Series(100 * (adjusted < raw).mean(axis=0), percents)
    return Mixtures(n_arenas, mean(raw), mean(adjusted), helps, crossing)
