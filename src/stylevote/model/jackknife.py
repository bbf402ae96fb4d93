"""The cluster jackknife, by one Newton step for each group.

A fit bends towards a group that holds much of the evidence on some term, so that group's residuals are too small and
the ordinary sandwich too narrow. Residuals from the fit without that group are not.
"""

import numpy as np

from stylevote.model.design import anchor
from stylevote.model.solution import Solution

MAX_GROUPS = 100  # each costs a linear solve, and among more of them one seldom holds much of the evidence
_KEPT = 1e-4  # of a group's curvature, so that a parameter that rests on that group alone stays where it is


def left_out_residuals(fit: Solution, groups: np.ndarray) -> np.ndarray:
    """Each battle's residual under the parameters that the other groups give."""
    hessian = anchor(fit.hessian.copy(), fit.design.n_models)
    residuals, curvature = fit.residuals, fit.sample.weights * fit.chances * (1 - fit.chances)
    order = np.argsort(groups.astype(np.uint16), kind="stable")
    for rows in filter(len, np.split(order, np.cumsum(np.bincount(groups))[:-1])):
        part = fit.design.take(rows)
        pull = np.linalg.solve(hessian - (1 - _KEPT) * part.gram(curvature[rows]), part.column_sums(residuals[rows]))
        residuals[rows] += curvature[rows] * part.log_odds(pull)
    return residuals
