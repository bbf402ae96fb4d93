"""Each published figure beside this run's, with a verdict where the run is a replication."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import pandas as pd

from stylevote.analyses.arena import Arena
from stylevote.analyses.convergence import convergence
from stylevote.analyses.paper import paper_results
from stylevote.analyses.results import Result
from stylevote.published import published

SAME, CLOSE, DIFFERS = VERDICTS = ("same", "close", "differs")

CLOSE_WITHIN = {
    "odds_pct": 0.3,
    "percent": 0.2,
    "log_odds": 0.005,
    "ranks": 2,
    "correlation": 0.01,
    "proportion": 0.002,
    "chi2": 3,
}
_FITTED_COUNT = re.compile(r"joint\.moved_10|formatting\.models_changed|flips\.battles|tier\.\w+\.battles")
_BY_OUR_OWN_LISTS = ("task.", "diversity.cwmattr.")
_END_WITHIN = 0.15  # of the published interval's width
_SLACK = 1e-9  # so that a gap equal to its threshold passes in binary arithmetic too

# Values that are the paper's own although they are not the defaults, and parameters that no published figure reads.
_AS_THE_PAPER = {
    "method": "paper",
    "keep_language": "fr",
    "text_language": "fr",
    "min_stratum": 2500,
    "cluster": "none",
}
_HARMLESS = ("source", "seed", "results", "controls", "recipe", "n_arenas", "effect", "repository", "revision")


@dataclass(frozen=True)
class Scorecard:
    # By id: the published columns, then run, run_low, run_high, run_significant, verdict, agrees, as_authors.
    table: pd.DataFrame
    obstacle: str | None  # why this run is no replication
    gaps: tuple[str, ...] = ()  # why some figures of a replication have no verdict

    def results(self) -> Iterator[Result]:
        for name in VERDICTS if self.obstacle is None else ():
            yield Result(f"scorecard.{name}", int((self.table["verdict"] == name).sum()), "count")


def obstacle(arena: Arena) -> str | None:
    """Why no verdict can be given, or `None` if the data and the parameters are the paper's."""
    provenance, changed = arena.provenance, arena.parameters.changed()
    if provenance.simulated:
        return "these votes are simulated"
    if not provenance.verified:
        return "the input is not verified as the paper's data"
    # A prepared table remembers the parameters with which it was read.
    changed |= {name: value for name, value in provenance.settings.items() if name in _AS_THE_PAPER}
    if provenance.settings.get("mattr_window", 50) != 50:
        changed["mattr_window"] = provenance.settings["mattr_window"]
    if "corrected" in (arena.method, provenance.measured_with):
        changed["method"] = "corrected"
    others = [name for name, value in changed.items() if name not in _HARMLESS and _AS_THE_PAPER.get(name) != value]
    return f"these parameters are not the paper's: {', '.join(others)}" if others else None


def verdict(result_id: str, row: Any) -> str:
    """For a row of the scorecard's table. The value and both ends of a published interval must all pass."""
    within = max(2, 0.02 * row.value) if _FITTED_COUNT.fullmatch(result_id) else CLOSE_WITHIN.get(row.unit, 0)
    checks = [(row.run, row.value, within)]
    if pd.notna(row.low):
        within = _END_WITHIN * (row.high - row.low)
        checks += [(row.run_low, row.low, within), (row.run_high, row.high, within)]
    if all(round(ours, int(row.decimals)) == theirs for ours, theirs, _ in checks):
        return SAME
    return CLOSE if all(abs(ours - theirs) <= limit + _SLACK for ours, theirs, limit in checks) else DIFFERS


def scorecard(arena: Arena) -> Scorecard:
    results, gaps = paper_results(arena)
    ours = pd.DataFrame(results, columns=Result._fields).set_index("id")
    names = {"value": "run", "low": "run_low", "high": "run_high", "significant": "run_significant"}
    table = published().join(ours[list(names)].rename(columns=names))
    table = table.assign(verdict=None, agrees=None, as_authors=float("nan"))
    if reason := obstacle(arena):
        return Scorecard(table, reason)
    scored = table[table["run"].notna()]
    if arena.provenance.measured_with:  # read from the text, and not from the authors' tables
        scored = scored[~scored.index.str.startswith(_BY_OUR_OWN_LISTS)]
        gaps.append(
            "Tasks and function words follow our own lists here, so the figures that rest on them differ by design."
        )
    for result_id, row in scored.iterrows():
        table.at[result_id, "verdict"] = verdict(result_id, row)
        if pd.notna(row["significant"]) and pd.notna(row["run_significant"]):
            table.at[result_id, "agrees"] = row["significant"] == row["run_significant"]
    if (differs := table["verdict"] == DIFFERS).any():
        refitted = pd.Series({result.id: result.value for result in convergence(arena).as_authors})
        table["as_authors"] = refitted.reindex(table.index).where(differs)
    return Scorecard(table, None, tuple(gaps))
