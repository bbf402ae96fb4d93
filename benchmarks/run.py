"""Time each interface beside its baseline, check that the answers agree, and print a Markdown table."""

import compileall
import os
import sys
from dataclasses import replace
from functools import partial
from pathlib import Path
from subprocess import CalledProcessError
from tempfile import TemporaryDirectory

import bootstraps
import chapters
import click
import commands
import peers
import preferences
import rivals
import texts
import waits
from report import HEADER, Check, Line, Skipped, machine
from workload import PAPER_BATTLES, PAPER_MODELS, Workload

from stylevote.errors import NotEstimable
from stylevote.resources import PACKAGE

SHAPES = ((10, 1000), (10, PAPER_BATTLES), (500, PAPER_BATTLES), (PAPER_MODELS, 1_400_000))  # models, battles
QUICK_MODELS, QUICK_BATTLES = 12, 12_000


def shapes(workload):
    for models, battles in SHAPES[:1] if workload.quick else SHAPES:
        shaped = replace(workload, models=models, battles=battles)
        for row in ("joint", "sandwich"):
            for line in lines(row, shaped):
                yield replace(line, work=f"{models} models, {battles:,} battles. {line.work}")


ROWS = {name: partial(bootstraps.against_scikit_learn, name) for name in bootstraps.FAMILIES} | {
    "arena-rank": rivals.bootstrap,
    "sandwich": rivals.sandwich,
    "board": commands.board,
    "text": commands.text,
    "models": commands.many_models,
    "recipe": rivals.recipe,
    "measures": texts.measures,
    "chapters": chapters.chapters,
    "book": waits.book,
    "help": commands.usage,
    "rank": commands.rank,
    "cell": waits.cell,
    "cores": chapters.cores,
    "tenfold": chapters.tenfold,
}
ON_REQUEST = {"shapes": shapes, "prepare": waits.prepare, "preferences": preferences.preferences}

NOTES = """\
Times are wall time. Memory is the peak resident size, summed over every process. A baseline that is "scaled up" was
timed on a few resamples of each model ({refits} or more) with every core, and multiplied; all of ours were run. SE is
a standard error. The answers of scikit-learn and arena-rank are compared once they have converged; their times are
those of their default, earlier stop."""


def lines(row, workload):
    """A row that cannot run says why, and the others go on."""
    try:
        yield from (ROWS | ON_REQUEST)[row](workload)
    except (Skipped, NotEstimable) as reason:
        yield Line(f"Skipped: {reason}")
    except CalledProcessError as error:
        print(error.stderr, file=sys.stderr)
        yield Line("Not measured", check=Check(False, f"a command ended with status {error.returncode}"))


@click.command(epilog=f"Rows: {', '.join(ROWS)}. Only when named: {', '.join(ON_REQUEST)}.")
@click.argument("rows", nargs=-1, type=click.Choice([*ROWS, *ON_REQUEST]), metavar="[ROW]...")
@click.option("--models", type=click.IntRange(2), help="Simulate an arena of this many models.")
@click.option("--battles", type=click.IntRange(100), help="Simulate an arena of this many battles.")
@click.option("--method", type=click.Choice(["paper", "corrected"]), default="paper", show_default=True)
@click.option("--seed", type=click.IntRange(0), default=0, help="Seed of the simulations and the resamples.")
@click.option("--refits", type=click.IntRange(1), default=2, show_default=True, help="Timed for a scaled baseline.")
@click.option("--quick", is_flag=True, help="Tiny sizes, to try the harness. The ratios mean nothing.")
def main(rows, models, battles, quick, **options):
    """Time ROWS beside their baselines. Fails if answers disagree; a missed target is only reported."""
    if quick:
        models, battles = models or QUICK_MODELS, battles or QUICK_BATTLES
    compileall.compile_dir(PACKAGE, quiet=1)  # as pip has done for every baseline
    agreed = True
    with TemporaryDirectory() as scratch:
        os.environ["STYLEVOTE_CACHE"] = str(Path(scratch, "cache"))
        workload = Workload(Path(scratch), models, battles, quick=quick, **options)
        print(f"{machine()} Peers: {peers.versions()}.\n\n{_described(workload)}\n\n{HEADER}", flush=True)
        for row in rows or ROWS:
            for line in lines(row, workload):
                print(line.markdown(row), flush=True)
                agreed &= line.check.passed
    print(f"\n{NOTES.format(refits=workload.refits)}")
    sys.exit(0 if agreed else 1)


def _described(workload):
    table = workload.table
    kind = "a simulated arena" if workload.models or workload.battles else "the simulated stand-in for the paper's"
    warning = " **A quick run, at tiny sizes: its ratios mean nothing.**" if workload.quick else ""
    return (
        f"Battle table: {kind}, {len(table):,} battles of {len({*table['model_a'], *table['model_b']})} models. "
        f"Method `{workload.method}`, seed {workload.seed}.{warning}"
    )


if __name__ == "__main__":
    main()
