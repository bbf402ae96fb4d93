"""What a resample can no longer estimate: models cut off from the rest, and terms that are constant or separate."""

import numpy as np

from stylevote.model import graph
from stylevote.model.fitting import Fit
from stylevote.model.terms import leanings

_WITNESSES = 48


class Survey:
    """Each parameter needs a battle that pulls it up and one that pulls it down.

    A few such battles for each are watched. Nearly every resample holds one of each, and needs no closer look.
    """

    def __init__(self, fit: Fit) -> None:
        self._design = design = fit.design
        self._pooled = fit.specification.pooled
        self._signs = fit.terms.signs
        pulls = [np.flatnonzero(rows) for signs in self._signs for rows in leanings(signs, design.score)]
        if not self._pooled:
            sides, scores = np.concatenate([design.a, design.b]), np.concatenate([design.score, 1 - design.score])
            for pulled in (np.flatnonzero(scores > 0), np.flatnonzero(scores < 1)):
                models = sides[pulled].astype(np.uint16)
                by_model = pulled[np.argsort(models, kind="stable")] % len(design)
                pulls += np.split(by_model, np.cumsum(np.bincount(models))[:-1])
        spread = np.linspace(0, 1, _WITNESSES, endpoint=False)
        self._witnesses = np.array([rows[(spread * len(rows)).astype(int)] for rows in pulls])

    def looks_whole(self, weights: np.ndarray) -> bool:
        return bool(weights[self._witnesses].any(axis=1).all())

    def limits(self, weights: np.ndarray) -> np.ndarray:
        """Each parameter's limit: 0 where it is finite, else ±inf or NaN. Zeroes the weights of models set aside."""
        design, limits = self._design, np.zeros(self._design.size)
        if not self._pooled:
            battles, wins = (
                graph.pair_sums(design.a, design.b, design.n_models, values)
                for values in (weights, weights * design.score)
            )
            limits[: design.n_models] = graph.limits(graph.win_graph(battles, wins))
            rated = limits[: design.n_models] == 0
            if not rated.all():
                weights *= rated[design.a] & rated[design.b]
        watched = weights[self._witnesses[: 2 * len(self._signs)]].any(axis=1).reshape(-1, 2).all(axis=1)
        for term in np.flatnonzero(~watched):
            up, down = (weights[rows].any() for rows in leanings(self._signs[term], design.score))
            limits[design.n_models + term] = 0 if up and down else np.inf if up else -np.inf if down else np.nan
        return limits
