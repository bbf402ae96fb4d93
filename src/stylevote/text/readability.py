"""Readability and sentence length, from each text's chunks."""

import numpy as np

from stylevote.text.ragged import Ragged, running_total
from stylevote.text.vocabulary import Vocabulary

LONG_SENTENCE = 25
SHORTEST_SENTENCE = 3  # textstat does not count a sentence of fewer words


def readability(chunks: Ragged, vocabulary: Vocabulary, total: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    """`rel`, `cli`, `fkg`, `asl` and `long_sent_ratio`. `total` holds the counts of each text."""
    pieces = _pieces(chunks, *vocabulary.chunk_parts())
    candidates = _pieces(chunks, *vocabulary.word_parts())
    sentences = np.maximum(candidates.sum(candidates.values >= SHORTEST_SENTENCE), 1)
    words, syllables = total["words"], total["syllables"]
    coleman_liau = 5.8 * total["letters"] / words - 29.6 * sentences / words - 15.8
    flesch_kincaid = 0.39 * words / sentences + 11.8 * syllables / words - 15.59
    return {
        "rel": 207 - 1.015 * total["chunks"] / sentences - 73.6 * total["vowel_runs"] / total["chunks"],
        "cli": np.where(words > 0, coleman_liau, 0),
        "fkg": np.where(syllables > 0, flesch_kincaid, 0),
        "asl": pieces.sum(pieces.values) / pieces.lengths,
        "long_sent_ratio": pieces.sum(pieces.values > LONG_SENTENCE) / pieces.lengths,
    }


def _pieces(chunks: Ragged, parts: np.ndarray, parts_after_stops: Ragged) -> Ragged:
    """The size of each text's pieces between stops, leaving out the empty ones."""
    parts_before = running_total(parts[chunks.values])
    stopped = np.flatnonzero((parts_after_stops.lengths > 0)[chunks.values])
    stops = Ragged(chunks.values[stopped], np.arange(len(stopped) + 1)).expand(parts_after_stops)
    text_bounds = parts_before[chunks.offsets]
    bounds = np.sort(np.concatenate([text_bounds, parts_before[stopped + 1][stops.rows] - stops.values]))
    sizes = np.diff(bounds)
    return Ragged(sizes, np.searchsorted(bounds, text_bounds)).where(sizes > 0)
