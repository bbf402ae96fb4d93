"""The bootstrap. A resample is a vector of weights, drawn from its own seed, so any number of cores gives the same."""

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

from stylevote.errors import ParameterError
from stylevote.model import scale
from stylevote.model.draws import Draws, unit_counts
from stylevote.model.fitting import Fit
from stylevote.model.refits import Refits
from stylevote.model.sandwich import resampling_units
from stylevote.model.threads import one_blas_thread

_SMALL_SAMPLE = 40_000  # battles, below which the interpreter's share of a pass calls for larger batches


@one_blas_thread()
def bootstrap(fit: Fit, resamples: int, seed: int, by: str | None) -> Draws:
    if resamples < 1 or seed < 0:
        raise ParameterError(f"A bootstrap needs 1 resample or more and a seed from 0, not {resamples} and {seed}.")
    groups = None if by is None else resampling_units(fit.sample, by)
    refits, n_models = Refits(fit, groups), fit.design.n_models
    # A battle that stands alone is numbered by its place among the weights, which saves reordering them.
    units = np.argsort(refits.order) if groups is None else groups
    n_units, in_order = int(units.max()) + 1, units[refits.order]
    batch = 100 if len(units) < _SMALL_SAMPLE else 50

    def solve(first: int) -> tuple[np.ndarray, np.ndarray]:
        counts = unit_counts(n_units, seed, range(first, min(first + batch, resamples)))
        return refits.solve(counts if groups is None else counts.take(in_order, axis=1))

    solved = Parallel(-1, prefer="threads")(delayed(solve)(first) for first in range(0, resamples, batch))
    theta, spreads = (np.concatenate(part) for part in zip(*solved, strict=True))

    strengths, rated = theta[:, :n_models], np.isfinite(theta[:, :n_models])
    drift = np.where(rated, strengths - fit.parameters[:n_models], 0).sum(axis=1) / np.maximum(rated.sum(axis=1), 1)
    ratings = scale.rating(strengths - drift[:, None])[:, : len(fit.ratings)]
    return Draws(
        pd.DataFrame(ratings, columns=fit.ratings.index),
        pd.DataFrame(theta[:, n_models:] * spreads, columns=fit.coefficients.index),
        seed,
        pd.Series(units, fit.sample.table.index[fit.sample.rows]),
    )
