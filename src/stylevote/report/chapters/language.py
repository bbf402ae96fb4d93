"""Section 4.2."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from stylevote.analyses.controls import MIN_SHARE
from stylevote.analyses.joint import Joint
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


def _joint_figure(name: str, odds: pd.DataFrame, caption: str) -> Figure:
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
        f"{p('joint.full.bold', with_interval=True)} once length and language are in the model. The estimate for "
        f"length itself is {p('joint.full.length', with_interval=True)}, and that for MATTR, the variety of words, is "
        f"{p('joint.full.mattr', with_interval=True)}. Those for readability are all small. The full adjustment moves "
        f"{p('joint.moved_10')} of {p('joint.models')} models by ten ranks or more."
    )
    yield Text(
        f"{ref('paper-features')} and {ref('paper-joint')} have all thirteen estimates. The large negative one for "
        f"TTR ({p('joint.full.ttr')}) is tangled with length, because a longer text repeats more of its words. A fit "
        f"that ignores which model wrote the answer gives {p('joint.pooled.bold')} for bold and "
        f"{p('joint.pooled.mattr')} for MATTR. For all that, length and language lift the share of votes called right "
        f"only from {p('joint.accuracy.formatting_only')} to {p('joint.accuracy.full')}."
    )
    odds = published_under("joint.full")
    yield _joint_figure(
        "paper-features", odds, f"The published joint model. Hollow marks are not significant. {words.CREDIT}"
    )
    columns = {"Odds change": estimates.cells(odds), "Significant": odds["significant"]}
    yield Table(
        "paper-joint",
        estimates.labelled(pd.DataFrame(columns)),
        f"The published joint model, on {p('joint.battles')} battles, with intervals where printed. {words.CREDIT}",
    )


def headlines(context: Context, joint: Joint) -> str:
    """A clause on the features on which the paper rests its case, if the fit has any."""
    odds = joint.full.odds
    found = [
        f"by {words.estimate(odds.loc[name])} for {words.term(name)}{context.in_paper(f'joint.full.{name}')}"
        for name in words.HEADLINE
        if name in odds.index
    ]
    return f"the odds change {words.listing(found)}" if found else ""


def large_moves(context: Context, joint: Joint, opening: str) -> str:
    return estimates.large_moves(opening, joint.shift().large_moves, len(joint.raw), context.in_paper("joint.moved_10"))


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
    found = headlines(context, joint)
    yield Text(
        f"In this run, the model uses {words.share(full.share)} of the votes, or {words.count(full.battles, 'battle')}"
        f"{context.in_paper('joint.battles')}. "
        + (f"Per standard deviation, and with all else held equal, {found}. " if found else "")
        + f"{ref('joint-odds')} shows every estimate. {estimates.verdicts(odds)}"
    )
    yield _joint_figure(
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
            f"{words.odds(markup.at[name, 'formatting_only'])}{context.in_paper(f'joint.formatting_only.{name}')} to "
            f"{words.odds(markup.at[name, 'with_length'])} with length, "
            f"and to {words.odds(markup.at[name, 'full'])} with language too ({ref('joint-steps')})."
        )
    overlaps = (
        joint.correlations.where(~np.eye(len(joint.correlations), dtype=bool)).get("length", pd.Series()).dropna()
    )
    if len(overlaps):
        closest = overlaps.abs().nlargest(2).index
        partners = words.listing(f"{words.term(name)} (r = {words.number(overlaps[name], 2)})" for name in closest)
        sentences.append(f"A difference in length goes most closely with one in {partners}.")
    accuracy = [words.amount(estimate.accuracy, "proportion") for estimate in joint.steps.values()]
    sentences.append(
        f"Step by step, the share of decisive battles called right is {words.listing(accuracy)}"
        f"{context.in_paper(*(f'joint.accuracy.{step}' for step in joint.steps))}, counted on the battles that were "
        f"fitted. {ref('joint-table')} has every estimate."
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
    if context.is_papers_arena:
        pooled = published_under("joint.pooled").index
        figures = words.listing(f"{p(f'joint.pooled.{name}')} for {words.term(name)}" for name in pooled)
        yield Text(f"With no model terms, the paper reports {figures}.")
    if context.planted and context.parameters.cap is not False:
        yield Text(
            "The simulated voters respond to the whole of every difference, while this model caps the largest. So its "
            "intervals need not hold the planted values. The [front page](00_overview.ipynb) checks the uncapped fit."
        )


def ranking(context: Context, joint: Joint) -> Iterator[Block]:
    shift = joint.shift()
    table = shift.table
    yield Text(
        f"{large_moves(context, joint, 'In this run')}{estimates.movers(table['rank_change'])} {ref('joint-moves')} "
        "has every model's two ranks."
    )
    yield Text(
        f"The raw ratings of these battles correlate at {words.correlation(joint.shift('formatting_only').pearson)}"
        f"{context.in_paper('joint.pearson.formatting_only')} with those adjusted for formatting, and at "
        f"{words.correlation(shift.pearson)}{context.in_paper('joint.pearson.full')} with those adjusted for "
        f"everything, which {ref('joint-ranks')} plots. In ranks, that last correlation is "
        f"{words.correlation(shift.spearman)}{context.in_paper('joint.spearman.full')}."
    )
    table = table.loc[(table["adjusted"] - table["raw"]).abs().sort_values(ascending=False).index]
    points = pd.DataFrame(
        {"x": table["raw"], "y": table["adjusted"], "label": pd.Series(table.index[:8], table.index[:8])}
    )
    yield Figure(
        "joint-ranks",
        charts.scatter(points.loc[table.index], "Raw rating", "Rating adjusted for all features", diagonal=True),
        f"Models below the line lose from the adjustment. The furthest from it is {escape(table.index[0])}.",
        "A point for each model: its raw rating against its adjusted rating, around the line of equality.",
    )
    yield estimates.moves_table(
        "joint-moves",
        shift,
        "Ranks before and after the full adjustment, both from the joint sample, largest move first.",
        **estimates.beside(context, "joint.rank_change.{}", table.index),
    )
