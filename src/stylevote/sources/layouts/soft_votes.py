"""In place of `winner`, the probability that A is the better."""

from stylevote.sources.files.row_batch import RowBatch
from stylevote.sources.layouts.lmarena import with_token_counts
from stylevote.sources.layouts.shared.layout import Layout, Votes
from stylevote.sources.layouts.shared.probabilities import read_in_range, soft_votes


def _restate(batch: RowBatch) -> Votes:
    # Beside a winner, a probability may be the voter's confidence or a model's forecast, and is not the vote.
    if "winner" in batch and not (batch.provenance or "probability" in batch.picked.mapped):
        return Votes(batch.unreading(["probability"]))
    meaning = "It is the probability that A is the better, from 0 to 1"
    return soft_votes(with_token_counts(batch), read_in_range(batch, "probability", 0, 1, meaning))


LAYOUT = Layout(
    needs=("model_a", "model_b", "probability"),
    restate=_restate,
    optional=("winner", "conv_metadata"),
    aliases=dict.fromkeys(("probability_a", "prob_a", "p_a", "prob_a_wins", "p_a_wins", "prob"), "probability"),
)
