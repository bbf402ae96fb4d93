"""The design matrix, with its model columns kept sparse."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from stylevote.cache import array_digest
from stylevote.model.graph import pair_sums
from stylevote.model.threads import one_blas_thread

_VALUES_IN_CACHE = 40_000


@dataclass(frozen=True, eq=False)
class Design:
    """A row per battle: +1 for model A, -1 for model B, then the terms. Parameters are the strengths, then γ."""

    a: np.ndarray
    b: np.ndarray
    n_models: int
    terms: np.ndarray  # battles × terms
    score: np.ndarray

    def __len__(self) -> int:
        return len(self.score)

    @property
    def size(self) -> int:
        return self.n_models + self.terms.shape[1]

    @cached_property
    def digest(self) -> str:
        """A key for the cache. Whatever choice shapes a model shapes its design, so the key can leave none out."""
        return f"{self.n_models}-{array_digest(self.a, self.b, self.terms, self.score)}"

    def take(self, rows: np.ndarray | slice) -> "Design":
        return Design(self.a[rows], self.b[rows], self.n_models, self.terms[rows], self.score[rows])

    def with_terms(self, more: np.ndarray) -> "Design":
        return replace(self, terms=np.hstack([self.terms, more])) if more.size else self

    @cached_property
    def _signs(self) -> csr_array:
        columns = np.stack([self.a, self.b], axis=1, dtype=np.int32).ravel()
        starts = np.arange(0, len(columns) + 1, 2, dtype=np.int32)
        return csr_array((np.tile([1.0, -1.0], len(self)), columns, starts), (len(self), self.n_models))

    def model_columns(self, weights: np.ndarray) -> csr_array:
        """The model columns, each row times its weight."""
        signs, values = self._signs, np.empty(2 * len(self))
        values[::2] = weights
        np.negative(weights, out=values[1::2])
        return csr_array((values, signs.indices.copy(), signs.indptr), signs.shape)  # SciPy may sort them in place

    def log_odds(self, parameters: np.ndarray) -> np.ndarray:
        """Xθ. For a matrix of parameters, a column for each of its columns."""
        return self._signs @ parameters[: self.n_models] + self.terms @ parameters[self.n_models :]

    def column_sums(self, weights: np.ndarray) -> np.ndarray:
        """Xᵀw."""
        return np.concatenate([weights @ self._signs, weights @ self.terms])

    @one_blas_thread()
    def gram(self, weights: np.ndarray) -> np.ndarray:
        """XᵀWX."""
        models, terms = slice(self.n_models), slice(self.n_models, None)
        gram, (pairs,) = np.zeros((self.size, self.size)), pair_sums(self.a, self.b, self.n_models, -weights)
        np.add(pairs, pairs.T, out=gram[models, models])
        np.fill_diagonal(gram, gram.diagonal() - gram.sum(axis=0))
        if self.terms.size:
            gram[models, terms] = self.model_columns(weights).T @ self.terms
            gram[terms, models] = gram[models, terms].T
            for start in range(0, len(self), step := max(_VALUES_IN_CACHE // self.terms.shape[1], 1024)):
                block = self.terms[start : start + step]
                gram[terms, terms] += (block.T * weights[start : start + step]) @ block
        return gram


def anchor(hessian: np.ndarray, n_models: int) -> np.ndarray:
    """Strengths are known only up to a constant. Add curvature along it, in place, so that steps keep their mean."""
    block = hessian[:n_models, :n_models]
    block += (np.trace(block) or 1.0) / n_models**2
    return hessian
