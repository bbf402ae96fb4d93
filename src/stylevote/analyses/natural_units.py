"""A feature's odds for a difference between two answers that a reader can picture."""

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
_ENDS = ["log_odds", "low", "high"]


def per_natural_unit(fit: Fit, estimates: pd.DataFrame, battles: pd.DataFrame) -> pd.DataFrame:
    """The fit's `estimates`, in log-odds, restated for a `unit`. `battles` are those on whose scale the fit is."""
    units = pd.DataFrame(
        [_unit(feature, fit, battles) for feature in estimates.index], estimates.index, ["unit", "steps"]
    )
    table = estimates[_ENDS].mul(units["steps"], axis=0).assign(unit=units["unit"])
    if "length" in table.index and fit.specification.contrast == "difference":
        # A doubling is no fixed number of characters, so it needs a fit of its own.
        fitted = fit.battles
        doublings = {side: np.log2(1 + fitted[side].clip(lower=0)) for side in ("length_a", "length_b")}
        logged = fit.refit(fitted.assign(**doublings), scale=None)
        if "length" in logged.terms.names:
            row = logged.summary(terms="length", unit="log_odds").loc["length"]
            table.loc["length"] = [*row[_ENDS] / row["step"], DOUBLING]
    return table


def _unit(feature: str, fit: Fit, battles: pd.DataFrame) -> tuple[str, float]:
    """In words, and in standard steps."""
    if feature == POSITION:
        return "side A", 1.0
    if fit.specification.contrast != "difference":
        return "step", 1.0
    step = fit.terms.scales[feature].spread
    if feature in _COUNTS:
        noun, size = _COUNTS[feature]
        if size > (battles[f"{feature}_a"] - battles[f"{feature}_b"]).abs().max():
            size = 1  # a larger unit would be a guess beyond the votes
        return f"{size} {noun}{'s' * (size > 1)}", size / step
    power = 10.0 ** math.floor(math.log10(step))
    return f"{power:g} more", power / step
