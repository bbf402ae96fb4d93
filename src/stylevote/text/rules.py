"""Everything in which the two methods measure a text differently."""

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
class MethodRules:
    count_markup: Callable[[pa.Array], markup.Markup]
    prose: Callable[[pa.Array], pa.Array]  # the part of each text in which language is measured
    count_emoji: Callable[[pa.Array], np.ndarray]
    respell: Callable[[str], str]  # normalises spelling; it is given the distinct chunks, one to a line
    is_word_character: CharacterTest
    symbols_are_chunks: bool  # whether a dash or a colon that stands alone counts as a chunk
    syllable_language: str | None  # None: the language of the text
    max_unspaced_share: float  # with more of its letters in scripts without spaces, a text's words are not counted


_WORD = r"[\p{L}\p{N}\p{Mn}\p{Mc}_--\p{Variation_Selector}]"
_PILED_ACCENTS = regex.compile(r"\p{M}{30,}")  # no language has them, and normalising them takes quadratic time
_ADDRESS = re.compile(r"https?://\S*[\w/]")
_QUOTE_MARK = re.compile(r"'(?:(?<!\w')|(?!\w))")
_STOP_INSIDE_WORD = re.compile(r"[.!?](?=\w)(?<![.!?]{2})")


def _respell(chunks: str) -> str:
    """Unify accents and apostrophes, drop web addresses, and keep quotes out of tokens and `3.5` from being a stop."""
    chunks = unicodedata.normalize("NFC", _PILED_ACCENTS.sub("", chunks)).replace("’", "'").replace("ʼ", "'")
    return _STOP_INSIDE_WORD.sub(",", _QUOTE_MARK.sub('"', _ADDRESS.sub("", chunks)))


RULES = {
    "paper": MethodRules(
        count_markup=markup.count_typed,
        prose=lambda texts: texts,
        count_emoji=markup.count_emoji_runs,
        respell=str,
        is_word_character=re.compile(r"\w").match,
        symbols_are_chunks=True,
        syllable_language="en",
        max_unspaced_share=1.0,
    ),
    "corrected": MethodRules(
        count_markup=markup.count_rendered,
        prose=markup.rendered_prose,
        count_emoji=markup.count_displayed_emoji,
        respell=_respell,
        is_word_character=regex.compile(_WORD, regex.VERSION1).match,
        symbols_are_chunks=False,
        syllable_language=None,
        max_unspaced_share=0.2,
    ),
}
