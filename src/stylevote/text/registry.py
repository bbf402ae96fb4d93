"""The built-in measures. To add one, add a line to `MEASURES` and describe it in the manual.

Every page reads its labels here, so this module imports no parser and no dictionary: `TextBatch` does that work.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

import numpy as np

if TYPE_CHECKING:
    from stylevote.text.batch import TextBatch

Formula = Callable[["TextBatch"], np.ndarray]

MIN_CHUNKS = 30  # the paper measures no language in a shorter text
LONG_SENTENCE = 25  # chunks


@dataclass(frozen=True)
class Measure:
    name: str  # a battle table has the columns `<name>_a` and `<name>_b`
    label: str  # as written in the middle of a sentence
    family: Literal["Formatting", "Readability", "Vocabulary", "Sentences"]
    function: Formula  # gives a number for each text of a batch, or NaN where it is undefined


def _word_based(formula: Formula, min_chunks: int = MIN_CHUNKS) -> Formula:
    """`formula`, left missing for a text that is too short or is written without spaces between its words."""
    return lambda batch: np.where((batch.n_chunks < min_chunks) | batch.is_unspaced, np.nan, formula(batch))


def _reading_ease(batch: TextBatch) -> np.ndarray:
    return 207 - 1.015 * batch.n_chunks / batch.n_sentences - 73.6 * batch.n_vowel_runs / batch.n_chunks


def _coleman_liau(batch: TextBatch) -> np.ndarray:
    grade = 5.8 * batch.n_letters / batch.n_words - 29.6 * batch.n_sentences / batch.n_words - 15.8
    return np.where(batch.n_words > 0, grade, 0)


def _flesch_kincaid(batch: TextBatch) -> np.ndarray:
    grade = 0.39 * batch.n_words / batch.n_sentences + 11.8 * batch.n_syllables / batch.n_words - 15.59
    return np.where(batch.n_syllables > 0, grade, 0)


def _sentence_length(batch: TextBatch) -> np.ndarray:
    return batch.piece_sizes.mean(batch.piece_sizes.values)


def _long_sentences(batch: TextBatch) -> np.ndarray:
    return batch.piece_sizes.mean(batch.piece_sizes.values > LONG_SENTENCE)


# In the order of their columns.
MEASURES: dict[str, Measure] = {
    measure.name: measure
    for measure in (
        Measure("headers", "headers", "Formatting", lambda batch: batch.markup.headers),
        Measure("lists", "lists", "Formatting", lambda batch: batch.markup.lists),
        Measure("bold", "bold", "Formatting", lambda batch: batch.markup.bold),
        Measure("code_blocks", "code blocks", "Formatting", lambda batch: batch.markup.code_blocks),
        Measure("emoji", "emoji", "Formatting", lambda batch: batch.rules.count_emoji(batch.texts)),
        Measure("rel", "reading ease (REL)", "Readability", _word_based(_reading_ease)),
        Measure("cli", "Coleman-Liau grade", "Readability", _word_based(_coleman_liau)),
        Measure("fkg", "Flesch-Kincaid grade", "Readability", _word_based(_flesch_kincaid)),
        Measure("ttr", "TTR", "Vocabulary", _word_based(lambda batch: batch.tokens.ttr())),
        Measure("mattr", "MATTR", "Vocabulary", _word_based(lambda batch: batch.tokens.mattr(batch.window))),
        Measure("asl", "sentence length", "Sentences", _word_based(_sentence_length)),
        Measure("long_sent_ratio", "long sentences", "Sentences", _word_based(_long_sentences)),
        # The last four need enough tokens of their own kind, however few the chunks.
        Measure("mtld", "MTLD", "Vocabulary", _word_based(lambda batch: batch.tokens.mtld(), min_chunks=0)),
        Measure(
            "nocapmattr",
            "MATTR without capitalised words",
            "Vocabulary",
            _word_based(lambda batch: batch.uncapitalised_tokens.mattr(batch.window), min_chunks=0),
        ),
        Measure(
            "cwmattr",
            "MATTR without function words",
            "Vocabulary",
            _word_based(lambda batch: batch.content_tokens.mattr(batch.window), min_chunks=0),
        ),
        Measure("hdd", "HD-D", "Vocabulary", _word_based(lambda batch: batch.tokens.hdd(), min_chunks=0)),
    )
}
