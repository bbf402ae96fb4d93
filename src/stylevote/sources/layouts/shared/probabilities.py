"""Soft votes, in which the voter gives a probability and not a winner."""

import numpy as np

from stylevote.errors import InputError
from stylevote.sources.files.row_batch import RowBatch
from stylevote.sources.files.values import as_numbers
from stylevote.sources.layouts.shared.layout import A_WINS, B_WINS, NO_VOTE, TIE, Votes


def soft_votes(batch: RowBatch, probability: np.ndarray) -> Votes:
    """The likelier side wins, and a missing probability is no vote."""
    return Votes(batch, likelier_side(probability), probability=probability)


def likelier_side(probability: np.ndarray) -> np.ndarray:
    return np.select([probability > 0.5, probability < 0.5, probability == 0.5], [A_WINS, B_WINS, TIE], NO_VOTE)


def read_in_range(batch: RowBatch, name: str, low: int, high: int, meaning: str, also: float = np.nan) -> np.ndarray:
    """A column of numbers, each missing, or from `low` to `high`, or `also`. `meaning` explains them in an error."""
    header = batch.header(name)
    numbers = as_numbers(batch[name], header, small=True)
    if (wrong := ((numbers < low) | (numbers > high)) & (numbers != also)).any():
        place = batch.place(int(wrong.argmax()))
        raise InputError(f"Column {header} holds {numbers[wrong][0]:.15g} in {place}. {meaning}.")
    return numbers
