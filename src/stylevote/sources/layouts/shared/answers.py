"""The prompts and answers of a batch -> the numbers and digests that stand for them."""

from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from stylevote.errors import InputError
from stylevote.sources import codes
from stylevote.sources.files.row_batch import RowBatch
from stylevote.sources.files.values import as_numbers, as_text, as_text_or_missing
from stylevote.sources.layouts.shared.columns import ANSWERS
from stylevote.sources.layouts.shared.messages import ASSISTANT, USER, Messages, read_messages
from stylevote.sources.measuring import TextSettings, measure_sides
from stylevote.sources.visible import CHARACTERS, count_characters, visible_answers
from stylevote.text.tasks import classify_tasks

PRESENCE = ["presence of A", "presence of B"]  # working columns, like `CHARACTERS`, which hold one of the next three
WRITTEN, MAYBE_NULL, NULL = range(3)
_LONGEST_NULL = 8  # bytes in a word such as NA


def has_answers(batch: RowBatch) -> bool:
    return any(name in batch for name in ANSWERS)


def from_text(batch: RowBatch, settings: TextSettings, wanted: np.ndarray) -> dict[str, Any]:
    """The columns that come from the text. Only the `wanted` rows are measured."""
    prompts, sides = _prompts(batch), _sides(batch)
    if (turns := _judged_turns(batch, sides)) is not None:
        prompts, sides = prompts and prompts.up_to(turns), [side.up_to(turns) for side in sides]
    columns: dict[str, Any] = {}
    for messages in (*(side.by(ASSISTANT) for side in sides[:1]), *([prompts.by(USER)] if prompts else ())):
        if messages.listed:  # the prompts tell the turns better, and the answers tell them where there are none
            columns["turns"] = np.where(messages.counts() > 0, messages.counts(), columns.get("turns", np.nan))
    if prompts:
        columns |= _from_prompts(batch, prompts.by(USER), wanted)
    if sides:
        prompt_ids = codes.identifiers(batch["prompt_id"], "prompt_id") if "prompt_id" in batch else None
        unnamed = pd.isna(columns.get("prompt_id")) if prompt_ids is None else np.asarray(prompt_ids.is_null())
        columns |= _from_answers(batch, sides, settings, wanted, wanted & unnamed)
    return columns


def _prompts(batch: RowBatch) -> Messages | None:
    name = next((name for name in ("prompt", "conversation_a") if name in batch), None)
    return read_messages(batch, name, USER) if name else None


def _sides(batch: RowBatch) -> list[Messages]:
    stem = "response" if "response_a" in batch else "conversation"
    return [read_messages(batch, f"{stem}_{side}", ASSISTANT) for side in "ab"] if has_answers(batch) else []


def _judged_turns(batch: RowBatch, sides: list[Messages]) -> np.ndarray | None:
    """In MT-Bench, each row holds the whole conversation, and `turn` says how far the judge had read."""
    if "turn" not in batch or not sides or (answered := sides[0].by(ASSISTANT).counts()).max() < 2:
        return None
    turns = np.where(answered > 1, np.nan_to_num(as_numbers(batch["turn"], "turn", whole=True), nan=np.inf), np.inf)
    if (wrong := (turns < 1) | (turns != np.floor(turns))).any():
        raise InputError(
            f"Column turn holds {turns[wrong][0]:g} in {batch.place(int(wrong.argmax()))}. It is the turn that was"
            " judged, counted from 1. To measure whole conversations, leave it out with `-p columns turn=ignore`."
        )
    return turns


def _from_prompts(batch: RowBatch, prompts: Messages, wanted: np.ndarray) -> dict[str, Any]:
    opening = as_text(prompts.opening(), "prompt")
    columns: dict[str, Any] = {} if "prompt_id" in batch else {"prompt_id": codes.digests(opening)}
    if "task" not in batch:
        encoded = _only(wanted, opening).dictionary_encode()
        tasks = pa.array(classify_tasks(encoded.dictionary), pa.large_string())
        columns["task"] = pd.array(tasks.take(encoded.indices), dtype="str")
    return columns


def _from_answers(
    batch: RowBatch, sides: list[Messages], settings: TextSettings, wanted: np.ndarray, paired: np.ndarray
) -> dict[str, Any]:
    columns: dict[str, Any] = {}
    texts = []
    for at, side in enumerate(sides):
        answers = side.by(ASSISTANT)
        text = visible_answers(answers.texts, answers.owners, side.n_rows, settings.method)
        characters = count_characters(text)
        presence = np.full(side.n_rows, WRITTEN, np.int8)
        if settings.method != "paper":  # the authors' code takes a null for a blank
            presence[_are_null(side, sides[1 - at])] = NULL
            if batch.blank_may_be_null and not side.listed:
                presence = np.where(_may_be_null(text, characters), MAYBE_NULL, WRITTEN).astype(np.int8)
        columns |= {CHARACTERS[at]: characters.astype(float), PRESENCE[at]: presence}
        texts.append(_only(wanted & (presence != NULL), text))
    if paired.any():
        columns["pair_id"] = codes.pair_digests(_only(paired, texts[0]), _only(paired, texts[1]))
    measures = measure_sides(texts[0], texts[1], settings)
    return columns | {str(name): values.to_numpy() for name, values in measures.items()}


def _are_null(side: Messages, other: Messages) -> np.ndarray:
    """The rows where an answer is null, or absent: there is none, or the other side answered a turn more."""
    answers, expected = side.by(ASSISTANT), other.by(ASSISTANT).counts()
    if side.has_roles:  # a side can take several messages to answer one prompt
        expected = np.minimum(expected, side.by(USER).counts())
    has_null = answers.where(np.asarray(answers.texts.is_null())).counts() > 0
    return has_null | (answers.counts() < np.maximum(expected, 1))


def _may_be_null(texts: pa.Array, characters: np.ndarray) -> np.ndarray:
    """The cells that are blank, or hold only a word for a missing value, as R and databases write."""
    found = characters <= _LONGEST_NULL
    found[found] = np.asarray(as_text_or_missing(texts.filter(found), "").is_null())
    return found


def _only(kept: np.ndarray, texts: pa.Array) -> pa.Array:
    return texts if kept.all() else pc.if_else(kept, texts, None)
