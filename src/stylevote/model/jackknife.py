"""The cluster jackknife, by one Newton step for each group.

A fit bends towards a group that holds much of the evidence on some term, so that group's residuals are too small and
the ordinary sandwich too narrow. Residuals from the fit without that group are not.
"""

import numpy as np

from stylevote.model.design import anchor
from stylevote.model.solution import Solution

MAX_GROUPS = 100  # each costs a linear solve, and among more of them one seldom holds much of the evidence
_LARGE = 0.2  # of the battles
_KEPT = 1e-4  # of a group's curvature, so that a parameter that rests on that group alone stays where it is


def left_out_residuals(fit: Solution, groups: np.ndarray, count: int) -> np.ndarray:
    """Each battle's residual under the parameters that the other groups give.

    Where the `count` of groups is over `MAX_GROUPS`, only a group with a large share of the battles is left out.
    """
    hessian = anchor(fit.hessian.copy(), fit.design.n_models)
    residuals, curvature = fit.residuals, fit.sample.weights * fit.chances * (1 - fit.chances)
    sizes = np.bincount(groups)
    for group in np.flatnonzero(sizes > (0 if count <= MAX_GROUPS else _LARGE * len(groups))):
        rows = np.flatnonzero(groups == group)
        part = fit.design.take(rows)
        pull = np.linalg.solve(hessian - (1 - _KEPT) * part.gram(curvature[rows]), part.column_sums(residuals[rows]))
        residuals[rows] += curvature[rows] * part.log_odds(pull)
    return residuals
