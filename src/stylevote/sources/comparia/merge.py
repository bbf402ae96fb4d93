"""The records of all turn rows -> one battle for each conversation, with a count of what each rule removed."""

import pandas as pd

from stylevote.errors import InputError
from stylevote.provenance import Provenance
from stylevote.sources.blanks import LENGTHS, forget
from stylevote.sources.comparia.cut import (
    AUDITED,
    BLANK_TURNS,
    MISMATCHED,
    NO_VOTE,
    NULL_TURNS,
    OTHER_LANGUAGE,
    UNPLACED,
    precedence,
)
from stylevote.sources.measuring import TextSettings
from stylevote.sources.visible import BLANK_ANSWER, CHARACTERS, zero_where_blank

_REPEATED, _OUTRANKED, _REPLACED = "repeated row", "tie beside a decisive vote", "replaced by a later vote"
# In the order in which the rules apply.
_REASONS = (UNPLACED, _REPEATED, OTHER_LANGUAGE, NO_VOTE, _OUTRANKED, MISMATCHED, BLANK_ANSWER, _REPLACED)
_COPIED = ("id", "model_a", "model_b", "winner", "mode", "topic", "task", "timestamp", "prompt_id")


def merge(records: pd.DataFrame, settings: TextSettings) -> tuple[pd.DataFrame, Provenance]:
    """The battles in order of id, whatever the order of the rows."""
    records = records.sort_values(["id", "turn", "reason", "winner", "tokens_a", "tokens_b"], ignore_index=True)
    reason = _reasons(records)
    counts = reason.value_counts()
    dropped = {name: int(counts[name]) for name in _REASONS if name in counts}
    kept = records[reason == ""]
    if kept.empty:
        causes = ", ".join(f"{name}: {count:,}" for name, count in dropped.items()) or "there is no row"
        hint = f" The language kept is {settings.keep_language!r}: see keep_language."
        raise InputError(f"The turn rows give no battle ({causes}).{hint if OTHER_LANGUAGE in dropped else ''}")

    placed = records[~reason.isin([UNPLACED, _REPEATED])]
    conversations = placed.groupby("id", sort=False)
    battles = kept[[name for name in (*_COPIED, *settings.columns()) if name in kept]].copy()
    battles["turns"] = kept["turn"].astype(int) + 1
    battles["post_vote_turns"] = (conversations["turn"].transform("max")[kept.index] - kept["turn"]).astype(int)

    # Length is the sum of the token counts up to the vote. It is unknown if one of them, or a whole row, is missing.
    no_gap = conversations.cumcount()[kept.index] == kept["turn"]
    tokens = conversations[["tokens_a", "tokens_b"]].cumsum(skipna=False).loc[kept.index].where(no_gap, axis=0)
    if settings.method != "paper":  # a turn counts 0 tokens only if it is blank. Otherwise nobody counted
        zeros = (placed[["tokens_a", "tokens_b"]] <= 0).groupby(placed["id"]).cumsum().loc[kept.index]
        tokens = tokens.mask(zeros > kept[BLANK_TURNS].to_numpy())
    counted = bool(tokens.notna().any(axis=None))
    characters = kept[CHARACTERS].to_numpy()
    battles[LENGTHS] = zero_where_blank(tokens.to_numpy(), characters) if counted else characters
    if settings.method != "paper":
        forget(battles, kept[NULL_TURNS].to_numpy() > 0, ("length", *settings.built_in, *settings.own))

    decisive = battles["winner"] != "tie"
    audit = {"continued_after_vote": battles["post_vote_turns"] > 0} | {name: kept[name] > 0 for name in AUDITED}
    return battles.reset_index(drop=True), Provenance(
        method=settings.method,
        length_unit="tokens" if counted else "characters",
        rows=len(records),
        dropped=dropped,
        audit={name: int((found & decisive).sum()) for name, found in audit.items()},
        **settings.for_provenance(),
    )


def _reasons(records: pd.DataFrame) -> pd.Series:
    """Each row's own reason to be left out, and those that show only beside the other rows of its conversation."""
    repeated = records.duplicated(["id", "turn"]) & (records["reason"] != UNPLACED)
    reason = records["reason"].mask(repeated, _REPEATED)
    is_vote, is_tie = reason.isin(["", MISMATCHED, BLANK_ANSWER]), records["winner"] == "tie"
    decided = (is_vote & ~is_tie).groupby(records["id"], dropna=False).transform("any")
    reason = reason.mask(is_vote & is_tie & decided, _OUTRANKED)
    rank = precedence(records).where(reason == "")
    return reason.mask(rank < rank.groupby(records["id"], dropna=False).transform("max"), _REPLACED)
