"""From the text of two sides' answers to their `<feature>_a` and `<feature>_b` columns."""

from functools import partial

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from stylevote.features import Method
from stylevote.sources.cells import Column, as_arrow
from stylevote.text.registry import MEASURES

# Below this much distinct text, starting workers costs more than they save.
_PARALLEL_BYTES = 48_000_000
_PIECE_BYTES = 12_000_000


def measure_sides(
    answers_a: Column,
    answers_b: Column,
    method: Method,
    *,
    text_language: str,
    mattr_window: int,
    parallel: bool = True,
) -> pd.DataFrame:
    """Every measure of both sides' visible text, a row per battle. Inside a worker, turn `parallel` off."""
    from stylevote.sources.parallel import in_parallel
    from stylevote.text import measure

    both = pc.fill_null(pa.concat_arrays([as_arrow(answers_a), as_arrow(answers_b)]), "").dictionary_encode()
    texts = both.dictionary
    work = partial(measure, method=method, text_language=text_language, mattr_window=mattr_window)
    if parallel and texts.nbytes >= _PARALLEL_BYTES:
        # `take` copies: a slice would send the whole column to each worker.
        pieces = map(texts.take, np.array_split(np.arange(len(texts)), texts.nbytes // _PIECE_BYTES))
        measured = pd.concat(in_parallel(work, [(piece,) for piece in pieces], "Measuring answers"))
    else:
        measured = work(texts)
    rows = dict(zip("ab", np.split(both.indices.to_numpy(), 2), strict=True))
    return pd.DataFrame({f"{name}_{side}": measured[name].to_numpy()[rows[side]] for name in MEASURES for side in rows})


def count_characters(texts: pa.Array) -> np.ndarray:
    """A letter and its accent are one character, whether they are stored as one or as two."""
    return pc.subtract(pc.utf8_length(texts), pc.count_substring_regex(texts, r"[\x{300}-\x{36f}]")).to_numpy()


def visible_answers(messages: pa.Array, owners: np.ndarray, count: int, method: Method) -> pa.Array:
    """The visible text of `count` sides: their assistant `messages` cleaned, and those not empty joined by newlines.

    `owners` gives each message's side, in ascending order.
    """
    from stylevote.text.reasoning import visible_text

    cleaned = as_arrow(visible_text(messages, method))
    shown = pc.binary_length(cleaned).to_numpy() > 0
    return join_by_owner(cleaned.filter(shown), owners[shown], count)


def join_by_owner(texts: pa.Array, owners: np.ndarray, count: int) -> pa.Array:
    offsets = np.searchsorted(owners, np.arange(count + 1))
    return pc.binary_join(pa.LargeListArray.from_arrays(offsets, texts), pa.scalar("\n", pa.large_string()))
