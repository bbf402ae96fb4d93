"""A fit solved again with the authors' optimiser."""

from dataclasses import replace

import numpy as np
from scipy.sparse import hstack

from stylevote.errors import NotEstimable
from stylevote.model import Fit


def stopped_early(fit: Fit) -> Fit:
    """The same design, solved by scikit-learn's L-BFGS with no penalty, no intercept and its own stopping rule."""
    from sklearn.linear_model import LogisticRegression

    design = fit.design.take(np.flatnonzero(fit.sample.weights))
    if design.score.min(initial=1) == 1 or design.score.max() == 0:
        raise NotEstimable("One side wins every battle here, and the authors' optimiser cannot fit such a table.")
    # Sparse storage changes the cost of a step, and not the steps.
    matrix = hstack([design.model_columns(np.ones(len(design))), design.terms], format="csr")
    won, lost = np.flatnonzero(design.score > 0), np.flatnonzero(design.score < 1)  # a tie is half of each
    labels, weights = np.repeat([1, 0], [len(won), len(lost)]), np.r_[design.score[won], 1 - design.score[lost]]
    solver = LogisticRegression(C=np.inf, fit_intercept=False, max_iter=5000)
    parameters = solver.fit(matrix[np.r_[won, lost]], labels, sample_weight=weights).coef_[0]
    strengths, finite = parameters[: design.n_models], fit.sample.limits == 0
    strengths[:] = np.where(finite, strengths - strengths[finite].mean(), fit.parameters[: design.n_models])
    return replace(fit, parameters=parameters)
