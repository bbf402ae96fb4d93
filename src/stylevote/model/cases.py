"""One model in several cases, such as each topic, of which some may have no estimate."""

from collections.abc import Callable, Hashable, Iterable
from typing import Any, TypeVar

import pandas as pd

from stylevote.errors import NotEstimable
from stylevote.features import Features, feature_names
from stylevote.model.cautions import across_cases
from stylevote.model.defaults import Defaults
from stylevote.model.fit_result import Fit
from stylevote.model.fitting import fit
from stylevote.model.sample import Sample
from stylevote.model.specification import RULES

Case = TypeVar("Case", bound=Hashable)
Found = TypeVar("Found")


class Cases(dict[Case, Found]):
    """A result for each case that has one. `failed` says why each other case has none."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.name = name
        self.failed: dict[Case, str] = {}

    def summary(self, *args: Any, **options: Any) -> pd.DataFrame:
        """Of fits: each one's `summary` with these arguments, stacked, with its `battles` and those `left_out`."""
        fits = {case: found for case, found in self.items() if isinstance(found, Fit)}
        parts = {case: found.summary(*args, **options).assign(**_sizes(found)) for case, found in fits.items()}
        cautions = across_cases({case: part.attrs["cautions"] for case, part in parts.items()})
        cautions += [f"There is no fit for {case}. {reason}" for case, reason in self.failed.items()]
        sources = dict.fromkeys(part.attrs["basis"].partition("; ")[2] for part in parts.values())
        table = pd.concat(parts, names=[self.name])
        table.attrs = {"basis": ", or ".join(sources), "cautions": cautions}
        return table


def _sizes(found: Fit) -> dict[str, int]:
    return {"battles": len(found.sample), "left_out": found.sample.lost}


def each(
    cases: Iterable[Case], compute: Callable[[Case], Found], name: str = "case", *, needs_one: bool = True
) -> Cases[Case, Found]:
    """`compute(case)` for each case that the votes can support. If none can and it `needs_one`, raise the first reason.

    `name` says what a case is, for the index of `summary`.
    """
    results: Cases[Case, Found] = Cases(name)
    for case in cases:
        try:
            found = compute(case)
            if isinstance(found, Fit):
                found.require_estimate()
            results[case] = found
        except NotEstimable as reason:
            results.failed[case] = str(reason)
    if needs_one and not results:
        raise NotEstimable(next(iter(results.failed.values()), "There is no case to fit."))
    return results


def fit_within(
    battles: pd.DataFrame,
    by: str,
    features: Features,
    *,
    min_stratum: int = 1,
    min_battles: int | None = None,
    shared_scale: bool | None = None,
    **options: Any,
) -> Cases[Any, Fit]:
    """A separate `fit`, with strengths of its own, within each group of the column `by`. The largest comes first.

    min_stratum: the battles that a group needs, counted before any model is set aside.
    min_battles: the battles that a model needs within a group. By default, 50 under `paper` and 0 under `corrected`.
    shared_scale: standardise by all of `battles`, not by each group's. By default, under `corrected` only.
    options: any other argument of `fit`.
    """
    defaults = Defaults.of(battles).overridden(method=options.get("method"), min_battles=min_battles)
    rules, features = RULES[defaults.method], feature_names(features, battles.columns)
    if defaults.cluster == by:
        raise NotEstimable(f"With `cluster` set to `{by}`, one {by} alone has nothing to resample.")
    minimum = rules.min_battles_in_stratum if defaults.min_battles is None else defaults.min_battles
    shared = rules.strata_share_scale if shared_scale is None else shared_scale
    options.setdefault("scale", battles if shared else None)
    whole = Sample.of(battles.copy(deep=False))
    sizes = whole.complete(features, rules).column(by).value_counts().sort_index()
    if not isinstance(sizes.index, pd.CategoricalIndex):
        sizes = sizes.sort_values(ascending=False, kind="stable")
    if not (sizes >= min_stratum).any():
        raise NotEstimable(f"No {by} has {min_stratum:,} battles or more: lower `min_stratum`.")

    def fit_group(group: Any) -> Fit:
        rows = whole.keep(whole.column(by).isin([group]).to_numpy()).afresh()
        found = fit(rows, features, min_battles=minimum, **options)
        if found.battles_per_parameter < rules.min_battles_per_parameter:
            raise NotEstimable(
                f"Each {by} needs {rules.min_battles_per_parameter} battles for every model and feature in it, "
                f"and {group} has {found.battles_per_parameter:.1f}."
            )
        return found

    groups = sizes.index[sizes >= min_stratum]
    try:
        return each(groups, fit_group, by)
    except NotEstimable as reason:
        raise NotEstimable(f"No {by} has a fit of its own. Take {groups[0]}. {reason}") from None
