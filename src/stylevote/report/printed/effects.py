"""What `stylevote effects` prints."""

import math

import pandas as pd

from stylevote.analyses.natural_units import DOUBLING
from stylevote.analyses.style_effects import SELF_PREFERENCE, Effects
from stylevote.features import POSITION
from stylevote.report.printed.document import Document, Grid, Heading, Part, with_intervals
from stylevote.report.printed.origin import Origin
from stylevote.report.words import capital, count


def document(effects: Effects, battles: pd.DataFrame, by: str | None) -> Document:
    samples = [fit.sample for fit in effects.fits.values()]
    origin = Origin(battles, sum(map(len, samples)), [sample.dropped for sample in samples], effects.notes)
    allowing = (
        "the models and the other features"
        if any(len(fit.ratings) for fit in effects.fits.values())
        else "the other features"
    )
    parts: list[Part] = [[*origin.warnings, f"Changes in the odds of winning, allowing for {allowing}."]]
    for group, size in effects.groups["battles"].items():
        parts += [heading(by, group, size), *parts_of(effects, group)] if by else parts_of(effects, group)
    legend = ["In brackets: 95% intervals, each for its own row."]
    if effects.table["reference"].notna().any():
        legend.append(
            "A difference is the percentage by which this group's odds ratio per step exceeds its reference's."
        )
    if (effects.table["feature"] == SELF_PREFERENCE).any():
        legend.append("Self-preference is how far a judge rates itself above what its other ratings would predict.")
    table = effects.table.join(effects.groups[["longer_wins_pct", "a_wins_pct"]], on="group")
    return Document(
        f"{origin.provenance.name}: what goes with winning in {count(origin.fitted, 'battle')}",
        [*parts, [*legend, *explained(effects)]],
        origin.account(),
        origin.sentences(),
        table.assign(simulated=origin.provenance.simulated),
        origin.record() | {"by": by, "groups": effects.groups.reset_index(), "effects": effects.table},
    )


def parts_of(effects: Effects, group: str) -> list[Part]:
    """One group's table, and what its votes say with no model at all."""
    rows, shares = effects.table[effects.table["group"] == group], effects.groups.loc[group]
    parts: list[Part] = []
    if len(rows):
        standard = {
            "Step": [
                "" if math.isnan(step) else f"{step:,.0f}" if step >= 100 else f"{step:.3g}" for step in rows["step"]
            ],
            "Odds per step": with_intervals(rows[["odds_pct", "low", "high"]], _percent),
        }
        natural = {"Odds per unit": with_intervals(rows[["unit_odds_pct", "unit_low", "unit_high"]], _percent)}
        blocks = [standard, {"Unit": list(rows["unit"].fillna(""))} | natural]
        for reference, paired in rows[["reference", "paired"]].dropna().head(1).itertuples(index=False):
            difference = with_intervals(rows[["difference_pct", "difference_low", "difference_high"]], _percent)
            blocks.append({f"{'Paired difference' if paired else 'Difference'} from {reference}": difference})
        parts.append(Grid("Feature", list(rows["feature"]), blocks))
    sentences = []
    if shares["longer_battles"]:
        among = f"{count(shares['longer_battles'], 'decisive battle')} between answers of different length"
        sentences.append(f"Picking the longer answer agrees with {shares['longer_wins_pct']:.1f}% of the {among}.")
    if pd.notna(shares["a_wins_pct"]):
        sentences.append(f"Side A wins {shares['a_wins_pct']:.1f}% of the decisive battles, with no adjustment.")
    return [*parts, sentences]


def explained(effects: Effects) -> list[str]:
    """What the units of the tables mean."""
    lines = {
        "A step is a typical difference between two answers.": effects.table["step"].notna().any(),
        "A doubling comes from the same model with the logarithm of length.": (effects.table["unit"] == DOUBLING).any(),
        "These are associations: style may not be what causes the votes.": (effects.table["feature"] != POSITION).any(),
    }
    return [line for line, applies in lines.items() if applies]


def heading(by: str, group: str, battles: int) -> Heading:
    return Heading(f"{capital(by)}: {group} ({count(battles, 'battle')})")


def _percent(change: float) -> str:
    return f"{change:+z,.{1 if abs(change) < 100 else 0}f}%" if change < 1e7 else "unbounded"
