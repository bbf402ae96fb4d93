"""All that the measures need to know of each distinct chunk, worked out once however often it occurs."""

import re

import numpy as np
import pyarrow as pa
import regex

from stylevote.text.characters import Characters, join_lines, run_starts, split_lines
from stylevote.text.columns import distinct
from stylevote.text.languages import are_function_words
from stylevote.text.ragged import Ragged
from stylevote.text.rules import MethodRules
from stylevote.text.syllables import count_syllables

_VOWELS = frozenset("aeiouyàâäéèêëîïôùûüœæ")
_STOPS = frozenset(".!?")
_UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}]")
_NOT_A_CONTRACTION = re.compile(r"'(?![tsd]|ve|ll|re)")  # textstat drops these apostrophes


class Vocabulary:
    """Every array has an element, and every `Ragged` a row, for each distinct chunk."""

    def __init__(self, chunks: pa.Array, rules: MethodRules, language: str) -> None:
        self._rules, self._language = rules, language
        self._lines = rules.respell(join_lines(chunks))
        self._written, self._lowered = Characters(self._lines), Characters(self._lines.lower())
        self._in_word = self._written.lookup(rules.is_word_character)
        self._in_chunk = ~self._written.is_newline if rules.symbols_are_chunks else self._in_word

        self.letters = self._written.count(self._in_word)
        self.is_word = self.letters > 0
        self.is_chunk = self._written.count(self._in_chunk) > 0

    def unspaced_letters(self) -> np.ndarray:
        return self._written.count(self._written.lookup(_UNSPACED.match) & self._in_word)

    def vowel_runs(self) -> np.ndarray:
        runs = self._lowered.count(run_starts(self._lowered.lookup(_VOWELS.__contains__)))
        return np.maximum(runs, 1) * self.is_chunk

    def syllables(self) -> np.ndarray:
        spelt = Characters(_NOT_A_CONTRACTION.sub("", self._lines))
        words, places = distinct(split_lines(spelt.only(self._in_token(spelt)).lower()))
        return count_syllables(words, self._rules.syllable_language or self._language)[places] * self.is_word

    def chunk_parts(self) -> tuple[np.ndarray, Ragged]:
        return self._parts(self._in_chunk)

    def word_parts(self) -> tuple[np.ndarray, Ragged]:
        return self._parts(self._in_word)

    def tokens(self) -> tuple[pa.Array, Ragged]:
        """The distinct tokens, and each chunk as a row of positions among them."""
        return self._lowered.runs(self._in_token(self._lowered))

    def are_content_words(self, tokens: pa.Array) -> np.ndarray:
        return ~are_function_words(tokens, self._language)

    def uncapitalised_tokens(self) -> Ragged:
        strings, tokens = self._written.runs(self._in_token(self._written))
        lines = join_lines(strings)
        spelt = Characters(lines)
        capitalised = spelt.lookup(str.isupper)[spelt.lines.offsets[:-1]]
        _, lowered = distinct(split_lines(lines.lower()))
        return Ragged(lowered[tokens.values], tokens.offsets).where(~capitalised[tokens.values])

    def _in_token(self, characters: Characters) -> np.ndarray:
        return characters.lookup(lambda character: character == "'" or self._rules.is_word_character(character))

    def _parts(self, counted: np.ndarray) -> tuple[np.ndarray, Ragged]:
        """Cut each chunk at `.!?`. Give its parts that hold a counted character, and how many follow each cut."""
        is_stop = self._written.lookup(_STOPS.__contains__)
        is_cut = is_stop | self._written.is_newline
        relevant = np.flatnonzero(counted | is_cut)
        firsts = relevant[run_starts(~is_cut[relevant])]
        parts_before = np.searchsorted(firsts, self._written.lines.offsets)
        cuts = Ragged(np.arange(len(is_stop)), self._written.lines.offsets).where(run_starts(is_stop))
        following = parts_before[cuts.rows + 1] - np.searchsorted(firsts, cuts.values)
        return np.diff(parts_before), Ragged(following, cuts.offsets)
