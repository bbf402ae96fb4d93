"""How often our 95% intervals and rank sets hold the truth, over many simulated arenas.

The book runs the sandwich checks at a small size. This adds the percentile bootstrap and the paired interval of a move.
"""

from dataclasses import replace

import click
from joblib import Parallel, delayed

import stylevote as sv
from stylevote.analyses.simulation import World
from stylevote.analyses.simulation.coverage import covered, hits, pool, true_ratings
from stylevote.model.bootstrap import percentile_intervals

WORLD = World(models=20, battles=4000, ties=0.2)
WITH_VOTERS = replace(WORLD, voters=150)
SETTINGS = {
    "independent": (WORLD, None),
    "voters_plain": (WITH_VOTERS, "none"),
    "voters_clustered": (WITH_VOTERS, None),
}


def check(seed, resamples):
    # A move, and the step that each resample restates its coefficients in, have no planted value: they are read from a
    # far larger arena of the same models. Its own noise lowers their coverage by about a third of a point at most.
    population = sv.fit(replace(WORLD, battles=40 * WORLD.battles).simulate(seed).battles, WORLD.features, cap=False)
    moves = population.ratings - sv.fit(population.battles).ratings
    found = {}
    for setting, (world, cluster) in SETTINGS.items():
        truth = world.simulate(seed)
        fit = sv.fit(truth.battles, world.features, cap=False)
        errors = fit.errors(cluster=cluster)
        coefficients = fit.summary(resamples, unit="log_odds", cluster=cluster, seed=seed[1])
        draws = fit.bootstrap(resamples, seed[1], errors.clusters.column).ratings.to_numpy()
        found[setting] = hits(truth, fit, cluster) | {
            "moves": covered(errors.of_moves(sv.fit(fit.battles), None), moves),
            "bootstrap coefficients": covered(coefficients, truth.effects * population.steps),
            "bootstrap ratings": covered(percentile_intervals(fit.ratings, draws), true_ratings(truth, fit)),
        }
    return found


@click.command(help=__doc__)
@click.option("--arenas", default=500, show_default=True)
@click.option("--resamples", default=400, show_default=True)
@click.option("--seed", default=0, show_default=True)
def main(arenas, resamples, seed):
    table = pool(Parallel(-1)(delayed(check)((seed, number), resamples) for number in range(arenas)))
    cells = table.apply(lambda row: f"{row.percent:.1f} [{row.low:.1f}, {row.high:.1f}]", axis=1)
    print(
        f"Percent covered in {arenas} simulated arenas of {WORLD.models} models and {WORLD.battles:,} battles, "
        f"independent or from {WITH_VOTERS.voters} voters; {resamples:,} resamples. In brackets: simulation error."
    )
    print(cells.unstack("setting", sort=False).rename_axis(index=None, columns=None).to_string())


if __name__ == "__main__":
    main()
