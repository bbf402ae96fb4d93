"""Section 4.1."""

from collections.abc import Iterator

import pandas as pd

from stylevote.analyses.formatting import Formatting, Position, Products
from stylevote.analyses.results import slugs
from stylevote.published import published_under
from stylevote.report import charts, estimates, words
from stylevote.report.blocks import Block, Figure, Table, Text
from stylevote.report.context import Context
from stylevote.report.markup import escape, ref
from stylevote.report.words import paper as p


def paper(context: Context) -> Iterator[Block]:
    yield Text(
        "The paper reports that a standard deviation more bold goes with a change of "
        f"{p('formatting.together.bold', with_interval=True)} in the odds of winning, ahead of headers "
        f"({p('formatting.together.headers')}), lists ({p('formatting.together.lists')}) and emoji "
        f"({p('formatting.together.emoji')}). Its estimate for code blocks cannot be told from zero. Adjusting for all "
        f"five leaves the ratings much alike (r = {p('formatting.pearson')}), yet changes "
        f"{p('formatting.models_changed')} of {p('formatting.models')} significantly. Side A wins "
        f"{p('position.a_win_pct')} of the votes. No single pair of features has a significant product, though the ten "
        f"products together reach a likelihood-ratio statistic of {p('products.lr_statistic')}."
    )
    yield Text(f"{ref('paper-formatting')} gives its estimates, and {ref('paper-formatting-moves')} its largest moves.")
    together = published_under("formatting.together").sort_values("value", ascending=False)
    columns = {
        "Alone": estimates.paper_cells("formatting.alone.{}", together.index),
        "Together": estimates.cells(together),
        "Significant": together["significant"],
    }
    yield Table(
        "paper-formatting",
        estimates.labelled(pd.DataFrame(columns)),
        f"Published odds changes per standard deviation, on {p('formatting.battles')} battles. {words.CREDIT}",
    )
    moves = published_under("formatting.rank_change").sort_values("value")
    yield Figure(
        "paper-formatting-moves",
        charts.bars(estimates.chart_rows(moves, str), "Ranks gained once formatting is held equal"),
        f"The largest published moves under formatting control. {words.CREDIT}",
        "Bars of the ranks that each model gains or loses in the paper. Most of the large moves are falls.",
    )


def coefficients(context: Context, result: Formatting) -> Iterator[Block]:
    estimate = result.together
    odds = estimate.odds.sort_values("value", ascending=False)
    first = odds["value"].abs().idxmax()
    yield Text(
        f"In this run, the largest estimate is for {words.terms([first])}: {words.estimate(odds.loc[first])} with "
        f"the other features held equal, and {words.odds(result.alone.at[first, 'value'])} when it is fitted alone "
        f"({ref('formatting-odds')}). {estimates.verdicts(odds)}"
    )
    columns = {
        "Alone": result.alone["value"].map(words.odds),
        "Together": estimates.cells(odds),
        "Adjusted p": odds["p_adjusted"],
        "Significant": odds["significant"],
    } | estimates.beside(context, "formatting.together.{}", odds.index, estimate)
    if context.is_papers_arena:
        columns["Paper, alone"] = estimates.paper_cells("formatting.alone.{}", odds.index)
    yield Table(
        "formatting-odds",
        estimates.labelled(pd.DataFrame(columns, odds.index)),
        f"Change in the odds of winning for one standard deviation of each contrast. {estimates.basis(estimate)}"
        f"{context.in_paper('formatting.battles', 'formatting.models')}; {estimates.interval_source(estimate)}; "
        "p-values adjusted by Benjamini-Hochberg.",
        data=odds.assign(alone=result.alone["value"]).reset_index(),
    )
    if context.planted:
        yield Text(
            "The estimates need not equal the planted values here. The simulated voters also reward length, which "
            "this model omits, so the features that grow with length take its credit. "
            "[Section 4.2](05_language.ipynb) adds it."
        )
    yield from estimates.cautions(estimate)


def ranking(context: Context, result: Formatting) -> Iterator[Block]:
    shift, changes = result.shift, result.changes
    yield Text(
        f"In this run, raw and adjusted ratings correlate at r = {words.correlation(shift.pearson)}"
        f"{context.in_paper('formatting.pearson')}. {ref('formatting-moves')} shows a significant change in rating for "
        f"{words.out_of(changes['significant'].sum(), len(changes), 'model')}"
        f"{context.in_paper('formatting.models_changed')}. "
        f"{estimates.movers(shift.table['rank_change'])}"
    )
    if thin := list(changes.index[changes["support"] < estimates.THIN_SUPPORT]):
        yield Text(f"For {words.names(thin)}, the interval rests on fewer than 90% of the resamples.")
    more = {"Rating change": estimates.cells(changes, words.signed), "Significant": changes["significant"]}
    yield estimates.moves_table(
        "formatting-moves",
        shift,
        f"Ranks before and after formatting control, largest move first. {estimates.interval_source(result.together)}.",
        **more | estimates.beside(context, "formatting.rank_change.{}", changes.index),
    )


def sides(context: Context, result: Position) -> Iterator[Block]:
    test = f"clustered on {escape(result.clusters.unit)}" if result.clusters.column else "exact binomial test"
    finding = "more than chance would give" if result.p < 0.05 else "within what chance would give"
    sentence = (
        f"In this run, side A wins {words.amount(result.a_win_pct, 'percent', 2)} of "
        f"{words.count(result.battles, 'decisive battle')}. The gap from one half is {finding} "
        f"({words.p_value(result.p)}, {test})."
    )
    if result.p < 0.05:
        sentence += " It favours no model as long as the sides are dealt at random."
    if context.is_papers_arena:
        sentence += f" The paper reports {p('position.a_win_pct')} (p = {p('position.p')})."
    if len(result.modes) > 1:
        shares, ids = result.modes["a_win_pct"], slugs(result.modes.index)
        low, high = (
            f"{words.percent(shares[mode])} in {escape(mode)}{context.in_paper(f'position.{ids[mode]}.a_win_pct')}"
            for mode in (shares.idxmin(), shares.idxmax())
        )
        sentence += f" Among the arena's modes, the share runs from {low} to {high}."
    yield Text(sentence)


def pairs(context: Context, result: Products) -> Iterator[Block]:
    odds = result.estimate.odds.loc[list(result.pairs)]

    def pair(name: str) -> str:
        return words.capital(" × ".join(map(words.term, result.pairs[name])))

    found = [pair(name).lower() for name in odds.index[odds["significant"]]]
    test = "likelihood-ratio" if result.test == "lr" else "Wald"
    guarded = (
        "" if result.test == "lr" else " The p-value in the text is the larger of Wald's and the likelihood ratio's."
    )
    helps = "improves" if result.p < 0.05 else "does not detectably improve"
    yield Text(
        f"In this run, {words.count(len(odds), 'product')} can be estimated ({ref('formatting-products')}). After "
        f"correction, {words.listing(found)} {'are' if len(found) > 1 else 'is'} significant. "
        f"Adding {'every product' if len(odds) > 1 else 'it'} {helps} the fit ({words.p_value(result.p)}), "
        f"with a {test} statistic of {words.number(result.statistic, 1)}"
        f"{context.in_paper(f'products.{result.test}_statistic')}."
    )
    columns = {"Odds change": estimates.cells(odds), "Significant": odds["significant"]}
    yield Table(
        "formatting-products",
        estimates.labelled(pd.DataFrame(columns | estimates.beside(context, "products.{}", odds.index)), "Pair", pair),
        f"Each product, per standard deviation of itself; {estimates.interval_source(result.estimate)}. Significance "
        f"allows for the number of tests, and the intervals do not.{guarded}",
        data=result.estimate.odds.reset_index(),
    )
