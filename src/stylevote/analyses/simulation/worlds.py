"""Simulated battle tables without text, whose true strengths and style effects are known."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import expit, ndtr

from stylevote.features import FORMATTING, paired_features
from stylevote.provenance import Provenance


class _Trait(NamedTuple):
    """A log-normal feature. Formatting counts are Poisson around it."""

    median: float
    spread: float  # of its logarithm
    loading: float  # its correlation with the answer's overall polish
    effect: float  # log-odds for one unit


_TRAITS = {
    "headers": _Trait(1.5, 0.9, 0.7, 0.025),
    "lists": _Trait(7, 0.8, 0.7, 0.007),
    "bold": _Trait(7, 1.0, 0.8, 0.011),
    "code_blocks": _Trait(0.1, 1.2, 0.2, 0.0),
    "emoji": _Trait(0.3, 1.3, 0.4, 0.015),
    "length": _Trait(690, 0.8, 0.7, 0.0001),
    "rel": _Trait(55, 0.2, -0.2, 0.0),
    "cli": _Trait(14, 0.2, 0.4, 0.01),
    "fkg": _Trait(11, 0.25, 0.2, -0.005),
    "ttr": _Trait(0.5, 0.15, -0.6, -0.8),
    "mattr": _Trait(0.8, 0.04, 0.3, 2.5),
    "asl": _Trait(20, 0.4, 0.2, 0.0),
    "long_sent_ratio": _Trait(0.15, 0.35, 0.2, 0.0),
}
_HABIT_SHARE = 0.5  # of the variance in polish, that lies between models
_STRENGTH_SPREAD = 0.3  # log-odds
_UNEVENNESS = 0.7  # SD of the logarithm of a model's, or a voter's, number of battles


@dataclass(frozen=True)
class Simulation:
    battles: pd.DataFrame
    strengths: pd.Series  # log-odds with style held equal, mean zero
    effects: pd.Series  # log-odds for one unit of A minus B
    style: pd.Series  # log-odds that go with each model's usual style, mean zero
    side: float  # log-odds in favour of side A


@dataclass(frozen=True)
class World:
    """A's expected score is σ(β_A − β_B + effects · (x_A − x_B)), with a tie as half a win."""

    models: int = 30
    battles: int = 10_000
    features: tuple[str, ...] = FORMATTING  # any of JOINT
    link: float = 0.3  # the correlation between a model's strength and its habit of polish
    ties: float = 0.0  # the chance of a tie between equals, at most one half
    voters: int = 0  # 0: no `voter` column, and independent battles
    taste: float = 0.5  # the share of a vote's randomness that is owed to the voter's taste, or to the answers
    sign: float = 0.0  # the share of the effects owed to hidden merit, of which the counts are a noisy trace
    prompts: int = 0  # 0: every battle has answers of its own; otherwise a model has one answer to each prompt
    both_orders: bool = False  # each verdict is given twice, with the sides swapped, under one `id`
    side: float = 0.0  # log-odds in favour of side A
    lopsided: float = 0.0  # how unevenly models are dealt to side A: the SD of their log-odds of being there

    def simulate(self, seed: int | Sequence[int] = 0) -> Simulation:
        """The same seed gives the same models at any number of battles."""
        random = np.random.default_rng(seed)
        habits, others, exposure = random.standard_normal((3, self.models))
        strengths = _STRENGTH_SPREAD * _blend(habits, others, self.link)
        sides = _pairs(random, np.exp(_UNEVENNESS * exposure), self.battles)
        if self.lopsided:
            first = random.normal(0, self.lopsided, self.models)
            sides = np.where(random.logistic(size=self.battles) < first[sides[0]] - first[sides[1]], sides, sides[::-1])
        prompt = random.integers(self.prompts, size=self.battles) if self.prompts else None

        def per_answer(draw: Callable[..., np.ndarray], around: np.ndarray | None = None) -> np.ndarray:
            """A draw for each answer, shared by the battles in which that answer returns."""
            drawn = draw(size=sides.shape) if around is None else draw(around)
            if prompt is None:
                return drawn
            _, first, answer = np.unique(prompt * self.models + sides, return_index=True, return_inverse=True)
            return drawn.ravel()[first][answer]

        polish = _blend(habits[sides], per_answer(random.standard_normal), np.sqrt(_HABIT_SHARE))

        names = pd.array([f"sim-{number:03}" for number in range(1, self.models + 1)], "str")
        columns = {"model_a": names.take(sides[0]), "model_b": names.take(sides[1])}
        log_odds, style = self.side + strengths[sides[0]] - strengths[sides[1]], np.zeros(self.models)
        for name in self.features:
            median, spread, loading, effect = _TRAITS[name]
            merit = median * np.exp(spread * _blend(polish, per_answer(random.standard_normal), loading))
            shown = per_answer(random.poisson, merit).astype(float) if name in FORMATTING else merit
            columns[f"{name}_a"], columns[f"{name}_b"] = shown
            log_odds += effect * np.subtract(*(self.sign * merit + (1 - self.sign) * shown))
            between = spread * loading * np.sqrt(_HABIT_SHARE)
            style += effect * median * np.exp(between * habits + (spread**2 - between**2) / 2)

        luck = random.standard_normal(self.battles)
        if prompt is not None:  # an answer's own quality goes into the luck of each of its battles
            columns["prompt_id"] = prompt
            luck = _blend(np.subtract(*per_answer(random.standard_normal)) / np.sqrt(2), luck, np.sqrt(self.taste))
        if self.voters:
            activity = random.lognormal(0, _UNEVENNESS, self.voters)
            columns["voter"] = voter = random.choice(self.voters, self.battles, p=activity / activity.sum())
            # Taste goes into the luck, not into the log-odds, so the truth for the average voter stays as stated.
            liking, for_polish = random.standard_normal((self.voters, self.models)), random.standard_normal(self.voters)
            gap = polish[0] - polish[1]
            leaning = (np.subtract(*liking[voter, sides]) + for_polish[voter] * gap) / np.sqrt(2 + gap**2)
            luck = _blend(leaning, luck, np.sqrt(self.taste))
        columns["winner"] = _winners(expit(log_odds), ndtr(luck), self.ties)

        provenance = Provenance(name="a simulated arena", simulated=True, rows=self.battles * (1 + self.both_orders))
        return Simulation(
            provenance.attach(_in_both_orders(pd.DataFrame(columns)) if self.both_orders else pd.DataFrame(columns)),
            pd.Series(strengths - strengths.mean(), names),
            pd.Series({name: _TRAITS[name].effect for name in self.features}, dtype=float),
            pd.Series(style - style.mean(), names),
            self.side,
        )


def mirrored(battles: pd.DataFrame) -> pd.DataFrame:
    """The same battles with their sides swapped."""
    stems = ("model", *paired_features(battles.columns))
    swapped = battles.rename(
        columns={f"{stem}_{one}": f"{stem}_{other}" for stem in stems for one, other in ("ab", "ba")}
    )
    if "probability" in battles:
        swapped["probability"] = 1 - battles["probability"]
    return swapped[battles.columns].replace({"winner": {"model_a": "model_b", "model_b": "model_a"}})


def _in_both_orders(battles: pd.DataFrame) -> pd.DataFrame:
    battles = battles.assign(id=battles.index)
    return pd.concat([battles, mirrored(battles)], ignore_index=True)


def _blend(shared: np.ndarray, own: np.ndarray, correlation: float) -> np.ndarray:
    """A standard normal with the given correlation to `shared`."""
    return correlation * shared + np.sqrt(1 - correlation**2) * own


def _pairs(random: np.random.Generator, exposure: np.ndarray, battles: int) -> np.ndarray:
    """The models on side A and on side B, never the same one."""
    weights = np.outer(exposure, exposure)
    np.fill_diagonal(weights, 0)
    return np.array(np.divmod(random.choice(weights.size, battles, p=weights.ravel() / weights.sum()), len(exposure)))


def _winners(chance: np.ndarray, luck: np.ndarray, ties: float) -> pd.api.extensions.ExtensionArray:
    """A tie takes equally from both sides' chances, and is likeliest between equals."""
    margin = 2 * ties * chance * (1 - chance)
    outcome = (luck > chance - margin).astype(int) + (luck > chance + margin)
    return pd.array(["model_a", "tie", "model_b"], "str").take(outcome)
