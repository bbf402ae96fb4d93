"""Section 4.5: the two main fits on randomly paired models, and with whole weeks resampled."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from stylevote.analyses.arena import Arena, analysis, attempt
from stylevote.analyses.estimate import Estimate
from stylevote.analyses.formatting import formatting_fit
from stylevote.analyses.joint import joint_fit
from stylevote.analyses.results import Result
from stylevote.errors import NotEstimable
from stylevote.model import Fit
from stylevote.model.clusters import choose_clusters
from stylevote.model.sample import Sample
from stylevote.model.sandwich import MIN_GROUPS


@dataclass(frozen=True)
class Check:
    prefix: str
    estimates: dict[str, Estimate]  # "formatting" and "joint", where they exist
    weeks: int | None = None

    def results(self) -> Iterator[Result]:
        if self.weeks:
            yield Result(f"{self.prefix}.weeks", self.weeks, "count")
        for model, estimate in self.estimates.items():
            yield Result(f"{self.prefix}.{model}.battles", estimate.battles, "count")
            yield from estimate.results(f"{self.prefix}.{model}")


def main_fits(arena: Arena, among: Sample | None = None) -> dict[str, Fit]:
    """The fits of 4.1 and 4.2. One of them must exist."""
    tried = {"formatting": attempt(formatting_fit, arena, among), "joint": attempt(joint_fit, arena, among)}
    if fits := {name: fit for name, fit in tried.items() if isinstance(fit, Fit)}:
        return fits
    raise NotEstimable(str(tried["formatting"]))


@analysis
def random_pairs(arena: Arena) -> Check:
    arena.require("mode", "with `random` where the arena chose the two models")
    drawn = (arena.everything.column("mode").str.lower() == "random").to_numpy(bool, na_value=False)
    if not drawn.any():
        raise NotEstimable("This needs battles whose `mode` is `random`, and the data has none.")
    fits = main_fits(arena, arena.everything.keep(drawn))
    return Check("random_pairs", {name: arena.estimate(fit) for name, fit in fits.items()})


@analysis
def weekly(arena: Arena) -> Check:
    arena.require("timestamp", "the time of each vote")
    calendar = arena.battles["timestamp"].dt.isocalendar()
    sample = replace(arena.everything, table=arena.battles.assign(week=calendar["year"] * 100 + calendar["week"]))
    weeks = sample.complete((), arena.rules).column("week").nunique()
    if weeks < MIN_GROUPS:
        raise NotEstimable(f"This needs a `timestamp` that spans {MIN_GROUPS} weeks or more, and the data has {weeks}.")
    estimates = {}
    for name, fit in main_fits(arena, sample).items():
        clusters = choose_clusters(fit, "week")
        estimates[name] = Estimate.of(fit, arena.share(fit), clusters, arena.draws(fit, 500, clusters))
    return Check("weekly", estimates, weeks)
