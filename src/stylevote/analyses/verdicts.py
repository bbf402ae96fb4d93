"""Whether a run replicates a published figure, and whether it counts as a replication at all."""

import re
from collections.abc import Mapping
from typing import Any

import pandas as pd

from stylevote.estimates import unit_named
from stylevote.provenance import Provenance

CLOSE_WITHIN = {
    "odds_pct": 0.3,
    "percent": 0.2,
    "log_odds": 0.005,
    "ranks": 2,
    "correlation": 0.01,
    "proportion": 0.002,
    "chi2": 3,
    "rating": 5,
}
_FITTED_COUNT = re.compile(r"joint\.moved_10|formatting\.models_changed|flips\.battles|tier\.\w+\.battles")
_END_WITHIN = 0.15  # of the published interval's width
_SLACK = 1e-9  # so that a gap equal to its threshold passes in binary arithmetic too
_BY_OUR_OWN_LISTS = ("task.", "diversity.cwmattr.")

_PAPERS_VALUES = {
    "method": "paper",
    "keep_language": "fr",
    "text_language": "fr",
    "mattr_window": "50",
    "min_stratum": "2500",
    "cluster": "none",
}
_CHANGE_NO_FIGURE = ("source", "seed", "results", "measures", "repository", "revision")


def obstacle(provenance: Provenance, given: Mapping[str, Any]) -> str | None:
    """Why no verdict can be given, or `None` if the data and the parameters of the paper's sections are the paper's."""
    if provenance.simulated:
        return "these votes are simulated"
    if not provenance.verified:
        return "the input is not verified as the paper's data"
    # A prepared table remembers the parameters with which it was read.
    settings = {**given, **{name: value for name, value in provenance.settings.items() if name in _PAPERS_VALUES}}
    if "corrected" in (provenance.method, provenance.measured_with):
        settings["method"] = "corrected"
    others = [x for x, value in settings.items() if x not in _CHANGE_NO_FIGURE and _PAPERS_VALUES.get(x) != str(value)]
    return f"these parameters are not the paper's: {', '.join(others)}" if others else None


def judge(paper: pd.DataFrame, ours: pd.DataFrame, provenance: Provenance) -> pd.DataFrame:
    """By id, the `verdict` on each figure that both have, and whether the two agree on its `significance`."""
    ids = paper.index.intersection(ours.index, sort=False)
    if provenance.kind == "comparia":  # tasks and function words follow our lists there, so they differ by design
        ids = ids[~ids.str.startswith(_BY_OUR_OWN_LISTS)]
    tested = pd.concat([paper.loc[ids, "significant"], ours.loc[ids, "significant"]], axis=1).dropna()
    agrees = (tested.iloc[:, 0] == tested.iloc[:, 1]).map({True: "agrees", False: "disagrees"})
    verdicts = [verdict(name, paper.loc[name], ours.loc[name]) for name in ids]
    return pd.DataFrame({"verdict": verdicts, "significance": agrees.reindex(ids)}, ids)


def verdict(result_id: str, paper: pd.Series, ours: Mapping[str, float]) -> str:
    """`same`, `close` or `differs`. The value and both ends of a published interval must all pass."""
    fitted_count, unit = _FITTED_COUNT.fullmatch(result_id), unit_named(paper["unit"]).recorded_as
    limits = {"value": max(2, 0.02 * paper["value"]) if fitted_count else CLOSE_WITHIN.get(unit, 0)}
    if pd.notna(paper["low"]):
        limits |= dict.fromkeys(("low", "high"), _END_WITHIN * (paper["high"] - paper["low"]))
    decimals = int(paper["decimals"])
    if all(round(ours[part], decimals) == round(paper[part], decimals) for part in limits):
        return "same"
    return (
        "close" if all(abs(ours[part] - paper[part]) <= limit + _SLACK for part, limit in limits.items()) else "differs"
    )
