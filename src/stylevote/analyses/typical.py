"""Section 3: what one standard deviation of each contrast amounts to."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from stylevote.analyses.arena import Arena, analysis
from stylevote.analyses.results import Result, each
from stylevote.errors import NotEstimable
from stylevote.features import JOINT
from stylevote.model.contrasts import Scale


@dataclass(frozen=True)
class Typical:
    table: pd.DataFrame  # by feature: median, differs_pct, spread, capped_spread

    def results(self) -> Iterator[Result]:
        yield from each("contrast.sd", self.table["spread"], "feature")
        yield from each("contrast.capped_sd", self.table["capped_spread"], "feature")


@analysis
def typical(arena: Arena) -> Typical:
    rows = {}
    for name in arena.available(JOINT):
        sides = np.array([arena.votes.numbers(f"{name}_{side}") for side in "ab"])
        a, b = sides[:, np.isfinite(sides).all(axis=0)]
        if len(a):
            spreads = [Scale.learn(a - b, cap=cap, centre=arena.rules.centre).spread for cap in (False, True)]
            rows[name] = [np.median([a, b]), 100 * np.mean(a != b), *spreads]
    if not rows:
        raise NotEstimable("No battle that counts has a feature on both sides.")
    return Typical(pd.DataFrame(rows, ["median", "differs_pct", "spread", "capped_spread"]).T)
