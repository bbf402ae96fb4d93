"""Lexical diversity. Every measure follows from where each token last occurred in its text."""

import numpy as np

from stylevote.text.ragged import Ragged

MIN_TOKENS_FOR_TTR = 30
MIN_TOKENS = 50
HDD_DRAWS = 42
MTLD_THRESHOLD = 0.72
_TOKEN_SLACK = round(100 * (1 - MTLD_THRESHOLD))
_STRIDE = 64  # tokens of each text that MTLD reads in one step
_FEWEST_IN_STEP = 24  # texts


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
        end, offsets = len(self._tokens.values), self._tokens.offsets
        forward = _factors(self._earlier, self._later, offsets)
        backward = _factors(end - 1 - self._later, end - 1 - self._earlier, end - offsets[::-1])[::-1]
        factors = np.array([forward, backward])
        return self._missing_under(MIN_TOKENS, (self._sizes / np.where(factors > 0, factors, 1)).mean(axis=0))

    def _missing_under(self, min_tokens: int, values: np.ndarray) -> np.ndarray:
        return np.where(self._sizes >= min_tokens, values, np.nan)


def _factors(earlier: np.ndarray, later: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    """MTLD's factors in one direction, for all the texts in step, until too few are left for that to pay.

    A stretch is a whole factor once 100 · repeats ≥ 28 · tokens. Its *slack* is the difference, in integers.
    """
    previous = np.full(offsets[-1] + _STRIDE, -1, np.int32)
    previous[later] = earlier
    windows = np.lib.stride_tricks.sliding_window_view(previous, _STRIDE)
    earned = _TOKEN_SLACK * np.arange(1, _STRIDE + 1, dtype=np.int32)
    start, end = offsets[:-1].astype(np.int32), offsets[1:]  # of each text's current stretch, and of the text
    position, slack, whole = start.copy(), np.zeros_like(start), np.zeros_like(start)
    while len(texts := np.flatnonzero(position < end)) >= _FEWEST_IN_STEP:
        at = position[texts]
        spent = (windows[at] >= start[texts, None]).cumsum(axis=1, dtype=np.int32) * 100 - earned
        is_factor = spent >= slack[texts, None]
        is_factor[:, -1] = True  # stop there in any case
        walked = np.minimum(is_factor.argmax(axis=1) + 1, end[texts] - at)
        left = slack[texts] - spent[np.arange(len(texts)), walked - 1]
        position[texts], slack[texts] = at + walked, np.maximum(left, 0)
        finished = texts[left <= 0]
        whole[finished] += 1
        start[finished] = position[finished]
    for text in texts:
        more, start[text], slack[text] = _walk_alone(previous, int(start[text]), int(end[text]))
        whole[text] += more
    tokens = _TOKEN_SLACK * (end - start)
    return whole + (tokens - slack) / np.maximum(tokens, 1)


def _walk_alone(previous: np.ndarray, start: int, end: int) -> tuple[int, int, int]:
    """The whole factors from `start` to `end`, then the start and the slack of the stretch that is left."""
    positions = start + np.flatnonzero(previous[start:end] >= start)  # the ratio falls only at a repeat
    whole = repeats = 0
    for position, repeated in zip(positions.tolist(), previous[positions].tolist(), strict=True):
        if repeated >= start:
            repeats += 1
            if 100 * repeats >= _TOKEN_SLACK * (position + 1 - start):
                whole, repeats, start = whole + 1, 0, position + 1
    return whole, start, _TOKEN_SLACK * (end - start) - 100 * repeats
