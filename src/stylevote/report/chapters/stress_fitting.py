"""The stress tests of how the fit is made: the optimiser, and the method."""

from collections.abc import Iterator

import pandas as pd

from stylevote.analyses.controls import MIN_SHARE
from stylevote.analyses.convergence import Convergence
from stylevote.analyses.estimate import Estimate
from stylevote.analyses.stress.methods import SMALL_DEMO, Comparison, Methods
from stylevote.features import FORMATTING
from stylevote.report import estimates, words
from stylevote.report.blocks import Block, Table, Text
from stylevote.report.context import Context
from stylevote.report.markup import escape, ref

_FITS = {"raw": "Raw", "formatting": "Formatting", "joint": "Joint"}
_HEADLINES = {"raw": (), "formatting": FORMATTING, "joint": ("bold", "length", "ttr", "mattr")}


def stops(context: Context, result: Convergence) -> Iterator[Block]:
    rows, moves = {}, []
    for name, stop in result.stops.items():
        table = stop.ratings.table
        rows[name] = {
            "Ranks that move": f"{words.number((table['rank_change'] != 0).sum())} of {words.number(len(table))}",
            "Largest move": table["rank_change"].abs().max(),
            "Rating gap": (table["adjusted"] - table["raw"]).abs().max(),
            "Odds gap": (stop.odds["stopped"] - stop.odds["converged"]).abs().max(),
            "Log-likelihood lost": max(stop.lost_likelihood, 0),
        }
        moves.append(table[table["rank_change"] != 0].assign(fit=_FITS[name]))
    summary, moved = pd.DataFrame.from_dict(rows, orient="index"), pd.concat(moves)
    yield Text(
        f"In this run, stopping early shifts a rating by up to {words.number(summary['Rating gap'].max(), 1)} points, "
        f"and an odds change by up to {words.number(summary['Odds gap'].max(), 2)} percentage points "
        f"({ref('stress-stops')}). "
        + (
            f"**The stopping rule decides some ranks**: {words.count(moved.index.nunique(), 'model')} would stand "
            f"elsewhere in at least one fit, by up to {words.count(summary['Largest move'].max(), 'place')} "
            f"({ref('stress-stop-moves')})."
            if len(moved)
            else "**No rank moves.**"
        )
    )
    yield Table(
        "stress-stops",
        estimates.labelled(summary, "Fit", _FITS.__getitem__),
        "scikit-learn's default stop against the converged fit. Each gap is the largest, in points.",
        formats=dict.fromkeys(["Rating gap", "Odds gap", "Log-likelihood lost"], lambda gap: words.number(gap, 2)),
    )
    if len(moved):
        moved = moved.sort_values("rank_change", key=abs, ascending=False, kind="stable")
        shown = {"fit": "Fit", "rank_raw": "Converged rank", "rank_adjusted": "Rank when stopped early"}
        yield Table(
            "stress-stop-moves",
            estimates.labelled(moved[list(shown)].rename(columns=shown), "Model", str),
            "Every rank that the stopping rule changes, largest move first.",
        )


def methods(context: Context, result: Methods) -> Iterator[Block]:
    if result.obstacle:
        opening = f"In this run only the fits differ, not the measures, because {result.obstacle}."
    else:
        opening = "In this run the source is read twice, so each method measures the answers in its own way."
    yield from _comparison("stress-methods", opening, result.whole)
    if result.small_demo:
        opening = (
            f"To let the measures differ too, we read a smaller demo, of {words.count(SMALL_DEMO, 'battle')}, under "
            "both methods. Its intervals are wider, and its voters follow the `paper` measures."
        )
        yield from _comparison("stress-methods-small", opening, result.small_demo)


def _comparison(name: str, opening: str, comparison: Comparison) -> Iterator[Block]:
    fits = comparison.estimates
    fit = "formatting" if "formatting" in fits else "raw" if "raw" in fits else "joint"
    shift, sentences = comparison.shift(fit), [opening]
    for thin, both in fits.items():
        if kept := [f"{words.share(own.share)} under `{by}`" for by, own in both.items() if own.share < MIN_SHARE]:
            sentences.append(f"The {thin} fit keeps few of the votes: {words.listing(kept)}.")
    if len(shift.raw) > 1:
        gaps = shift.table["rank_change"].abs()
        kind = {"raw": "raw", "formatting": "formatting-adjusted", "joint": "fully adjusted"}[fit]
        sentences.append(
            f"Of the {words.count(len(gaps), 'model')} that both methods rate, "
            + (
                f"{words.number((gaps > 0).sum())} would change {kind} rank, by at most "
                f"{words.count(gaps.max(), 'place')}."
                if gaps.any()
                else f"none changes {kind} rank."
            )
        )
    yield Text(" ".join([*sentences, *_findings(comparison), f"{ref(name)} sets the two side by side."]))
    columns = {
        method: pd.concat(_column(shown, both[method], both) for shown, both in fits.items() if shown in (fit, "joint"))
        for method in ("paper", "corrected")
    }
    last = fits[fit]["corrected"]
    yield Table(
        name,
        estimates.labelled(pd.DataFrame(columns), "Result", str),
        "Each fit's sample, and its odds changes per standard deviation with 95% sandwich intervals"
        + (f", clustered under `corrected` on {escape(last.clusters.unit)}." if last.clusters.column else "."),
    )


def _headlines(fit: str, both: dict) -> list[str]:
    """The features shown for a fit: those that either method estimates."""
    return [name for name in _HEADLINES[fit] if any(name in own.coefficients.index for own in both.values())]


def _column(fit: str, estimate: Estimate, both: dict) -> pd.Series:
    cells = estimates.cells(estimate.odds).reindex(_headlines(fit, both)).fillna("left out")
    rows = {"sample": estimates.basis(estimate)} | {words.term(name): cell for name, cell in cells.items()}
    return pd.Series({f"{_FITS[fit]} fit: {name}": cell for name, cell in rows.items()})


def _verdict(estimate: Estimate, feature: str) -> str:
    if feature not in estimate.coefficients.index:
        return "left out"
    row = estimate.coefficients.loc[feature]
    return "not clear of zero" if not row["significant"] else "positive" if row["value"] > 0 else "negative"


def _findings(comparison: Comparison) -> Iterator[str]:
    """Which headline associations change their verdict from `paper` to `corrected`."""
    verdicts = {
        f"{words.term(feature)} in the {fit} fit": (
            _verdict(both["paper"], feature),
            _verdict(both["corrected"], feature),
        )
        for fit, both in comparison.estimates.items()
        for feature in _headlines(fit, both)
    }
    changes = [f"{name} ({before}, then {after})" for name, (before, after) in verdicts.items() if before != after]
    if changes:
        yield (
            "From `paper` to `corrected`, **the verdict changes for "
            f"{words.out_of(len(changes), len(verdicts), 'headline association')}**: {words.listing(changes)}."
        )
    elif verdicts:
        yield "**No headline association changes its verdict.**"
