"""LMArena's release of 55k votes on Kaggle: a column of 0 or 1 for each outcome, and turns as JSON lists."""

import numpy as np

from stylevote.errors import InputError
from stylevote.sources.files.row_batch import RowBatch
from stylevote.sources.files.values import as_numbers, is_text
from stylevote.sources.layouts.lmarena import with_token_counts
from stylevote.sources.layouts.shared.layout import NO_VOTE, Layout, Votes
from stylevote.sources.layouts.shared.messages import looks_like_turns, parse_lists

_FLAGS = ("winner_model_a", "winner_model_b", "winner_tie")  # in the order of the outcomes' codes


def _restate(batch: RowBatch) -> Votes:
    batch = with_token_counts(batch)
    # In other layouts it takes a prompt to tell turns from answers that happen to be lists.
    if "prompt" not in batch and "response_a" in batch and looks_like_turns(batch["response_a"]):
        names = [name for name in ("response_a", "response_b") if is_text(batch[name])]
        batch = batch.with_columns(**{name: parse_lists(batch, name) for name in names})
    return Votes(batch, None if "winner" in batch else _outcomes(batch))


def _outcomes(batch: RowBatch) -> np.ndarray:
    flags = np.nan_to_num(np.column_stack([as_numbers(batch[name], name) for name in _FLAGS]))
    marked = flags.sum(axis=1)
    if (wrong := ~np.isin(flags, (0, 1)).all(axis=1) | (marked > 1)).any():
        raise InputError(f"{', '.join(_FLAGS)} must be 0, with at most one 1: see {batch.place(int(wrong.argmax()))}.")
    return np.where(marked == 0, NO_VOTE, flags.argmax(axis=1))


LAYOUT = Layout(needs=("model_a", "model_b", *_FLAGS), restate=_restate)
