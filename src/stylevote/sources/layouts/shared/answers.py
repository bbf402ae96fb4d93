"""Prompts and answers, however they are laid out: plain text, a list of turns, or a list of messages."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from stylevote.console import quoted
from stylevote.errors import InputError
from stylevote.features import Method
from stylevote.sources.files.json_records import parse_json
from stylevote.sources.files.row_batch import RowBatch
from stylevote.sources.files.values import as_arrow, as_text, distinct, flattened, has_fields, is_list, is_text
from stylevote.sources.visible import join_by_owner, visible_answers
from stylevote.text.tasks import classify_tasks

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
    """The messages of one role in each row of a batch, end to end."""

    texts: pa.Array
    owners: np.ndarray  # each text's row, in ascending order
    n_rows: int
    listed: bool  # the input has a list for each row, so it tells the number of turns

    def visible(self, method: Method) -> pa.Array:
        return visible_answers(self.texts, self.owners, self.n_rows, method)

    def turns(self) -> dict[str, np.ndarray]:
        return {"turns": np.where(self._counts() > 0, self._counts(), np.nan)} if self.listed else {}

    def _counts(self) -> np.ndarray:
        return np.bincount(self.owners, minlength=self.n_rows)

    def opening(self) -> pa.Array:
        first = np.searchsorted(self.owners, np.arange(self.n_rows))
        return self.texts.take(pa.array(first, mask=self._counts() == 0))


def answers(batch: RowBatch, side: str) -> Messages:
    return _messages(batch, f"response_{side}" if "response_a" in batch else f"conversation_{side}", "assistant")


def prompts(batch: RowBatch) -> Messages | None:
    if "prompt" in batch:
        return _messages(batch, "prompt", "user")
    return _messages(batch, "conversation_a", "user") if "conversation_a" in batch else None


def prompt_columns(prompts: Messages) -> dict[str, np.ndarray | pd.api.extensions.ExtensionArray]:
    """Each row's task, and a hash of its opening prompt that `finish` replaces with an opaque code."""
    opening = as_text(prompts.opening(), "prompt").dictionary_encode()
    hashes = pd.util.hash_array(opening.dictionary.to_numpy(zero_copy_only=False), categorize=False).view(np.int64)
    tasks = pa.array(classify_tasks(opening.dictionary), pa.large_string())
    return {
        "task": pd.array(tasks.take(opening.indices), dtype="str"),
        "prompt_id": pd.arrays.ArrowExtensionArray(pa.array(hashes).take(opening.indices)),
    }


def looks_like_turns(column: pa.Array) -> bool:
    """Whether a column of text mostly spells out lists of texts."""
    return _mostly(column, _LIST_OF_TEXTS)


def parse_lists(batch: RowBatch, name: str) -> pa.Array:
    """A column of text in which every cell is a JSON list, as a column of lists."""
    column = batch[name]
    cells = pc.fill_null(as_text(column, name), "[]")
    try:
        lists = as_arrow(pa.array(parse_json("[" + ",".join(cells.to_pylist()) + "]")))
    except (ValueError, TypeError, RecursionError):
        lists = pa.nulls(0)
    if len(lists) != len(column) or not is_list(lists):
        raise InputError(
            f"Column {name} of {batch.where} must hold a JSON list in every row, with its turns in order."
            " pandas does not write lists to CSV as JSON: save such a table as Parquet or JSON Lines."
        )
    return lists


def _messages(batch: RowBatch, name: str, role: str) -> Messages:
    column = batch[name]
    if is_text(column) and (name.startswith("conversation") or _spells_lists(batch, name)):
        column = parse_lists(batch, name)
    if not is_list(column):
        return Messages(_as_strings(column, name), np.arange(len(column)), len(column), listed=False)
    items, owners = flattened(column)
    if has_fields(items, "role", "content"):
        spoken = _spoken_by(role, pc.struct_field(items, "role"), name)
        items, owners = pc.struct_field(items, "content").filter(spoken), owners[spoken]
        if is_list(items):
            blocks, messages = flattened(items)
            texts = _as_strings(pc.struct_field(blocks, "text") if has_fields(blocks, "text") else blocks, name)
            items = join_by_owner(texts.drop_null(), messages[np.asarray(texts.is_valid())], len(items))
    return Messages(_as_strings(items, name), owners, len(column), listed=True)


def _spoken_by(role: str, roles: pa.Array, name: str) -> np.ndarray:
    codes, written = distinct(roles, name)
    for word in written:
        if word.lower() not in _ROLES:
            raise InputError(f"Column {name} has a message with the role {quoted(word)}. Write user or assistant.")
    return np.array([_ROLES[word.lower()] == role for word in written], bool)[codes]


def _spells_lists(batch: RowBatch, name: str) -> bool:
    """Whether text spells out messages or turns. An answer can itself be a list, so turns need a listed prompt too."""
    if _mostly(batch[name], _LIST_OF_MESSAGES):
        return True
    if not all(looks_like_turns(batch[column]) for column in ("prompt", "response_a") if column in batch):
        return False
    if "prompt" not in batch:
        raise InputError(
            f"The answers in {batch.where} look like lists, which could be turns or the answers' own text. Add the"
            " column prompt: as JSON lists if they are turns, as plain text if not."
        )
    return True


def _mostly(column: pa.Array, pattern: str) -> bool:
    return is_text(column) and pc.match_substring_regex(column, pattern).true_count > column.is_valid().true_count / 2


def _as_strings(values: pa.Array, name: str) -> pa.Array:
    values = as_arrow(values)
    if pa.types.is_nested(values.type):
        raise InputError(
            f"Column {name} must hold text, a list of texts, or a list of messages, in one form throughout."
        )
    return values if is_text(values) else as_text(values, name)
