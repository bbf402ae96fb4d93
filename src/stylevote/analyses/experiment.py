"""A randomised trial: one answer, shown with and without its markup. How many votes it needs, and how to read it."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import ceil

import numpy as np
import pandas as pd
from scipy.special import expit, ndtri

from stylevote.analyses.arena import Arena
from stylevote.analyses.depth import is_multi_turn
from stylevote.analyses.results import Result, as_odds, each
from stylevote.errors import NotEstimable, ParameterError
from stylevote.model.scale import odds_change
from stylevote.published import published

ALPHA, POWER = 0.05, 0.8
TRIALS = 20_000
_MAX_VOTES = 10**12
_CRITICAL = float(ndtri(1 - ALPHA / 2))


@dataclass(frozen=True)
class Design:
    """Votes are independent. Odds are those of the marked-up version, among decisive votes."""

    log_odds: float  # in single-turn votes
    kept: float  # the share of it that remains in multi-turn votes
    multi_turn: float  # share of votes
    ties: float

    @property
    def chances(self) -> np.ndarray:
        """A row for single-turn and one for multi-turn votes; columns for marked-up, plain and tie."""
        wins = expit(self.log_odds * np.array([1, self.kept]))
        outcomes = np.column_stack([(1 - self.ties) * wins, (1 - self.ties) * (1 - wins), np.full(2, self.ties)])
        return outcomes * [[1 - self.multi_turn], [self.multi_turn]]

    def simulate(self, votes: int, trials: int, random: np.random.Generator) -> np.ndarray:
        return random.multinomial(votes, self.chances.ravel(), trials).reshape(trials, 2, 3)


def contrasts(counts: np.ndarray) -> dict[str, tuple[np.ndarray, np.ndarray]]:
    """Each log-odds and its standard error, from counts laid out as `Design.chances`."""

    def log_odds(votes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        marked, plain = votes[..., 0], votes[..., 1]
        return np.log(marked / plain), np.sqrt(1 / marked + 1 / plain)

    single, multi = log_odds(counts[..., 0, :]), log_odds(counts[..., 1, :])
    depth = multi[0] - single[0], np.hypot(single[1], multi[1])
    return {"effect": log_odds(counts.sum(axis=-2)), "single": single, "multi": multi, "depth": depth}


def analyse(counts: np.ndarray) -> dict[str, tuple[np.ndarray, np.ndarray]]:
    """The same for observed votes, where an empty cell counts as half a vote so that every log-odds is finite."""
    return contrasts(np.maximum(counts, 0.5))


@dataclass(frozen=True)
class Question:
    design: Design
    votes: int  # for the planned power, ties included
    curve: pd.Series  # planned power in percent, by votes
    simulated_power: float  # percent


@dataclass(frozen=True)
class Plan:
    questions: dict[str, Question]  # "effect": the same at every depth; "depth": it fades
    own_depth: bool  # the share of multi-turn votes is the source's, not the paper's

    def results(self) -> Iterator[Result]:
        for name, question in self.questions.items():
            yield Result(f"experiment.{name}.votes", question.votes, "count")
            yield Result(f"experiment.{name}.simulated_power", question.simulated_power, "percent")


def plan(arena: Arena, effect: float) -> Plan:
    """For an odds change of `effect` percent, and for its fading with depth as bold's does in the paper."""
    paper, ties = published()["value"], float(np.mean(arena.everything.score == 0.5))
    if ties == 1:
        raise NotEstimable("Every vote here is a tie, so no number of such votes could show an effect.")
    deep = float(is_multi_turn(arena.battles["turns"].dropna().to_numpy()).mean()) if arena.has("turns") else 0.0
    own_depth = 0 < deep < 1
    multi_turn = deep if own_depth else paper["data.multi_turn"] / paper["data.battles"]
    single, multi = (np.log1p(paper[f"depth.formatting.{depth}.bold"] / 100) for depth in ("single", "multi"))
    designs = {
        name: Design(np.log1p(effect / 100), kept, multi_turn, ties)
        for name, kept in (("effect", 1.0), ("depth", multi / single))
    }
    return Plan({name: _question(name, design, arena.parameters.seed) for name, design in designs.items()}, own_depth)


def _question(name: str, design: Design, seed: int) -> Question:
    from statsmodels.stats.power import normal_power, normal_sample_size_one_tail

    value, error = contrasts(design.chances)[name]  # of a trial with one vote
    size = float(abs(value) / error)
    if size**2 * _MAX_VOTES < (_CRITICAL + ndtri(POWER)) ** 2:
        raise ParameterError("Parameter effect is too small: the experiment would need over a trillion votes.")
    votes = ceil(normal_sample_size_one_tail(size, POWER, ALPHA / 2))
    sizes = np.unique(np.ceil(votes * np.geomspace(1 / 20, 4, 60)))
    values, errors = analyse(design.simulate(votes, TRIALS, np.random.default_rng(seed)))[name]
    detected = float(np.mean(np.abs(values) > _CRITICAL * errors))
    return Question(design, votes, pd.Series(100 * normal_power(size, sizes, ALPHA), sizes), 100 * detected)


@dataclass(frozen=True)
class Trial:
    counts: pd.DataFrame  # single and multi, by marked, plain and tie
    odds: pd.DataFrame  # single, multi and depth (multi against single): value, low, high, significant, planted

    def results(self) -> Iterator[Result]:
        return each("experiment.trial", self.odds, "odds_pct")


def trial(arena: Arena, effect: float) -> Trial:
    """One simulated trial, of the size that the question about depth needs."""
    question = plan(arena, effect).questions["depth"]
    (counts,) = question.design.simulate(question.votes, 1, np.random.default_rng([arena.parameters.seed, 1]))
    found, planted = (
        pd.DataFrame(estimates, ["value", "error"], dtype=float).T.drop("effect")
        for estimates in (analyse(counts), contrasts(question.design.chances))
    )
    value, margin = found["value"], _CRITICAL * found["error"]
    odds = as_odds(pd.DataFrame({"value": value, "low": value - margin, "high": value + margin}))
    return Trial(
        pd.DataFrame(counts, ["single", "multi"], ["marked", "plain", "tie"]),
        odds.assign(significant=value.abs() > margin, planted=odds_change(planted["value"])),
    )
