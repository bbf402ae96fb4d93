"""In place of `winner`, the probability that A is the better."""

import numpy as np
import pyarrow.compute as pc

from stylevote.sources.files.row_batch import RowBatch
from stylevote.sources.files.values import as_text
from stylevote.sources.layouts.lmarena import with_token_counts
from stylevote.sources.layouts.shared.layout import Layout, Votes
from stylevote.sources.layouts.shared.probabilities import read_in_range, soft_votes


def _restate(batch: RowBatch) -> Votes:
    if "winner" not in batch or batch.provenance or "probability" in batch.picked.mapped:
        return soft_votes(with_token_counts(batch), _probabilities(batch))
    # Beside a winner, a probability may be the voter's confidence or a model's forecast, and is not the vote.
    undecided = as_text(batch["winner"], batch.header("winner")).is_null()
    if not undecided.true_count:
        return Votes(batch.unreading(["probability"]))
    batch = batch.with_columns(probability=pc.if_else(undecided, as_text(batch["probability"], "probability"), None))
    return Votes(with_token_counts(batch), probability=_probabilities(batch))


def _probabilities(batch: RowBatch) -> np.ndarray:
    return read_in_range(batch, "probability", 0, 1, "It is the probability that A is the better, from 0 to 1")


LAYOUT = Layout(
    needs=("model_a", "model_b", "probability"),
    restate=_restate,
    optional=("winner", "conv_metadata"),
    aliases=dict.fromkeys(("probability_a", "prob_a", "p_a", "prob_a_wins", "p_a_wins", "prob"), "probability"),
)
