"""What depends on the language of a text: its function words, and which dictionaries count its syllables."""

from functools import cache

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


@cache
def function_words(language: str) -> frozenset[str]:
    return frozenset(stopwordsiso.stopwords(language))


def is_function_word(token: str, language: str) -> bool:
    """Whether a token is on the list, or only joins words that are, as `qu'il` does."""
    listed = function_words(language)
    return token in listed or ("'" in token and listed.issuperset(token.split("'")))
