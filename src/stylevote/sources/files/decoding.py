"""A file's text, a block at a time, in whichever of the usual encodings it was saved."""

import codecs
import gzip
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import chardet

from stylevote.errors import InputError
from stylevote.sources.limits import refuse_expansion

BLOCK_BYTES = 5_000_000
# Unicode, and what Windows saves in Western Europe, in Cyrillic, and in Chinese, Japanese and Korean.
_ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
_ENCODINGS += ["cp1252", "cp1251", "gb18030", "cp932", "cp949"]


class Block(NamedTuple):
    text: str
    share: float  # of the file's size
    is_last: bool
    notes: tuple[str, ...]  # for the user, if the encoding had to be guessed


def text_blocks(path: Path, where: str) -> Iterator[Block]:
    encoding, is_first = "ascii", True
    for data, share, is_last in _byte_blocks(path, where):
        if is_first or (encoding == "ascii" and not data.isascii()):  # the first accent can come late
            encoding = (
                chardet.detect(data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS)["encoding"] or "utf-8"
            )
            decoder = codecs.getincrementaldecoder(encoding)()
        try:
            text = decoder.decode(data, is_last)
        except UnicodeError:
            raise InputError(f"Cannot read {where}: it is not text in one encoding. Save it as UTF-8.") from None
        if is_first and is_last and not text.strip():
            raise InputError(f"{where} is empty.")
        is_first, is_sure = False, encoding.lower().startswith(("ascii", "utf"))
        yield Block(text, share, is_last, () if is_sure else (f"{where} is not Unicode and was read as {encoding}.",))


def count_lines(path: Path, where: str) -> int:
    return sum(data.count(b"\n") for data, *_ in _byte_blocks(path, where))


def _byte_blocks(path: Path, where: str) -> Iterator[tuple[bytes, float, bool]]:
    try:
        with path.open("rb") as stored:
            stream = gzip.GzipFile(fileobj=stored) if path.suffix.lower() == ".gz" else stored
            size, is_last = path.stat().st_size, False
            while not is_last:
                start, data = stored.tell(), stream.read(BLOCK_BYTES)
                is_last = not stream.peek(1)
                refuse_expansion(where, stored.tell(), stream.tell())
                yield data, (stored.tell() - start) / size, is_last
    except (OSError, EOFError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or "it is not a whole gzip file"
        raise InputError(f"Cannot read {where}: {cause}.") from error
