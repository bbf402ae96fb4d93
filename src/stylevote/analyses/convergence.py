"""The main models refitted with the authors' optimiser, scikit-learn's L-BFGS at its default tolerance."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy.sparse import hstack

from stylevote.analyses.arena import Arena, analysis, refit
from stylevote.analyses.estimate import Shift
from stylevote.analyses.joint import shift_results
from stylevote.analyses.results import Result, each
from stylevote.analyses.robustness import main_fits
from stylevote.errors import NotEstimable
from stylevote.model import Fit


@dataclass(frozen=True)
class Stop:
    """One model, converged and as the optimiser leaves it."""

    ratings: Shift  # `raw` is the converged fit, and `adjusted` the early stop
    odds: pd.DataFrame  # converged, stopped
    lost_likelihood: float  # in log units


@dataclass(frozen=True)
class Convergence:
    stops: dict[str, Stop]  # raw, formatting, joint
    as_authors: tuple[Result, ...]  # the paper's figures that these fits give, under the paper's ids

    def results(self) -> Iterator[Result]:
        for name, stop in self.stops.items():
            moves = stop.ratings.table["rank_change"]
            yield Result(f"convergence.{name}.ranks_moved", int((moves != 0).sum()), "count")
            yield Result(f"convergence.{name}.largest_rank_move", int(moves.abs().max()), "ranks")
            yield from each(f"convergence.{name}", stop.odds["stopped"], "odds_pct")


def stopped_early(fit: Fit) -> Fit:
    """The same design, solved with no penalty, no intercept and the library's own stopping rule."""
    from sklearn.linear_model import LogisticRegression

    design = fit.design
    if design.score.min() == 1 or design.score.max() == 0:
        raise NotEstimable("One side wins every battle here, and the authors' optimiser cannot fit such a table.")
    # Sparse storage changes the cost of a step, and not the steps.
    matrix = hstack([design.model_columns(np.ones(len(design))), design.terms], format="csr")
    won, lost = np.flatnonzero(design.score > 0), np.flatnonzero(design.score < 1)  # a tie is half of each
    labels, weights = np.repeat([1, 0], [len(won), len(lost)]), np.r_[design.score[won], 1 - design.score[lost]]
    solver = LogisticRegression(C=np.inf, fit_intercept=False, max_iter=5000)
    parameters = solver.fit(matrix[np.r_[won, lost]], labels, sample_weight=weights).coef_[0]
    parameters[: design.n_models] -= parameters[: design.n_models].mean()
    return replace(fit, parameters=parameters)


@analysis
def convergence(arena: Arena) -> Convergence:
    stops: dict[str, Stop] = {}
    figures: list[Result] = []
    for name, fit in main_fits(arena).items():
        raw = refit(fit)
        early, early_raw = stopped_early(fit), stopped_early(raw)
        stops.setdefault("raw", _stop(raw, early_raw))
        stops[name] = _stop(fit, early)
        shift = Shift(early_raw.ratings, early.ratings)
        if name == "formatting":
            figures += [*each("formatting.together", early.odds, "odds_pct")]
            figures += [*each("formatting.rank_change", shift.table["rank_change"], "ranks")]
            figures += [Result("formatting.pearson", shift.pearson, "correlation")]
        else:
            figures += [*each("joint.full", early.odds, "odds_pct"), *shift_results(shift)]
            figures += [Result("joint.pearson.full", shift.pearson, "correlation")]
            figures += [Result("joint.accuracy.full", early.accuracy, "proportion")]
    return Convergence(stops, tuple(figures))


def _stop(converged: Fit, early: Fit) -> Stop:
    odds = pd.DataFrame({"converged": converged.odds, "stopped": early.odds})
    return Stop(Shift(converged.ratings, early.ratings), odds, converged.log_likelihood - early.log_likelihood)
