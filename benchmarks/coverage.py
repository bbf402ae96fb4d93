"""How often our 95% intervals and rank sets hold the truth, over many simulated arenas of each kind.

Every fit has the leaderboard's default controls and the method's own rule for clusters.

The study `arenas` varies how votes depend on each other. `groups` compares judges, and periods. `llmfao` tries several
kinds of interval on that data set's design of 124 voters and 13 prompts.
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
from stylevote.analyses.simulation.judges import Judge, simulate_panel
from stylevote.model.bootstrap import percentile_intervals
from stylevote.model.scale import odds_change

BASE = World(models=12, battles=4000, features=(*sv.FORMATTING, "length"), ties=0.2)
WORLDS = {
    "independent": BASE,
    **{f"{voters} voters": replace(BASE, voters=voters) for voters in (5, 12, 25)},
    "20 prompts": replace(BASE, prompts=20),
    "40 voters × 40 prompts": replace(BASE, voters=40, prompts=40),
    "both orders": replace(BASE, battles=2000, both_orders=True),
    "a favoured side": replace(BASE, side=0.5, lopsided=1.0),
}
PANEL = {
    "human": Judge(length=0.4, bold=0.2),
    "sim-1": Judge(length=1.0, bold=0.2, side=0.8, own=0.7, sharpness=2),
    "sim-2": Judge(length=0.4, bold=0.8, side=-0.4, sharpness=0.5),
    "sim-3": Judge(side=1.5, own=-0.3),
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
    contenders = errors.sandwich.contest().contenders()
    return hits(truth, fit) | {
        "best model": float(contenders[truth.strengths[contenders.index].idxmax()]),
        "bootstrap coefficients": covered(resampled, true_coefficients(truth, scaled_as)),
        "bootstrap ratings": covered(ratings, true_ratings(truth, fit)),
    }


def check_worlds(seed, resamples):
    return {name: check(world, seed, resamples) for name, world in WORLDS.items()}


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


def check_judges(seed):
    """Each row's estimate and its difference from the people's, against the tastes that were planted."""
    table = sv.effects(simulate_panel(PANEL, seed=seed), by="judge", cap=False).table
    per_step = {"length": 1 / 1000, "bold": 1 / 10, "position": np.nan, "self_preference": np.nan}
    steps = (table["step"] * table["feature"].map(per_step)).fillna(1)
    planted = pd.DataFrame(PANEL.values(), list(PANEL)).iloc[:, :4].set_axis(list(per_step), axis=1).stack()
    own, people = (
        planted[zip(groups, table["feature"], strict=True)].to_numpy() * steps
        for groups in (table["group"], ["human"] * len(table))
    )
    differences = table[["difference_low", "difference_high"]].set_axis(["low", "high"], axis=1).dropna()
    is_self = table["feature"] == "self_preference"
    return {
        "simulated judges": {
            "effects": covered(table[~is_self], odds_change(own)),
            "differences": covered(differences, odds_change(own - people)),
            "self-preference": covered(table[is_self], odds_change(own)) if is_self.any() else np.nan,
        }
    }


def check_periods(seed):
    """Four periods in which no model changes."""
    found = {}
    for name in ("independent", "25 voters", "20 prompts"):
        battles = WORLDS[name].simulate(seed).battles
        table = sv.leaderboards(battles.assign(month=np.arange(len(battles)) % 4), "month", cap=False).table
        changes = table[["change_low", "change_high"]].set_axis(["low", "high"], axis=1).dropna()
        found[name] = {"changes": covered(changes, 0 * changes["low"]), "no false alarm": 1.0 - table["moved"].any()}
    return found


def show(arenas):
    table = pool(arenas)["percent"].unstack("target", sort=False).rename_axis(index=None, columns=None)
    print(f"Percent covered, in {len(arenas)} arenas\n{table.round(1).to_string()}\n", flush=True)


@click.command(help=__doc__)
@click.option("--arenas", default=500, show_default=True)
@click.option("--resamples", default=400, show_default=True)
@click.option("--seed", default=0, show_default=True)
@click.argument("study", type=click.Choice(["arenas", "groups", "llmfao"]), default="arenas")
def main(arenas, resamples, seed, study):
    seeds = [(seed, number) for number in range(arenas)]
    with TemporaryDirectory() as cache, Parallel(-1) as parallel:
        os.environ["STYLEVOTE_CACHE"] = cache
        if study == "llmfao":
            battles = sv.load(real("llmfao.parquet"))
            show(parallel(delayed(check_llmfao)(battles, one, resamples) for one in seeds))
        elif study == "groups":
            for check_groups in (check_judges, check_periods):
                show(parallel(map(delayed(check_groups), seeds)))
        else:
            show(parallel(delayed(check_worlds)(one, resamples) for one in seeds))


if __name__ == "__main__":
    main()
