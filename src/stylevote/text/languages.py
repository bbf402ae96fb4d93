"""What depends on the language of a text: its function words, and which dictionaries count its syllables."""

from functools import cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyphen
import stopwordsiso

from stylevote.errors import ParameterError

# The hyphenation dictionary of each language that also has a list of function words. Thai has both, but no spaces.
HYPHENATION = {code: code for code in stopwordsiso.langs() & pyphen.LANGUAGES.keys() - {"th"}}
HYPHENATION |= {"en": "en_US", "no": "nb"}


def language_code(text_language: str) -> str:
    """The two-letter code of a supported language, however it is typed: `fr`, `FR`, `fr-CA`, `fr_FR`."""
    code = str(text_language).strip().lower().replace("_", "-").partition("-")[0]
    if code not in HYPHENATION:
        supported = ", ".join(sorted(HYPHENATION))
        raise ParameterError(f"Parameter text_language cannot be {text_language!r}. Supported: {supported}.")
    return code


def are_function_words(tokens: pa.Array, language: str) -> np.ndarray:
    """Whether each token is on the list, or only joins words that are, as `qu'il` does."""
    parts = pc.split_pattern(tokens, "'")
    listed = np.array(pc.is_in(tokens, _function_words(language)))
    parts_listed = np.array(pc.is_in(parts.values, _function_words(language)))
    return listed | np.logical_and.reduceat(parts_listed, parts.offsets.to_numpy()[:-1])


@cache
def _function_words(language: str) -> pa.Array:
    return pa.array(list(stopwordsiso.stopwords(language)))
