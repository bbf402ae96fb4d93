"""What a reader must know before trusting a fit. Every page and command takes its sentences from here."""

import pandas as pd

from stylevote.model.clusters import Clusters
from stylevote.model.solution import Solution
from stylevote.model.specification import MIN_SHARE, SPARSE_BELOW

_THIN_SUPPORT = 0.9  # of the resamples
_MOST_NAMED = 6


def fit_cautions(fit: Solution, clusters: Clusters) -> list[str]:
    cautions = []
    if fit.sample.share < MIN_SHARE:
        cautions.append(f"This fit rests on only {fit.sample.share:.0%} of the votes.")
    left_out, features = fit.terms.left_out, fit.specification.features
    cautions += [f"`{name}` is left out: {reason}." for name, reason in left_out.items() if name in features]
    if derived := [name for name in left_out if name not in features]:
        cautions.append(f"These terms have no estimate: {_some(derived)}.")
    if fit.terms.names and fit.battles_per_parameter < SPARSE_BELOW:
        cautions.append("There are so few battles for each model that the estimates are likely to be too large.")
    for unit, count in clusters.too_few.items():
        cautions.append(f"With so few {unit} ({count}), the intervals hold for these {unit} only.")
    if fit.terms.names and (fit.sample.score == 0.5).any():
        cautions.append(
            "Ties count as half a win, which pulls the odds towards zero. The paper drops ties, so its odds are not "
            "comparable with these."
        )
    return cautions


def resampling_cautions(support: pd.Series, resamples: int, *, all_failed: bool) -> list[str]:
    """`support` is the share of the resamples that gave each estimate a value.

    `all_failed` says that the estimates were corrected for their number, and that none stayed significant.
    """
    cautions = []
    if len(thin := support.index[support < _THIN_SUPPORT]):
        names = [" ".join(map(str, row)) if isinstance(row, tuple) else row for row in thin]
        cautions.append(f"For {_some(names)}, the interval rests on fewer than {_THIN_SUPPORT:.0%} of the resamples.")
    # No p-value is below 2 / (B + 1), and the correction multiplies the smallest by the number of tests.
    if all_failed and resamples + 1 < (needed := 40 * len(support)):
        cautions.append(
            f"With {resamples:,} resamples, one strong association among {len(support)} tests can fail the correction. "
            f"Set `n_bootstrap` to {needed} or more to rule that out."
        )
    return cautions


def _some(names: list[str]) -> str:
    more = len(names) - _MOST_NAMED
    return ", ".join(names[:_MOST_NAMED]) + (f" and {more} more" if more > 0 else "")
