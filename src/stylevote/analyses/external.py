"""Section 4.6: does adjusting bring the ranking closer to outside benchmarks?"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from stylevote import sources
from stylevote.analyses.arena import Arena, analysis, refit
from stylevote.analyses.joint import joint_fit, step_fit
from stylevote.analyses.matching import Matches, check_aliases, match
from stylevote.analyses.results import Result, each, slugs
from stylevote.errors import NotEstimable, ParameterError
from stylevote.features import FORMATTING
from stylevote.model.draws import summarise

MIN_MATCHES = 10
_ADJUSTED = ["formatting", "joint"]


@dataclass(frozen=True)
class Agreement:
    """With one benchmark. Each part is indexed by ranking: raw, formatting, joint."""

    spearman: pd.Series
    kendall: pd.Series
    change: pd.DataFrame  # in Spearman, from raw: value, low, high; its `least` and `most` with a provider left out


@dataclass(frozen=True)
class External:
    kinds: dict[str, str]  # benchmark -> "capability" or "preference"
    matches: dict[str, Matches]
    agreements: dict[str, Agreement]  # of the benchmarks with enough matches
    resamples: int
    share: float  # of the votes behind the three rankings

    def results(self) -> Iterator[Result]:
        for name, slug in slugs(self.matches).items():
            yield Result(f"external.{slug}.matches", len(self.matches[name].scores), "count")
            if agreement := self.agreements.get(name):
                yield from each(f"external.{slug}", agreement.spearman, "correlation")
                yield from each(f"external.{slug}.kendall", agreement.kendall, "correlation")
                yield from each(f"external.{slug}", agreement.change.add_suffix("_minus_raw", axis=0), "correlation")


def external(arena: Arena) -> External:
    """Against the `benchmarks` parameter's table, or else the source's own scores."""
    scores, aliases = sources.load_benchmarks(arena.parameters, arena.provenance), arena.parameters.aliases or {}
    if scores is None or scores.empty:
        if aliases:
            raise ParameterError("Parameter aliases cannot act without a `benchmarks` table.")
        raise NotEstimable("This needs the `benchmarks` parameter: a table of `model`, `benchmark` and `score`.")
    check_aliases(aliases, set(scores["model"]), set(arena.everything.models))
    return compare(arena, scores, aliases)


@analysis
def compare(arena: Arena, scores: pd.DataFrame, aliases: Mapping[str, str]) -> External:
    full, resamples = joint_fit(arena), arena.resamples(10_000)
    fits = {"raw": refit(full), "formatting": step_fit(full, FORMATTING), "joint": full}
    ratings = pd.DataFrame({name: fit.ratings for name, fit in fits.items()})
    benchmarks = dict(list(scores.groupby("benchmark", sort=False)))
    matches = {name: match(rows, ratings.index, aliases) for name, rows in benchmarks.items()}
    agreements = {
        name: _agreement(ratings.loc[found.scores.index], found.scores, resamples, arena.parameters.seed)
        for name, found in matches.items()
        if len(found.scores) >= MIN_MATCHES and found.scores["score"].nunique() > 1
    }
    kinds = {name: rows["kind"].iloc[0] for name, rows in benchmarks.items()}
    return External(kinds, matches, agreements, resamples, len(full.sample) / len(arena.votes))


def _agreement(ratings: pd.DataFrame, scores: pd.DataFrame, resamples: int, seed: int) -> Agreement:
    from scipy.stats import kendalltau

    def spearman(weights: np.ndarray) -> pd.DataFrame:
        return pd.DataFrame({name: _spearman(ratings[name], scores["score"], weights) for name in ratings})

    def change(weights: np.ndarray) -> pd.DataFrame:
        found = spearman(weights)
        return found[_ADJUSTED].sub(found["raw"], axis=0).round(12)  # so that equal correlations differ by exactly 0

    count = len(scores)
    everyone = np.ones((1, count))
    drawn = np.random.default_rng(seed).multinomial(count, np.full(count, 1 / count), resamples)
    providers = [
        (scores["provider"] != name).to_numpy(float, na_value=1) for name in scores["provider"].dropna().unique()
    ]
    left_out = change(np.array([kept for kept in providers if kept.sum() >= MIN_MATCHES / 2]).reshape(-1, count))
    changes = summarise(change(everyone).iloc[0], change(drawn)).assign(least=left_out.min(), most=left_out.max())
    kendall = ratings.apply(lambda column: kendalltau(column, scores["score"]).statistic)
    return Agreement(spearman(everyone).iloc[0], kendall, changes)


def _spearman(first: pd.Series, second: pd.Series, weights: np.ndarray) -> np.ndarray:
    """For each row of weights, Spearman's correlation with every model repeated that many times."""
    # A centred mid-rank is half of the weight below, less half of the weight above.
    x, y = (weights @ np.sign(values - values[:, None]) for values in (first.to_numpy(), second.to_numpy()))
    with np.errstate(invalid="ignore"):
        return (weights * x * y).sum(axis=1) / np.sqrt((weights * x**2).sum(axis=1) * (weights * y**2).sum(axis=1))
