"""Measuring a column of texts: each distinct text once, a batch at a time."""

from collections.abc import Iterator, Sequence
from numbers import Integral

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from stylevote.errors import InputError, ParameterError
from stylevote.features import Method
from stylevote.text.batch import TextBatch
from stylevote.text.columns import Texts, as_column, distinct
from stylevote.text.languages import language_code
from stylevote.text.own_measures import OwnMeasures, check_own_measures, measure_own
from stylevote.text.registry import MEASURES
from stylevote.text.rules import RULES

MAX_CHARACTERS = 2_000_000

# Batches bound the working memory, and keep the sort keys of `Diversity` within 64 bits.
BATCH_CHARACTERS = 4_000_000
BATCH_TEXTS = 20_000


def measure(
    texts: Texts,
    method: Method = "corrected",
    *,
    text_language: str = "en",
    mattr_window: int = 50,
    measures: OwnMeasures | None = None,
) -> pd.DataFrame:
    """Measure the formatting, readability and lexical diversity of each text.

    Args:
        texts: A list, a Series or an Arrow array. A missing text counts as an empty one.
        method: `paper` measures as the authors' code does. `corrected` counts rendered markup, and prose alone.
        text_language: Chooses the function words and, under `corrected`, the syllables.
        mattr_window: Tokens in a MATTR window.
        measures: Your own measures by name, each a pattern to count or a function from a Series of texts to numbers.

    Returns:
        A row for each text, with the index of a Series, and a column for each built-in measure and then for each of
        yours. A value is missing where the text is too short for it.
    """
    own = check_own_measures(measures)
    unique, positions = distinct(as_column(texts))
    found = measure_built_in(unique, list(MEASURES), method, text_language, mattr_window).join(measure_own(unique, own))
    return pd.DataFrame(
        found.to_numpy()[positions], texts.index if isinstance(texts, pd.Series) else None, found.columns
    )


def measure_built_in(
    texts: pa.Array, names: Sequence[str], method: Method, text_language: str, mattr_window: int
) -> pd.DataFrame:
    """A column for each of the built-in measures `names`. Work that only other measures need is not done."""
    if method not in RULES:
        raise ParameterError(f"Parameter method cannot be {method!r}. Choose {' or '.join(RULES)}.")
    if not isinstance(mattr_window, Integral) or mattr_window < 2:
        raise ParameterError(f"Parameter mattr_window cannot be {mattr_window!r}. Give a whole number, 2 or more.")
    language = language_code(text_language)
    lengths = pc.utf8_length(texts).to_numpy()
    if lengths.max(initial=0) > MAX_CHARACTERS:
        raise InputError(f"An answer has {lengths.max():,} characters; the limit is {MAX_CHARACTERS:,}.")
    values = np.empty((len(texts), len(names)))
    for rows in _batch_rows(lengths):
        batch = TextBatch(texts[rows], RULES[method], language, mattr_window)
        with np.errstate(divide="ignore", invalid="ignore"):  # an empty text gives 0 / 0, a missing value
            for column, name in enumerate(names):
                values[rows, column] = MEASURES[name].function(batch)
    return pd.DataFrame(values, columns=list(names))


def _batch_rows(lengths: np.ndarray) -> Iterator[slice]:
    ends = np.cumsum(np.maximum(lengths, BATCH_CHARACTERS // BATCH_TEXTS))
    _, starts, sizes = np.unique(ends // BATCH_CHARACTERS, return_index=True, return_counts=True)
    return map(slice, starts, starts + sizes)
