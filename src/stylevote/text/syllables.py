"""Syllables as textstat counts them, for many words at once and with no download.

An English word takes its count from the CMU Pronouncing Dictionary. Any other word has one syllable more than Pyphen
finds places to hyphenate it.
"""

import gzip
from functools import cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyphen

from stylevote.cache import cached
from stylevote.resources import DATA
from stylevote.text.characters import Characters, join_lines, split_lines
from stylevote.text.languages import HYPHENATION


def count_syllables(words: pa.Array, language: str) -> np.ndarray:
    """The syllables of each of some distinct lower-case words."""
    counts = np.full(len(words), -1)
    if language == "en":
        entries, vowels = _pronunciations()
        places = pc.index_in(entries, words)  # this way round, a few words need only a small hash table
        counts[places.drop_null().to_numpy()] = vowels[np.array(places.is_valid())]
    unknown = counts < 0
    counts[unknown] = _hyphenator(language).count_breaks(words.filter(unknown)) + 1
    return counts


@cache
def _pronunciations() -> tuple[pa.Array, np.ndarray]:
    """Words, and the vowels in their first pronunciation. An entry reads `NATURAL 1 N AE1 CH ER0 AH0 L`."""
    entries = split_lines(gzip.decompress((DATA / "cmudict" / "cmudict.gz").read_bytes()).decode())
    fields = pc.split_pattern(entries.filter(pc.match_substring(entries, " 1 ")), " 1 ")
    words, sounds = pc.ascii_lower(pc.list_element(fields, 0)), pc.list_element(fields, 1)
    vowels = np.sum([pc.count_substring(sounds, stress).to_numpy() for stress in "012"], axis=0)
    return words, vowels


class Hyphenator:
    """Liang's algorithm on Pyphen's patterns, from every letter of every word at once.

    Pyphen's own loop would take as long as all the other measures together. Here the patterns form a trie, in which
    state 0 is a dead end and state 1 the root. Each pattern gives levels to the gaps between its letters; a gap keeps
    its highest level, and an odd one is a break.
    """

    def __init__(self, dictionary: pyphen.Pyphen) -> None:
        patterns = dictionary.hd.patterns
        self.left, self.right = dictionary.left, dictionary.right
        self.alphabet = {letter: number for number, letter in enumerate(sorted(set("".join(patterns))), 1)}
        prefixes = sorted({pattern[:end] for pattern in patterns for end in range(len(pattern) + 1)})
        states = {prefix: state for state, prefix in enumerate(prefixes, 1)}
        self.next_state = np.zeros((len(states) + 1, len(self.alphabet) + 1), np.int32)
        for prefix in prefixes[1:]:
            self.next_state[states[prefix[:-1]], self.alphabet[prefix[-1]]] = states[prefix]
        self.levels = np.zeros((len(states) + 1, max(at + len(levels) for at, levels in patterns.values())), np.int8)
        for pattern, (at, levels) in patterns.items():
            self.levels[states[pattern], at : at + len(levels)] = levels
        self.ends_pattern = self.levels.max(axis=1) > 0

    def count_breaks(self, words: pa.Array) -> np.ndarray:
        dotted = Characters(("." + join_lines(words).replace("\n", ".\n."))[:-1])
        letters = dotted.lookup(lambda letter: self.alphabet.get(letter, 0), np.int32)
        gaps = np.zeros(len(letters) + self.levels.shape[1], np.int8)
        starts = np.flatnonzero(letters)
        states = np.ones(len(starts), np.int32)
        depth = 0
        while len(starts):
            states = self.next_state[states, letters[starts + depth]]
            alive = np.flatnonzero(states)
            starts, states, depth = starts[alive], states[alive], depth + 1
            matched = np.flatnonzero(self.ends_pattern[states])
            levels = self.levels[states[matched], : depth + 1]
            np.maximum.at(gaps, (starts[matched, None] + np.arange(levels.shape[1])).ravel(), levels.ravel())
        breaks = np.flatnonzero(gaps[: len(letters)] & 1)
        word, bounds = dotted.lines.rows[breaks], dotted.lines.offsets
        letters_before, letters_after = breaks - bounds[word] - 1, bounds[word + 1] - breaks - 2
        return np.bincount(word[(letters_before >= self.left) & (letters_after >= self.right)], minlength=len(words))


@cache
def _hyphenator(language: str) -> Hyphenator:
    """Kept on disk too, since every worker and kernel would spend a quarter of a second building it."""
    return cached(
        "hyphenators", language, lambda: Hyphenator(pyphen.Pyphen(lang=HYPHENATION[language])), code=("text",)
    )
