"""A row for each pair of models, with its numbers of wins and draws."""

import numpy as np

from stylevote.errors import InputError
from stylevote.sources.files.row_batch import RowBatch
from stylevote.sources.files.values import as_numbers
from stylevote.sources.layouts.shared.layout import Layout, Votes
from stylevote.sources.limits import refuse_too_many_battles
from stylevote.sources.table import read_players

_COUNTS = ("a_wins", "b_wins", "draws")  # in the order of the outcomes' codes


def _restate(batch: RowBatch) -> Votes:
    if "winner" in batch:  # then each row is one vote, and the counts only describe it
        return Votes(batch)
    names = [name for name in _COUNTS if name in batch]
    counts = np.column_stack([as_numbers(batch[name], name, whole=True) for name in names])
    counts[:, 2:] = np.nan_to_num(counts[:, 2:])  # draws can be left blank
    if len(wrong := np.argwhere((counts < 0) | (counts != np.floor(counts)))):
        row, column = wrong[0]
        found = "nothing" if np.isnan(counts[row, column]) else f"{counts[row, column]:g}"
        raise InputError(
            f"Column {names[column]} holds {found} in {batch.place(row)}. Write a whole number of votes, or 0."
        )
    refuse_too_many_battles(counts.sum())
    _refuse_mirrored(batch, counts)
    rows, outcomes = np.divmod(np.repeat(np.arange(counts.size), counts.ravel().astype(np.int64)), len(names))
    return Votes(batch.with_columns(id=None), outcomes, rows, sides=False)  # an id would name a pair, not a vote


def _refuse_mirrored(batch: RowBatch, counts: np.ndarray) -> None:
    """A matrix of wins, written out in full, lists each pair from both sides."""
    players = read_players(batch["model_a"], batch["model_b"])
    rows = {row for row in zip(players.a, players.b, *counts.T[:2], strict=True) if row[0] != row[1]}
    uneven = sum(a_wins != b_wins for *_, a_wins, b_wins in rows)  # a few even rows can mirror each other by chance
    if uneven > 2 and rows == {(b, a, b_wins, a_wins) for a, b, a_wins, b_wins in rows}:
        raise InputError(
            f"{batch.where} lists every pair from both sides, so its votes would count twice. Keep one side."
        )


LAYOUT = Layout(
    needs=("model_a", "model_b", "a_wins", "b_wins"),
    restate=_restate,
    optional=("draws",),
    aliases=dict.fromkeys(("ties", "tie", "draw"), "draws"),
)
