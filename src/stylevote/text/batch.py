"""The work that measures share. Each step is done when a measure first asks for it, and only once.

The terms are the manual's: a *chunk* is what lies between whitespace, a *word* is a chunk with a word character, a
*token* is a lower-cased run of word characters, and a *piece* is the text between two stops (`.`, `!` or `?`).
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from stylevote.text.columns import distinct
from stylevote.text.diversity import Diversity
from stylevote.text.markup import Markup
from stylevote.text.ragged import Ragged, running_total
from stylevote.text.rules import MethodRules
from stylevote.text.vocabulary import Vocabulary

SHORTEST_SENTENCE = 3  # textstat does not count a sentence of fewer words


@dataclass
class TextBatch:
    """Some texts, and what measures ask about them. Every `n_` array has a count for each text."""

    texts: pa.Array
    rules: MethodRules
    language: str
    window: int  # tokens in a MATTR window

    @cached_property
    def markup(self) -> Markup:
        return self.rules.count_markup(self.texts)

    @cached_property
    def n_chunks(self) -> np.ndarray:
        return self._total(self._vocabulary.is_chunk)

    @cached_property
    def n_words(self) -> np.ndarray:
        return self._total(self._vocabulary.is_word)

    @cached_property
    def n_letters(self) -> np.ndarray:
        return self._total(self._vocabulary.letters)

    @cached_property
    def n_vowel_runs(self) -> np.ndarray:
        return self._total(self._vocabulary.vowel_runs())

    @cached_property
    def n_syllables(self) -> np.ndarray:
        return self._total(self._vocabulary.syllables())

    @cached_property
    def n_sentences(self) -> np.ndarray:
        words = self._sizes_between_stops(*self._vocabulary.word_parts())
        return np.maximum(words.sum(words.values >= SHORTEST_SENTENCE), 1)

    @cached_property
    def is_unspaced(self) -> np.ndarray:
        """Whether too much of each text is in a script without spaces, such as Chinese, for words to be counted."""
        return self._total(self._vocabulary.unspaced_letters()) > self.rules.max_unspaced_share * self.n_letters

    @cached_property
    def piece_sizes(self) -> Ragged:
        """The number of chunks in each piece of each text."""
        return self._sizes_between_stops(*self._vocabulary.chunk_parts())

    @cached_property
    def tokens(self) -> Diversity:
        return Diversity(self._token_numbers[1])

    @property
    def content_tokens(self) -> Diversity:
        spellings, numbers = self._token_numbers
        return Diversity(numbers.where(self._vocabulary.are_content_words(spellings)[numbers.values]))

    @property
    def uncapitalised_tokens(self) -> Diversity:
        return Diversity(self._chunks.expand(self._vocabulary.uncapitalised_tokens()))

    @cached_property
    def _split(self) -> tuple[Vocabulary, Ragged]:
        """The distinct chunks of the batch, and each text as a row of positions among them."""
        split = pc.utf8_split_whitespace(self.rules.prose(self.texts))
        spellings, positions = distinct(split.values)
        return Vocabulary(spellings, self.rules, self.language), Ragged(positions, split.offsets.to_numpy())

    @property
    def _vocabulary(self) -> Vocabulary:
        return self._split[0]

    @property
    def _chunks(self) -> Ragged:
        return self._split[1]

    @cached_property
    def _token_numbers(self) -> tuple[pa.Array, Ragged]:
        """The distinct tokens of the batch, and each text as a row of positions among them."""
        spellings, tokens_of_chunks = self._vocabulary.tokens()
        return spellings, self._chunks.expand(tokens_of_chunks)

    def _total(self, per_distinct_chunk: np.ndarray) -> np.ndarray:
        return self._chunks.sum(per_distinct_chunk[self._chunks.values])

    def _sizes_between_stops(self, parts: np.ndarray, parts_after_stops: Ragged) -> Ragged:
        """The size of each non-empty piece of each text. A stop can fall inside a chunk, so sizes count its parts."""
        chunks = self._chunks
        parts_before = running_total(parts[chunks.values])
        stopped = np.flatnonzero((parts_after_stops.lengths > 0)[chunks.values])
        stops = Ragged(chunks.values[stopped], np.arange(len(stopped) + 1)).expand(parts_after_stops)
        text_bounds = parts_before[chunks.offsets]
        bounds = np.sort(np.concatenate([text_bounds, parts_before[stopped + 1][stops.rows] - stops.values]))
        sizes = np.diff(bounds)
        return Ragged(sizes, np.searchsorted(bounds, text_bounds)).where(sizes > 0)
