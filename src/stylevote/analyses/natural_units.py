"""A difference between two answers that a reader can picture. Odds restated for it come from the same fit."""

import math

import numpy as np
import pandas as pd

from stylevote.features import POSITION
from stylevote.model import Fit

DOUBLING = "doubling"
# Each count's noun, and how many of them make a unit where answers differ by that many.
_COUNTS = {
    "headers": ("heading", 1),
    "lists": ("list item", 10),
    "bold": ("bold span", 10),
    "code_blocks": ("code block", 1),
    "emoji": ("emoji", 1),
}


def natural_unit(feature: str, fit: Fit, battles: pd.DataFrame) -> tuple[str, float]:
    """The unit in words, and its size in the feature's own terms. `battles` are those on whose scale the fit is."""
    if feature == POSITION:
        return "side A", 1.0
    step = fit.terms.scales[feature].spread
    if fit.specification.contrast != "difference":
        return "step", step
    values = battles[[f"{feature}_a", f"{feature}_b"]].to_numpy(float)
    widest = np.nanmax(np.abs(values[:, 0] - values[:, 1]))  # a larger unit would be a guess beyond the votes
    # From the median over √2 to the median times √2: a doubling in the middle of the answers.
    if feature == "length" and 0 < (doubling := np.nanmedian(values) / math.sqrt(2)) <= widest:
        return DOUBLING, doubling
    if feature in _COUNTS:
        noun, size = _COUNTS[feature]
        size = size if size <= widest else 1
        return f"{size} {noun}{'s' * (size > 1)}", size
    power = 10.0 ** math.floor(math.log10(step))
    return f"{power:g} more", power
