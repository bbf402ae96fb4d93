"""How often our 95% intervals and rank sets hold the truth, over many simulated arenas.

The book runs the sandwich checks at a small size. This adds the percentile bootstrap and the paired interval of a move.
"""

from dataclasses import replace

import click
from joblib import Parallel, delayed

from stylevote.analyses.arena import refit
from stylevote.analyses.coverage import (
    WITH_VOTERS,
    WORLD,
    covered,
    pool,
    sandwich_hits,
    trials,
    true_coefficients,
    true_ratings,
)
from stylevote.model import fit
from stylevote.model.draws import summarise

POPULATION = replace(WORLD, battles=40 * WORLD.battles)


def check(seed, resamples):
    # A move, and the SD that each resample restates its coefficients in, have no planted value: they are read from a
    # far larger arena of the same models. Its own noise lowers their coverage by about a third of a point at most.
    population = fit(POPULATION.simulate(seed).battles, WORLD.features, "corrected", cap=False)
    moves = population.ratings - refit(population).ratings
    hits = {}
    for trial in trials(seed):
        draws = trial.fit.bootstrap(resamples, seed[1], trial.by)
        coefficients = summarise(trial.fit.coefficients, draws.coefficients)
        hits[trial.setting] = sandwich_hits(trial) | {
            "moves": covered(trial.fit.sandwich(trial.by).moves_from(refit(trial.fit)), moves),
            "bootstrap coefficients": covered(coefficients, true_coefficients(trial.truth, population)),
            "bootstrap ratings": covered(summarise(trial.fit.ratings, draws.ratings), true_ratings(trial)),
        }
    return hits


@click.command(help=__doc__)
@click.option("--arenas", default=500, show_default=True)
@click.option("--resamples", default=400, show_default=True)
@click.option("--seed", default=0, show_default=True)
def main(arenas, resamples, seed):
    table = pool(Parallel(-1)(delayed(check)((seed, number), resamples) for number in range(arenas))).table
    cells = table.apply(lambda row: f"{row.value:.1f} [{row.low:.1f}, {row.high:.1f}]", axis=1)
    print(
        f"Percent covered in {arenas} simulated arenas of {WORLD.models} models and {WORLD.battles:,} battles, "
        f"independent or from {WITH_VOTERS.voters} voters; {resamples:,} resamples. In brackets: simulation error."
    )
    print(cells.unstack("setting", sort=False).rename_axis(index=None, columns=None).to_string())


if __name__ == "__main__":
    main()
