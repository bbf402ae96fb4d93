"""The bootstrap. A resample is a vector of weights, drawn from its own seed, so any number of cores gives the same."""

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from threadpoolctl import threadpool_limits

from stylevote.errors import ParameterError
from stylevote.model import scale
from stylevote.model.draws import Draws, unit_counts
from stylevote.model.fitting import Fit
from stylevote.model.refits import Refits
from stylevote.model.sandwich import resampling_units

_BATCH = 50
_HESSIAN_CELLS_IN_BATCH = 2**23


def bootstrap(fit: Fit, resamples: int, seed: int, by: str | None) -> Draws:
    if resamples < 1:
        raise ParameterError(f"A bootstrap needs at least one resample, not {resamples}.")
    units = resampling_units(fit.sample, by)
    n_units, n_models = int(units.max()) + 1, fit.design.n_models
    batch = int(np.clip(_HESSIAN_CELLS_IN_BATCH // fit.design.size**2, 1, _BATCH))

    def solve(first: int) -> tuple[np.ndarray, np.ndarray]:
        counts = np.array([unit_counts(n_units, seed, index) for index in range(first, min(first + batch, resamples))])
        return refits.solve(counts if by is None else counts.take(units, axis=1))

    with threadpool_limits(1, "blas"):  # the products are small: a thread for each batch does better
        refits = Refits(fit, units)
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
