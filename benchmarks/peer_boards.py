"""From a CSV of votes to a board with intervals, as a user of another library would write it.

It runs in the peers' environment, and imports one library only: `peer_boards.py LIBRARY VOTES.csv [RESAMPLES]`.
"""

import sys

import numpy as np
import pandas as pd


def with_arena_rank(votes):
    from arena_rank.models.bradley_terry import BradleyTerry
    from arena_rank.utils.data_utils import PairDataset

    dataset = PairDataset.from_pandas(votes)
    found = BradleyTerry(dataset.n_competitors).compute_ratings_and_cis(dataset)
    columns = {"rating": "ratings", "low": "rating_lower", "high": "rating_upper"}
    return pd.DataFrame({name: np.asarray(found[key]) for name, key in columns.items()}, found["competitors"])


def with_evalica(votes, resamples):
    import evalica

    kinds = {"model_a": evalica.Winner.X, "model_b": evalica.Winner.Y, "tie": evalica.Winner.Draw}
    sides = votes["model_a"], votes["model_b"], votes["winner"].map(kinds)
    found = evalica.bootstrap(evalica.bradley_terry, *sides, n_resamples=int(resamples), bootstrap_method="percentile")
    strengths = np.log(pd.DataFrame({"rating": found.result.scores, "low": found.low, "high": found.high}))
    return 1000 + (strengths - strengths["rating"].mean()) * 400 / np.log(10)


if __name__ == "__main__":
    library, file, *options = sys.argv[1:]
    board = {"arena-rank": with_arena_rank, "evalica": with_evalica}[library](pd.read_csv(file), *options)
    board.sort_values("rating", ascending=False).to_csv(sys.stdout, index_label="model")
