"""How each feature goes with winning, in all the votes or in each group of them."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from stylevote.analyses.controls import Adjusted, adjusted_fit, choose_controls
from stylevote.analyses.groups import grouped, references
from stylevote.analyses.natural_units import per_natural_unit
from stylevote.analyses.self_preference import self_preference
from stylevote.errors import NotEstimable
from stylevote.features import POSITION, Features, as_name, feature_names
from stylevote.listing import some
from stylevote.model import Fit, each
from stylevote.model.cautions import across_cases, dependence
from stylevote.model.defaults import Defaults
from stylevote.model.differences import Differences
from stylevote.model.scale import odds_change
from stylevote.model.specification import MIN_SHARE, RULES
from stylevote.model.terms import SEPARATES

ALL = "all"  # the one group of votes that are not grouped
SELF_PREFERENCE = "self_preference"

_NO_STYLE = "There is no style to study: that needs the answers' text, or columns such as `length_a` and `length_b`."
_ODDS = ["odds_pct", "low", "high"]
_PER_UNIT = ["unit_odds_pct", "unit_low", "unit_high"]
_DIFFERENCE = ["difference_pct", "difference_low", "difference_high"]
_COLUMNS = ["group", "feature", "battles", *_ODDS, "p", "step", "unit", *_PER_UNIT]
_COLUMNS += ["reference", *_DIFFERENCE, "difference_p", "paired"]


@dataclass(frozen=True, eq=False)
class Effects:
    table: pd.DataFrame  # a row for each group and feature
    groups: pd.DataFrame  # by group: its `battles`, and how often the longer answer and side A win
    fits: Mapping[str, Fit]
    notes: list[str]

    def __repr__(self) -> str:
        shown = self.table[["group", "feature", "battles", *_ODDS, "unit", _PER_UNIT[0]]].round(1)
        return "\n".join([shown.to_string(index=False), *self.notes])


def effects(
    battles: pd.DataFrame,
    features: Features | None = None,
    by: str | None = None,
    reference: str | None = None,
    cap: bool = True,
) -> Effects:
    """Each feature's change in the odds of winning, for one standard step and for a natural unit, with 95% intervals.

    features: as `fit` takes them; by default the leaderboard's controls. Under `corrected`, `position` is always added.
    by: a column. Each of its groups gets a fit of its own, all on one scale, and a difference from its reference.
        A group that has a model's name is taken for that model as a judge, and gets a row `self_preference`.
    reference: by default the period before, or else `human`, or else the largest group.
    cap: as in `fit`.
    """
    if features is not None:
        features = (*feature_names(features, battles.columns), *RULES[Defaults.of(battles).method].controls)
    if by is None:
        found = _style_fit(battles, features, cap)
        return effects_of({ALL: found.fit}, battles, notes=found.notes)

    battles = grouped(battles, by)
    chosen, notes, doubts = choose_controls(battles, features, None)
    parts = dict(list(battles.groupby("group")))
    largest_first = sorted(parts, key=lambda group: -len(parts[group]))
    by_group = each(largest_first, lambda group: _style_fit(parts[group], chosen, cap, scale=battles))
    compared = references(by_group, by, reference)
    fits = {group: by_group[group].fit for group in compared}
    notes += doubts + across_cases({group: by_group[group].notes for group in compared})
    own = self_preference({} if as_name(by) in ("model_a", "model_b", "winner") else fits)
    for what, failed in {"fit": by_group.failed, "estimate of self-preference": own.failed}.items():
        notes += [f"There is no {what} for {some(failed)}. {reason}" for reason in list(failed.values())[:1]]
    medians = [np.nanmedian(fit.battles[["length_a", "length_b"]]) for fit in fits.values() if "length" in fit.steps]
    if medians and max(medians) > 2 * min(medians):
        notes.append("Answers are much longer in some groups than in others, so compare length by the doubling.")
    return effects_of(fits, battles, compared, own, notes)


def _style_fit(battles: pd.DataFrame, features: Features | None, cap: bool, **options: Any) -> Adjusted:
    found, notes, doubts = adjusted_fit(battles, features, None, cap, **options)
    if found.sample.weights.mean() < MIN_SHARE:
        found, notes, doubts = adjusted_fit(
            battles.drop(columns=["model_a", "model_b"]), features, None, cap, **options
        )
        notes.append("Who wrote the answers settles most of these votes, so the fit does not allow for the models.")
    if not found.terms.names and set(found.specification.features) <= {POSITION}:
        raise NotEstimable(_NO_STYLE)
    if SEPARATES not in found.left_out.values():
        found.require_estimate()
    return Adjusted(found, [*doubts, *found.cautions, *notes, dependence(found.clusters)], doubts)


def effects_of(
    fits: Mapping[str, Fit],
    battles: pd.DataFrame,
    compared: Mapping[str, str | None] | None = None,
    own: Mapping[str, pd.Series] | None = None,
    notes: list[str] | None = None,
) -> Effects:
    """Of fits on the scale of `battles`. `compared` has each one's reference, and `own` is `self_preference`."""
    parts = []
    for group, fit in fits.items():
        rows = _unbounded(fit)
        if rows.empty:
            rows = fit.summary(terms=fit.terms.names, unit="log_odds")
            rows = rows.join(per_natural_unit(fit, rows, battles).set_axis([*_PER_UNIT, "unit"], axis=1))
            if reference := (compared or {}).get(group):
                rows = rows.join(_difference(fit, fits[reference]).assign(reference=reference))
        rows["battles"] = np.count_nonzero(fit.sample.weights)
        if own and group in own:
            ends = own[group][["value", "low", "high"]].tolist()
            row = dict(zip(["log_odds", "low", "high", *_PER_UNIT], 2 * ends, strict=True)) | {"unit": "own answer"}
            rows = pd.concat([rows, pd.DataFrame(row | dict(own[group][["p", "battles"]]), [SELF_PREFERENCE])])
        parts.append(rows.rename_axis("feature").reset_index().assign(group=group))
    table = pd.concat(parts, ignore_index=True).rename(columns={"log_odds": "odds_pct"}).reindex(columns=_COLUMNS)
    table[_ODDS + _PER_UNIT] = odds_change(table[_ODDS + _PER_UNIT].astype(float))
    groups = pd.DataFrame([_plain_shares(fit) for fit in fits.values()], pd.Index(list(fits), name="group"))
    return Effects(table.astype({"battles": int}), groups, fits, notes or [])


def _unbounded(fit: Fit) -> pd.DataFrame:
    """A row for each feature that settles most votes by itself. The others would only borrow its credit."""
    sample, found = fit.sample, {}
    for feature in (name for name, reason in fit.left_out.items() if reason == SEPARATES):
        gaps = np.nan_to_num(sample.numbers(f"{feature}_a") - sample.numbers(f"{feature}_b"))
        if np.mean(gaps != 0) >= MIN_SHARE:
            found[feature] = math.copysign(math.inf, gaps @ (sample.score - 0.5))
    return pd.DataFrame({"log_odds": found}, dtype=float)


def _difference(fit: Fit, reference: Fit) -> pd.DataFrame:
    """As the percentage by which one odds ratio exceeds the other."""
    differences = Differences(fit, reference)
    tests = differences.of_coefficients()
    table = odds_change(tests[["value", "low", "high"]]).set_axis(_DIFFERENCE, axis=1)
    return table.assign(difference_p=tests["p"], paired=differences.paired)


def _plain_shares(fit: Fit) -> dict[str, float]:
    """Of the decisive battles, with no adjustment. Answers of equal length are not counted for the longer one."""
    decisive = fit.sample.decisive
    a_wins = pd.Series(decisive.score > 0.5)
    has_length = {"length_a", "length_b"} <= set(decisive.table)
    longer = decisive.numbers("length_a") - decisive.numbers("length_b") if has_length else np.zeros(len(decisive))
    agrees = (a_wins == (longer > 0))[np.abs(longer) > 0]
    return {
        "battles": len(fit.sample),
        "longer_wins_pct": 100 * agrees.mean(),
        "longer_battles": len(agrees),
        "a_wins_pct": 100 * a_wins.mean() if fit.specification.sides else np.nan,
    }
