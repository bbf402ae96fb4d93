"""Section 5."""

from collections.abc import Iterator

import pandas as pd

from stylevote.analyses.discussion import Flips, Habits
from stylevote.analyses.strata import Strata
from stylevote.report import charts, estimates, words
from stylevote.report.blocks import Block, Figure, Table, Text
from stylevote.report.chapters.topics import spread, strata_table
from stylevote.report.context import Context
from stylevote.report.markup import ref
from stylevote.report.words import paper as p


def paper(context: Context) -> Iterator[Block]:
    yield Text(
        f"The paper reports that preferred models format more (r = {p('habits.pearson.raw')} with the raw rating, and "
        f"{p('habits.pearson.controlled')} after control), and that those who format more fall further "
        f"(r = {p('habits.pearson.change')}). Bold has {p('tier.bottom.bold')} among the weakest third of the models "
        f"and {p('tier.top.bold')} among the strongest. Control reverses the order of the two models in "
        f"{p('flips.battles')} battles ({p('flips.pct')}); there the winner formats more in "
        f"{p('flips.winner_formats_more_pct')}, and the loser in {p('flips.loser_formats_more_pct')}. The authors "
        "conclude that none of this separates bias from quality."
    )
    yield Text(f"{ref('paper-tiers')} has the three tiers.")
    tiers = pd.Index(["bottom", "middle", "top"])
    columns = {
        words.capital(name): estimates.paper_cells(f"tier.{{}}.{name}", tiers)
        for name in ("battles", "headers", "lists", "bold")
    }
    caption = f"Published odds changes within each third of the raw ranking. {words.CREDIT}"
    yield Table("paper-tiers", estimates.labelled(pd.DataFrame(columns), "Tier", words.capital), caption)


def habits(context: Context, result: Habits) -> Iterator[Block]:
    pearson, models = result.pearson.map(words.correlation), result.models.sort_values("habit", ascending=False)
    yield Text(
        f"In this run, a model's habit correlates with its raw rating at r = {pearson['raw']} (Spearman "
        f"{words.correlation(result.spearman['raw'])}), and with its adjusted rating at {pearson['controlled']}. "
        f"With the change between the two it correlates at {pearson['change']} ({ref('habits')})."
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
    yield Text(f"{spread(strata)} {ref('tier-odds')} has every feature.")
    yield from strata_table(context, strata, words.capital)


def flips(context: Context, result: Flips) -> Iterator[Block]:
    yield Text(
        f"In this run, that happens in {words.count(result.battles, 'battle')}, or {words.percent(result.pct)} of the "
        f"decisive ones. The winner of the vote has more headers, list items and bold in "
        f"{words.percent(result.winner_formats_more_pct)} of them, and the loser in "
        f"{words.percent(result.loser_formats_more_pct)}."
    )
