"""Which models have a finite rating: those in the largest strongly connected part of the win graph."""

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import breadth_first_order, connected_components


def pair_sums(a: np.ndarray, b: np.ndarray, n_models: int, *values: np.ndarray | None) -> list[np.ndarray]:
    """Square matrices: the sum of each of `values`, or for `None` the count, over the battles of each (A, B)."""
    pairs = a * n_models + b
    return [np.bincount(pairs, summed, n_models**2).reshape(n_models, n_models) for summed in values]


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


def joining_order(wins: np.ndarray) -> np.ndarray:
    """Each model's place in a line where the next is the one with most wins and losses against those before it."""
    place, won, lost = np.full(len(wins), -1), np.zeros(len(wins)), np.zeros(len(wins))
    model = np.minimum(wins, wins.T).max(axis=1).argmax()
    for position in range(len(wins)):
        place[model] = position
        won, lost = won + wins[:, model], lost + wins[model]
        model = np.where(place < 0, np.minimum(won, lost), -1).argmax()
    return place
