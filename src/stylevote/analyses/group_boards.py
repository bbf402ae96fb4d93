"""A leaderboard for each group of votes, all on one scale, and the models that moved by more than chance."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from stylevote.analyses.groups import grouped, references
from stylevote.analyses.leaderboard import Leaderboard, leaderboard
from stylevote.errors import ParameterError
from stylevote.listing import some
from stylevote.model import each
from stylevote.model.cautions import across_cases
from stylevote.model.differences import Differences
from stylevote.model.inference import LEVEL, adjusted_p
from stylevote.model.terms import SEPARATES

_CHANGE = {"value": "change", "low": "change_low", "high": "change_high", "p": "change_p"}


@dataclass(frozen=True, eq=False)
class GroupBoards:
    overall: Leaderboard
    boards: dict[str, Leaderboard]  # each table also has the `change` from its reference, and whether it `moved`
    references: dict[str, str | None]
    notes: list[str]

    @property
    def table(self) -> pd.DataFrame:
        """A row for each group and model."""
        tables = {group: board.table.assign(reference=self.references[group]) for group, board in self.boards.items()}
        return pd.concat(tables, names=["group"]).reset_index("group").reset_index(drop=True)


def leaderboards(battles: pd.DataFrame, by: str, reference: str | None = None, **options: Any) -> GroupBoards:
    """A `leaderboard` for each group of the column `by`. `options` are the arguments of that function.

    Votes tell only the gaps between models. So each board is set beside its reference by the anchor or, with none, by
    the models that did not move. A model has `moved` if its change passes Holm's correction for all that are tested.

    reference: by default the period before, or else `human`, or else the largest group.
    """
    battles = grouped(battles, by)
    overall, parts = leaderboard(battles, **options), dict(list(battles.groupby("group")))

    options["controls"] = overall.controls  # so that the boards differ in their votes alone

    def board_of(group: str) -> Leaderboard:
        try:
            return leaderboard(parts[group], **options, scale=battles)
        except ParameterError:  # all else has passed on the whole, so the anchor has no rating in this group
            return leaderboard(parts[group], **options | {"anchor": None}, scale=battles)

    found = each(sorted(parts, key=lambda group: -len(parts[group])), board_of)
    compared = references(found, by, reference)
    boards: dict[str, Leaderboard] = {}
    changes = {}
    for group, other in compared.items():
        board = found[group]
        yardstick, base = _precisions(board, overall), overall
        is_comparable = other and not (_lacks_a_control(board) or _lacks_a_control(found[other]))
        differences = Differences(board.adjusted, found[other].adjusted) if other and is_comparable else None
        if other and differences and len(differences.models) > 1:
            base = boards[other]
            yardstick = _yardstick(differences, _precisions(board, base), board.anchor)
            changes[group] = differences.of_ratings(yardstick)
        gaps = (_finite_ratings(base) - _finite_ratings(board))[yardstick.index]
        boards[group] = board if board.anchor or gaps.empty else board.shifted(np.average(gaps, weights=yardstick))

    notes = across_cases({group: board.notes for group, board in boards.items()})
    if overall.anchor and (adrift := [group for group, board in boards.items() if not board.anchor]):
        notes.append(
            f"The anchor has no rating in {some(adrift)}. There the level of the ratings comes from the other models, "
            "and is less sure than the intervals, which are of the distance from that board's mean."
        )
    if found.failed:
        notes.append(f"There is no board for {some(found.failed)}. {next(iter(found.failed.values()))}")
    return GroupBoards(overall, _with_changes(boards, changes), compared, notes)


def _lacks_a_control(board: Leaderboard) -> bool:
    """Then a model's style counts towards its rating here and not elsewhere, which would look like a move."""
    return SEPARATES in board.adjusted.left_out.values()


def _finite_ratings(board: Leaderboard) -> pd.Series:
    sample = board.adjusted.sample
    return board.rated[f"rating_{board.views[-1]}"][sample.models[sample.limits == 0]]


def _precisions(board: Leaderboard, other: Leaderboard) -> pd.Series:
    """For each model with a finite rating on both boards, roughly the inverse of the variance of its change."""
    ours, theirs = (one.adjusted.sample.battles[_finite_ratings(one).index] for one in (board, other))
    return (ours * theirs / (ours + theirs)).dropna()


def _yardstick(differences: Differences, precisions: pd.Series, anchor: str | None) -> pd.Series:
    """The models whose mean is taken to have stood still, and their weights.

    One model's leap would seem to move all the others. So the clearest mover is taken out, again and again, as long
    as a majority remains.
    """
    if anchor in precisions:
        return precisions[[anchor]]
    steady = precisions
    while len(steady) - 1 > len(precisions) / 2:
        tests = differences.of_ratings(steady).loc[steady.index]
        if tests["p"].min() > LEVEL / len(precisions):
            break
        steady = steady.drop((tests["value"] / tests["error"]).abs().idxmax())
    return steady


def _with_changes(boards: Mapping[str, Leaderboard], changes: Mapping[str, pd.DataFrame]) -> dict[str, Leaderboard]:
    untested = pd.DataFrame(columns=list(_CHANGE), dtype=float)
    tests = pd.concat({group: changes.get(group, untested)[list(_CHANGE)] for group in boards}).rename(columns=_CHANGE)
    tests["change_p"] = adjusted_p(tests["change_p"].to_numpy(), "holm") if changes else np.nan
    found = {}
    for group, board in boards.items():
        table = board.table.join(tests.loc[group] if group in changes else tests.droplevel(0)[:0], on="model")
        found[group] = replace(board, table=table.assign(moved=table["change_p"] <= LEVEL))
    return found
