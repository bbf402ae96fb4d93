"""Is MATTR standing in for length? The joint model without TTR, with log length, and with HD-D."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from stylevote.analyses.arena import Arena, analysis, attempt, refit
from stylevote.analyses.diversity import in_place_of_mattr
from stylevote.analyses.estimate import Estimate
from stylevote.analyses.results import Result
from stylevote.errors import NotEstimable
from stylevote.model import Fit
from stylevote.model.contrasts import contrast

LOG_LENGTH = "log_length"
# Variant -> the features that it takes out of the joint model, and those that it adds.
VARIANTS: dict[str, tuple[tuple[str, ...], tuple[str, ...]]] = {
    "joint": ((), ()),
    "without_ttr": (("ttr",), ()),
    "log_length": ((), (LOG_LENGTH,)),
    "both": (("ttr",), (LOG_LENGTH,)),
}


@dataclass(frozen=True)
class Vocabulary:
    estimates: dict[str, dict[str, Estimate]]  # by measure ("mattr", and "hdd" if it has an estimate), then variant
    with_length: pd.Series  # the correlation of the contrasts of TTR and MATTR with that of log length

    def odds(self, measure: str) -> pd.DataFrame:
        """The measure's own odds change in each variant."""
        rows = {variant: estimate.odds.loc[measure] for variant, estimate in self.estimates[measure].items()}
        return pd.DataFrame(rows).T.infer_objects()

    def results(self) -> Iterator[Result]:
        for measure, variants in self.estimates.items():
            for variant, estimate in variants.items():
                yield from estimate.results(f"stress.{measure}.{variant}")


@analysis
def vocabulary(arena: Arena) -> Vocabulary:
    for needed in ("mattr", "length"):
        arena.available([needed])
    full = in_place_of_mattr(arena, "mattr")
    if "mattr" not in full.coefficients:
        raise NotEstimable(f"MATTR has no estimate here, because {full.left_out['mattr']}.")
    estimates, with_length = {"mattr": _variants(arena, full, "mattr")}, _with_length(full)
    del full  # a fit of millions of battles is large
    other = attempt(in_place_of_mattr, arena, "hdd") if arena.has("hdd_a") else None
    if isinstance(other, Fit) and "hdd" in other.coefficients:
        estimates["hdd"] = _variants(arena, other, "hdd")
    return Vocabulary(estimates, with_length)


def _variants(arena: Arena, full: Fit, measure: str) -> dict[str, Estimate]:
    """Each variant that differs from those before it, on the battles of the full fit."""
    table = full.sample.table
    logs = {f"{LOG_LENGTH}_{side}": np.log1p(table[f"length_{side}"].clip(lower=0)) for side in "ab"}
    full = replace(full, sample=replace(full.sample, table=table.assign(**logs)))
    found: dict[tuple[str, ...], tuple[str, Estimate]] = {}
    for variant, (removed, added) in VARIANTS.items():
        features = [*(name for name in full.specification.features if name not in removed), *added]
        fit = refit(full, features) if removed or added else full
        if measure in fit.coefficients:
            found.setdefault(tuple(fit.coefficients.index), (variant, arena.estimate(fit)))
    return dict(found.values())


def _with_length(fit: Fit) -> pd.Series:
    numbers, names = fit.sample.numbers, [name for name in ("ttr", "mattr") if name in fit.coefficients]
    contrasts = pd.DataFrame({name: contrast("difference", name, numbers) for name in names})
    return contrasts.assign(length=contrast("log", "length", numbers)).corr()["length"][names].dropna()
