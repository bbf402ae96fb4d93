"""A file's bytes, and its text in whichever of the usual encodings it was saved."""

import math
from pathlib import Path

import pyarrow as pa

from stylevote.errors import InputError

_ENCODINGS = ["utf_8", "utf_32", "utf_16", "cp1252", "utf_16_le"]  # in order of preference
_MOST_CHAOS = 0.2  # charset-normalizer's own bound for text that reads as a language


def read_bytes(path: Path, where: str, limit: int | None = None) -> bytes:
    try:
        with pa.input_stream(path) as stream:  # it also unpacks .gz
            return stream.read(limit)
    except OSError as error:
        raise InputError(f"Cannot read {where}: {error.strerror or error}.") from error


def read_text(path: Path, where: str) -> tuple[str, tuple[str, ...]]:
    """The text, and a note for the user if its encoding had to be guessed."""
    from charset_normalizer import from_bytes

    # Valid UTF-8 is UTF-8 however odd it looks, and answers full of code and emoji do look odd.
    matches = from_bytes(
        read_bytes(path, where), cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False
    )
    found = min(matches, key=lambda match: ("\0" in str(match)[:20], _ENCODINGS.index(match.encoding)), default=None)
    if found is None or (found.encoding == "cp1252" and found.chaos > _MOST_CHAOS):
        raise InputError(f"Cannot read {where}: it is not text in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8.")
    text = str(found).removeprefix("\ufeff")
    if not text.strip():
        raise InputError(f"{where} is empty.")
    guessed = not found.encoding.startswith("utf")
    return text, (f"{where} is not Unicode and was read as Windows-1252.",) if guessed else ()
