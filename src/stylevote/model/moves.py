"""How much of each model's move comes from each feature."""

import numpy as np
import pandas as pd

from stylevote.model.design import anchor
from stylevote.model.fitting import Fit
from stylevote.model.scale import POINTS_PER_LOG_ODDS


def split_moves(raw: Fit, adjusted: Fit) -> pd.DataFrame:
    """Rating points by model and feature. Each row sums exactly to the adjusted rating minus the raw one.

    Both fits give each model its observed wins, so Mᵀ(p − p_raw) = 0. With V the slope of the logistic curve between
    the two fits, that is MᵀV(MΔβ + Zγ) = 0, and Δβ = −(MᵀVM)⁻¹MᵀVZγ has one part for each feature.
    """
    gap = adjusted.log_odds - raw.log_odds
    tangent = raw.chances * (1 - raw.chances)
    slope = np.divide(adjusted.chances - raw.chances, gap, out=tangent, where=np.abs(gap) > 1e-7)
    n_models, gram = adjusted.design.n_models, adjusted.design.gram(slope)
    shifts = np.linalg.solve(anchor(gram, n_models)[:n_models, :n_models], gram[:n_models, n_models:])
    points = -POINTS_PER_LOG_ODDS * shifts * adjusted.coefficients.to_numpy()
    return pd.DataFrame(points, adjusted.ratings.index, adjusted.coefficients.index)
