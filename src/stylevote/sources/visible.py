"""What a voter saw of each side: its visible text, the length of that text, and what a blank one means."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from stylevote.features import Method
from stylevote.sources.files.values import as_arrow
from stylevote.text.reasoning import visible_text

BLANK_ANSWER = "blank answer"  # the reason given for leaving such a battle out
CHARACTERS = ["characters of A", "characters of B"]  # working columns, named so that no feature can clash with them


def visible_answers(messages: pa.Array, owners: np.ndarray, count: int, method: Method) -> pa.Array:
    """The visible text of `count` sides: their assistant `messages` without reasoning, joined by newlines.

    `owners` gives each message's side, in ascending order.
    """
    cleaned = as_arrow(visible_text(messages, method))
    shown = pc.binary_length(cleaned).to_numpy() > 0
    return join_by_owner(cleaned.filter(shown), owners[shown], count)


def join_by_owner(texts: pa.Array, owners: np.ndarray, count: int) -> pa.Array:
    offsets = np.searchsorted(owners, np.arange(count + 1))
    return pc.binary_join(pa.LargeListArray.from_arrays(offsets, texts), pa.scalar("\n", pa.large_string()))


def count_characters(texts: pa.Array) -> np.ndarray:
    """A letter and its accent are one character, whether they are stored as one or as two."""
    characters, stored = pc.utf8_length(texts), np.frombuffer(texts.buffers()[2] or b"", np.uint8)
    if ((stored & 0xFE) == 0xCC).any():  # every such accent starts with the byte CC or CD, which is quick to rule out
        characters = pc.subtract(characters, pc.count_substring_regex(texts, r"[\x{300}-\x{36f}]"))
    return characters.to_numpy()


def dropped_as_blank(characters: np.ndarray, method: Method) -> np.ndarray:
    """`paper` drops a battle in which a side shows no text, and `corrected` keeps it. `characters` has two columns."""
    return (characters == 0).any(axis=1) & (method == "paper")


def zero_where_blank(tokens: np.ndarray, characters: np.ndarray) -> np.ndarray:
    """A side that shows no text has length 0, whatever its count of tokens, which may be of hidden reasoning."""
    return np.where(characters == 0, 0, tokens)
