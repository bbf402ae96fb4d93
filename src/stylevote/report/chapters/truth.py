"""Known truth."""

from collections.abc import Iterator
from functools import partial

import pandas as pd

from stylevote.analyses.coverage import PROMISED, WITH_VOTERS, WORLD, Coverage
from stylevote.analyses.truth import LARGE, SMALL, Lookalikes, Mixtures
from stylevote.analyses.worlds import World
from stylevote.report import charts, estimates, words
from stylevote.report.blocks import Block, Figure, Table, Text
from stylevote.report.context import Context
from stylevote.report.markup import ref
from stylevote.report.words import paper as p

_TESTS = {
    "habits.pearson.raw": "Test 1: r of habit and raw rating",
    "habits.pearson.controlled": "Test 1: r of habit and adjusted rating",
    "tier.bottom.bold": "Test 2: bold in the bottom tier",
    "tier.top.bold": "Test 2: bold in the top tier",
    "habits.pearson.change": "Test 3: r of habit and rating change",
}
_SETTINGS = {
    "independent": "Independent votes",
    "voters_plain": "Returning voters, not clustered",
    "voters_clustered": "Returning voters, clustered",
}
_TARGETS = {"coefficients": "Coefficients", "ratings": "Ratings", "rank_sets": "All ranks at once"}

_tenths = partial(words.number, decimals=1)
_r = partial(words.number, decimals=2)
_whole_percent = partial(words.amount, unit="percent", decimals=0)


def _size(world: World) -> str:
    return f"{words.count(world.models, 'model')} and {words.count(world.battles, 'battle')}"


def worlds(context: Context, result: Lookalikes) -> Iterator[Block]:
    tests, errors = result.tests.add_prefix("habits.pearson."), result.errors
    tiers = result.tiers.add_prefix("tier.").add_suffix(".bold")
    harm = errors["adjusted"] - errors["raw"]
    outcomes = [
        f"{outcome} in the {words.listing(found)} {'world' if len(found) == 1 else 'worlds'}"
        for outcome, found in {
            "moves it toward the truth": harm.index[harm < 0],
            "moves it away": harm.index[harm > 0],
            "changes nothing on balance": harm.index[harm == 0],
        }.items()
        if len(found)
    ]
    yield Text(
        f"Across the simulated worlds, no correlation differs by more than {_r((tests.max() - tests.min()).max())}, "
        f"and no tier's estimate by more than {_tenths((tiers.max() - tiers.min()).max())} points "
        f"({ref('truth-worlds')}). Bias and carrier agree to the last digit, as they must: their votes are the same "
        f"votes, so no test on votes could part them. What differs is the worth of the ranking. "
        f"Adjusting {', but '.join(outcomes)}."
    )
    shown = pd.concat([tests.map(_r), tiers.map(words.odds)], axis=1).T.loc[list(_TESTS)]
    shown["the paper"] = [p(name) for name in _TESTS]
    missed = errors.T.map(_tenths).rename(lambda fit: f"Places from the true rank, {fit}")
    frame = pd.concat([shown.rename(_TESTS), missed]).rename(columns=words.capital)
    yield Table(
        "truth-worlds",
        estimates.labelled(frame, "Measure", str),
        f"The three tests on one simulated arena of {_size(LARGE)} in each world, and the mean distance between a "
        "model's rank and its true rank. The simulated voters act alike in every tier. The last column alone is "
        f"real, and has no known truth: it quotes {words.AUTHORS}.",
        data=pd.concat([tests, tiers, errors.add_prefix("rank_error.")], axis=1).rename_axis("world").reset_index(),
    )


def mixture(context: Context, result: Mixtures) -> Iterator[Block]:
    def end(percent: int) -> str:
        raw, adjusted = (_tenths(errors.at[percent, "value"]) for errors in (result.raw, result.adjusted))
        return (
            f"from {raw} places to {adjusted}, and helps in {_whole_percent(result.helps_pct[percent])} of the arenas"
        )

    verdict = (
        "The two curves do not cross in this run."
        if result.break_even is None
        else f"The curves cross at {_whole_percent(result.break_even)}: with less quality than that the adjusted "
        "ranking is the better one, and with more the raw."
    )
    yield Text(
        f"Where the simulated effect is all bias, adjusting takes the mean error {end(0)}. Where it is all quality, "
        f"it takes the error {end(100)} ({ref('truth-mixtures')}). {verdict}"
    )
    curves = pd.concat(
        errors.assign(x=errors.index, y=errors["value"], series=name)
        for name, errors in (("Raw ranking", result.raw), ("Adjusted ranking", result.adjusted))
    )
    yield Figure(
        "truth-mixtures",
        charts.lines(curves, "Share of formatting's effect that is quality, %", "Mean places from the true rank"),
        f"Which ranking is nearer the truth? Means of {words.number(result.arenas)} simulated arenas of "
        f"{_size(SMALL)}, with 95% bands for the simulation's error. Lower is better.",
        f"The error of the raw and of the adjusted ranking, from pure bias to pure quality. {verdict}",
    )


def intervals(context: Context, result: Coverage) -> Iterator[Block]:
    table = result.table

    def rate(setting: str, target: str) -> str:
        return words.percent(table.at[(setting, target), "value"])

    short = table[table["high"] < PROMISED].reset_index()
    failures = [
        f"{words.listing(_TARGETS[target].lower() for target in rows['target'])} ({_SETTINGS[setting].lower()})"
        for setting, rows in short.groupby("setting", sort=False)
    ]
    yield Text(
        f"With independent simulated votes, the intervals hold {rate('independent', 'coefficients')} of the true "
        f"coefficients and {rate('independent', 'ratings')} of the true ratings. With returning voters, they hold "
        f"{rate('voters_plain', 'ratings')} of the ratings if each vote is taken as independent, and "
        f"{rate('voters_clustered', 'ratings')} if they are clustered on voters ({ref('truth-coverage')}). "
        + (
            f"Coverage is detectably below {PROMISED}% for {'; and for '.join(failures)}."
            if failures
            else f"At this size, no coverage is detectably below {PROMISED}%."
        )
    )
    shown = estimates.cells(table, _tenths).unstack().reindex(index=list(_SETTINGS), columns=list(_TARGETS))
    yield Table(
        "truth-coverage",
        estimates.labelled(shown.rename(columns=_TARGETS), "Votes", _SETTINGS.__getitem__),
        f"The percentage of 95% sandwich intervals and rank sets that hold the truth, in {words.number(result.arenas)} "
        f"simulated arenas of {_size(WORLD)}, ties included. Where voters return, there are {WITH_VOTERS.voters}. "
        "Brackets give the simulation's own error.",
        data=table.reset_index(),
    )
