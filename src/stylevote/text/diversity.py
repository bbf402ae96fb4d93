"""Lexical diversity. Every measure follows from where each token last occurred in its text."""

from itertools import islice, pairwise

import numpy as np

from stylevote.text.ragged import Ragged

MIN_TOKENS_FOR_TTR = 30
MIN_TOKENS = 50
HDD_DRAWS = 42
MTLD_THRESHOLD = 0.72


class Diversity:
    """The diversity of some texts, each given as a row of token numbers.

    A *repeat* is a token that occurred earlier in its text. It is paired with the nearest earlier occurrence.
    """

    def __init__(self, tokens: Ragged) -> None:
        self._tokens, self._sizes = tokens, tokens.lengths
        # One sort of (text, token, position), packed in an integer, puts each token beside the one that it repeats.
        position_bits = len(tokens.values).bit_length()
        token_bits = int(tokens.values.max(initial=0)).bit_length()
        keys = np.repeat(np.arange(len(self._sizes)) << token_bits, self._sizes)
        keys |= tokens.values
        keys <<= position_bits
        keys |= np.arange(len(keys))
        keys.sort()
        types = keys >> position_bits
        self._ranks = np.flatnonzero(types[1:] == types[:-1])
        self._repeats = Ragged(self._ranks, np.searchsorted(self._ranks, tokens.offsets))
        keys &= (1 << position_bits) - 1
        self._earlier, self._later = keys[self._ranks], keys[1:][self._ranks]

    def ttr(self) -> np.ndarray:
        return self._missing_under(MIN_TOKENS_FOR_TTR, 1 - self._repeats.lengths / self._sizes)

    def mattr(self, window: int) -> np.ndarray:
        """A window has one distinct token fewer for each repeat that it holds together with its earlier occurrence."""
        offsets, counts = self._tokens.offsets, self._repeats.lengths
        first = np.maximum(self._later - (window - 1), np.repeat(offsets[:-1], counts))
        last = np.minimum(self._earlier, np.repeat(offsets[1:] - window, counts))
        lost = self._repeats.sum(np.maximum(last - first + 1, 0))
        return self._missing_under(window, 1 - lost / (window * (self._sizes - window + 1)))

    def hdd(self) -> np.ndarray:
        """The expected ratio of types to tokens in a draw without replacement (McCarthy and Jarvis 2010)."""
        firsts = np.flatnonzero(np.diff(self._ranks, prepend=-2) > 1)
        frequencies = Ragged(np.diff(firsts, append=len(self._ranks)) + 1, firsts.searchsorted(self._repeats.offsets))
        sizes = np.repeat(self._sizes, frequencies.lengths)
        # The logarithm of the number of ordered draws from a text of each size.
        logs = np.log(np.arange(1 - HDD_DRAWS, self._sizes.max() + 1).clip(0))
        ways = np.lib.stride_tricks.sliding_window_view(logs, HDD_DRAWS).sum(axis=1)
        drawn = -np.expm1(ways[sizes - frequencies.values] - ways[sizes])
        singles = self._sizes - frequencies.sum(frequencies.values)
        return self._missing_under(MIN_TOKENS, frequencies.sum(drawn) / HDD_DRAWS + singles / self._sizes)

    def mtld(self) -> np.ndarray:
        end = len(self._tokens.values)
        offsets, counts = self._tokens.offsets, self._repeats.lengths
        forward = _factors(self._earlier, self._later, offsets, counts)
        backward = _factors(end - 1 - self._later, end - 1 - self._earlier, end - offsets[::-1], counts[::-1])[::-1]
        factors = np.array([forward, backward])
        return self._missing_under(MIN_TOKENS, (self._sizes / np.where(factors > 0, factors, 1)).mean(axis=0))

    def _missing_under(self, min_tokens: int, values: np.ndarray) -> np.ndarray:
        return np.where(self._sizes >= min_tokens, values, np.nan)


def _factors(earlier: np.ndarray, later: np.ndarray, offsets: np.ndarray, counts: np.ndarray) -> list[float]:
    """MTLD's factors in one direction. The ratio falls only at a repeat, so the walk visits nothing else."""
    previous = np.full(offsets[-1], -1)
    previous[later] = earlier
    positions = np.flatnonzero(previous >= 0)
    # A stretch's ratio is 0.72 or less once 100 · repeats ≥ 28 · tokens. To test that in integers, multiply positions
    # by 28 and keep `limit` = start + 100 · repeats: the stretch is a whole factor when position ≤ limit.
    scale = round(100 * (1 - MTLD_THRESHOLD))
    steps = zip((positions * scale).data, (previous[positions] * scale).data, strict=True)
    factors: list[float] = []
    for (start, end), count in zip(pairwise((offsets * scale - scale).tolist()), counts.tolist(), strict=True):
        whole, limit = 0, start  # a stretch begins just after `start`
        for position, repeated in islice(steps, count):
            if repeated > start:
                limit += 100
                if position <= limit:
                    whole += 1
                    start = limit = position
        factors.append(whole + (limit - start) / max(end - start, 1))
    return factors
