"""`rank` and `effects` as whole processes with an empty cache, beside the last release and other libraries."""

import io
from pathlib import Path

import pandas as pd
import peers
import release
from processes import flags, typical
from report import Check, deadline, duration, race, within
from workload import real

import stylevote as sv
from stylevote.analyses.simulation import World

_STYLE = (*sv.FORMATTING, "length")
_AS_RELEASED = ("-p", "controls", ",".join(_STYLE))  # the release has no `position`
_EVALICA_RESAMPLES = (2, 6), 1000  # those that are timed, and its default


def usage(workload):
    finished = typical(workload, "stylevote", "--help")
    yield deadline("`stylevote --help`", finished.seconds, 0.3, Check(finished.out.startswith("Usage:"), "prints it"))


def rank(workload):
    finished = typical(workload, "stylevote", "rank", workload.file, "--format", "csv", *flags(workload.reading))
    expected = sv.leaderboard(sv.load(workload.file, workload.method)).rated["rating_adjusted"]
    check = _same_ratings(_board(finished)["rating_adjusted"], expected)
    yield deadline(f"`stylevote rank`: {len(workload.table):,} battles", finished.seconds, 3, check)


def board(workload):
    votes, file = workload.world(1_400_000, features=(), ties=0.25), workload.folder() / "votes.csv"
    votes.to_csv(file, index=False)
    script = (peers.python(), Path(__file__).with_name("peer_boards.py"))
    ours = typical(workload, "stylevote", "rank", file, "--format", "csv")
    arena_rank = typical(workload, *script, "arena-rank", file)
    (few, more), wanted = _EVALICA_RESAMPLES
    short, long = (typical(workload, *script, "evalica", file, count, repeats=1) for count in (few, more))
    evalica = short.seconds + (long.seconds - short.seconds) / (more - few) * (wanted - few)
    seconds = {"arena-rank": arena_rank.seconds, "evalica, scaled up": evalica}
    faster, slower = sorted(seconds, key=seconds.get)
    ratings = _board(ours)["rating_raw"]
    close, early = _same_ratings(ratings, _board(long)["rating"]), (ratings - _board(arena_rank)["rating"]).abs().max()
    check = Check(close.passed, f"evalica {close.text}; arena-rank's default stop is {early:.2g} points away")
    rival = f"pandas with {faster} ({slower}: {duration(seconds[slower])})"
    yield race(f"A CSV of {len(votes):,} votes to a board", ours.seconds, seconds[faster], rival, 5, check)


def text(workload):
    votes = pd.read_parquet(real("alpaca_eval.parquet"))
    for copies in (1,) if workload.quick else (1, 10):
        file = workload.folder() / "votes.parquet"
        pd.concat(_reworded(votes, copy) for copy in range(copies)).to_parquet(file, index=False)
        yield from _beside_release(workload, file, ("rank", "effects"), f"{copies * len(votes):,} votes with text", 2)


def many_models(workload):
    models, battles = (workload.models, workload.battles) if workload.quick else (2000, 400_000)
    file = workload.folder() / "votes.parquet"
    World(models, battles, features=_STYLE, ties=0.2).simulate(workload.seed).battles.to_parquet(file)
    yield from _beside_release(workload, file, ("rank",), f"{models:,} models, {battles:,} battles", 4)


def _reworded(votes, copy):
    """A copy's prompts and answers are new texts, or each would be measured only once."""
    texts = [name for name in ("prompt", "response_a", "response_b") if name in votes and copy]
    return votes.assign(**{name: votes[name] + f" Copy {copy}." for name in texts})


def _beside_release(workload, file, commands, what, target):
    """Each command is timed as typed, with no option. The ratings are compared under the same controls."""
    ours, theirs = (
        _board(typical(workload, program, "rank", file, "--format", "csv", *_AS_RELEASED, repeats=1))
        for program in ("stylevote", release.command())
    )
    check = _same_ratings(ours["rating_adjusted"], theirs["rating_adjusted"].dropna())
    baseline = typical(workload, release.command(), "rank", file).seconds
    for command in commands:
        seconds = typical(workload, "stylevote", command, file).seconds
        yield race(f"`{command}`: {what}", seconds, baseline, f"`rank` of {release.NAME}", target, check)


def _board(finished):
    return pd.read_csv(io.StringIO(finished.out), index_col="model")


def _same_ratings(found, expected):
    return within((found.reindex(expected.index) - expected).abs().max(skipna=False), 0.1, "points")
