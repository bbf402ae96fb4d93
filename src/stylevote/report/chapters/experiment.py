"""The experiment."""

from collections.abc import Iterator

import pandas as pd

from stylevote.analyses.experiment import ALPHA, POWER, TRIALS, Plan, Trial
from stylevote.report import charts, estimates, words
from stylevote.report.blocks import Block, Figure, Table, Text
from stylevote.report.context import Context
from stylevote.report.markup import ref
from stylevote.report.words import paper as p

_QUESTIONS = {"effect": "Does markup win votes?", "depth": "Does that fade with depth?"}
_ROWS = {"single": "After one turn", "multi": "After several turns", "depth": "Several against one"}
_CLOSE = 3  # points of power


def _change(context: Context) -> str:
    return f"{context.parameters.effect:g}%"


def size(context: Context, result: Plan) -> Iterator[Block]:
    effect, depth = result.questions["effect"], result.questions["depth"]
    design, whose = depth.design, "this simulated data" if context.provenance.simulated else "this data"
    yield Text(
        f"Suppose that markup raises the odds of being preferred by {_change(context)}. To detect that "
        f"{POWER:.0%} of the time, with a two-sided test at the {ALPHA:.0%} level, takes "
        f"**{words.count(effect.votes, 'vote')}**. Now suppose that the effect has this size after one turn, and keeps "
        f"{design.kept:.0%} of its log-odds after several, as bold does in the paper "
        f"({p('depth.formatting.single.bold')}, then {p('depth.formatting.multi.bold')}). To detect the fading takes "
        f"**{words.count(depth.votes, 'vote')}**, {words.number(depth.votes / effect.votes)} times as many "
        f"({ref('experiment-power')})."
    )
    turns = f"The plan expects {words.share(design.multi_turn)} of the votes to come after several turns, " + (
        f"as in {whose}."
        if result.own_depth
        else "as in the paper, because the data has no `turns` column with both kinds."
    )
    ties = (
        f"It allows for the data's {words.share(design.ties)} of ties. Two versions of one answer may well "
        "draw more, and a tie says nothing about which is preferred."
        if design.ties
        else "The data holds no ties, so the counts are of decisive votes: the ties come on top."
    )
    yield Text(f"{turns} {ties}")
    curves = pd.concat(
        pd.DataFrame({"x": question.curve.index, "y": question.curve.to_numpy(), "series": _QUESTIONS[name]})
        for name, question in result.questions.items()
    )
    yield Figure(
        "experiment-power",
        charts.lines(curves, "Votes in the experiment", "Chance of detecting it, %", reference=100 * POWER, logx=True),
        f"Planned power for a {_change(context)} change in the odds. The line marks {POWER:.0%}.",
        f"Two rising curves. One reaches {POWER:.0%} at {words.count(effect.votes, 'vote')}, and the one for depth at "
        f"{words.number(depth.votes)}.",
    )
    agrees = all(abs(question.simulated_power - 100 * POWER) <= _CLOSE for question in (effect, depth))
    yield Text(
        f"These curves come from a normal approximation, so we ran each experiment {words.number(TRIALS)} times on "
        f"simulated voters. The first found its effect in {words.percent(effect.simulated_power)} of the runs and "
        f"the second in {words.percent(depth.simulated_power)}"
        + (
            f", both within {_CLOSE} points of the plan."
            if agrees
            else ". With so few votes the approximation is rough: trust these two figures over the curves."
        )
    )


def outcome(context: Context, result: Trial) -> Iterator[Block]:
    odds, counts = result.odds, result.counts
    depth = odds.loc["depth"]
    if not depth["significant"]:
        verdict = f"The fading was planted, but this trial misses it, as {1 - POWER:.0%} of such trials are expected to"
    else:
        verdict = "This trial detects the fading" if depth["value"] < 0 else "By bad luck, this trial finds a growth"
    yield Text(
        f"In one simulated trial of {words.count(counts.to_numpy().sum(), 'vote')}, markup changes the odds by "
        f"{words.estimate(odds.loc['single'])} after one turn and by {words.estimate(odds.loc['multi'])} after "
        f"several. {verdict}: the second odds differ from the first by {words.estimate(depth)} "
        f"({ref('experiment-trial')})."
    )
    columns = {
        "For markup": counts["marked"],
        "For plain": counts["plain"],
        "Odds change": estimates.cells(odds),
        "Planted": odds["planted"].map(words.odds),
    }
    yield Table(
        "experiment-trial",
        estimates.labelled(pd.DataFrame(columns, odds.index), "Votes", _ROWS.__getitem__),
        "A simulated trial: its decisive votes, and the change in odds with its 95% interval.",
        data=odds.join(counts).rename_axis("votes").reset_index(),
    )
