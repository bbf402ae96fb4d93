"""Simulated judges with known tastes, who all vote on the same answers."""

from collections.abc import Mapping, Sequence
from itertools import permutations
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import expit, ndtr

from stylevote.provenance import Provenance


class Judge(NamedTuple):
    """Tastes are in log-odds."""

    length: float = 0.0  # for 1,000 more characters
    bold: float = 0.0  # for ten more bold spans
    side: float = 0.0  # for being on side A
    own: float = 0.0  # for an answer by the model that has the judge's name
    sharpness: float = 1.0  # what it multiplies the models' strengths by


def simulate_panel(
    judges: Mapping[str, Judge], models: int = 5, prompts: int = 80, seed: int | Sequence[int] = 0
) -> pd.DataFrame:
    """Each judge sees every two answers to each prompt, in both orders. The models are sim-1, sim-2 and so on."""
    random, names = np.random.default_rng(seed), np.array([f"sim-{number + 1}" for number in range(models)])
    strength, habit = random.normal(0, 0.4, (2, models))
    length = 1000 * random.lognormal(habit / 2, 0.4, (prompts, models))
    bold, quality = random.poisson(length / 200).astype(float), random.standard_normal((prompts, models))
    pairs = np.array(list(permutations(range(models), 2)))
    sides, prompt = np.tile(pairs, (prompts, 1)).T, np.repeat(np.arange(prompts), len(pairs))
    shown = {"model": names[sides], "length": length[prompt, sides], "bold": bold[prompt, sides]}
    columns = {f"{name}_{side}": values[at] for name, values in shown.items() for at, side in enumerate("ab")}
    parts = []
    for name, judge in judges.items():
        appeal = (
            judge.sharpness * strength[sides] + judge.length * shown["length"] / 1000 + judge.bold * shown["bold"] / 10
        )
        appeal += judge.own * (shown["model"] == name)
        # An answer's quality goes into the luck, which the judges share, so the stated tastes stay true on average.
        luck = np.subtract(*quality[prompt, sides]) / 2 + random.normal(0, np.sqrt(0.5), len(prompt))
        winner = np.where(ndtr(luck) < expit(np.subtract(*appeal) + judge.side), "model_a", "model_b")
        parts.append(pd.DataFrame(columns | {"winner": winner, "prompt_id": prompt, "judge": name, "voter": name}))
    battles = pd.concat(parts, ignore_index=True)
    return Provenance(name="simulated judges", simulated=True, rows=len(battles)).attach(battles)
