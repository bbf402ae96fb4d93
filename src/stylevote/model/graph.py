"""Which models have a finite rating: those in the largest strongly connected part of the win graph."""

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import breadth_first_order, connected_components


def pair_sums(a: np.ndarray, b: np.ndarray, n_models: int, values: np.ndarray | None) -> np.ndarray:
    """A square matrix: the sum of `values`, or the count, over the battles of each (A, B)."""
    return np.bincount(a * n_models + b, values, n_models**2).reshape(n_models, n_models)


def win_graph(battles: np.ndarray, wins: np.ndarray) -> csr_array:
    """An edge from each model to those that it beat or tied, given the pair sums of battles and of A's wins."""
    return csr_array((wins > 0) | (battles > wins).T)


def parts(graph: csr_array) -> list[np.ndarray]:
    """The strongly connected parts, largest first."""
    count, labels = connected_components(graph, connection="strong")
    return sorted((np.flatnonzero(labels == label) for label in range(count)), key=len, reverse=True)


def limits(graph: csr_array) -> np.ndarray:
    """Where each model's strength goes: 0 stays finite, ±inf runs off, and NaN cannot be placed."""
    won, lost = graph.sum(axis=1) > 0, graph.sum(axis=0) > 0
    found = np.where(won == lost, np.nan, np.where(won, np.inf, -np.inf))
    largest, *others = parts(graph)
    if not others or len(largest) > len(others[0]):
        found[breadth_first_order(graph, largest[0], return_predecessors=False)] = -np.inf
        found[breadth_first_order(graph.T, largest[0], return_predecessors=False)] = np.inf
        found[largest] = 0
    return found
