"""French markdown answers, written all at once: a sentence is a row of numbered pieces."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from stylevote.sources.demo import words

_BLOCK = 4  # sentences in a paragraph or a list
_PIECES = [""]


def _numbered(pieces: list[str], pattern: str = "{}") -> np.ndarray:
    _PIECES.extend(pattern.format(piece) for piece in pieces)
    return np.arange(len(_PIECES) - len(pieces), len(_PIECES), dtype=np.int16)


_ALL_NOUNS = words.NOUNS + [noun for _, nouns in words.TOPICS.values() for noun in nouns]
_TOPIC_SIZES = np.array([len(nouns) for _, nouns in words.TOPICS.values()])
_TOPIC_STARTS = len(words.NOUNS) + np.cumsum(_TOPIC_SIZES) - _TOPIC_SIZES
_NOUNS, _LATER_NOUNS = _numbered(_ALL_NOUNS), _numbered(_ALL_NOUNS, " {}")
_FIRST_NOUNS = _numbered([noun.capitalize() for noun in _ALL_NOUNS])
_ADJECTIVES, _VERBS, _TAILS = (_numbered(pieces, " {}") for pieces in (words.ADJECTIVES, words.VERBS, words.TAILS))
_OPENERS, _CONJUNCTIONS = _numbered(words.OPENERS, "{}, "), _numbered(words.CONJUNCTIONS, ", {}")
_EMOJI, _CODE = _numbered(words.EMOJI, "{} "), _numbered(words.CODE, "\n\n{}")
_NUMERALS = _numbered([f"{number + 1}. " for number in range(_BLOCK)])
_SPACE, _LINE, _BREAK, _HEADING, _BULLET, _BOLD, _STOP = _numbered([" ", "\n", "\n\n", "### ", "- ", "**", "."])
_REQUESTS = _numbered(list(words.REQUESTS))


@dataclass(frozen=True)
class Manner:
    """How each answer is written: every field has a value for each answer."""

    topic: np.ndarray
    sentences: np.ndarray
    vocabulary: np.ndarray  # how many phrases each slot chooses among; few make the answer repetitive
    novelty: np.ndarray  # how fast that choice moves on to new phrases, sentence by sentence
    elaboration: np.ndarray  # the chance of each optional part of a sentence
    headers: np.ndarray  # chances for a block
    lists: np.ndarray
    code: np.ndarray
    bold: np.ndarray  # chances for a sentence
    emoji: np.ndarray


def write_answers(manner: Manner, rng: np.random.Generator) -> pa.Array:
    answer = np.repeat(np.arange(len(manner.sentences)), manner.sentences)
    firsts = np.cumsum(manner.sentences) - manner.sentences
    position = np.arange(len(answer)) - firsts[answer]
    place = position % _BLOCK
    block = np.arange(len(answer)) - place
    # The phrases on offer shift as the answer goes on, so that a long answer keeps bringing new words.
    start = rng.integers(1000, size=len(firsts))[answer] + (position * manner.novelty[answer]).astype(int)
    reach, elaboration = manner.vocabulary[answer], manner.elaboration[answer]

    def happens(chance: np.ndarray | float) -> np.ndarray:
        return rng.random(len(answer), np.float32) < chance

    def among(count: int) -> np.ndarray:
        return (start + (rng.random(len(answer), np.float32) * reach).astype(int)) % count

    def pick(pieces: np.ndarray) -> np.ndarray:
        return pieces[among(len(pieces))]

    def noun() -> np.ndarray:
        return np.where(happens(0.15), _topic_nouns(manner.topic[answer], rng), among(len(words.NOUNS)))

    heading = (place == 0) & happens(manner.headers[answer]) & (position + 1 < manner.sentences[answer])
    body, titled = ~heading, heading[block]
    item = happens(manner.lists[answer])[block] & body
    marker = np.where(happens(0.3)[block], _NUMERALS[place - titled], _BULLET)
    gap = np.select([position == 0, place <= titled, item], [0, _BREAK, _LINE], _SPACE)
    opener, bold = body & ~item & happens(0.6 * elaboration), _BOLD * happens(manner.bold[answer])
    clause, subject = body & happens(0.9 * elaboration), noun()
    slots = [
        gap,
        _HEADING * heading + marker * item,
        pick(_EMOJI) * happens(manner.emoji[answer]),
        pick(_OPENERS) * opener,
        bold,
        np.where(opener, _NOUNS[subject], _FIRST_NOUNS[subject]),
        pick(_ADJECTIVES) * happens(0.6),
        bold,
        pick(_VERBS) * body,
        _LATER_NOUNS[noun()] * body,
        pick(_ADJECTIVES) * (body & happens(elaboration)),
        pick(_TAILS) * (body & happens(0.4 + elaboration)),
        pick(_CONJUNCTIONS) * clause,
        _LATER_NOUNS[noun()] * clause,
        pick(_VERBS) * clause,
        _LATER_NOUNS[noun()] * clause,
        pick(_ADJECTIVES) * (clause & happens(elaboration)),
        pick(_TAILS) * (clause & happens(0.4 + elaboration)),
        _STOP * body,
        pick(_CODE) * ((place == _BLOCK - 1) & happens(manner.code[answer])),
    ]
    return _spell(slots, firsts)


def write_prompts(topic: np.ndarray, request: np.ndarray, rng: np.random.Generator) -> pa.Array:
    adjective, tail = (rng.choice(pieces, len(topic)) for pieces in (_ADJECTIVES, _TAILS))
    slots = [_REQUESTS[request], _LATER_NOUNS[_topic_nouns(topic, rng)], adjective, tail, np.full(len(topic), _STOP)]
    return _spell(slots, np.arange(len(topic)))


def _topic_nouns(topic: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    return _TOPIC_STARTS[topic] + (rng.random(len(topic)) * _TOPIC_SIZES[topic]).astype(int)


def _spell(slots: list[np.ndarray], firsts: np.ndarray) -> pa.Array:
    """Join the pieces into texts, each of which starts at one of the sentences `firsts`."""
    pieces = np.stack(slots, axis=1, dtype=np.int16)
    used = pieces != 0
    ends = np.concatenate([[0], np.cumsum(np.add.reduceat(used.sum(axis=1), firsts))])
    # The pieces of a text lie end to end already, so it is enough to say where each text starts.
    _, starts, characters = pa.array(_PIECES).take(pieces[used]).buffers()
    return pa.StringArray.from_buffers(len(firsts), pa.py_buffer(np.frombuffer(starts, np.int32)[ends]), characters)
