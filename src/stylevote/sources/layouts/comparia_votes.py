"""Compar:IA's earlier release, `comparia-votes`: the chosen model's name, which is null in a tie."""

import pyarrow.compute as pc

from stylevote.sources.files.row_batch import RowBatch
from stylevote.sources.files.values import as_text
from stylevote.sources.layouts.shared.layout import Layout, Votes
from stylevote.sources.layouts.shared.winners import read_flags


def _restate(batch: RowBatch) -> Votes:
    tied = read_flags(batch, "both_equal")
    return Votes(batch.with_columns(winner=pc.if_else(tied, "tie", as_text(batch["winner"], "winner"))))


LAYOUT = Layout(
    needs=("model_a", "model_b", "winner", "both_equal"),
    restate=_restate,
    aliases={"chosen_model_name": "winner", "conversation_pair_id": "id"},
    extras=("conv_*", "conversation_pair_id", "model_pair_name", "opening_msg", "session_hash", "system_prompt_?"),
    text_language="fr",
)
