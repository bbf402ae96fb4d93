"""How near the demo's main estimates come to the paper's, seed by seed: `python benchmarks/demo_likeness.py 0 1 2`."""

import click
import numpy as np
import pandas as pd

import stylevote as sv

ESTIMATES = (
    "formatting.together.bold",
    "joint.full.bold",
    "joint.full.mattr",
    "joint.full.ttr",
    "depth.formatting.delta.bold",
)
MOVED = "joint.moved_10"


def results(seed):
    """The estimates in the paper's units, and the number of models that move ten ranks or more."""
    battles = sv.load("demo", seed=seed)
    battles["multi"] = battles["turns"] > 1
    formatting, joint = sv.fit(battles, sv.FORMATTING, cap=False), sv.fit(battles, sv.JOINT, cap=True)
    odds = 100 * np.expm1([formatting.coefficients["bold"], *joint.coefficients[["bold", "mattr", "ttr"]]])
    delta = sv.fit(battles, sv.FORMATTING, cap=True, slopes_by="multi").coefficients["bold:multi=True"]
    moves = sv.fit(joint.battles).ratings.rank() - joint.ratings.rank()
    return pd.Series([*odds, delta, (moves.abs() >= 10).sum()], [*ESTIMATES, MOVED])


def misses(found):
    """The results that are not between half and one and a half times the published ones."""
    ratios = found / sv.published(rows="id").loc[found.index, "value"]
    return list(ratios.index[~ratios.between(0.5, 1.5)])


@click.command(help=__doc__)
@click.argument("seeds", type=int, nargs=-1, required=True)
def main(seeds):
    found = {seed: results(seed) for seed in seeds}
    table = pd.DataFrame(found).T
    table.loc["mean"], table.loc["published"] = table.mean(), sv.published(rows="id")["value"]
    table["misses"] = pd.Series({seed: ", ".join(misses(values)) for seed, values in found.items()})
    print(table.round(3).to_string(na_rep=""))


if __name__ == "__main__":
    main()
