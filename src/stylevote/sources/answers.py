"""Prompts and answers, however they are laid out: plain text, a list of turns, or a list of messages."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from stylevote.errors import InputError
from stylevote.features import Method
from stylevote.sources.cells import as_arrow, as_text, is_text
from stylevote.sources.measuring import join_by_owner, visible_answers
from stylevote.sources.part import Part
from stylevote.sources.saved import parse_json


@dataclass(frozen=True)
class Messages:
    texts: pa.Array
    owners: np.ndarray  # each text's row, in ascending order
    rows: int
    listed: bool  # the input has a list for each row, so it tells the number of turns

    def visible(self, method: Method) -> pa.Array:
        return visible_answers(self.texts, self.owners, self.rows, method)

    def turns(self) -> dict[str, np.ndarray]:
        return {"turns": np.where(self._counts() > 0, self._counts(), np.nan)} if self.listed else {}

    def _counts(self) -> np.ndarray:
        return np.bincount(self.owners, minlength=self.rows)

    def opening(self) -> pa.Array:
        first = np.searchsorted(self.owners, np.arange(self.rows))
        return self.texts.take(pa.array(first, mask=self._counts() == 0))


def answers(part: Part, side: str) -> Messages:
    return _messages(part, f"response_{side}" if "response_a" in part else f"conversation_{side}", "assistant")


def prompts(part: Part) -> Messages | None:
    if "prompt" in part:
        return _messages(part, "prompt", "user")
    return _messages(part, "conversation_a", "user") if "conversation_a" in part else None


def prompt_columns(prompts: Messages) -> dict[str, np.ndarray | pd.api.extensions.ExtensionArray]:
    """Each row's task, and a hash of its opening prompt that `finish` replaces with an opaque code."""
    from stylevote.text import classify_tasks

    opening = as_text(prompts.opening(), "prompt").dictionary_encode()
    hashes = pd.util.hash_array(opening.dictionary.to_numpy(zero_copy_only=False), categorize=False).view(np.int64)
    tasks = pa.array(classify_tasks(opening.dictionary), pa.large_string())
    return {
        "task": pd.array(tasks.take(opening.indices), dtype="str"),
        "prompt_id": pd.arrays.ArrowExtensionArray(pa.array(hashes).take(opening.indices)),
    }


def token_counts(part: Part) -> dict[str, pa.Array]:
    """The token counts of LMArena's releases."""
    metadata = part["conv_metadata"] if "conv_metadata" in part else pa.nulls(0)
    fields = {f"tokens_{side}": f"sum_assistant_{side}_tokens" for side in "ab"}
    if not _has_fields(metadata, *fields.values()):
        return {}
    return {name: pc.struct_field(metadata, field) for name, field in fields.items()}


def _messages(part: Part, name: str, role: str) -> Messages:
    column = part[name]
    if is_text(column) and (name.startswith("conversation") or _has_json_turns(part)):
        column = _from_json(column, name, part)
    if not _is_list(column):
        return Messages(_as_strings(column, name), np.arange(len(column)), len(column), listed=False)
    items, owners = _flattened(column)
    if _has_fields(items, "role", "content"):
        spoken = pc.fill_null(pc.equal(pc.utf8_lower(as_text(pc.struct_field(items, "role"), name)), role), False)
        items, owners = pc.struct_field(items, "content").filter(spoken), owners[np.asarray(spoken)]
        if _is_list(items):
            blocks, messages = _flattened(items)
            texts = _as_strings(pc.struct_field(blocks, "text") if _has_fields(blocks, "text") else blocks, name)
            items = join_by_owner(texts.drop_null(), messages[np.asarray(texts.is_valid())], len(items))
    return Messages(_as_strings(items, name), owners, len(column), listed=True)


def _has_json_turns(part: Part) -> bool:
    """Kaggle's layout. Answers alone could be JSON because they were asked to be, so the prompt must be too."""
    columns = [part[name] for name in ("prompt", "response_a") if name in part]
    return ("prompt" in part or "winner_tie" in part) and all(
        is_text(column) and pc.match_substring_regex(column, r'^\s*\[\s*("|null|\])').true_count > len(column) / 2
        for column in columns
    )


def _from_json(column: pa.Array, name: str, part: Part) -> pa.Array:
    cells = pc.fill_null(as_text(column, name), "[]")
    try:
        lists = as_arrow(pa.array(parse_json("[" + ",".join(cells.to_pylist()) + "]")))
    except (ValueError, TypeError, RecursionError):
        lists = pa.nulls(0)
    if len(lists) != len(column) or not _is_list(lists):
        raise InputError(f"Column {name} of {part.where} must hold a JSON list in every row, with its turns in order.")
    return lists


def _as_strings(values: pa.Array, name: str) -> pa.Array:
    values = as_arrow(values)
    if pa.types.is_nested(values.type):
        raise InputError(
            f"Column {name} must hold text, a list of texts, or a list of messages, in one form throughout."
        )
    return values if is_text(values) else as_text(values, name)


def _flattened(lists: pa.Array) -> tuple[pa.Array, np.ndarray]:
    lengths = pc.fill_null(pc.list_value_length(lists), 0).to_numpy()
    return lists.flatten(), np.repeat(np.arange(len(lists)), lengths)


def _is_list(values: pa.Array) -> bool:
    return isinstance(values.type, pa.ListType | pa.LargeListType | pa.FixedSizeListType)


def _has_fields(values: pa.Array, *names: str) -> bool:
    return pa.types.is_struct(values.type) and set(names) <= set(values.type.names)
