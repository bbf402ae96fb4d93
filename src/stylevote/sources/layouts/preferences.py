"""Preference pairs, as for DPO or a reward model. The chosen answer becomes side A, and wins."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from stylevote.sources.files.row_batch import RowBatch
from stylevote.sources.files.values import is_text
from stylevote.sources.layouts.shared.layout import A_WINS, Layout, Votes
from stylevote.sources.layouts.shared.messages import ASSISTANT, USER, Messages, read_messages

_ANSWERS = ("response_a", "response_b")
_MODELS = {"chosen_model": "model_a", "rejected_model": "model_b"}
_TRANSCRIPT = r"^\s*Human:(?s:.*)\n\r?\nAssistant:"  # as in Anthropic's HH files
_SPEAKER = re.compile(r"(?:\A\s*|\r?\n\r?\n)(Human|Assistant):")


def _restate(batch: RowBatch) -> Votes:
    batch = batch.renamed(chosen="response_a", rejected="response_b").renamed_pair(**_MODELS)
    if "prompt" not in batch and "conversations" in batch:
        batch = batch.renamed(conversations="prompt")
    chosen, rejected = _read_sides(batch)
    if chosen.listed or rejected.listed:
        shared = _count_shared(chosen, rejected)
        parted = [side.where(side.earlier() >= shared[side.owners]).as_lists() for side in (chosen, rejected)]
        batch = batch.with_columns(response_a=parted[0], response_b=parted[1])
        if (turns := (prompts := chosen.by(USER)).counts()).any():
            derived = {"prompt": prompts.opening(), "turns": pa.array(turns, mask=turns == 0)}
            batch = batch.with_columns(**{name: values for name, values in derived.items() if name not in batch})
    return Votes(batch, np.full(len(batch), A_WINS), sides=False, needs_models=False)


def _read_sides(batch: RowBatch) -> list[Messages]:
    columns = [batch[name] for name in _ANSWERS]
    if all(map(is_text, columns)):
        a, b = (pc.match_substring_regex(column, _TRANSCRIPT) for column in columns)
        # One side alone may be an answer that writes out a dialogue, unless the other is null.
        if (transcribed := pc.and_(pc.coalesce(a, b), pc.coalesce(b, a)).fill_null(False)).true_count:
            return [_split_transcripts(column, transcribed) for column in columns]
    return [read_messages(batch, name, ASSISTANT) for name in _ANSWERS]


def _split_transcripts(column: pa.Array, transcribed: pa.Array) -> Messages:
    texts, roles, owners = [], [], []
    for row, (text, is_transcript) in enumerate(zip(column.to_pylist(), transcribed.to_pylist(), strict=True)):
        spoken = _SPEAKER.split(text)[1:] if is_transcript and text else ["Assistant", text]
        texts += spoken[1::2]
        roles += [USER if speaker == "Human" else ASSISTANT for speaker in spoken[::2]]
        owners += [row] * (len(spoken) // 2)
    return Messages(pa.array(texts, pa.large_string()), np.array(roles), np.array(owners), len(column))


def _count_shared(chosen: Messages, rejected: Messages) -> np.ndarray:
    """How many messages the two sides of each row have before they part. A side's last message is always its own."""
    most = np.minimum(chosen.counts(), rejected.counts()) - 1
    a, b = (side.where(side.earlier() < most[side.owners]) for side in (chosen, rejected))
    same = (a.roles == b.roles) & np.asarray(pc.equal(a.texts.fill_null(""), b.texts.fill_null("")))
    return a.where(same & (a.earlier(~same) == 0)).counts()


LAYOUT = Layout(
    needs=("chosen", "rejected"),
    restate=_restate,
    optional=(*_MODELS, "conversations"),
    aliases={"model_chosen": "chosen_model", "model_rejected": "rejected_model"},
    bulky=("chosen", "rejected"),
    winner_first=True,
)
