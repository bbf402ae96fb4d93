"""The one rule for what counts as an independent unit."""

from dataclasses import dataclass

import numpy as np

from stylevote.model.fitting import Fit

MIN_GROUPS = 30
_CANDIDATES = {"voter": "voters", "prompt_id": "prompts"}


@dataclass(frozen=True)
class Clusters:
    column: str | None  # None: each battle stands alone
    groups: int
    too_few: dict[str, int]  # "voters" or "prompts" -> how many, where they repeat but are too few to resample

    @property
    def unit(self) -> str:
        """What is resampled, in the plural."""
        return (_CANDIDATES | {None: "battles", "week": "weeks"}).get(self.column, f"groups of {self.column}")


def choose_clusters(fit: Fit, override: str | None = None) -> Clusters:
    """Of voters and prompts, where they repeat and are many enough, the one that gives the wider errors.

    `override` names a column instead, or is "none".
    """
    sample = fit.sample
    named = [] if override in (None, "none") else [str(override)]
    counts = {name: int(sample.groups(name).max()) + 1 for name in (*_CANDIDATES, *named) if name in sample.table}
    repeating = [name for name in _CANDIDATES if counts.get(name, len(sample)) < len(sample)]
    too_few = {_CANDIDATES[name]: counts[name] for name in repeating if counts[name] < MIN_GROUPS}
    if override is None and fit.specification.rules.finds_clusters:
        named = [name for name in repeating if counts[name] >= MIN_GROUPS]
    if len(named) > 1:
        named.sort(key=lambda name: -np.log(np.maximum(fit.sandwich(name).covariance.diagonal(), 1e-300)).mean())
    return Clusters(named[0], counts[named[0]], too_few) if named else Clusters(None, len(sample), too_few)
