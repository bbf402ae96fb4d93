"""The design cut into small dense blocks, so that many resamples share each pass over the battles.

Battles are sorted so that a block involves few models. Its model columns and its terms then form one narrow matrix
that stays in cache, and a pass is two single-precision matrix products for all resamples at once.
"""

from dataclasses import dataclass

import numpy as np

from stylevote.model.design import Design

_TILE_ROWS = 1024
_MAX_MODELS_IN_BAND = 40
_HESSIANS_IN_CACHE = 6


@dataclass(frozen=True, eq=False)
class _Tile:
    rows: slice
    columns: np.ndarray  # its parameters
    matrix: np.ndarray  # columns × rows
    outcome: np.ndarray  # 2y − 1


class Tiles:
    """Weights come as resamples × battles, in `order`; parameters as resamples × parameters."""

    def __init__(self, design: Design, rows: np.ndarray) -> None:
        bands = max(round(np.sqrt(2 * len(rows) / _TILE_ROWS)), design.n_models // _MAX_MODELS_IN_BAND, 1)
        band_a, band_b = (side[rows] * bands // design.n_models for side in (design.a, design.b))
        cells = np.minimum(band_a, band_b) * bands + np.maximum(band_a, band_b)
        self.order = rows[np.argsort(cells.astype(np.uint16), kind="stable")]
        self.size = design.size
        self._tiles, start = [], 0
        for count in np.bincount(cells):
            edges = np.linspace(start, start + count, -(-count // (2 * _TILE_ROWS)) + 1).astype(int)
            for first, last in zip(edges[:-1], edges[1:], strict=True):
                self._tiles.append(_tile(design.take(self.order[first:last]), slice(first, last)))
            start += count

    def gradients(self, weights: np.ndarray, theta: np.ndarray) -> np.ndarray:
        """Xᵀw(y − σ(Xθ)), through σ(η) = (1 + tanh(η / 2)) / 2, which has the quicker kernel."""
        half, total = (theta / 2).astype(np.float32), np.zeros((self.size, len(weights)))
        for tile in self._tiles:
            residuals = half[:, tile.columns] @ tile.matrix
            np.tanh(residuals, out=residuals)
            residuals -= tile.outcome
            weighted = weights[:, tile.rows].astype(np.float32)
            weighted *= residuals
            total[tile.columns] += tile.matrix @ weighted.T
        return total.T / -2

    def hessians(self, weights: np.ndarray, theta: np.ndarray) -> np.ndarray:
        """XᵀwVX for each resample, with V = σ(1 − σ)."""
        half, total = (theta / 2).astype(np.float32), np.zeros((len(weights), self.size**2))
        for tile in self._tiles:
            curvatures = weights[:, tile.rows] * ((1 - np.tanh(half[:, tile.columns] @ tile.matrix) ** 2) / 4)
            cells = (tile.columns[:, None] * self.size + tile.columns).ravel()
            for first in range(0, len(weights), _HESSIANS_IN_CACHE):
                some = slice(first, first + _HESSIANS_IN_CACHE)
                weighted = (curvatures[some, None] * tile.matrix).reshape(-1, len(tile.outcome))
                total[some, cells] += (weighted @ tile.matrix.T).reshape(-1, len(cells))
        return total.reshape(-1, self.size, self.size)

    def moments(self, weights: np.ndarray, n_terms: int) -> tuple[np.ndarray, np.ndarray]:
        """The weighted sums of each term and of its square."""
        total = np.zeros((2 * n_terms, len(weights)))
        for tile in self._tiles:
            terms = tile.matrix[len(tile.columns) - n_terms :]
            total += np.vstack([terms, terms**2]) @ weights[:, tile.rows].astype(np.float32).T
        return total[:n_terms].T, total[n_terms:].T


def _tile(block: Design, rows: slice) -> _Tile:
    models, local = np.unique(np.concatenate([block.a, block.b]), return_inverse=True)
    matrix, each = np.zeros((len(models) + block.terms.shape[1], len(block)), np.float32), np.arange(len(block))
    matrix[local[: len(block)], each] += 1
    matrix[local[len(block) :], each] -= 1
    matrix[len(models) :] = block.terms.T
    columns = np.concatenate([models, np.arange(block.n_models, block.size)])
    return _Tile(rows, columns, matrix, (2 * block.score - 1).astype(np.float32))
