"""From the text of two sides' answers to their `<feature>_a` and `<feature>_b` columns."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from stylevote.features import MEASURES, Method
from stylevote.sources.cells import Column, as_arrow

# Below this much distinct text, starting workers costs more than they save.
_PARALLEL_BYTES = 48_000_000
_PIECE_BYTES = 12_000_000


def measure_sides(
    answers_a: Column, answers_b: Column, method: Method, *, text_language: str, mattr_window: int, n_jobs: int = -1
) -> pd.DataFrame:
    """Every measure of both sides' visible text, a row per battle. Inside a worker, pass `n_jobs=1`."""
    from stylevote.text import measure

    both = pc.fill_null(pa.concat_arrays([as_arrow(answers_a), as_arrow(answers_b)]), "").dictionary_encode()
    texts = both.dictionary
    if n_jobs == 1 or texts.nbytes < _PARALLEL_BYTES:
        measured = measure(texts, method, text_language=text_language, mattr_window=mattr_window)
    else:
        from joblib import Parallel, delayed

        # `take` copies: a slice would send the whole column to each worker.
        pieces = map(texts.take, np.array_split(np.arange(len(texts)), texts.nbytes // _PIECE_BYTES))
        job = delayed(measure)
        measured = pd.concat(
            Parallel(n_jobs)(
                job(piece, method, text_language=text_language, mattr_window=mattr_window) for piece in pieces
            )
        )
    rows = dict(zip("ab", np.split(both.indices.to_numpy(), 2), strict=True))
    return pd.DataFrame({f"{name}_{side}": measured[name].to_numpy()[rows[side]] for name in MEASURES for side in rows})


def visible_answers(messages: pa.Array, owners: np.ndarray, count: int, method: Method) -> pa.Array:
    """The visible text of `count` sides: their assistant `messages` cleaned, and those not empty joined by newlines.

    `owners` gives each message's side, in ascending order.
    """
    from stylevote.text import visible_text

    cleaned = as_arrow(visible_text(messages, method))
    shown = pc.binary_length(cleaned).to_numpy() > 0
    return join_by_owner(cleaned.filter(shown), owners[shown], count)


def join_by_owner(texts: pa.Array, owners: np.ndarray, count: int) -> pa.Array:
    offsets = np.searchsorted(owners, np.arange(count + 1))
    return pc.binary_join(pa.LargeListArray.from_arrays(offsets, texts), pa.scalar("\n", pa.large_string()))
