"""Models with no finite maximum-likelihood rating: those that never lost to the others, or never beat them.

The others are fitted without them. Each is then placed by Firth's bias-reduced estimate, and given an exact bound.
"""

from collections.abc import Sequence

import numpy as np
from scipy.special import expit, log_expit, log_ndtr

from stylevote.model import graph, newton
from stylevote.model.design import Design
from stylevote.model.sample import Sample

_MAX_STEPS = 500
_FAR = 100.0  # log-odds


def place(sample: Sample, design: Design, parameters: np.ndarray) -> np.ndarray:
    """The parameters, with each unbounded strength at the maximum of Firth's penalised likelihood given the rest."""
    free, theta = np.flatnonzero(sample.limits), parameters.copy()
    battles = design.take(np.flatnonzero(sample.weights == 0))
    columns = battles.model_columns(np.ones(len(battles)))[:, free]
    for _ in range(_MAX_STEPS):
        chance = expit(battles.log_odds(theta))
        variance = chance * (1 - chance)
        inverse = np.linalg.inv((columns.T @ (columns * variance[:, None])).toarray())
        leverage = variance * (columns * (columns @ inverse)).sum(axis=1)
        # Each battle acts as if it had `leverage` more votes, half of them for each side. Scoring's step is halved,
        # because those votes can double the curvature.
        step = inverse @ (columns.T @ (battles.score - chance + leverage * (0.5 - chance))) / 2
        theta[free] += step / max(np.abs(step).max(), 1)
        if np.abs(step).max() < newton.TOLERANCE:
            break
    return theta


def margins(
    sample: Sample, log_odds: np.ndarray, groupings: Sequence[np.ndarray], critical: float
) -> tuple[np.ndarray, np.ndarray]:
    """How far below and above its estimate each such strength could be, in log-odds. Other models get 0.

    At the bound, a record with no loss (or no win) has the chance of a normal draw beyond `critical`.
    """
    found = {sign: np.where(sample.limits == 0, 0.0, np.inf) for sign in (1, -1)}
    part = graph.part_numbers(sample.win_graph)
    for sign, margin in found.items():
        waiting = set(np.flatnonzero(sample.limits == sign * np.inf).tolist())
        # A model's bound rests on opponents that have one, so work outwards from the finite ratings.
        while usable := {
            model: rows
            for model in waiting
            if len(rows := _battles_of(sample, model, np.isfinite(margin) & (part != part[model])))
        }:
            for model, rows in usable.items():
                opponents, lead = _seen_by(sample, model, rows, log_odds)
                margin[model] = _margin(sign * lead - margin[opponents], rows, groupings, critical)
            waiting -= usable.keys()
        # In a group that never lost to the rest, a model that met only its own group is bounded through that.
        while usable := {x: rows for x in waiting if len(rows := _battles_of(sample, x, np.isfinite(margin)))}:
            for model, rows in usable.items():
                opponents, lead = _seen_by(sample, model, rows, log_odds)
                information = np.sum(expit(lead) * expit(-lead) / _repeats(rows, groupings))
                margin[model] = margin[opponents].max() + critical / np.sqrt(information)
            waiting -= usable.keys()
    return found[1], found[-1]


def lone_margins(sample: Sample, log_odds: np.ndarray, groupings: Sequence[np.ndarray], critical: float) -> list[float]:
    """The same for the reference, where it is the only model with a finite rating: its wins and its losses bound it."""
    (model,) = np.flatnonzero(sample.limits == 0).tolist()
    found = []
    for sign in (1, -1):
        rows = _battles_of(sample, model, sample.limits == -sign * np.inf)
        lead = _seen_by(sample, model, rows, log_odds)[1]
        found.append(_margin(sign * lead, rows, groupings, critical) if len(rows) else np.inf)
    return found


def _battles_of(sample: Sample, model: int, opponents: np.ndarray) -> np.ndarray:
    return np.flatnonzero(((sample.a == model) & opponents[sample.b]) | ((sample.b == model) & opponents[sample.a]))


def _seen_by(sample: Sample, model: int, rows: np.ndarray, log_odds: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Its opponent in each of these battles, and its own log-odds of winning."""
    is_a = sample.a[rows] == model
    return np.where(is_a, sample.b[rows], sample.a[rows]), np.where(is_a, log_odds[rows], -log_odds[rows])


def _margin(leads: np.ndarray, rows: np.ndarray, groupings: Sequence[np.ndarray], critical: float) -> float:
    from scipy.optimize import brentq  # late, because few fits need it and it is slow to import

    repeats = _repeats(rows, groupings)
    return max(brentq(lambda fall: np.sum(log_expit(leads - fall) / repeats) - log_ndtr(-critical), -_FAR, 1e4), 0.0)


def _repeats(rows: np.ndarray, groupings: Sequence[np.ndarray]) -> np.ndarray:
    """Battles that share a voter or a prompt may repeat one opinion, so together they count as one."""
    return np.max([np.ones(len(rows)), *(np.bincount(codes[rows])[codes[rows]] for codes in groupings)], axis=0)
