"""What the module of a layout provides."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from stylevote.sources.files.row_batch import RowBatch

A_WINS, B_WINS, TIE, NO_VOTE = range(4)


class Votes(NamedTuple):
    """A batch of rows, restated in the standard columns."""

    batch: RowBatch
    outcomes: np.ndarray | None = None  # `A_WINS` and so on, for each vote. None: read the labels in column `winner`
    rows: np.ndarray | None = None  # the row of the batch behind each outcome. None: each row is one vote
    sides: bool = True  # A and B are the sides that the voter saw
    probability: np.ndarray | None = None  # in soft votes, the chance that A is the better
    needs_models: bool = True  # otherwise the votes are of use without two different models
    model_judges: tuple[str, ...] = ()  # the models among the labels that the layout puts in `as_written("judge")`


@dataclass(frozen=True)
class Layout:
    needs: tuple[str, ...]  # the columns by which it is recognised
    restate: Callable[[RowBatch], Votes]
    optional: tuple[str, ...] = ()  # other columns that `restate` reads, besides the standard ones
    aliases: Mapping[str, str] = field(default_factory=dict)  # other header -> one of its columns
    bulky: tuple[str, ...] = ()  # those of its own columns that hold answers
    extras: tuple[str, ...] = ()  # columns that are passed over with no remark; * and ? are wildcards
    text_language: str = "en"
    winner_first: bool = False  # the winner becomes side A, so the input's own `_a` and `_b` columns belong to no side
