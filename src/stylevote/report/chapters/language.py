"""Section 4.2."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from stylevote.analyses.estimate import LARGE_MOVE
from stylevote.analyses.joint import Joint
from stylevote.analyses.leaderboard import MIN_SHARE
from stylevote.features import FORMATTING
from stylevote.published import published_under
from stylevote.report import charts, estimates, words
from stylevote.report.blocks import Block, Figure, Note, Table, Text
from stylevote.report.context import Context
from stylevote.report.markup import escape, ref
from stylevote.report.words import paper as p

_STEPS = {"formatting_only": "Formatting only", "with_length": "With length", "full": "With language too"}
_FAMILIES = dict.fromkeys(FORMATTING, "Formatting") | {"length": "Length"}
_FAMILIES |= dict.fromkeys(("rel", "cli", "fkg"), "Readability") | dict.fromkeys(("ttr", "mattr"), "Vocabulary")
_FAMILIES |= dict.fromkeys(("asl", "long_sent_ratio"), "Sentences")


def joint_figure(name: str, odds: pd.DataFrame, caption: str) -> Figure:
    """The thirteen estimates, coloured by family."""
    odds = odds.sort_values("value", ascending=False)
    return Figure(
        name,
        charts.intervals(estimates.chart_rows(odds, group=odds.index.map(_FAMILIES)), words.ODDS_AXIS),
        caption,
        f"Odds changes in the joint model, from {words.term(odds.index[0])} at {words.odds(odds['value'].iloc[0])} "
        f"down to {words.term(odds.index[-1])} at {words.odds(odds['value'].iloc[-1])}.",
    )


def paper(context: Context) -> Iterator[Block]:
    yield Text(
        f"The paper reports that bold's estimate falls from {p('joint.formatting_only.bold')} to "
        f"{p('joint.full.bold', with_interval=True)} once length and language are in the model. Length itself has "
        f"{p('joint.full.length', with_interval=True)}, and MATTR, the variety of words, has "
        f"{p('joint.full.mattr', with_interval=True)}. Readability adds little. The full adjustment moves "
        f"{p('joint.moved_10')} of {p('joint.models')} models by ten ranks or more."
    )
    yield Text(
        f"{ref('paper-joint')} has all thirteen estimates. The large negative one for TTR ({p('joint.full.ttr')}) is "
        "mostly length again, because a longer text repeats more of its words. Without model terms, bold would be "
        f"{p('joint.pooled.bold')} and MATTR {p('joint.pooled.mattr')}. The features raise in-sample accuracy only "
        f"from {p('joint.accuracy.formatting_only')}, with formatting alone, to {p('joint.accuracy.full')}."
    )
    columns = {
        "Odds change": estimates.cells(odds := published_under("joint.full")),
        "Significant": odds["significant"],
    }
    yield Table(
        "paper-joint",
        estimates.labelled(pd.DataFrame(columns)),
        f"The published joint model, on {p('joint.battles')} battles, with intervals where printed. {words.CREDIT}",
    )


def coefficients(context: Context, joint: Joint) -> Iterator[Block]:
    full = joint.full
    odds = full.odds
    if full.share < MIN_SHARE:
        yield Note(
            f"Only {words.share(full.share)} of the votes have every measure on both sides, which short answers lack. "
            "What follows describes those battles alone, and stays off the leaderboard.",
            "A small part of the votes",
            "warning",
        )
    headline = [
        f"{words.term(name)} has {words.estimate(odds.loc[name])}" for name in words.HEADLINE if name in odds.index
    ]
    yield Text(
        f"In this run, the model uses {words.count(full.battles, 'battle')}, or {words.share(full.share)} of the "
        "votes. "
        + (f"With all else held equal, {words.listing(headline)}. " if headline else "")
        + f"{ref('joint-odds')} shows every estimate. {estimates.verdicts(odds)}"
    )
    yield joint_figure(
        "joint-odds",
        odds,
        f"The joint model, as in the left half of the paper's Figure 1. {estimates.basis(full)}; "
        f"{estimates.interval_source(full)}. Hollow marks are not significant after correction. Length is in "
        f"{context.length_unit}.",
    )
    yield from estimates.cautions(full)


def shrinkage(context: Context, joint: Joint) -> Iterator[Block]:
    values = pd.DataFrame({step: estimate.odds["value"] for step, estimate in joint.steps.items()})
    values = values.loc[joint.full.odds.index]
    markup = values.dropna()
    sentences = []
    if len(markup):
        name = (markup["formatting_only"] - markup["full"]).abs().idxmax()
        sentences.append(
            f"In this run, the formatting estimate that changes most is that of {words.terms([name])}: from "
            f"{words.odds(markup.at[name, 'formatting_only'])} to {words.odds(markup.at[name, 'with_length'])} with "
            f"length, and to {words.odds(markup.at[name, 'full'])} with language too ({ref('joint-steps')})."
        )
    overlaps = (
        joint.correlations.where(~np.eye(len(joint.correlations), dtype=bool)).get("length", pd.Series()).dropna()
    )
    if len(overlaps):
        closest = overlaps.abs().nlargest(2).index
        partners = words.listing(f"{words.term(name)} (r = {words.number(overlaps[name], 2)})" for name in closest)
        sentences.append(f"The contrast in length goes most closely with {partners}.")
    accuracy = [words.share(estimate.accuracy) for estimate in joint.steps.values()]
    sentences.append(
        f"The three models call {words.listing(accuracy)} of the decisive battles right, counted on the battles that "
        f"they were fitted to. {ref('joint-table')} has the numbers."
    )
    yield Text(" ".join(sentences))
    if len(markup):
        shown = [name for name in (*FORMATTING, "length") if name in values.index]
        rows = [
            estimates.chart_rows(joint.steps[step].odds.filter(shown, axis=0), series=title)
            for step, title in _STEPS.items()
        ]
        yield Figure(
            "joint-steps",
            charts.intervals(pd.concat(rows).assign(muted=False), words.ODDS_AXIS),
            "Formatting and length in three nested models of the same battles, as in the right half of the paper's "
            "Figure 1. The first two have sandwich intervals.",
            "Each formatting feature's odds change, before and after length and language are added.",
        )
    columns = {_STEPS[step]: values[step].dropna().map(words.odds) for step in ("formatting_only", "with_length")}
    columns |= {_STEPS["full"]: estimates.cells(joint.full.odds)}
    columns |= estimates.beside(context, "joint.full.{}", values.index, joint.full)
    columns |= {"No model terms": joint.pooled.odds["value"].map(words.odds)}
    yield Table(
        "joint-table",
        estimates.labelled(pd.DataFrame(columns, values.index)),
        "Odds changes per standard deviation. The last column fits all the features without asking which model wrote "
        "the answer, so it also credits a feature with the strength of the models that use it.",
        data=joint.full.odds.join(values).assign(pooled=joint.pooled.odds["value"]).reset_index(),
    )


def ranking(context: Context, joint: Joint) -> Iterator[Block]:
    shift = joint.shift()
    table = shift.table
    yield Text(
        f"In this run, {words.number(shift.large_moves)} of {words.count(len(table), 'model')} "
        f"{'moves' if shift.large_moves == 1 else 'move'} by {LARGE_MOVE} ranks or more ({ref('joint-ranks')}, "
        f"{ref('joint-moves')}). {estimates.movers(table['rank_change'])} The raw ratings of these battles correlate "
        f"at {words.correlation(joint.shift('formatting_only').pearson)} with those adjusted for formatting, and at "
        f"{words.correlation(shift.pearson)} with those adjusted for everything (Spearman "
        f"{words.correlation(shift.spearman)})."
    )
    table = table.loc[(table["adjusted"] - table["raw"]).abs().sort_values(ascending=False).index]
    points = pd.DataFrame(
        {"x": table["raw"], "y": table["adjusted"], "label": pd.Series(table.index[:8], table.index[:8])}
    )
    yield Figure(
        "joint-ranks",
        charts.scatter(points.loc[table.index], "Raw rating", "Rating adjusted for all features", diagonal=True),
        f"Models below the line lose from the adjustment. {escape(table.index[0])} is furthest from it.",
        "A point for each model: its raw rating against its adjusted rating, around the line of equality.",
    )
    yield estimates.moves_table(
        "joint-moves",
        shift,
        "Ranks before and after the full adjustment, both from the joint sample, largest move first.",
        **estimates.beside(context, "joint.rank_change.{}", table.index),
    )
