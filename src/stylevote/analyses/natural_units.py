"""A feature's odds restated for a difference that a reader can picture. The model and its verdict are the same."""

import math

import numpy as np
import pandas as pd

from stylevote.features import POSITION
from stylevote.model import Fit
from stylevote.provenance import Provenance

# Each count's noun, and how many of them make a unit where answers differ by that many.
_COUNTS = {
    "headers": ("heading", 1),
    "lists": ("list item", 10),
    "bold": ("bold span", 10),
    "code_blocks": ("code block", 1),
    "emoji": ("emoji", 1),
}


def natural_unit(feature: str, fit: Fit, battles: pd.DataFrame) -> tuple[str, float]:
    """The unit in words, and its size in standard steps. `battles` are those on whose scale the fit is."""
    if feature == POSITION:
        return "being on side A", 1.0
    if fit.specification.contrast != "difference":
        return "one step", 1.0
    scale, values = fit.terms.scales[feature], battles[[f"{feature}_a", f"{feature}_b"]].to_numpy(float)
    widest = np.nanmax(np.abs(values[:, 0] - values[:, 1]))  # a larger unit would be a guess beyond the votes
    if feature == "length" and 0 < (median := np.nanmedian(values)) <= widest:
        unit = f" {Provenance.of(battles).length_unit or ''}".rstrip()
        return f"doubling the median answer of {median:,.0f}{unit}", median / scale.spread
    if feature in _COUNTS:
        noun, size = _COUNTS[feature]
        size = size if size <= widest else 1
        return f"{size} more {noun}{'s' * (size > 1)}", size / scale.spread
    power = 10.0 ** math.floor(math.log10(scale.spread))
    return f"{power:g} more", power / scale.spread
