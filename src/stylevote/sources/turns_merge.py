"""The records of all turn rows -> one battle for each conversation, with a count of what each rule removed."""

from typing import Any

import pandas as pd

from stylevote.errors import InputError
from stylevote.sources.turns_cut import FAULTS, TAGS, Rules, precedence
from stylevote.text.registry import MEASURES

_REPEATED, _OUTRANKED, _REPLACED = "repeated row", "tie beside a decisive vote", "replaced by a later vote"
_AUDITED = (*(f"think_{tag}" for tag in TAGS), "blank_with_reasoning")
_DESCRIBED = ("id", "model_a", "model_b", "winner", "mode", "topic", "task", "timestamp", "prompt_id")


def merge(records: pd.DataFrame, rules: Rules) -> tuple[pd.DataFrame, dict[str, Any]]:
    """The battles in order of id, whatever the order of the rows, and their fields of the provenance."""
    order = ["id", "turn", "fault", "winner", "tokens_a", "tokens_b"]
    records = records.sort_values(order, ignore_index=True)
    repeated = records.duplicated(["id", "turn"]) & (records["fault"] != FAULTS[0])
    fault = _faults(records, repeated)
    counts = fault.value_counts()
    reasons = (FAULTS[0], _REPEATED, *FAULTS[1:3], _OUTRANKED, *FAULTS[3:], _REPLACED)
    dropped = {reason: int(counts[reason]) for reason in reasons if reason in counts}
    kept = records[fault == ""]
    if kept.empty:
        causes = ", ".join(f"{reason}: {count:,}" for reason, count in dropped.items()) or "there is no row"
        hint = f" The language kept is {rules.keep_language!r}: see keep_language." if FAULTS[1] in dropped else ""
        raise InputError(f"The turn rows give no battle ({causes}).{hint}")

    conversations = records[~repeated & (fault != FAULTS[0])].groupby("id", sort=False)
    measures = [f"{name}_{side}" for name in MEASURES for side in "ab"]
    battles = kept[[name for name in (*_DESCRIBED, *measures) if name in kept]].copy()
    battles["turns"] = kept["turn"].astype(int) + 1
    battles["post_vote_turns"] = (conversations["turn"].transform("max")[kept.index] - kept["turn"]).astype(int)

    # An absent row leaves the sum as unknown as a null count does.
    no_gap = conversations.cumcount()[kept.index] == kept["turn"]
    tokens = conversations[["tokens_a", "tokens_b"]].cumsum(skipna=False).loc[kept.index].where(no_gap, axis=0)
    counted = bool(tokens.notna().any(axis=None))
    for side in "ab":
        characters = kept[f"characters_{side}"]
        battles[f"length_{side}"] = tokens[f"tokens_{side}"].mask(characters == 0, 0) if counted else characters

    decisive = battles["winner"] != "tie"
    audit = {"continued_after_vote": battles["post_vote_turns"] > 0} | {name: kept[name] > 0 for name in _AUDITED}
    return battles.reset_index(drop=True), {
        "method": rules.method,
        "measured_with": rules.method,
        "text_language": rules.text_language,
        "length_unit": "tokens" if counted else "characters",
        "rows": len(records),
        "dropped": dropped,
        "audit": {name: int((found & decisive).sum()) for name, found in audit.items()},
    }


def _faults(records: pd.DataFrame, repeated: pd.Series) -> pd.Series:
    """Each row's own fault, and those that show only beside the other rows of its conversation."""
    fault = records["fault"].mask(repeated, _REPEATED)
    is_vote, is_tie = fault.isin(["", *FAULTS[3:]]), records["winner"] == "tie"
    decided = (is_vote & ~is_tie).groupby(records["id"], dropna=False).transform("any")
    fault = fault.mask(is_vote & is_tie & decided, _OUTRANKED)
    rank = precedence(records).where(fault == "")
    return fault.mask(rank < rank.groupby(records["id"], dropna=False).transform("max"), _REPLACED)
