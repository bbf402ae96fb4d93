"""Does style predict unseen votes? Cross-validation, and forecasts of later votes from earlier ones."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from stylevote.analyses.arena import Arena, analysis, attempt
from stylevote.analyses.controls import MIN_SHARE
from stylevote.analyses.results import Result, each
from stylevote.analyses.stress.losses import losses, mean_gain
from stylevote.errors import NotEstimable
from stylevote.features import FORMATTING, LANGUAGE
from stylevote.model import Fit, fit_sample
from stylevote.model.clusters import Clusters
from stylevote.model.sample import Sample
from stylevote.model.sandwich import resampling_units

FOLDS = 5
BINS = 10
MIN_SCORED = 100  # decisive battles
_STEPS = {"formatting": FORMATTING, "length": ("length",), "language": LANGUAGE}

Split = tuple[np.ndarray, np.ndarray]  # positions in a sample: to train on, and to test
Steps = dict[str, tuple[str, ...]]  # nested models, from "ratings" alone, and their features


@dataclass(frozen=True)
class Prediction:
    scheme: str  # "folds" or "forward"
    splits: int
    scores: pd.DataFrame  # by step: log_loss, accuracy, calibration_error
    gains: pd.DataFrame  # by step after the first: the log-loss saved over ratings alone, with an interval
    calibration: pd.DataFrame  # step, predicted, observed
    scored: int  # battles
    unscored: int  # test battles with a model that the training part does not rate
    clusters: Clusters

    def results(self) -> Iterator[Result]:
        prefix = f"stress.prediction.{self.scheme}"
        yield Result(f"{prefix}.battles", self.scored, "count")
        yield from each(f"{prefix}.log_loss", self.scores["log_loss"], "nats")
        yield from each(f"{prefix}.gain", self.gains, "nats")
        for name in ("accuracy", "calibration_error"):
            yield from each(f"{prefix}.{name}", self.scores[name], "proportion")


@analysis
def cross_validated(arena: Arena) -> Prediction:
    sample, steps, clusters = _setting(arena)
    return _score(arena, "folds", sample, steps, clusters, whole_clusters(sample, clusters, arena.parameters.seed))


@analysis
def forward(arena: Arena) -> Prediction:
    arena.require("timestamp", "the time of each vote")
    sample, steps, clusters = _setting(arena)
    sample = sample.keep(sample.column("timestamp").notna().to_numpy())
    return _score(arena, "forward", sample, steps, clusters, later_periods(sample))


def whole_clusters(sample: Sample, clusters: Clusters, seed: int) -> list[Split]:
    """Folds that never divide a cluster."""
    from sklearn.model_selection import GroupKFold

    units = resampling_units(sample, clusters.column)
    splitter = GroupKFold(min(FOLDS, clusters.groups), shuffle=True, random_state=seed % 2**32)
    return list(splitter.split(units, groups=units))


def later_periods(sample: Sample) -> list[Split]:
    """Each period after the first, with all that came before it. Votes that share a timestamp stay together."""
    from sklearn.model_selection import TimeSeriesSplit

    moment, moments = pd.factorize(sample.column("timestamp"), sort=True)
    if len(moments) < 3:
        raise NotEstimable("This needs votes cast at three different times or more, and `timestamp` has fewer.")
    return [
        (np.flatnonzero(moment < test[0]), np.flatnonzero((moment >= test[0]) & (moment <= test[-1])))
        for _, test in TimeSeriesSplit(min(FOLDS, len(moments) - 1)).split(np.arange(len(moments)))
    ]


def held_out_chances(arena: Arena, sample: Sample, steps: Steps, splits: Iterable[Split]) -> pd.DataFrame:
    """A's chance in each test battle, by step. The sample rule, caps, scales and screening see the training part only.

    NaN where the training part gives one of the two models no rating.
    """
    spec, parts = arena.model(list(steps.values())[-1], cap=True), []
    for train, test in splits:
        chances, unseen = pd.DataFrame(np.nan, test, list(steps)), _part(sample, test)
        if isinstance(seen := attempt(arena.select, spec, _part(sample, train)), Sample):
            for step, features in steps.items():
                chances[step] = fit_sample(seen, replace(spec, features=features)).predict(unseen)
        parts.append(chances)
    return pd.concat(parts)


def _part(sample: Sample, positions: np.ndarray) -> Sample:
    return sample.keep(np.bincount(positions, minlength=len(sample)) > 0)


def _setting(arena: Arena) -> tuple[Sample, Steps, Clusters]:
    """One sample for all steps. A step that would cost it half of the votes, or adds no estimate, is left out.

    Clusters are sought under either method: one that lay in two folds would leak.
    """
    known = arena.available([*LANGUAGE, *FORMATTING, "length"])
    steps: Steps = {"ratings": ()}
    fullest, reason = None, "No measure of style is known for half of the votes or more."
    for step, added in _STEPS.items():
        before = list(steps.values())[-1]
        features = (*before, *(name for name in added if name in known))
        if features == before:
            continue
        fit = attempt(arena.fit, arena.model(features, cap=True).with_rules(finds_clusters=True))
        if not isinstance(fit, Fit):
            reason = str(fit)
        elif arena.share_known(features) >= MIN_SHARE and fit.coefficients.index.isin(added).any():
            steps[step], fullest = features, fit
    if fullest is None:
        raise NotEstimable(reason)
    return fullest.sample, steps, arena.clusters(fullest)


def _score(
    arena: Arena, scheme: str, sample: Sample, steps: Steps, clusters: Clusters, splits: list[Split]
) -> Prediction:
    from sklearn.calibration import calibration_curve
    from sklearn.metrics import accuracy_score, log_loss

    tested = held_out_chances(arena, sample, steps, splits)
    chances = tested.dropna()
    score = sample.score[chances.index]
    decisive = score != 0.5
    if decisive.sum() < MIN_SCORED:
        raise NotEstimable(
            f"This needs {MIN_SCORED} decisive battles between models that the training votes rate, "
            f"and there are {decisive.sum()}."
        )
    units = resampling_units(sample, clusters.column)[chances.index]
    # scikit-learn wants wins and losses, so each battle is entered twice: a tie once as each.
    won = np.concatenate([score > 0, score == 1])
    scores, gains, curves = {}, {}, []
    baseline = losses(chances["ratings"].to_numpy(), score)
    for step, column in chances.items():
        chance, twice = column.to_numpy(), np.tile(column, 2)
        observed, predicted = calibration_curve(won, twice, n_bins=BINS, strategy="quantile")
        curves.append(pd.DataFrame({"step": step, "predicted": predicted, "observed": observed}))
        scores[step] = {
            "log_loss": log_loss(won, twice, labels=[False, True]),
            "accuracy": accuracy_score(score[decisive] == 1, chance[decisive] > 0.5),
            "calibration_error": np.abs(observed - predicted).mean(),
        }
        if steps[step]:
            gains[step] = mean_gain(baseline - losses(chance, score), units)
    return Prediction(
        scheme=scheme,
        splits=len(splits),
        scores=pd.DataFrame(scores).T,
        gains=pd.DataFrame(gains).T,
        calibration=pd.concat(curves),
        scored=len(chances),
        unscored=len(tested) - len(chances),
        clusters=clusters,
    )
