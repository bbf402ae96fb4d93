"""The Bradley-Terry model with style terms: one solver behind every analysis."""

from stylevote.model.fitting import Fit, fit, fit_sample
from stylevote.model.specification import RULES, Specification

__all__ = ["RULES", "Fit", "Specification", "fit", "fit_sample"]
