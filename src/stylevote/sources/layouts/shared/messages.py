"""A column of prompts or answers in any form: plain text, a list of turns, one message or a list of them."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from stylevote.console import quoted
from stylevote.errors import InputError
from stylevote.sources.files.json_records import parse_json
from stylevote.sources.files.row_batch import RowBatch
from stylevote.sources.files.values import as_arrow, as_text, distinct, flattened, has_fields, is_list, is_text
from stylevote.sources.visible import join_by_owner

USER, ASSISTANT, NEITHER = range(3)
_ROLES = {
    **dict.fromkeys(("assistant", "model", "bot", "chatbot", "ai", "gpt"), ASSISTANT),
    **dict.fromkeys(("user", "human"), USER),
    **dict.fromkeys(("system", "developer", "tool", "function", ""), NEITHER),
}
_FIELDS = (("role", "content"), ("from", "value"))  # a message's speaker and text: the usual names, and ShareGPT's
# How a cell of text starts when it spells out turns or messages, as JSON or as Python prints them.
_SPELT_TEXTS = r"""^\s*\[\s*(["']|null|None|\])"""
_SPELT_MESSAGES = r"""^\s*(\[\s*)?\{(?s:.*)["'](role|from)["']\s*:\s*["'](?i:assistant|user|model|human|gpt)["']"""


@dataclass(frozen=True)
class Messages:
    """The messages in each row of a batch, end to end."""

    texts: pa.Array  # null where the input has no text
    roles: np.ndarray
    owners: np.ndarray  # each message's row, in ascending order
    n_rows: int
    listed: bool = True  # the input has a list for each row, so it tells the number of turns
    has_roles: bool = True  # otherwise the input has one speaker's turns alone

    def where(self, kept: np.ndarray) -> Self:
        if kept.all():
            return self
        return replace(self, texts=self.texts.filter(kept), roles=self.roles[kept], owners=self.owners[kept])

    def by(self, role: int) -> Self:
        return self.where(self.roles == role)

    def counts(self) -> np.ndarray:
        return np.bincount(self.owners, minlength=self.n_rows)

    def earlier(self, marked: np.ndarray | bool = True) -> np.ndarray:
        """For each message, how many of the `marked` ones come before it in its row."""
        before = np.cumsum(np.broadcast_to(marked, len(self.owners))) - marked
        return before - before[np.searchsorted(self.owners, self.owners)]

    def up_to(self, turns: np.ndarray) -> Self:
        """Each row cut after this many turns."""
        return self.where(self.earlier(self.roles == ASSISTANT if self.has_roles else True) < turns[self.owners])

    def opening(self) -> pa.Array:
        first = np.searchsorted(self.owners, np.arange(self.n_rows))
        return self.texts.take(pa.array(first, mask=self.counts() == 0))

    def as_lists(self) -> pa.Array:
        """A column that `read_messages` reads back."""
        speakers = pa.array(["user", "assistant", "system"]).take(self.roles)
        messages = pa.StructArray.from_arrays([speakers, self.texts], _FIELDS[0])
        return pa.LargeListArray.from_arrays(np.searchsorted(self.owners, np.arange(self.n_rows + 1)), messages)


def read_messages(batch: RowBatch, name: str, role: int) -> Messages:
    """The column `name`, in which a text that names no speaker is said by `role`."""
    column, header = batch[name], batch.header(name)
    if is_text(column) and (name.startswith("conversation") or _spells_lists(batch, name)):
        column = parse_lists(batch, name)
    listed = is_list(column)
    items, owners = flattened(column) if listed else (column, np.arange(len(column)))
    fields = next((names for names in _FIELDS if has_fields(items, *names)), None)
    if fields is None:
        return Messages(_as_strings(items, header), np.full(len(items), role), owners, len(column), listed, False)
    roles, contents = (pc.struct_field(items, field) for field in fields)
    return Messages(_contents(contents, header), _roles(roles, header), owners, len(column), listed)


def looks_like_turns(column: pa.Array) -> bool:
    """Whether a column of text mostly spells out lists of texts."""
    return _mostly(column, _SPELT_TEXTS)


def _mostly(column: pa.Array, pattern: str) -> bool:
    return is_text(column) and pc.match_substring_regex(column, pattern).true_count > column.is_valid().true_count / 2


def parse_lists(batch: RowBatch, name: str) -> pa.Array:
    """A column of text in which every cell is a JSON list, or every cell one message, as Arrow's lists or records."""
    column = batch[name]
    cells = as_text(column, name)
    if cells.null_count == len(cells):
        return pa.nulls(len(cells), pa.list_(pa.string()))
    try:
        parsed = as_arrow(pa.array(parse_json("[" + ",".join(cells.fill_null("null").to_pylist()) + "]")))
    except (ValueError, TypeError, RecursionError):
        parsed = pa.nulls(0)
    if len(parsed) != len(column) or not pa.types.is_nested(parsed.type):
        raise InputError(
            f"Column {batch.header(name)} of {batch.where} must hold a JSON list in every row, with its turns in order."
            " pandas does not write lists to CSV as JSON: save such a table as Parquet or JSON Lines."
        )
    return parsed


def _contents(contents: pa.Array, name: str) -> pa.Array:
    """The text of each message. Its content can be a list of blocks, and is null if none of them has text."""
    if not is_list(contents):
        return _as_strings(contents, name)
    blocks, owners = flattened(contents)
    texts = _as_strings(pc.struct_field(blocks, "text") if has_fields(blocks, "text") else blocks, name)
    owners = owners[np.asarray(texts.is_valid())]
    has_text = np.bincount(owners, minlength=len(contents)) > 0
    is_empty = np.asarray(pc.equal(pc.list_value_length(contents), 0).fill_null(False))
    return pc.if_else(has_text | is_empty, join_by_owner(texts.drop_null(), owners, len(contents)), None)


def _roles(speakers: pa.Array, name: str) -> np.ndarray:
    codes, written = distinct(speakers, name)
    for word in written:
        if word.lower() not in _ROLES:
            raise InputError(f"Column {name} has a message with the role {quoted(word)}. Write user or assistant.")
    return np.array([_ROLES[word.lower()] for word in written], int)[codes]


def _spells_lists(batch: RowBatch, name: str) -> bool:
    """Whether text spells out messages or turns. An answer can itself be a list, so turns need a listed prompt too."""
    if _mostly(batch[name], _SPELT_MESSAGES):
        return True
    if not all(looks_like_turns(batch[column]) for column in ("prompt", "response_a") if column in batch):
        return False
    if "prompt" not in batch:
        raise InputError(
            f"The answers in {batch.where} look like lists, which could be turns or the answers' own text. Add the"
            " column prompt: as JSON lists if they are turns, as plain text if not."
        )
    return True


def _as_strings(values: pa.Array, name: str) -> pa.Array:
    values = as_arrow(values)
    if pa.types.is_nested(values.type):
        raise InputError(
            f"Column {name} must hold text, a list of texts, or a list of messages, in one form throughout."
        )
    return values if is_text(values) else as_text(values, name)
