"""Section 5."""

from collections.abc import Iterator

import pandas as pd

from stylevote.analyses.discussion import Flips, Habits
from stylevote.analyses.strata import Strata
from stylevote.report import charts, words
from stylevote.report.blocks import Block, Figure, Text
from stylevote.report.chapters.topics import published_strata, within
from stylevote.report.context import Context
from stylevote.report.markup import ref
from stylevote.report.words import paper as p


def paper(context: Context) -> Iterator[Block]:
    yield Text(
        "The paper reports that a model's use of markup rises with its rating "
        f"(r = {p('habits.pearson.raw')} raw, and {p('habits.pearson.controlled')} adjusted), and nearly determines "
        f"what it loses by adjustment (r = {p('habits.pearson.change')}). Bold's estimate is "
        f"{p('tier.bottom.bold')} among the weakest third of the models and {p('tier.top.bold')} among the strongest. "
        f"Adjusting reverses the order of the two models in {p('flips.battles')} battles ({p('flips.pct')}). The "
        f"winner has more markup in {p('flips.winner_formats_more_pct')} of those, and the loser in "
        f"{p('flips.loser_formats_more_pct')}. The authors conclude that none of this separates bias from quality."
    )
    yield Text(f"{ref('paper-tiers')} has the three tiers.")
    yield published_strata("tier", words.capital)


def habits(context: Context, result: Habits) -> Iterator[Block]:
    pearson, models = (
        result.pearson.map(words.correlation),
        result.models.sort_values("change", key=abs, ascending=False),
    )
    yield Text(
        f"In this run, a model's habit correlates with its raw rating at r = {pearson['raw']}"
        f"{context.in_paper('habits.pearson.raw')}, or {words.correlation(result.spearman['raw'])} in ranks"
        f"{context.in_paper('habits.spearman.raw')}, and with its adjusted rating at {pearson['controlled']}"
        f"{context.in_paper('habits.pearson.controlled')}. {ref('habits')} plots it against the change between the "
        f"two, where the correlation is {pearson['change']}{context.in_paper('habits.pearson.change')}."
    )
    named = pd.Series(models.index[:4], models.index[:4])
    points = pd.DataFrame({"x": models["habit"], "y": models["change"], "label": named}, models.index)
    yield Figure(
        "habits",
        charts.scatter(points, "Headers, list items and bold spans per answer", "Change in rating, points"),
        "Each model's formatting habit, and what formatting control does to its rating.",
        f"A point for each model: its habit against its change in rating. They correlate at {pearson['change']}.",
    )


def tiers(context: Context, strata: Strata) -> Iterator[Block]:
    yield from within(context, strata, words.capital)


def flips(context: Context, result: Flips) -> Iterator[Block]:
    yield Text(
        f"In this run, that happens in {words.count(result.battles, 'battle')}, or {words.percent(result.pct)} of the "
        f"decisive ones{context.in_paper('flips.battles', 'flips.pct')}. The answer with more headers, list items and "
        f"bold wins {words.percent(result.winner_formats_more_pct)} of them and loses "
        f"{words.percent(result.loser_formats_more_pct)}"
        f"{context.in_paper('flips.winner_formats_more_pct', 'flips.loser_formats_more_pct')}. In any others, the two "
        "answers have the same count."
    )
