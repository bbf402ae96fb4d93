"""Section 4.5: is the association of MATTR one of length, or of how diversity is measured?"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from stylevote.analyses.arena import Arena, analysis, attempt
from stylevote.analyses.estimate import Estimate, correlation
from stylevote.analyses.joint import joint_fit
from stylevote.analyses.results import Result, each
from stylevote.errors import NotEstimable
from stylevote.features import JOINT
from stylevote.model import Fit


def answers(arena: Arena, feature: str) -> pd.Series:
    """A feature's values over both answers of every battle that counts."""
    arena.available([feature])
    return pd.Series(np.concatenate([arena.votes.numbers(f"{feature}_{side}") for side in "ab"]))


@dataclass(frozen=True)
class Lengths:
    unit: str | None
    quartiles: pd.Series  # q25, median, q75
    missing_pct: float  # answers with no MATTR
    spearman: pd.Series  # of MATTR with length: all, then q1 to q4

    def results(self) -> Iterator[Result]:
        yield from each("length", self.quartiles, self.unit or "count")
        yield Result("diversity.missing_pct", self.missing_pct, "percent")
        yield from each("diversity.length_spearman", self.spearman, "correlation")


@analysis
def lengths(arena: Arena) -> Lengths:
    length, mattr = answers(arena, "length"), answers(arena, "mattr")
    cuts = length[mattr.notna()].quantile([0.25, 0.5, 0.75]).to_numpy()
    quartile = np.searchsorted(cuts, length, side="left")
    parts = {"all": mattr} | {f"q{number + 1}": mattr[quartile == number] for number in range(4)}
    return Lengths(
        unit=arena.provenance.length_unit,
        quartiles=length.quantile([0.25, 0.5, 0.75]).set_axis(["q25", "median", "q75"]),
        missing_pct=float(100 * mattr.isna().mean()),
        spearman=pd.Series({name: correlation(part, length, ranked=True) for name, part in parts.items()}).dropna(),
    )


@dataclass(frozen=True)
class Halves:
    median: float  # of the longer answer's length
    estimates: dict[str, Estimate]  # "short" and "long"

    def results(self) -> Iterator[Result]:
        for half, estimate in self.estimates.items():
            yield Result(f"diversity.{half}.battles", estimate.battles, "count")
            yield from estimate.results(f"diversity.{half}")


@analysis
def halves(arena: Arena) -> Halves:
    arena.available(["length"])
    sample = arena.everything.complete(arena.available(JOINT), arena.rules)
    if not len(sample):
        raise NotEstimable("No battle has every feature on both sides.")
    longer = np.maximum(sample.numbers("length_a"), sample.numbers("length_b"))
    median = float(np.median(longer))
    parts = {"short": sample.keep(longer <= median), "long": sample.keep(longer > median)}
    return Halves(median, {half: arena.estimate(joint_fit(arena, part)) for half, part in parts.items()})


@dataclass(frozen=True)
class Alternatives:
    table: pd.DataFrame  # by measure: value, low, high (odds changes), significant, battles, spearman (with MATTR)

    def results(self) -> Iterator[Result]:
        for name, row in self.table.iterrows():
            yield Result(f"diversity.{name}.odds", row["value"], "odds_pct", row["low"], row["high"])
            yield Result(f"diversity.{name}.battles", row["battles"], "count")
            if name != "mattr":
                yield Result(f"diversity.{name}.spearman", row["spearman"], "correlation")


def in_place_of_mattr(arena: Arena, measure: str) -> Fit:
    """The joint model with another measure of diversity, on that measure's own sample."""
    return arena.fit(arena.model([measure if name == "mattr" else name for name in JOINT], cap=True))


@analysis
def alternatives(arena: Arena) -> Alternatives:
    mattr, rows = answers(arena, "mattr"), {}
    for measure in ("mattr", *arena.available(("mtld", "cwmattr", "nocapmattr"))):
        fit = attempt(in_place_of_mattr, arena, measure)
        if isinstance(fit, Fit) and measure in fit.coefficients:
            spearman = correlation(answers(arena, measure), mattr, ranked=True)
            odds = arena.estimate(fit).odds.loc[measure].to_dict()
            rows[measure] = odds | {"battles": len(fit.sample), "spearman": spearman}
    if not rows:
        raise NotEstimable("Too few answers are long enough for any measure of diversity to be estimated.")
    return Alternatives(pd.DataFrame.from_dict(rows, orient="index"))
