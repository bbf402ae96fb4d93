"""The stress test of the recipe: the specification curve, and the range of ranks."""

from collections.abc import Iterator

import pandas as pd

from stylevote.analyses.controls import MIN_SHARE
from stylevote.analyses.stress.curve import SHOWN, Curve
from stylevote.report import charts, estimates, words
from stylevote.report.blocks import Block, Figure, Table, Text
from stylevote.report.context import Context
from stylevote.report.markup import ref

_LEADERS = 20
_RECIPES = {"lmarena": "LMArena", "comparia": "Compar:IA", "arena_hard": "Arena-Hard", "alpaca_eval": "AlpacaEval"}
_CHOICES = {
    "contrast": {name: name for name in ("raw", "capped", "relative", "log", "density", "tanh")},
    "markup": {"none": "none", "basic": "headers, lists, bold", "all": "also code, emoji"},
    "length": {"none": "omitted", "fitted": "fitted"},
    "language": {"none": "none", "mattr": "MATTR only", "all": "all measures"},
    "ties": {"dropped": "dropped", "half": "half a win"},
}
_DECISIONS = {
    "contrast": "the contrast",
    "markup": "which markup is fitted",
    "length": "whether length is fitted",
    "language": "which language measures are fitted",
    "ties": "the rule for ties",
}


def odds(context: Context, result: Curve) -> Iterator[Block]:
    recipes = result.fits["recipe"].dropna().map(_RECIPES)
    yield Text(
        f"This run's data allows {words.count(len(result.fits) - len(recipes), 'distinct fit')}"
        + (f", and the recipes of {words.listing(recipes)}." if len(recipes) else ".")
        + ("" if (result.fits["ties"] == "half").any() else " No fit has a tie to count.")
    )
    choices = pd.DataFrame({words.capital(name): result.fits[name].map(levels) for name, levels in _CHOICES.items()})
    for feature in SHOWN:
        name, found = words.term(feature), result.odds.get(feature)
        if found is None or found.index.isin(recipes.index).all():
            reason = result.left_out.get(feature, "the data has too few values of it")
            regardless = "" if found is None else " The recipes fit it all the same."
            yield Text(f"There is no curve for {name}, because {reason}.{regardless}")
            continue
        yield Text(_spread(result, feature, recipes))
        varied = choices.loc[found.index]
        yield Figure(
            f"stress-curve-{feature}",
            charts.specification_curve(
                found.assign(mark=recipes), varied.loc[:, varied.nunique() > 1], words.ODDS_AXIS
            ),
            f"The estimate for {name} in each fit, with its 95% sandwich interval, above the choices that make it. "
            "Each contrast has its own standard deviation, and a fit with language measures has fewer battles.",
            f"Estimates for {name} in rising order, above a grid that marks the choices behind each.",
        )


def _spread(result: Curve, feature: str, recipes: pd.Series) -> str:
    found, name = result.odds[feature], words.term(feature)
    values, clear = found["value"], found["significant"]
    above, below = (clear & (values > 0)).sum(), (clear & (values < 0)).sum()
    if len(found) in (above, below):
        answer = f"**Every fit finds {name} {'positive' if above else 'negative'}.**"
    elif above and below:
        answer = (
            f"**The sign of {name} depends on the recipe**: it is positive in {words.count(above, 'fit')} and "
            f"negative in {below}."
        )
    elif above or below:
        answer = (
            f"**{words.capital(name)} is {'positive' if above else 'negative'} in {above or below} of "
            f"{len(found)} fits**, and the rest cannot tell it from zero."
        )
    else:
        answer = f"**No fit tells {name} from zero.**"
    sentences = [
        f"{answer} The estimate runs from {words.odds(values.min())} to {words.odds(values.max())}, with a median of "
        f"{words.odds(values.median())} ({ref(f'stress-curve-{feature}')})."
    ]
    if (share := result.fits.loc[found.index, "share"].max()) < MIN_SHARE:
        sentences.insert(0, f"No fit with {name} keeps more than {words.share(share)} of the votes.")
    if len(gaps := result.influence(feature)):
        sentences.append(
            f"What matters most is {_DECISIONS[gaps.index[0]]}, which moves the median by "
            f"{words.number(gaps.iloc[0], 1)} points."
        )
    if marked := [f"{words.odds(values[fit])} by {recipe}'s" for fit, recipe in recipes.items() if fit in values.index]:
        sentences.append(f"Among the recipes, it is {words.listing(marked)}.")
    return " ".join(sentences)


def ranks(context: Context, result: Curve) -> Iterator[Block]:
    table, ranges = result.ranks, result.rank_ranges
    if len(ranges) < 2:
        yield Text("The fits have fewer than two rated models in common, so their ranks cannot be compared.")
        return
    spans, leaders = ranges["high"] - ranges["low"], list(ranges.index[ranges["low"] == 1])
    first = "always goes to" if len(leaders) == 1 else "is held, in one fit or another, by"
    skipped = len(result.fits) - table.shape[1]
    widest, typical = spans.idxmax(), spans.quantile(0.5, "lower")
    yield Text(
        (f"For the ranks, we skip {words.count(skipped, 'fit')} with under half of the votes. " if skipped else "")
        + (
            f"**The recipe moves ranks**: among the {words.count(len(ranges), 'model')} that every fit rates, the "
            f"median gap between a model's best and worst rank is {words.count(typical, 'place')}, "
            f"and {words.names([widest])} runs from {ranges.at[widest, 'low']} to {ranges.at[widest, 'high']}. "
            if spans.any()
            else f"**Every fit gives the {words.count(len(ranges), 'model')} the same ranks.** "
        )
        + f"First place {first} {words.names(leaders)}. These ranges ({ref('stress-ranks')}) come "
        "from the analyst's choices, and those of the [leaderboard](12_leaderboard.ipynb) from chance."
    )
    which = f"the {_LEADERS} leading models" if len(ranges) > _LEADERS else "each model"
    yield Figure(
        "stress-ranks",
        charts.intervals(estimates.chart_rows(ranges.head(_LEADERS), str), "Rank", reference=None),
        f"The median rank of {which} over {words.count(table.shape[1], 'fit')}, with the best and the worst. "
        f"{ref('stress-rank-ranges')} adds each recipe's ranks.",
        "For each leading model, a dot at its median rank and a line from its best rank to its worst.",
    )
    by_recipe = {_RECIPES[recipe]: table[fit] for fit, recipe in result.fits["recipe"].dropna().items() if fit in table}
    shown = pd.DataFrame({"Best": ranges["low"], "Worst": ranges["high"]}).assign(**by_recipe)
    yield Table(
        "stress-rank-ranges",
        estimates.labelled(shown, "Model", str),
        "Ranks over the fits and under each recipe, counted among the models that every fit rates.",
    )
