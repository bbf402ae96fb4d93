"""The labels that say who won: a side, a tie, or the winning model's name. An unknown label never becomes a tie."""

import re
from collections.abc import Mapping

import numpy as np

from stylevote.console import quoted
from stylevote.errors import InputError, ParameterError
from stylevote.sources.files.row_batch import RowBatch
from stylevote.sources.files.values import as_numbers, distinct
from stylevote.sources.layouts.shared.layout import A_WINS, B_WINS, NO_VOTE, TIE
from stylevote.sources.table import WINNERS, Players, normalised_name

NAME, UNKNOWN = NO_VOTE + 1, NO_VOTE + 2  # a label that may be a model's name, and one that means nothing
_WORDS = {
    **dict.fromkeys(("model a", "modela", "a", "a better", "left"), A_WINS),
    **dict.fromkeys(("model b", "modelb", "b", "b better", "right"), B_WINS),
    **dict.fromkeys(("tie", "draw", "both good", "both bad", "tie (bothbad)", "tie(bothbad)", "tie (both bad)"), TIE),
    # Graded labels, as Arena-Hard's judges give them. A clear win counts as one win.
    **dict.fromkeys(("a>>b", "a>b", "b<<a", "b<a"), A_WINS),
    **dict.fromkeys(("b>>a", "b>a", "a<<b", "a<b"), B_WINS),
    **dict.fromkeys(("a=b", "b=a"), TIE),
    "tie (inconsistent)": TIE,  # MT-Bench's, where a judge changed its verdict with the order of the answers
    **dict.fromkeys(("", "idk"), NO_VOTE),
}
_MEANINGS = _WORDS | {"no vote": NO_VOTE, "name": NAME}


def read_outcomes(batch: RowBatch, players: Players, own_labels: Mapping[str, str], wanted: np.ndarray) -> np.ndarray:
    """The outcome that each row's `winner` means, with the user's `labels`. Only a `wanted` row can be at fault."""
    user_words = _user_words(own_labels)
    codes, labels = distinct(batch["winner"], "winner")
    words = [_plain(label) for label in labels]
    by_word = np.array([user_words.get(word, _WORDS.get(word, NAME)) for word in words], np.int8)[codes]
    # A label that the user gave another meaning is never taken for a name.
    maybe_names = [label if user_words.get(_plain(label), NAME) == NAME else "" for label in labels]
    by_name = _by_name(codes, maybe_names, players)
    outcomes = np.where(by_word == NAME, by_name, by_word)

    playing = wanted & players.named() & (players.a != players.b)
    if (ambiguous := playing & (by_name != UNKNOWN) & (by_name != outcomes)).any():
        row = int(ambiguous.argmax())
        label = labels[codes[row]]
        raise InputError(
            f"The winner {quoted(label)} in {batch.place(row)} could mean {(*WINNERS, 'no vote')[by_word[row]]} or the"
            f" model of that name. Say which with `-p labels {label}={(*WINNERS, 'idk')[by_word[row]]}` or"
            f" `-p labels {label}=name`, and likewise for each such label."
        )
    if (unknown := playing & (outcomes == UNKNOWN)).any():
        row = int(unknown.argmax())
        is_fraction = any(re.fullmatch(r"0?[.,]\d*[1-46-9]\d*", label) for label in labels)
        raise InputError(
            f"Unknown winner {quoted(labels[codes[row]])}, first in {batch.place(row)}. Write model_a, model_b, tie or"
            " the winning model's name, or map your words as in `-p labels gauche=model_a,droite=model_b`."
            + (" If it is the chance that A wins, use `-p columns winner=probability`." if is_fraction else "")
        )
    return outcomes


def read_flags(batch: RowBatch, name: str) -> np.ndarray:
    """A column of true or false, as 1 or 0 too. A blank is false."""
    numbers = np.nan_to_num(as_numbers(batch[name], batch.header(name)))
    if (wrong := ~np.isin(numbers, (0, 1))).any():
        place = batch.place(int(wrong.argmax()))
        raise InputError(f"Column {batch.header(name)} holds {numbers[wrong][0]:g} in {place}. Write true or false.")
    return numbers == 1


def _plain(label: str) -> str:
    words = re.sub(r"(?<=\w)[_-]", " ", normalised_name(label).strip().casefold())
    words = re.sub(r"^\[*([ab])\s*([<=>]+)\s*([ab])\]*$", r"\1\2\3", words)
    return re.sub(r"^(-?\d+)[.,]0$", r"\1", " ".join(words.split()))


def _user_words(labels: Mapping[str, str]) -> dict[str, int]:
    for label, meaning in labels.items():
        if _plain(meaning) not in _MEANINGS:
            raise ParameterError(
                f"Parameter labels cannot map {label!r} to {meaning!r}: a label means model_a, model_b, tie,"
                " idk (no vote) or name (the winning model's name)."
            )
    return {_plain(label): _MEANINGS[_plain(meaning)] for label, meaning in labels.items()}


def _by_name(codes: np.ndarray, labels: list[str], players: Players) -> np.ndarray:
    """The side whose name each row's label is: as written, or else in any letter case."""
    a, b, names = players
    sides = np.full(len(codes), UNKNOWN, np.int8)
    for spelling in (str.casefold, str):
        known = {spelling(name): code for code, name in enumerate(names) if name}
        meant = np.array([known.get(spelling(normalised_name(label)), -1) for label in labels])
        if meant.max() >= 0:
            models = np.array([known.get(spelling(name), -2) for name in names])
            is_a, is_b = meant[codes] == models[a], meant[codes] == models[b]
            sides[is_a & ~is_b] = A_WINS
            sides[is_b & ~is_a] = B_WINS
    return sides
