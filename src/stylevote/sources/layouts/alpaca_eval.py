"""AlpacaEval's `annotations.json`: `preference` is 1 plus the probability that output 2 is the better."""

import numpy as np

from stylevote.sources.files.row_batch import RowBatch
from stylevote.sources.layouts.shared.layout import Layout, Votes
from stylevote.sources.layouts.shared.probabilities import read_in_range, soft_votes

_OUTPUTS = {"output_1": "response_a", "output_2": "response_b"}
_OLD_DRAW = 0


def _restate(batch: RowBatch) -> Votes:
    meaning = "It runs from 1, where output 1 is the better, to 2, and 0 is a draw"
    preference = read_in_range(batch, "preference", 1, 2, meaning, also=_OLD_DRAW)
    batch = batch.renamed(generator_1="model_a", generator_2="model_b").renamed_pair(**_OUTPUTS)
    votes = soft_votes(batch, np.where(preference == _OLD_DRAW, 0.5, 2 - preference))
    return votes._replace(sides=False)  # the judge saw the two in a random order


LAYOUT = Layout(
    needs=("generator_1", "generator_2", "preference"),
    restate=_restate,
    optional=tuple(_OUTPUTS),
    bulky=tuple(_OUTPUTS),
    extras=("dataset", "datasplit", "*_per_example", "raw_completion"),
)
