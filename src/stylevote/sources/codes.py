"""Opaque codes, which tell the rows that share a voter, a prompt or a pair of answers, and nothing else.

A code is a hash keyed with the user's secret, so it is the same in all their files and useless to anyone who guesses.
"""

import hashlib
import secrets
from collections.abc import Callable, Iterable

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import xxhash

from stylevote.sources.files.values import Column, as_arrow, as_scalars, as_text, as_text_or_missing
from stylevote.sources.secret import key_name, user_secret

CODED = ("voter", "prompt_id", "pair_id")
# Codes run from here to twice this: a float holds them exactly, and nobody takes a plain number for one.
_LOWEST = 2**52
_PLAIN_ID = r"^[!-~]{1,100}$"


def digests(texts: pa.Array) -> pd.arrays.IntegerArray:
    """A quick hash that stands for each long text until `disguise` gives it a code. It must not reach a table."""
    return _for_distinct(texts, lambda unique: (xxhash.xxh3_64_intdigest(text) >> 1 for text in unique))


def pair_digests(text_a: pa.Array, text_b: pa.Array) -> pd.arrays.IntegerArray:
    """Digests that are equal for the same two texts in either order."""
    a, b = digests(text_a), digests(text_b)
    return a // 2 + b // 2  # halved, so that the sum cannot overflow


def keyed(values: Column, name: str, secret: bytes) -> pd.arrays.IntegerArray:
    start = hashlib.blake2b(key=secret, digest_size=8)

    def code(text: bytes) -> int:
        found = start.copy()
        found.update(text)
        return _LOWEST + int.from_bytes(found.digest()) % _LOWEST

    return _for_distinct(identifiers(values, name), lambda unique: map(code, unique))


def numbered(values: Column, name: str) -> pd.arrays.IntegerArray:
    """Codes that need no secret, and match those of no other table: 0, 1, 2 in order of appearance."""
    return _for_distinct(identifiers(values, name), lambda unique: range(len(unique)))


def identifiers(values: Column, name: str) -> pa.Array:
    """One text for each value, however it was stored: 7, `7` and `7.0` are the same voter. `NA` is missing."""
    encoded = as_scalars(values, name).dictionary_encode()
    written = as_text_or_missing(encoded.dictionary, name)
    return pc.replace_substring_regex(written, r"^(\d+)\.0$", r"\1").take(encoded.indices)


def disguise(frame: pd.DataFrame) -> str | None:
    """Give voters, prompts and pairs their codes, in place. Return the `code_key`, or None if there is no secret."""
    names = [name for name in CODED if name in frame]
    secret = user_secret() if names else None
    if secret:
        for name in names:
            frame[name] = keyed(frame[name], name, secret)
    return key_name(secret)


def are_keyed(values: pd.Series) -> bool:
    """Whether a column still holds what `disguise` put in it."""
    return pd.api.types.is_numeric_dtype(values) and bool((values.dropna() >= _LOWEST).all())


def without_sentences(ids: Column) -> pa.Array:
    """Ids as written, but a code for any that is not one plain word, since people use prompts as ids."""
    text = as_text(ids, "id")
    wordy = pc.invert(pc.match_substring_regex(text, _PLAIN_ID)).fill_null(False)
    if not wordy.true_count:
        return text
    codes = keyed(text.filter(wordy), "id", user_secret() or secrets.token_bytes())
    return pc.replace_with_mask(text, wordy, as_arrow(pd.Series(codes)).cast(text.type))


def _for_distinct(texts: pa.Array, numbers: Callable[[list[bytes]], Iterable[int]]) -> pd.arrays.IntegerArray:
    encoded = texts.dictionary_encode()
    found = np.fromiter(numbers(encoded.dictionary.cast(pa.large_binary()).to_pylist()), np.int64)
    places = encoded.indices.fill_null(len(found)).to_numpy()
    return pd.arrays.IntegerArray(np.append(found, 0)[places], places == len(found))
