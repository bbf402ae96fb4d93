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


def part_numbers(graph: csr_array) -> np.ndarray:
    """The strongly connected part of each model."""
    return connected_components(graph, connection="strong")[1]


def parts(graph: csr_array) -> list[np.ndarray]:
    """The strongly connected parts, largest first."""
    numbers = part_numbers(graph)
    return sorted((np.flatnonzero(numbers == number) for number in range(numbers.max() + 1)), key=len, reverse=True)


def limits(graph: csr_array) -> np.ndarray:
    """Where each model's strength goes: 0 stays finite, ±inf runs off, and NaN cannot be placed."""
    won, lost = graph.sum(axis=1) > 0, graph.sum(axis=0) > 0
    by_record = np.where(won == lost, np.nan, np.where(won, np.inf, -np.inf))
    largest, *others = parts(graph)
    if others and len(largest) == len(others[0]):
        return by_record
    found = limits_beside(graph, largest)
    return np.where(np.isnan(found), by_record, found)


def limits_beside(graph: csr_array, part: np.ndarray) -> np.ndarray:
    """As `limits`, with this part held finite. A model that no chain of wins leads to or from cannot be placed."""
    found = np.full(graph.shape[0], np.nan)
    found[breadth_first_order(graph, part[0], return_predecessors=False)] = -np.inf
    found[breadth_first_order(graph.T, part[0], return_predecessors=False)] = np.inf
    found[part] = 0
    return found


def widest_limits(graph: csr_array, battles: np.ndarray) -> np.ndarray:
    """`limits_beside` the largest part. Among equals, the one that places most models, then that has most battles.

    All are NaN if two such parts that never met would place as many models as each other.
    """
    found = parts(graph)
    equals = [(limits_beside(graph, part), part) for part in found if len(part) == len(found[0])]
    equals.sort(key=lambda one: (np.isnan(one[0]).sum(), -battles[one[1]].sum()))
    placed = ~np.isnan(equals[0][0])
    rivals = [~np.isnan(limits) for limits, _ in equals[1:]]
    if any(rival.sum() == placed.sum() and not (rival & placed).any() for rival in rivals):
        return np.full(len(placed), np.nan)
    return equals[0][0]


def joining_order(wins: np.ndarray) -> np.ndarray:
    """Each model's place in a line where the next is the one with most wins and losses against those before it."""
    place, won, lost = np.full(len(wins), -1), np.zeros(len(wins)), np.zeros(len(wins))
    model = np.minimum(wins, wins.T).max(axis=1).argmax()
    for position in range(len(wins)):
        place[model] = position
        won, lost = won + wins[:, model], lost + wins[model]
        model = np.where(place < 0, np.minimum(won, lost), -1).argmax()
    return place
