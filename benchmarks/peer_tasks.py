"""What arena-rank is asked to do. It runs in the peers' environment, without stylevote."""

import json
import sys
from pathlib import Path

import jax
import pandas as pd
from arena_rank.models.contextual_bradley_terry import ContextualBradleyTerry, fit_single_bootstrap_sample
from arena_rank.utils.data_utils import ContextualPairDataset
from joblib import Parallel, cpu_count, delayed
from timing import timed, warm


def _dataset(votes, standardise=False):
    features = list(votes.columns.drop(["model_a", "model_b", "winner"]))
    return ContextualPairDataset.from_pandas(votes, features, reweighted=False, normalize_features=standardise)


def _model(dataset, **stopping):
    # The default ridge on the Hessian would narrow a rare model's interval.
    return ContextualBradleyTerry(dataset.n_competitors, dataset.n_features, reg=0.0, hessian_reg=1e-8, **stopping)


def _ratings(model, dataset):
    found = model.compute_ratings_and_cis(dataset)
    ends = {"value": "ratings", "low": "rating_lower", "high": "rating_upper"}
    return {end: dict(zip(found["competitors"], found[key].tolist(), strict=True)) for end, key in ends.items()}


def converged(votes, standardise=False):
    """Ratings and sandwich intervals, when arena-rank does not stop at a small change in its loss."""
    dataset = _dataset(votes, standardise)
    return _ratings(_model(dataset, ftol=0.0), dataset)


def recipe(votes):
    dataset = _dataset(votes)
    default = _ratings(_model(dataset), dataset)
    return {"default": default, "converged": converged(votes), "centred": converged(votes, standardise=True)}


def sandwich(votes):
    model = _model(_dataset(votes))
    start = model.params

    def fit():  # one model for every run, so that what JAX compiled for it is kept
        model.params, model.fitted = start, False
        return _ratings(model, _dataset(votes))

    seconds, ratings = warm(fit)
    return {"seconds": seconds, "default": ratings, "converged": converged(votes)}


def bootstrap(votes, refits, seed):
    """The work that arena-rank hands to its pool, on workers that have already started and run it once."""
    dataset = _dataset(votes)
    model = _model(dataset)

    def resample(count):
        keys = jax.random.split(jax.random.PRNGKey(seed), count)
        return Parallel(-1, max_nbytes=None)(delayed(fit_single_bootstrap_sample)(key, model, dataset) for key in keys)

    ratings = _ratings(model, dataset)
    resample(cpu_count())
    count = refits * cpu_count()
    return {"seconds": timed(lambda: resample(count))[0] / count, "default": ratings, "converged": converged(votes)}


if __name__ == "__main__":
    task, folder, options = sys.argv[1:]
    tasks = {function.__name__: function for function in (recipe, sandwich, bootstrap)}
    answer = tasks[task](pd.read_parquet(Path(folder, "votes.parquet")), **json.loads(options))
    Path(folder, "answer.json").write_text(json.dumps(answer))
