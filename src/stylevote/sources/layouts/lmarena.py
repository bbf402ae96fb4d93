"""LMArena's releases of 100k and 140k votes: the standard columns, with token counts inside `conv_metadata`."""

import pyarrow.compute as pc

from stylevote.sources.files.row_batch import RowBatch
from stylevote.sources.files.values import has_fields
from stylevote.sources.layouts.shared.layout import Layout, Votes

_FIELDS = {f"tokens_{side}": f"sum_assistant_{side}_tokens" for side in "ab"}


def with_token_counts(batch: RowBatch) -> RowBatch:
    if "tokens_a" in batch or "conv_metadata" not in batch or not has_fields(batch["conv_metadata"], *_FIELDS.values()):
        return batch
    return batch.with_columns(**{name: pc.struct_field(batch["conv_metadata"], at) for name, at in _FIELDS.items()})


LAYOUT = Layout(
    needs=("model_a", "model_b", "winner", "conv_metadata"),
    restate=lambda batch: Votes(with_token_counts(batch)),
    extras=("anony", "category_tag", "dedup_tag", "evaluation_order", "full_conversation", "is_code", "is_refusal"),
)
