"""Many short strings as one array of code points, so that a test on characters runs on all of them at once."""

from collections.abc import Callable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from stylevote.text.columns import distinct
from stylevote.text.ragged import Ragged

CharacterTest = Callable[[str], object]


class Characters:
    """The characters of lines that each end in a newline and hold no other whitespace."""

    def __init__(self, lines: str) -> None:
        self.codes = np.frombuffer(lines.encode("utf-32-le"), np.uint32).astype(np.intp)
        self.is_newline = self.codes == ord("\n")
        self.lines = Ragged(self.codes, np.append(0, np.flatnonzero(self.is_newline) + 1))
        self._present = np.flatnonzero(np.bincount(self.codes) > 0).tolist()

    def lookup(self, function: CharacterTest, dtype: type = bool) -> np.ndarray:
        """`function` of every character, called once for each distinct one."""
        table: np.ndarray = np.zeros(max(self._present, default=0) + 1, dtype)
        table[self._present] = [function(chr(code)) for code in self._present]
        return table[self.codes]

    def count(self, mask: np.ndarray) -> np.ndarray:
        """The marked characters in each line."""
        return self.lines.sum(mask)

    def only(self, mask: np.ndarray) -> str:
        """The same lines, without the characters that are not marked."""
        return _decode(self.codes[mask | self.is_newline])

    def runs(self, mask: np.ndarray) -> tuple[pa.Array, Ragged]:
        """The distinct runs of marked characters, and each line as a row of positions among them."""
        starts = run_starts(mask)
        ended = np.where(mask, self.codes, ord("\n"))[mask | np.roll(mask, 1)]
        strings, places = distinct(split_lines(_decode(ended)))
        return strings, Ragged(places, self.lines.where(starts).offsets)


def run_starts(mask: np.ndarray) -> np.ndarray:
    """Mark the first character of each run. The last character is a newline, which no mask marks."""
    return mask & ~np.roll(mask, 1)


def split_lines(lines: str) -> pa.Array:
    return pc.split_pattern(pa.array([lines]), "\n").values[:-1]


def join_lines(strings: pa.Array) -> str:
    ended = pa.concat_arrays([strings.cast(pa.string()), pa.array([""])])
    return pc.binary_join(pa.ListArray.from_arrays([0, len(ended)], ended), "\n")[0].as_py()


def _decode(codes: np.ndarray) -> str:
    return codes.astype(np.uint32).tobytes().decode("utf-32-le")
