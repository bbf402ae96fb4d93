"""The many ways to write who won, as `model_a`, `model_b` or `tie`. An unknown one never becomes a tie."""

import re
from collections.abc import Mapping

import numpy as np
import pandas as pd

from stylevote.errors import InputError, ParameterError
from stylevote.sources.cells import as_numbers, distinct, quoted
from stylevote.sources.headers import WINNER_FLAGS
from stylevote.sources.part import Part
from stylevote.sources.table import WINNERS, Players, as_seen

A, B, TIE, NO_VOTE, NAME, UNKNOWN = range(6)
_WORDS = {
    **dict.fromkeys(("model a", "modela", "a", "a better", "left"), A),
    **dict.fromkeys(("model b", "modelb", "b", "b better", "right"), B),
    **dict.fromkeys(("tie", "draw", "both good", "both bad", "tie (bothbad)", "tie(bothbad)", "tie (both bad)"), TIE),
    **dict.fromkeys(("", "idk"), NO_VOTE),
}
_MEANINGS = _WORDS | {"no vote": NO_VOTE, "name": NAME}


def read_winners(part: Part, players: Players, labels: Mapping[str, str] | None) -> pd.Categorical:
    outcomes = _from_labels(part, players, _settled(labels or {})) if "winner" in part else _from_flags(part)
    return pd.Categorical.from_codes(np.where(outcomes > TIE, -1, outcomes), WINNERS)


def _plain(label: str) -> str:
    words = re.sub(r"(?<=\w)[_-]", " ", as_seen(label).strip().casefold())
    return re.sub(r"^(-?\d+)[.,]0$", r"\1", " ".join(words.split()))


def _settled(labels: Mapping[str, str]) -> dict[str, int]:
    for label, meaning in labels.items():
        if _plain(meaning) not in _MEANINGS:
            raise ParameterError(
                f"Parameter labels cannot map {label!r} to {meaning!r}: a label means model_a, model_b, tie,"
                " idk (no vote) or name (the winning model's name)."
            )
    return {_plain(label): _MEANINGS[_plain(meaning)] for label, meaning in labels.items()}


def _from_labels(part: Part, players: Players, settled: Mapping[str, int]) -> np.ndarray:
    codes, labels = distinct(part["winner"], "winner")
    words = [_plain(label) for label in labels]
    by_word = np.array([settled.get(word, _WORDS.get(word, UNKNOWN)) for word in words], np.int8).clip(max=NAME)[codes]
    open_labels = [label if settled.get(word, NAME) == NAME else "" for label, word in zip(labels, words, strict=True)]
    by_name = _by_name(codes, open_labels, players)
    outcomes = np.where(by_word == NAME, by_name, by_word)

    playing = players.named() & (players.first != players.second)
    if (torn := playing & (by_name != UNKNOWN) & (by_name != outcomes)).any():
        row = int(torn.argmax())
        label = labels[codes[row]]
        raise InputError(
            f"The winner {quoted(label)} in {part.row(row)} could mean {(*WINNERS, 'no vote')[by_word[row]]} or the"
            f" model of that name. Say which with `-p labels {label}={(*WINNERS, 'idk')[by_word[row]]}` or"
            f" `-p labels {label}=name`, and likewise for each such label."
        )
    if (unknown := playing & (outcomes == UNKNOWN)).any():
        row = int(unknown.argmax())
        raise InputError(
            f"Unknown winner {quoted(labels[codes[row]])}, first in {part.row(row)}. Write model_a, model_b, tie or"
            " the winning model's name, or map your words as in `-p labels gauche=model_a,droite=model_b`."
        )
    return outcomes


def _by_name(codes: np.ndarray, labels: list[str], players: Players) -> np.ndarray:
    """The side whose name each row's label is: as written, or else in any letter case."""
    first, second, names = players
    sides = np.full(len(codes), UNKNOWN, np.int8)
    for spelling in (str.casefold, str):
        known = {spelling(name): code for code, name in enumerate(names) if name}
        meant = np.array([known.get(spelling(as_seen(label)), -1) for label in labels])
        if meant.max() >= 0:
            models = np.array([known.get(spelling(name), -2) for name in names])
            is_a, is_b = meant[codes] == models[first], meant[codes] == models[second]
            sides[is_a & ~is_b] = A
            sides[is_b & ~is_a] = B
    return sides


def _from_flags(part: Part) -> np.ndarray:
    flags = np.nan_to_num(np.column_stack([as_numbers(part[name], name) for name in WINNER_FLAGS]))
    marked = flags.sum(axis=1)
    if (wrong := ~np.isin(flags, (0, 1)).all(axis=1) | (marked > 1)).any():
        raise InputError(
            f"{', '.join(WINNER_FLAGS)} must be 0, with at most one 1: see {part.row(int(wrong.argmax()))}."
        )
    return np.where(marked == 0, NO_VOTE, flags.argmax(axis=1))
