"""The design cut into small dense blocks, so that many resamples share each pass over the battles.

Battles are sorted so that a block involves few models. Its model columns and its terms then form one narrow matrix
that stays in cache, and a pass is two single-precision matrix products for all resamples at once.
"""

from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from stylevote.model.design import Design

_TILE_ROWS = 1024
_MAX_MODELS_IN_BAND = 40


def tile_order(design: Design) -> np.ndarray:
    """The battles, sorted by the bands of models that meet in them. The terms play no part."""
    return np.argsort(_band_pairs(design), kind="stable")


def _band_pairs(design: Design) -> np.ndarray:
    bands = max(round(np.sqrt(2 * len(design) / _TILE_ROWS)), design.n_models // _MAX_MODELS_IN_BAND, 1)
    band_a, band_b = (side * bands // design.n_models for side in (design.a, design.b))
    return (np.minimum(band_a, band_b) * bands + np.maximum(band_a, band_b)).astype(np.uint16)


@dataclass(frozen=True, eq=False)
class _Tile:
    rows: slice
    columns: np.ndarray  # its parameters
    matrix: np.ndarray  # columns × rows
    outcome: np.ndarray  # 2y − 1


class FirstPass(NamedTuple):
    """What each resample looks like from the full sample's optimum."""

    gradients: np.ndarray
    curvatures: np.ndarray  # the diagonal of the Hessian
    moments: np.ndarray  # the weighted sums of each term, then of its square


class Tiles:
    """Weights come as resamples × battles, in `tile_order`; parameters as resamples × parameters."""

    def __init__(self, design: Design, order: np.ndarray) -> None:
        self._size, self._n_terms = design.size, design.terms.shape[1]
        self._tiles, start = [], 0
        for count in np.bincount(_band_pairs(design)):
            edges = np.linspace(start, start + count, -(-count // (2 * _TILE_ROWS)) + 1).astype(int)
            self._tiles += [
                _tile(design.take(order[first:last]), slice(first, last)) for first, last in pairwise(edges)
            ]
            start += count

    def first_pass(self, weights: np.ndarray, theta: np.ndarray, *, moments: bool) -> FirstPass:
        """With one θ for all resamples, every sum is linear in the weights: a single product gives them all."""
        half, sums = (theta / 2).astype(np.float32), np.zeros((2, self._size, len(weights)))
        totals = np.zeros((2 * self._n_terms * moments, len(weights)))
        for tile in self._tiles:
            width, lean = len(tile.columns), np.tanh(half[tile.columns] @ tile.matrix)
            squares = tile.matrix**2
            parts = [tile.matrix * ((tile.outcome - lean) / 2), squares * ((1 - lean**2) / 4)]
            parts += [tile.matrix[width - self._n_terms :], squares[width - self._n_terms :]] * moments
            found = np.vstack(parts) @ weights[:, tile.rows].astype(np.float32).T
            sums[:, tile.columns] += found[: 2 * width].reshape(2, width, -1)
            totals += found[2 * width :]
        return FirstPass(sums[0].T, sums[1].T, totals.T)

    def gradients(self, weights: np.ndarray, theta: np.ndarray) -> np.ndarray:
        """Xᵀw(y − σ(Xθ)), through σ(η) = (1 + tanh(η / 2)) / 2, which has the quicker kernel."""
        half, total = (theta / 2).astype(np.float32), np.zeros((self._size, len(weights)))
        for tile in self._tiles:
            residuals = half[:, tile.columns] @ tile.matrix
            np.tanh(residuals, out=residuals)
            residuals -= tile.outcome
            residuals *= weights[:, tile.rows]
            total[tile.columns] += tile.matrix @ residuals.T
        return total.T / -2


def _tile(block: Design, rows: slice) -> _Tile:
    models = np.flatnonzero(np.bincount(np.concatenate([block.a, block.b])))
    matrix, each = np.zeros((len(models) + block.terms.shape[1], len(block)), np.float32), np.arange(len(block))
    matrix[models.searchsorted(block.a), each] += 1
    matrix[models.searchsorted(block.b), each] -= 1
    matrix[len(models) :] = block.terms.T
    columns = np.concatenate([models, np.arange(block.n_models, block.size)])
    return _Tile(rows, columns, matrix, (2 * block.score - 1).astype(np.float32))
