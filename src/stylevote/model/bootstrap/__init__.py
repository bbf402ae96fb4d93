"""The bootstrap. A resample is a vector of weights, drawn from its own seed, so any number of cores gives the same."""

import math

import numpy as np
import pandas as pd

from stylevote.cache import array_digest, cached
from stylevote.errors import ParameterError
from stylevote.model import scale
from stylevote.model.bootstrap.draws import Draws, percentile_intervals, unit_counts
from stylevote.model.bootstrap.refits import Refits
from stylevote.model.bootstrap.tiles import tile_order
from stylevote.model.solution import Solution
from stylevote.model.threads import one_blas_thread

__all__ = ["Draws", "bootstrap", "percentile_intervals"]

# The more resamples share a pass over the battles, the less Python's overhead counts. But each needs its weights.
_BATCH = 50, 125  # the fewest resamples, and the most
_WEIGHTS_IN_BATCH = 20_000_000


def bootstrap(fit: Solution, resamples: int, seed: int, groups: np.ndarray | None) -> Draws:
    """Refit on resamples of the battles or, given each battle's group as a code from 0, of whole groups."""
    if resamples < 1 or seed < 0:
        raise ParameterError(f"A bootstrap needs 1 resample or more and a seed from 0, not {resamples} and {seed}.")
    # A battle that stands alone is numbered by its place among the weights, which saves reordering them.
    units = np.argsort(tile_order(fit.design)) if groups is None else groups
    key = [fit.design.digest, array_digest(fit.terms.signs, units), repr(fit.specification), int(resamples), int(seed)]
    theta = cached("resamples", key, lambda: _refit(fit, groups, resamples, seed), code=("model",))

    n_models = fit.design.n_models
    strengths, rated = theta[:, :n_models], np.isfinite(theta[:, :n_models])
    drift = np.where(rated, strengths - fit.parameters[:n_models], 0).sum(axis=1) / np.maximum(rated.sum(axis=1), 1)
    return Draws(
        pd.DataFrame(scale.rating(strengths - drift[:, None])[:, : len(fit.ratings)], columns=fit.ratings.index),
        pd.DataFrame(theta[:, n_models:], columns=fit.coefficients.index),
        seed,
        pd.Series(units, fit.sample.table.index[fit.sample.rows]),
    )


@one_blas_thread()
def _refit(fit: Solution, groups: np.ndarray | None, resamples: int, seed: int) -> np.ndarray:
    """The parameters of each resample, with γ on that resample's own scale unless the fit shares one."""
    from joblib import Parallel, delayed  # late, because the commands never resample

    refits = Refits(fit, groups)
    n_units = len(fit.design) if groups is None else int(groups.max()) + 1
    size = np.clip(_WEIGHTS_IN_BATCH // len(fit.design), *_BATCH)
    batches = np.array_split(np.arange(resamples), math.ceil(resamples / size))

    def solve(batch: np.ndarray) -> np.ndarray:
        counts = unit_counts(n_units, seed, batch.tolist())
        theta, spreads = refits.solve(counts if groups is None else counts.take(groups[refits.order], axis=1))
        theta[:, fit.design.n_models :] *= spreads
        return theta

    return np.concatenate(Parallel(-1, prefer="threads")(map(delayed(solve), batches)))
