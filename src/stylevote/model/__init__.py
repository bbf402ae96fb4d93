"""The Bradley-Terry model with style terms: one solver behind every page and command."""

from stylevote.model.cases import Cases, each, fit_within
from stylevote.model.comparison import added_terms, compare
from stylevote.model.fit_result import Fit
from stylevote.model.fitting import fit

__all__ = ["Cases", "Fit", "added_terms", "compare", "each", "fit", "fit_within"]
