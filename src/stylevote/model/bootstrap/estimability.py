"""What a resample can no longer estimate: models cut off from the rest, and terms that are constant or separate."""

import numpy as np

from stylevote.model import graph
from stylevote.model.solution import Solution
from stylevote.model.terms import pulls_on_coefficient

_WATCHED_PER_CONDITION = 16


class Estimability:
    """A term needs a battle that pulls it up and one that pulls it down. And if the models can be lined up so that
    each has both beaten and lost to those before it, the win graph is strongly connected.

    A few such battles for each are watched. Nearly every resample holds one of each, and needs no closer look.
    Weights come with the battles in `order`.
    """

    def __init__(self, fit: Solution, order: np.ndarray) -> None:
        self._a, self._b, self._score = a, b, score = fit.design.a[order], fit.design.b[order], fit.design.score[order]
        self._n_models, self._has_models = fit.design.n_models, fit.specification.models
        self._signs = fit.terms.signs.take(order, axis=1)
        pulls = [np.flatnonzero(rows) for signs in self._signs for rows in pulls_on_coefficient(signs, score)]
        if self._has_models:
            place = graph.joining_order(fit.sample.pair_wins + (fit.sample.pair_battles - fit.sample.pair_wins).T)
            later, result = (
                np.maximum(place[a], place[b]).astype(np.uint16),
                np.where(place[a] > place[b], score, 1 - score),
            )
            for pulled in (np.flatnonzero(result > 0), np.flatnonzero(result < 1)):
                counts = np.bincount(later[pulled], minlength=len(place))
                pulls += np.split(pulled[np.argsort(later[pulled], kind="stable")], np.cumsum(counts))[1:-1]
        self._provable = all(map(len, pulls))
        spread = np.linspace(0, 1, _WATCHED_PER_CONDITION, endpoint=False)
        chosen = [rows[(spread * len(rows)).astype(int)] for rows in pulls if len(rows)]
        self._watched = np.array(chosen, int).reshape(-1, _WATCHED_PER_CONDITION).T

    def surely_estimable(self, weights: np.ndarray) -> np.ndarray:
        """For each row of weights."""
        return weights.take(self._watched, axis=1).max(axis=1).all(axis=1) & self._provable

    def limits(self, weights: np.ndarray) -> np.ndarray:
        """Each parameter's limit: 0 where it is finite, else ±inf or NaN. Zeroes the weights of models set aside."""
        models, terms = np.zeros(self._n_models), np.zeros(len(self._signs))
        if self._has_models:
            battles, wins = graph.pair_sums(self._a, self._b, len(models), weights, weights * self._score)
            models = graph.limits(graph.win_graph(battles, wins))
            if not (rated := models == 0).all():
                weights *= rated[self._a] & rated[self._b]
        watched = weights[self._watched[:, : 2 * len(terms)]].any(axis=0).reshape(-1, 2).all(axis=1)
        for term in np.flatnonzero(~watched):
            up, down = (weights[rows].any() for rows in pulls_on_coefficient(self._signs[term], self._score))
            terms[term] = 0 if up and down else np.inf if up else -np.inf if down else np.nan
        return np.r_[models, terms]
