"""Section 4.3: do the associations differ between votes cast after one turn and after several?"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from stylevote.analyses.arena import Arena, analysis, attempt
from stylevote.analyses.estimate import Estimate
from stylevote.analyses.results import Result, as_odds, each
from stylevote.errors import NotEstimable
from stylevote.features import FORMATTING, JOINT, LANGUAGE
from stylevote.model import Fit, Specification, fit_sample
from stylevote.model.contrasts import Contrast
from stylevote.model.draws import summarise
from stylevote.model.sample import Sample
from stylevote.model.sandwich import excludes_zero
from stylevote.model.terms import slope_name

_MULTI = "multi_turn"
_SMALL_TOPIC = 1500  # battles
_MAX_TOPICS = 30


@dataclass(frozen=True)
class Depth:
    prefix: str
    estimate: Estimate
    multi_turn: int  # battles
    single: pd.DataFrame  # odds changes, by feature
    multi: pd.DataFrame
    delta: pd.DataFrame  # log-odds
    separate: dict[str, Estimate]  # "single" and "multi", each fitted on its own battles and scale

    def results(self) -> Iterator[Result]:
        if self.prefix != "depth.with_topics":  # there, the slopes are those of one topic only
            yield from each(f"{self.prefix}.single", self.single, "odds_pct")
            yield from each(f"{self.prefix}.multi", self.multi, "odds_pct")
        yield from each(f"{self.prefix}.delta", self.delta, "log_odds")
        for group, estimate in self.separate.items():
            yield from estimate.results(f"{self.prefix}.separate.{group}")


def is_multi_turn(turns: np.ndarray) -> np.ndarray:
    return turns >= 2


def by_depth(arena: Arena) -> Sample:
    """The battles whose depth is known, with a column that marks the multi-turn ones."""
    arena.require("turns", "the number of user messages before the vote")
    sample = replace(
        arena.everything,
        table=arena.battles.assign(**{_MULTI: is_multi_turn(arena.battles["turns"].fillna(0).to_numpy(float))}),
    )
    sample = sample.keep(sample.column("turns").notna().to_numpy())
    if sample.column(_MULTI).nunique() < 2:
        raise NotEstimable("This needs votes cast after one turn and after several, and `turns` holds only one kind.")
    return sample


def depth_model(arena: Arena, features: tuple[str, ...], contrast: Contrast = "difference") -> Specification:
    return arena.model(features, cap=True, contrast=contrast, slopes_by=(_MULTI,), shared_scale=True)


def depth_terms(fit: Fit) -> dict[str, str]:
    """Each feature that has both slopes -> the name of its δ."""
    names = {feature: slope_name(feature, _MULTI) for feature in fit.specification.features}
    found = {feature: name for feature, name in names.items() if {feature, name} <= set(fit.coefficients.index)}
    if not found:
        raise NotEstimable("Too few votes were cast after several turns for their slopes to be estimated.")
    return found


@analysis
def depth(arena: Arena) -> Depth:
    return _with_separate_fits(arena, "depth.formatting", FORMATTING)


@analysis
def joint_depth(arena: Arena) -> Depth:
    arena.available(("length", *LANGUAGE))
    return _with_separate_fits(arena, "depth.joint", JOINT)


@analysis
def depth_with_topics(arena: Arena) -> Depth:
    """The formatting model of depth, with slopes for each topic as well."""
    sample, spec = by_depth(arena), depth_model(arena, FORMATTING)
    arena.require("topic", "the subject of each conversation")
    sample = arena.select(spec, sample.keep(sample.column("topic").notna().to_numpy()))
    sizes = sample.column("topic").value_counts().head(_MAX_TOPICS)
    topics = sample.table["topic"].astype("str")
    topics = topics.where(topics.isin(sizes.index[sizes >= _SMALL_TOPIC].astype("str")), "Other")
    sample = replace(sample, table=sample.table.assign(topic=topics))
    if sample.column("topic").nunique() < 2:
        raise NotEstimable(f"This needs a `topic` with {_SMALL_TOPIC:,} battles or more, beside other topics.")
    return _depth(arena, "depth.with_topics", fit_sample(sample, replace(spec, slopes_by=(_MULTI, "topic"))))


def _with_separate_fits(arena: Arena, prefix: str, features: tuple[str, ...]) -> Depth:
    sample = by_depth(arena)
    result = _depth(arena, prefix, arena.fit(depth_model(arena, features), sample))
    multi = sample.column(_MULTI).to_numpy(bool)
    fits = {
        group: attempt(arena.fit, arena.model(features, cap=True), sample.keep(rows))
        for group, rows in (("single", ~multi), ("multi", multi))
    }
    return replace(result, separate={group: arena.estimate(fit) for group, fit in fits.items() if isinstance(fit, Fit)})


def _depth(arena: Arena, prefix: str, fit: Fit) -> Depth:
    terms, clusters = depth_terms(fit), arena.clusters(fit)
    features, deltas = list(terms), list(terms.values())
    draws = arena.draws(fit, 1000, clusters)
    estimate = Estimate.of(fit, arena.share(fit), clusters, draws, family=deltas)
    multi = summarise(
        fit.coefficients[features] + fit.coefficients[deltas].to_numpy(),
        draws.coefficients[features] + draws.coefficients[deltas].to_numpy(),
    )
    multi["significant"] = excludes_zero(multi)
    return Depth(
        prefix=prefix,
        estimate=estimate,
        multi_turn=int(fit.sample.column(_MULTI).sum()),
        single=estimate.odds.loc[features],
        multi=as_odds(multi),
        delta=estimate.coefficients.loc[deltas].set_axis(features),
        separate={},
    )
