"""The two methods, as two sets of rules for the one engine."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import regex

from stylevote.text import markup
from stylevote.text.characters import CharacterTest


@dataclass(frozen=True)
class Rules:
    read_markup: Callable[[pa.Array], tuple[np.ndarray, pa.Array]]
    respell: Callable[[str], str]  # applied to the distinct chunks, one to a line
    is_word_character: CharacterTest
    symbols_are_chunks: bool  # whether a dash or a colon that stands alone counts as a chunk
    syllable_language: str | None  # None: the language of the text
    max_unspaced_share: float  # of letters in scripts without spaces, above which words cannot be counted


_WORD = r"[\p{L}\p{N}\p{Mn}\p{Mc}_--\p{Variation_Selector}]"
_PILED_ACCENTS = regex.compile(r"\p{M}{30,}")  # no language has them, and normalising them takes quadratic time
_ADDRESS = re.compile(r"https?://\S*[\w/]")
_QUOTE_MARK = re.compile(r"'(?:(?<!\w')|(?!\w))")
_STOP_INSIDE_WORD = re.compile(r"[.!?](?=\w)(?<![.!?]{2})")


def _respell(chunks: str) -> str:
    """One spelling for accents and apostrophes; no web address, no quotation mark in a token, no stop in `3.5`."""
    chunks = unicodedata.normalize("NFC", _PILED_ACCENTS.sub("", chunks)).replace("’", "'").replace("ʼ", "'")
    return _STOP_INSIDE_WORD.sub(",", _QUOTE_MARK.sub('"', _ADDRESS.sub("", chunks)))


RULES = {
    "paper": Rules(
        read_markup=markup.as_typed,
        respell=str,
        is_word_character=re.compile(r"\w").match,
        symbols_are_chunks=True,
        syllable_language="en",
        max_unspaced_share=1.0,
    ),
    "corrected": Rules(
        read_markup=markup.as_rendered,
        respell=_respell,
        is_word_character=regex.compile(_WORD, regex.VERSION1).match,
        symbols_are_chunks=False,
        syllable_language=None,
        max_unspaced_share=0.2,
    ),
}
