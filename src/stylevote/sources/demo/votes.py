"""The demo's voters: Bradley-Terry, linear in the differences between the answers that they saw."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import expit

from stylevote.features import JOINT

# Each estimate that is significant in the paper's joint model: its odds change in percent, and the difference of A
# minus B that earns it. That is near one SD of the demo's differences, set so that capped fits find the estimate.
ESTIMATES = {
    "headers": (6.8, 3.0),
    "bold": (11.0, 9.2),
    "code_blocks": (2.4, 0.31),
    "emoji": (3.3, 2.1),
    "length": (8.3, 950),
    "cli": (3.4, 2.2),
    "ttr": (-26.3, 0.165),
    "mattr": (16.8, 0.097),
    "long_sent_ratio": (-3.6, 0.077),
}
# Those that differ significantly with depth there take these odds changes instead.
BY_DEPTH = {"single": {"headers": 8.6, "bold": 15.8}, "multi": {"headers": 3.5, "bold": 3.1}}


@dataclass(frozen=True)
class Planted:
    """The voters' rule. Every effect is in log-odds for one unit of A minus B, for each feature of `JOINT`."""

    strengths: pd.Series  # by model, in log-odds, with mean 0
    single: dict[str, float]  # the effects in battles of one turn
    multi: dict[str, float]  # and in those of several

    def overall(self, battles: pd.DataFrame) -> dict[str, float]:
        """What a fit of these battles with one slope for all depths aims at, to first order.

        It is the mean of a feature's two effects, each weighted by the information that its battles hold on the slope.
        """
        chance, is_multi = expit(self.log_odds(battles)), battles["turns"].to_numpy() > 1
        effects = {}
        for feature in JOINT:
            information = chance * (1 - chance) * _difference(battles, feature) ** 2
            effects[feature] = self._blend(feature, information[is_multi].sum() / (information.sum() or 1))
        return effects

    def log_odds(self, battles: pd.DataFrame) -> np.ndarray:
        """That A wins each battle."""
        odds = self.strengths[battles["model_a"]].to_numpy() - self.strengths[battles["model_b"]].to_numpy()
        is_multi = battles["turns"].to_numpy() > 1
        for feature in JOINT:
            odds += np.where(is_multi, self.multi[feature], self.single[feature]) * _difference(battles, feature)
        return odds

    def vote(self, battles: pd.DataFrame, rng: np.random.Generator) -> np.ndarray:
        """Whether A wins each battle."""
        return rng.random(len(battles)) < expit(self.log_odds(battles))

    def _blend(self, feature: str, multi_weight: float) -> float:
        return float(self.single[feature] + multi_weight * (self.multi[feature] - self.single[feature]))


def plant(strengths: pd.Series) -> Planted:
    return Planted(strengths, _per_unit("single"), _per_unit("multi"))


def _per_unit(depth: str) -> dict[str, float]:
    return dict.fromkeys(JOINT, 0.0) | {
        feature: float(np.log1p(BY_DEPTH[depth].get(feature, percent) / 100) / step)
        for feature, (percent, step) in ESTIMATES.items()
    }


def _difference(battles: pd.DataFrame, feature: str) -> np.ndarray:
    """A feature that either answer lacks adds nothing to the odds."""
    return np.nan_to_num(battles[f"{feature}_a"].to_numpy() - battles[f"{feature}_b"].to_numpy())
