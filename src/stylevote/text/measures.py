"""The sixteen measures of a column of texts."""

from collections.abc import Iterator
from numbers import Integral

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from stylevote.errors import InputError, ParameterError
from stylevote.features import DIVERSITY, LANGUAGE, MEASURES, Method
from stylevote.text.columns import Texts, as_column, distinct
from stylevote.text.diversity import Repeats
from stylevote.text.languages import language_code
from stylevote.text.ragged import Ragged
from stylevote.text.readability import readability
from stylevote.text.rules import RULES, Rules
from stylevote.text.vocabulary import Vocabulary

MAX_CHARACTERS = 2_000_000
MIN_CHUNKS = 30

# A batch bounds the working memory, and keeps a text's number, a token's and a position within one 64-bit key.
BATCH_CHARACTERS = 4_000_000
BATCH_TEXTS = 20_000


def measure(
    texts: Texts, method: Method = "corrected", *, text_language: str = "en", mattr_window: int = 50
) -> pd.DataFrame:
    """Measure formatting, readability and lexical diversity: a row for each text, missing where it is too short.

    `texts` is a list, a Series (whose index is kept) or an Arrow array. `text_language` chooses the function words
    and, under `corrected`, the syllables.
    """
    if method not in RULES:
        raise ParameterError(f"Parameter method cannot be {method!r}. Choose {' or '.join(RULES)}.")
    if not isinstance(mattr_window, Integral) or mattr_window < 2:
        raise ParameterError(f"Parameter mattr_window cannot be {mattr_window!r}. Give a whole number, 2 or more.")
    language = language_code(text_language)
    unique, places = distinct(as_column(texts))
    lengths = pc.utf8_length(unique).to_numpy()
    if lengths.max(initial=0) > MAX_CHARACTERS:
        raise InputError(f"An answer has {lengths.max():,} characters; the limit is {MAX_CHARACTERS:,}.")
    values = np.empty((len(unique), len(MEASURES)))
    for batch in _batches(lengths):
        with np.errstate(divide="ignore", invalid="ignore"):  # 0 / 0 is how a measure comes to be missing
            values[batch] = _measure_batch(unique[batch], RULES[method], language, mattr_window)
    return pd.DataFrame(values[places], texts.index if isinstance(texts, pd.Series) else None, list(MEASURES))


def _batches(lengths: np.ndarray) -> Iterator[slice]:
    ends = np.cumsum(np.maximum(lengths, BATCH_CHARACTERS // BATCH_TEXTS))
    _, starts, sizes = np.unique(ends // BATCH_CHARACTERS, return_index=True, return_counts=True)
    return map(slice, starts, starts + sizes)


def _measure_batch(texts: pa.Array, rules: Rules, language: str, window: int) -> np.ndarray:
    formatting, prose = rules.read_markup(texts)
    split = pc.utf8_split_whitespace(prose)
    spellings, places = distinct(split.values)
    chunks = Ragged(places, split.offsets.to_numpy())
    vocabulary = Vocabulary(spellings, rules, language)

    counts = {
        "chunks": vocabulary.is_chunk,
        "words": vocabulary.is_word,
        "letters": vocabulary.letters,
        "unspaced_letters": vocabulary.unspaced_letters(),
        "vowel_runs": vocabulary.vowel_runs(),
        "syllables": vocabulary.syllables(),
    }
    total = {name: chunks.sum(count[chunks.values]) for name, count in counts.items()}
    found = readability(chunks, vocabulary, total) | _diversity(chunks, vocabulary, window)

    for name in LANGUAGE:
        found[name][total["chunks"] < MIN_CHUNKS] = np.nan
    word_based = np.column_stack([found[name] for name in (*LANGUAGE, *DIVERSITY)])
    word_based[total["unspaced_letters"] > rules.max_unspaced_share * total["letters"]] = np.nan
    return np.column_stack([formatting, word_based])


def _diversity(chunks: Ragged, vocabulary: Vocabulary, window: int) -> dict[str, np.ndarray]:
    chunk_tokens, is_content = vocabulary.tokens()
    tokens = chunks.expand(chunk_tokens)
    repeats = Repeats(tokens)
    return {
        "ttr": repeats.ttr(),
        "mattr": repeats.mattr(window),
        "mtld": repeats.mtld(),
        "hdd": repeats.hdd(),
        "nocapmattr": Repeats(chunks.expand(vocabulary.uncapitalised_tokens())).mattr(window),
        "cwmattr": Repeats(tokens.where(is_content[tokens.values])).mattr(window),
    }
