"""How often our 95% intervals and rank sets hold the truth, over many simulated arenas of each kind.

Every fit has the leaderboard's default controls and the method's own rule for clusters.
"""

import os
from dataclasses import replace
from tempfile import TemporaryDirectory

import click
import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from scipy import special
from workload import real

import stylevote as sv
from stylevote.analyses.simulation import World
from stylevote.analyses.simulation.coverage import covered, hits, pool, true_coefficients, true_ratings
from stylevote.model.bootstrap import percentile_intervals

BASE = World(models=12, battles=4000, features=(*sv.FORMATTING, "length"), ties=0.2)
WORLDS = {
    "independent": BASE,
    **{f"{voters} voters": replace(BASE, voters=voters) for voters in (5, 12, 25)},
    "20 prompts": replace(BASE, prompts=20),
    "40 voters × 40 prompts": replace(BASE, voters=40, prompts=40),
    "both orders": replace(BASE, battles=2000, both_orders=True),
    "a favoured side": replace(BASE, side=0.5, lopsided=1.0),
}


def check(world, seed, resamples):
    truth = world.simulate(seed)
    # Uncapped, because the simulated voters do not cap: the fitted model is then the true one.
    fit = sv.leaderboard(truth.battles, cap=False).adjusted
    resampled = fit.summary(resamples, unit="log_odds", seed=seed[1])
    errors = fit.intervals(resamples, seed=seed[1])
    ratings, scaled_as = errors.sandwich.ratings, fit
    if errors.resamples:
        # Each resample restates γ in its own standard step, so the bootstrap's target is in the population's.
        scaled_as = sv.fit(replace(world, battles=100_000).simulate(seed).battles, world.features, cap=False)
        ratings = percentile_intervals(fit.ratings, fit.bootstrap(resamples, seed[1]).ratings.to_numpy())
    contenders = errors.sandwich.contest().contenders()["could_be_first"]
    return hits(truth, fit) | {
        "best model": float(contenders[truth.strengths[contenders.index].idxmax()]),
        "bootstrap coefficients": covered(resampled, true_coefficients(truth, scaled_as)),
        "bootstrap ratings": covered(ratings, true_ratings(truth, fit)),
    }


def check_llmfao(battles, seed, resamples):
    """LLMFAO's own pairs, voters and counts, with new votes in which style plays no part."""
    random, (codes, models) = np.random.default_rng(seed), pd.factorize(pd.concat([battles.model_a, battles.model_b]))
    sides, (voter, _), (prompt, _) = codes.reshape(2, -1), pd.factorize(battles.voter), pd.factorize(battles.prompt_id)
    quality, liking = (random.normal(size=(units.max() + 1, len(models))) for units in (prompt, voter))
    luck = np.subtract(*(0.4**0.5 * quality[prompt, sides] + 0.1**0.5 * liking[voter, sides])) / 2**0.5
    luck += random.normal(0, 0.5**0.5, len(battles))
    chance = special.expit(np.subtract(*random.normal(0, 0.3, len(models))[sides]))
    fit = sv.fit(
        battles.assign(winner=np.where(special.ndtr(luck) < chance, "model_a", "model_b")), sv.FORMATTING, cap=False
    )
    found = {f"bootstrap of {by}": fit.bootstrap(resamples, seed[1], by).coefficients for by in ("voter", "prompt_id")}
    found = {name: percentile_intervals(fit.coefficients, draws.to_numpy()) for name, draws in found.items()}
    found |= {"clustered on voter": fit.sandwich("voter").coefficients, "the default": fit.summary(unit="log_odds")}
    return {name: {"lists": covered(rows.loc[["lists"]], pd.Series({"lists": 0.0}))} for name, rows in found.items()}


def show(title, arenas):
    table = pool(arenas)["percent"].unstack("target", sort=False).rename_axis(index=None, columns=None)
    print(f"{title}\n{table.round(1).to_string()}\n")


@click.command(help=__doc__)
@click.option("--arenas", default=500, show_default=True)
@click.option("--resamples", default=400, show_default=True)
@click.option("--seed", default=0, show_default=True)
@click.option("--llmfao", is_flag=True, help="Instead, compare intervals on LLMFAO's design: 124 voters, 13 prompts.")
def main(arenas, resamples, seed, llmfao):
    seeds = [(seed, number) for number in range(arenas)]
    with TemporaryDirectory() as cache, Parallel(-1) as parallel:
        os.environ["STYLEVOTE_CACHE"] = cache
        if llmfao:
            battles = sv.load(real("llmfao.parquet"))
            show("Percent covered", parallel(delayed(check_llmfao)(battles, one, resamples) for one in seeds))
            return
        found = {
            name: parallel(delayed(check)(world, one, resamples) for one in seeds) for name, world in WORLDS.items()
        }
    by_arena = (dict(zip(found, arena, strict=True)) for arena in zip(*found.values(), strict=True))
    show(f"Percent covered in {arenas} arenas of {BASE.models} models and {BASE.battles:,} battles", by_arena)


if __name__ == "__main__":
    main()
