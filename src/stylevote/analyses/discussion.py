"""Section 5.2: three descriptive tests of whether formatting is bias or quality, and the battles that flip."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from stylevote.analyses.arena import Arena, analysis, refit
from stylevote.analyses.estimate import correlation
from stylevote.analyses.formatting import formatting_fit
from stylevote.analyses.results import Result, each
from stylevote.analyses.strata import Strata, fit_strata, stratum_model
from stylevote.errors import NotEstimable
from stylevote.model.sample import Sample

_MARKUP = ("headers", "lists", "bold")
_MIN_MODELS = 6  # two in each tier


def _markup(arena: Arena, sample: Sample, side: str) -> np.ndarray:
    return np.sum([sample.numbers(f"{name}_{side}") for name in arena.available(_MARKUP)], axis=0)


def _require_models(sample: Sample) -> None:
    if len(sample.models) < _MIN_MODELS:
        raise NotEstimable(f"This compares models, and needs {_MIN_MODELS} of them with a rating.")


@dataclass(frozen=True)
class Habits:
    models: pd.DataFrame  # habit, raw, controlled, change
    pearson: pd.Series  # of the habit with each of the other three
    spearman: pd.Series

    def results(self) -> Iterator[Result]:
        yield from each("habits.pearson", self.pearson, "correlation")
        yield from each("habits.spearman", self.spearman, "correlation")


@analysis
def habits(arena: Arena) -> Habits:
    """A model's habit is its mean count of bold spans, list items and headers in an answer."""
    fit = formatting_fit(arena)
    sample, raw = fit.sample, refit(fit).ratings
    _require_models(sample)
    markup = pd.Series(np.concatenate([_markup(arena, sample, side) for side in "ab"]))
    habit = markup.groupby(np.concatenate([sample.a, sample.b])).mean().set_axis(sample.models)
    ratings = pd.DataFrame({"raw": raw, "controlled": fit.ratings, "change": fit.ratings - raw})
    pearson, spearman = (ratings.apply(correlation, second=habit, ranked=ranked) for ranked in (False, True))
    return Habits(ratings.assign(habit=habit), pearson, spearman)


@analysis
def tiers(arena: Arena) -> Strata:
    """The formatting model on battles within each third of the raw ranking."""
    fit = formatting_fit(arena)
    sample, raw = fit.sample, refit(fit).ratings.to_numpy()
    _require_models(sample)
    lower, upper = np.quantile(raw, [1 / 3, 2 / 3])
    members = {"bottom": raw <= lower, "middle": (raw > lower) & (raw < upper), "top": raw >= upper}
    parts = {tier: sample.keep(inside[sample.a] & inside[sample.b]) for tier, inside in members.items()}
    return fit_strata(arena, "tier", stratum_model(arena, sample).with_rules(min_battles=0), parts, resamples=0)


@dataclass(frozen=True)
class Flips:
    battles: int
    pct: float
    winner_formats_more_pct: float
    loser_formats_more_pct: float

    def results(self) -> Iterator[Result]:
        yield Result("flips.battles", self.battles, "count")
        yield Result("flips.pct", self.pct, "percent")
        yield Result("flips.winner_formats_more_pct", self.winner_formats_more_pct, "percent")
        yield Result("flips.loser_formats_more_pct", self.loser_formats_more_pct, "percent")


@analysis
def flips(arena: Arena) -> Flips:
    """Decisive battles whose two models change order under formatting control."""
    fit = formatting_fit(arena)
    sample = fit.sample.decisive
    raw, controlled = (np.sign(r[sample.a] - r[sample.b]) for r in (refit(fit).ranks.to_numpy(), fit.ranks.to_numpy()))
    flipped = sample.keep(raw != controlled)
    if not len(flipped):
        raise NotEstimable("No two models that met change order under formatting control, so no battle flips.")
    lead = (_markup(arena, flipped, "a") - _markup(arena, flipped, "b")) * (2 * flipped.score - 1)
    return Flips(len(flipped), 100 * len(flipped) / len(sample), 100 * np.mean(lead > 0), 100 * np.mean(lead < 0))
