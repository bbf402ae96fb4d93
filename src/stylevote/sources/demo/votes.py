"""The demo's voters: Bradley-Terry, linear in the differences between the answers that they saw."""

import numpy as np
import pandas as pd
from scipy.special import expit

from stylevote.features import JOINT

# Log-odds for one unit of A minus B. Per SD of the capped difference they are near the paper's joint estimates.
EFFECTS = dict.fromkeys(JOINT, 0.0) | {
    "headers": 0.015,
    "lists": 0.001,
    "bold": 0.0054,
    "emoji": 0.0094,
    "length": 0.000105,
    "mattr": 2.4,
}


def vote(battles: pd.DataFrame, strengths: pd.Series, rng: np.random.Generator) -> np.ndarray:
    """Whether A wins each battle. A feature that either answer lacks adds nothing to the odds."""
    odds = strengths[battles["model_a"]].to_numpy() - strengths[battles["model_b"]].to_numpy()
    for feature, effect in EFFECTS.items():
        odds += effect * (battles[f"{feature}_a"] - battles[f"{feature}_b"]).fillna(0).to_numpy()
    return rng.random(len(battles)) < expit(odds)
