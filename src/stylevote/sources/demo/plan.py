"""Who meets whom in the demo, about what, for how long, and what goes wrong: a row for each conversation."""

import numpy as np
import pandas as pd

from stylevote.sources.demo import words
from stylevote.sources.demo.roster import WEEKS

_START = np.datetime64("2024-10-07", "s")  # a Monday
_WEEK = 7 * 24 * 3600
_MODES = {"random": 71.8, "custom": 18.7, "big-vs-small": 7.7, "small-models": 1.8}
_TIES = 0.05
# Conversations that give no battle under the `paper` method, for each one that does.
_LOSSES = {"unvoted": 0.04, "foreign": 0.01, "blank": 0.003, "cut": 0.002}
_BARRED = 20.0  # a penalty on a log-weight, so large that the model is drawn only if no other is available


def plan_conversations(roster: pd.DataFrame, battles: int, rng: np.random.Generator) -> pd.DataFrame:
    sizes = [battles, *(round(share * battles) for share in _LOSSES.values())]
    fate = rng.permutation(np.repeat(["battle", *_LOSSES], sizes))
    count = len(fate)

    def draw(weights: list[float]) -> np.ndarray:
        return rng.choice(len(weights), count, p=np.divide(weights, sum(weights)))

    def more_turns(share: float, stopping: float) -> np.ndarray:
        return (rng.random(count) < share) * rng.geometric(stopping, count)

    second = rng.integers(WEEKS * _WEEK, size=count)
    mode = np.array(list(_MODES))[draw(list(_MODES.values()))]
    model_a, model_b = _pairs(roster, second / _WEEK, mode, rng)
    vote_turn = more_turns(0.113, 0.36) * (fate != "blank")
    return pd.DataFrame(
        {
            "fate": fate,
            "timestamp": _START + second,
            "mode": mode,
            "model_a": model_a,
            "model_b": model_b,
            "topic": draw([weight for weight, _ in words.TOPICS.values()]),
            "request": draw(list(words.REQUESTS.values())),
            "vote_turn": vote_turn,
            "turns": vote_turn + 1 + more_turns(0.112, 0.65),
            "tie": rng.random(count) < _TIES,
            "system": rng.random(count) < 0.05,
            # What the prompt asks of both answers: their size, in logarithms, and their layout.
            "size": rng.normal(0, 0.5, count) - 2.6 * (rng.random(count) < 0.01),
            "layout": rng.normal(0, 0.7, count),
        }
    )


def _pairs(roster: pd.DataFrame, week: np.ndarray, mode: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Two different models for each conversation, drawn by weight among those that play in its week and mode."""
    first_week, last_week, large, exposure, strength = (
        roster[name].to_numpy() for name in ("first_week", "last_week", "large", "exposure", "strength")
    )
    week, mode = week[:, None], mode[:, None]
    weight = exposure + strength * (mode == "custom")
    weight -= 2 * _BARRED * ((week < first_week) | (week > last_week)) + _BARRED * (large & (mode == "small-models"))
    weight += rng.gumbel(size=weight.shape)
    mixed = _BARRED * (mode == "big-vs-small")
    one = (weight + mixed * large).argmax(axis=1)
    weight[np.arange(len(one)), one] = -np.inf
    other = (weight - mixed * large).argmax(axis=1)
    return rng.permuted([one, other], axis=0)
