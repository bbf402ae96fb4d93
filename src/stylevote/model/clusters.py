"""The one rule for what counts as an independent unit."""

from dataclasses import dataclass

import numpy as np

from stylevote.model.defaults import check_cluster
from stylevote.model.sandwich import MIN_GROUPS, Sandwich, effective_groups
from stylevote.model.solution import Solution

_MIN_EFFECTIVE = 10  # below it, a few large groups fit their own residuals away, and clustered errors collapse
_CANDIDATES = {"voter": "voters", "prompt_id": "prompts"}


def _unit(column: str | None) -> str:
    return (_CANDIDATES | {None: "battles", "week": "weeks"}).get(column, f"groups of {column}")


@dataclass(frozen=True)
class Clusters:
    column: str | None  # None: each battle stands alone
    groups: int
    too_few: dict[str, str]  # a unit that repeats, but too seldom to speak for others -> how many there are, in words

    @property
    def unit(self) -> str:
        """What is resampled, in the plural."""
        return _unit(self.column)


def choose_clusters(fit: Solution, override: str | None = None) -> Clusters:
    """Of voters and prompts, where they repeat and are many enough, the one that gives the wider errors.

    `override` names a column instead, or is "none".
    """
    sample = fit.sample
    check_cluster(override, sample.table)
    named = [] if override in (None, "none") else [str(override)]
    sizes = {name: np.bincount(sample.groups(name)) for name in (*_CANDIDATES, *named) if name in sample.table}
    worth = {name: float(effective_groups(found)) for name, found in sizes.items() if len(found) < len(sample)}
    too_few = {
        _unit(name): str(len(sizes[name])) if len(sizes[name]) < MIN_GROUPS else f"the equivalent of {count:.0f}"
        for name, count in worth.items()
        if len(sizes[name]) < MIN_GROUPS or count < _MIN_EFFECTIVE
    }
    if override is None and fit.specification.rules.finds_clusters:
        named = [name for name in worth if _unit(name) not in too_few]
        if len(named) > 1:
            named.sort(key=lambda name: -np.log(np.maximum(Sandwich(fit, name).covariance.diagonal(), 1e-300)).mean())
    return Clusters(named[0], len(sizes[named[0]]), too_few) if named else Clusters(None, len(sample), too_few)
