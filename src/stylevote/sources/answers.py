"""Prompts and answers, however they are laid out: plain text, a list of turns, or a list of messages."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from stylevote.errors import InputError
from stylevote.features import Method
from stylevote.sources.cells import as_arrow, as_text, distinct, is_text, quoted
from stylevote.sources.measuring import join_by_owner, visible_answers
from stylevote.sources.part import Part
from stylevote.sources.saved import parse_json

_ROLES = {
    **dict.fromkeys(("assistant", "model", "bot", "chatbot", "ai", "gpt"), "assistant"),
    **dict.fromkeys(("user", "human"), "user"),
    **dict.fromkeys(("system", "developer", "tool", "function", ""), "neither"),
}
# How a cell of text starts when it spells out a list, as JSON or as Python prints it.
_LIST_OF_TEXTS = r"""^\s*\[\s*(["']|null|None|\])"""
_LIST_OF_MESSAGES = r"""^\s*\[\s*\{(?s:.*)["']role["']\s*:\s*["'](?i:assistant|user|model|human)["']"""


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
    from stylevote.text.tasks import classify_tasks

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
    if is_text(column) and (name.startswith("conversation") or _spells_lists(part, name)):
        column = _from_json(column, name, part)
    if not _is_list(column):
        return Messages(_as_strings(column, name), np.arange(len(column)), len(column), listed=False)
    items, owners = _flattened(column)
    if _has_fields(items, "role", "content"):
        spoken = _spoken_by(role, pc.struct_field(items, "role"), name)
        items, owners = pc.struct_field(items, "content").filter(spoken), owners[spoken]
        if _is_list(items):
            blocks, messages = _flattened(items)
            texts = _as_strings(pc.struct_field(blocks, "text") if _has_fields(blocks, "text") else blocks, name)
            items = join_by_owner(texts.drop_null(), messages[np.asarray(texts.is_valid())], len(items))
    return Messages(_as_strings(items, name), owners, len(column), listed=True)


def _spoken_by(role: str, roles: pa.Array, name: str) -> np.ndarray:
    codes, written = distinct(roles, name)
    for word in written:
        if word.lower() not in _ROLES:
            raise InputError(f"Column {name} has a message with the role {quoted(word)}. Write user or assistant.")
    return np.array([_ROLES[word.lower()] == role for word in written], bool)[codes]


def _spells_lists(part: Part, name: str) -> bool:
    """Messages, or Kaggle's turns. Answers could be lists because they were asked to be, so the prompt must be too."""
    if _mostly(part[name], _LIST_OF_MESSAGES):
        return True
    if not all(_mostly(part[column], _LIST_OF_TEXTS) for column in ("prompt", "response_a") if column in part):
        return False
    if "prompt" not in part and "winner_tie" not in part:
        raise InputError(
            f"The answers in {part.where} look like lists, which could be turns or the answers' own text. Add the"
            " column prompt: as JSON lists if they are turns, as plain text if not."
        )
    return True


def _mostly(column: pa.Array, pattern: str) -> bool:
    return is_text(column) and pc.match_substring_regex(column, pattern).true_count > column.is_valid().true_count / 2


def _from_json(column: pa.Array, name: str, part: Part) -> pa.Array:
    cells = pc.fill_null(as_text(column, name), "[]")
    try:
        lists = as_arrow(pa.array(parse_json("[" + ",".join(cells.to_pylist()) + "]")))
    except (ValueError, TypeError, RecursionError):
        lists = pa.nulls(0)
    if len(lists) != len(column) or not _is_list(lists):
        raise InputError(
            f"Column {name} of {part.where} must hold a JSON list in every row, with its turns in order."
            " pandas does not write lists to CSV as JSON: save such a table as Parquet or JSON Lines."
        )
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
