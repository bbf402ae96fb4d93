"""How each feature goes with winning, in all the votes or in each group of them."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from stylevote.analyses.controls import adjusted_fit, choose_controls
from stylevote.analyses.groups import grouped, references
from stylevote.analyses.natural_units import natural_unit
from stylevote.analyses.self_preference import self_preference
from stylevote.errors import NotEstimable
from stylevote.features import POSITION, Features, as_name, feature_names
from stylevote.listing import some
from stylevote.model import Fit, fit_within
from stylevote.model.cautions import across_cases, dependence
from stylevote.model.defaults import Defaults
from stylevote.model.differences import Differences
from stylevote.model.scale import odds_change
from stylevote.model.specification import RULES

ALL = "all"  # the one group of votes that are not grouped
SELF_PREFERENCE = "self_preference"

_NO_STYLE = "There is no style to study: that needs the answers' text, or columns such as `length_a` and `length_b`."
_ODDS = ["odds_pct", "low", "high"]
_PER_UNIT = ["unit_odds_pct", "unit_low", "unit_high"]
_DIFFERENCE = ["difference_pct", "difference_low", "difference_high"]
_COLUMNS = ["group", "feature", "battles", *_ODDS, "p", "step", "unit", "unit_size", *_PER_UNIT]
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
        found, notes = adjusted_fit(battles, features, None, cap)
        if not found.terms.names and set(found.specification.features) <= {POSITION}:
            raise NotEstimable(_NO_STYLE)
        found.require_estimate()
        return effects_of({ALL: found}, battles, notes=[*found.cautions, *notes, dependence(found.clusters)])

    battles = grouped(battles, by)
    chosen, notes = choose_controls(battles, features, None)
    if not chosen:
        raise NotEstimable(_NO_STYLE)
    try:
        fits = fit_within(battles, "group", chosen, shared_scale=True, cap=cap)
    except NotEstimable as reason:
        raise NotEstimable(f"With by set to {by}: {reason}") from None
    compared = references(fits, by, reference)
    notes += across_cases({group: [*fits[group].cautions, dependence(fits[group].clusters)] for group in compared})
    if fits.failed:
        notes.append(f"There is no fit for {some(fits.failed)}. {next(iter(fits.failed.values()))}")
    own = pd.DataFrame() if as_name(by) in ("model_a", "model_b", "winner") else self_preference(fits)
    return effects_of({group: fits[group] for group in compared}, battles, compared, own, notes)


def effects_of(
    fits: Mapping[str, Fit],
    battles: pd.DataFrame,
    compared: Mapping[str, str | None] | None = None,
    own: pd.DataFrame | None = None,
    notes: list[str] | None = None,
) -> Effects:
    """Of fits on the scale of `battles`. `compared` has each one's reference, and `own` is `self_preference`."""
    holders = {feature: fit for fit in fits.values() for feature in fit.terms.names}
    units = {feature: natural_unit(feature, fit, battles) for feature, fit in holders.items()}
    units[SELF_PREFERENCE] = ("own answer", 1.0)
    parts = []
    for group, fit in fits.items():
        rows = fit.summary(terms=fit.terms.names, unit="log_odds").assign(battles=len(fit.sample))
        if reference := (compared or {}).get(group):
            rows = rows.join(_difference(fit, fits[reference]).assign(reference=reference))
        if own is not None and group in own.index:
            rows = pd.concat([rows, own.loc[[group]].set_axis([SELF_PREFERENCE])])
        parts.append(rows.rename_axis("feature").reset_index().assign(group=group))
    table = pd.concat(parts, ignore_index=True)
    log_odds = table[["log_odds", "low", "high"]].to_numpy(float)
    table["step"] = table["step"].fillna(1.0)
    table["unit"], table["unit_size"] = ([units[feature][part] for feature in table["feature"]] for part in (0, 1))
    table[_PER_UNIT] = odds_change(log_odds * (table["unit_size"] / table["step"]).to_numpy(float)[:, None])
    table[_ODDS] = odds_change(log_odds)
    groups = pd.DataFrame([_plain_shares(fit) for fit in fits.values()], pd.Index(list(fits), name="group"))
    return Effects(table.reindex(columns=_COLUMNS), groups, fits, notes or [])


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
