"""The rows that set stylevote beside arena-rank, within one process each."""

import pandas as pd
import peers
from bootstraps import watch
from report import Check, Line, race, within
from timing import timed, warm
from workload import PAPER_BATTLES, real

import stylevote as sv
from stylevote.analyses.recipes import MARKDOWN_AND_LENGTH
from stylevote.model.specification import PROVISIONAL_BELOW

VOTE = ["model_a", "model_b", "winner"]


def bootstrap(workload):
    (ours,), _ = watch(workload, "joint")
    seconds, _ = timed(lambda: ours.run(workload.seed))
    theirs = peers.ask("bootstrap", _ready(ours.fit), workload.folder(), refits=workload.refits, seed=workload.seed)
    check = _same_ratings(ours.fit.ratings.to_frame("value"), theirs, "full-sample ratings")
    work = f"The joint model: {ours.resamples:,} resamples"
    yield race(work, seconds, ours.resamples * theirs["seconds"], "arena-rank, scaled up", 1000, check)


def sandwich(workload):
    def fit_with_intervals():
        fit = sv.fit(workload.table, sv.JOINT, workload.method)
        return fit, fit.sandwich().ratings[["value", "low", "high"]]

    seconds, (fit, ratings) = warm(fit_with_intervals)
    theirs = peers.ask("sandwich", _ready(fit), workload.folder())
    ratings.loc[fit.sample.battles < PROVISIONAL_BELOW, ["low", "high"]] = None  # ours are wider there by design
    check = _same_ratings(ratings, theirs, "ratings and interval ends")
    work = f"One fit with sandwich intervals: {len(fit.sample):,} battles"
    yield race(work, seconds, theirs["seconds"], "arena-rank, warm", 20, check)


def recipe(workload):
    simulated = workload.world(PAPER_BATTLES, features=MARKDOWN_AND_LENGTH, ties=0.3)
    yield _recipe_line(simulated, "simulated", workload)
    yield _recipe_line(sv.load(real("llmfao.parquet")), "LLMFAO", workload)


def _recipe_line(battles, name, workload):
    """arena-rank gets LMArena's contrasts, worked out here from the counts. Like ours, they are not centred."""
    ours = sv.leaderboard(battles, recipe="lmarena").rated["rating_adjusted"]
    votes = _among(battles, ours.index)
    sides = {feature: (votes[f"{feature}_a"], votes[f"{feature}_b"]) for feature in MARKDOWN_AND_LENGTH}
    contrasts = {feature: ((a - b) / (a + b)).mask(a + b == 0, 0) for feature, (a, b) in sides.items()}
    theirs = peers.ask("recipe", votes[VOTE].assign(**contrasts).dropna(), workload.folder())
    work = f"The LMArena recipe: {len(votes):,} {name} votes"
    close, centred = _same_ratings(ours.to_frame("value"), theirs, "ratings"), pd.Series(theirs["centred"]["value"])
    check = Check(close.passed, f"{close.text}; its centring moves them by up to {(centred - ours).abs().max():.2g}")
    return Line(work, baseline="arena-rank", check=check)


def _among(votes, models):
    return votes[votes["model_a"].isin(models) & votes["model_b"].isin(models)]


def _ready(fit):
    """The battles of a fit with its finished contrasts: arena-rank is not charged for preparing them."""
    votes = fit.sample.table.iloc[fit.sample.rows][VOTE]
    return votes.assign(**dict(zip(fit.terms.names, fit.terms.values.T, strict=True)))


def _same_ratings(ours, theirs, what):
    converged, default = (
        (pd.DataFrame(theirs[stop]).loc[ours.index, ours.columns] - ours).abs().mask(ours.isna(), 0).to_numpy().max()
        for stop in ("converged", "default")
    )
    close = within(converged, 0.1, "points")
    return Check(close.passed, f"{what} {close.text}; its default stop is {default:.2g} points away")
