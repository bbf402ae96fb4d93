"""Turn rows -> a record for each, with the measures of its conversation cut at the vote. The text stops here."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from stylevote.console import quoted
from stylevote.errors import InputError
from stylevote.features import Method
from stylevote.sources.codes import digests
from stylevote.sources.files.values import as_text, flattened, has_fields
from stylevote.sources.measuring import TextSettings, measure_sides
from stylevote.sources.visible import BLANK_ANSWER, CHARACTERS, count_characters, dropped_as_blank, visible_answers
from stylevote.text.reasoning import reasoning_tags, visible_text
from stylevote.text.tasks import classify_tasks

_CHOICES = {"a_better": "model_a", "b_better": "model_b", "both_good": "tie", "both_bad": "tie"}
_TAGS = ("paired", "unclosed", "unopened")
AUDITED = (*(f"think_{tag}" for tag in _TAGS), "blank_with_reasoning")
# Working columns, like `CHARACTERS`: how many of a side's answers up to the vote are null, and how many show no text.
NULL_TURNS = ["null turns of A", "null turns of B"]
BLANK_TURNS = ["blank turns of A", "blank turns of B"]

# Reasons why a row gives no battle.
UNPLACED = "no conversation id or turn"
OTHER_LANGUAGE = "another language"
NO_VOTE = "no vote"
MISMATCHED = "conversation does not match the turn"


def examine(rows: pa.RecordBatch, settings: TextSettings) -> pd.DataFrame:
    """A record for each row: its vote, the first `reason` to leave it out or else "", and its measures.

    Only the vote that a conversation would keep, of those in this batch, is measured.
    """
    records = _without_messages(rows)
    records["reason"] = _first_reason(
        {
            UNPLACED: records["id"].isna() | ~(records["turn"] >= 0),
            OTHER_LANGUAGE: ~speaks(rows, settings.keep_language),
            NO_VOTE: records["winner"].isna(),
        }
    )
    voted = np.flatnonzero(records["reason"] == "")
    if not len(voted):
        return records
    turns = records["turn"].to_numpy()[voted].astype(int) + 1
    a, b = (_CutSide(rows[f"full_conversation_{side}"].take(voted), turns, settings.method) for side in "ab")
    characters = np.column_stack([count_characters(a.text), count_characters(b.text)]).astype(float)
    records.loc[voted, "reason"] = _first_reason(
        {MISMATCHED: ~(a.matches_turn & b.matches_turn), BLANK_ANSWER: dropped_as_blank(characters, settings.method)}
    )

    candidates = records[records["reason"] == ""]
    rank = precedence(candidates)
    kept = candidates.index[rank == rank.groupby(candidates["id"]).transform("max")]
    chosen = np.searchsorted(voted, kept)
    prompts = a.opening_prompts().take(chosen)
    details = measure_sides(a.text.take(chosen), b.text.take(chosen), settings)
    details[CHARACTERS] = characters[chosen]
    details[NULL_TURNS] = np.column_stack([a.null_turns, b.null_turns])[chosen].astype(float)
    details[BLANK_TURNS] = np.column_stack([a.blank_turns, b.blank_turns])[chosen].astype(float)
    details["task"] = pd.array(classify_tasks(prompts), "str")
    details["prompt_id"] = digests(as_text(prompts, "prompt"))
    for name in AUDITED:
        details[name] = (a.audit[name] | b.audit[name])[chosen].astype(float)
    return records.join(details.set_axis(kept))


def precedence(records: pd.DataFrame) -> pd.Series:
    """A conversation keeps the vote for which this is highest: any decisive vote before any tie, then the later."""
    return records["turn"] + (records["winner"] != "tie") * 2**32


def speaks(rows: pa.RecordBatch, language: str) -> np.ndarray:
    found = np.full(len(rows), language == "all")
    languages, owners = flattened(_metadata(rows, "languages", pa.list_(pa.string())))
    found[owners[_flags(pc.equal(languages, language))]] = True
    return found


class _CutSide:
    """One side of some conversations, each cut after its assistant message number `turns`."""

    def __init__(self, conversations: pa.Array, turns: np.ndarray, method: Method) -> None:
        self._count = count = len(conversations)
        self._messages, self._owner = messages, owner = flattened(conversations)
        role = _field(messages, "role", pa.string())
        is_answer, self._is_prompt = (_flags(pc.equal(role, name)) for name in ("assistant", "user"))
        answers_so_far = np.cumsum(is_answer) - is_answer
        earlier_answers = answers_so_far - answers_so_far[np.searchsorted(owner, owner)]
        seen = earlier_answers < turns[owner]
        answers = np.flatnonzero(seen & is_answer)
        self.matches_turn = (self._tally(answers) == turns) & (self._tally(seen & self._is_prompt) == turns)

        written = _field(messages, "content", pa.large_string()).take(answers)
        self.text = visible_answers(written, owner[answers], count, method)
        blank = _flags(pc.equal(visible_text(written, method), ""))
        self.null_turns, self.blank_turns = self._tally(answers[_flags(written.is_null())]), self._tally(answers[blank])

        tags = reasoning_tags(written)
        self.audit = {f"think_{tag}": self._tally(answers[tags[tag].to_numpy()]) > 0 for tag in _TAGS}
        last = answers[blank & (earlier_answers[answers] + 1 == turns[owner[answers]])]
        thought = _flags(_text(messages, "reasoning_content", last).is_valid())
        self.audit["blank_with_reasoning"] = self._tally(last[thought]) > 0

    def _tally(self, messages: np.ndarray) -> np.ndarray:
        """How many of these messages each conversation has."""
        return np.bincount(self._owner[messages], minlength=self._count)

    def opening_prompts(self) -> pa.Array:
        prompts = np.flatnonzero(self._is_prompt)
        owners, firsts = np.unique(self._owner[prompts], return_index=True)
        position = np.full(self._count, -1)
        position[owners] = prompts[firsts]
        opening = pa.array(position, mask=position < 0)
        # `content` can hold what the platform added to the words that the user typed.
        typed, sent = (_text(self._messages, name, opening) for name in ("user_content", "content"))
        return pc.fill_null(pc.coalesce(typed, sent), "")


def _without_messages(rows: pa.RecordBatch) -> pd.DataFrame:
    categories = _metadata(rows, "categories", pa.list_(pa.string()))
    columns = {
        "id": as_text(rows["comparison_id"], "comparison_id"),
        "turn": rows["turn"].cast(pa.float64()),
        "model_a": rows["model_a"].cast(pa.string()),
        "model_b": rows["model_b"].cast(pa.string()),
        "winner": pc.utf8_lower(as_text(rows["choice"], "choice")),
        "mode": _metadata(rows, "mode", pa.string()),
        "topic": pc.list_slice(categories, 0, 1, return_fixed_size_list=True).values,
        "tokens_a": _metadata(rows, "tokens_a", pa.float64()),
        "tokens_b": _metadata(rows, "tokens_b", pa.float64()),
    }
    if "timestamp" in rows.column_names:
        columns["timestamp"] = rows["timestamp"]
    records = pa.table(columns).to_pandas()
    choices = records["winner"].dropna()
    if len(unknown := choices[~choices.isin([*_CHOICES, "idk"])]):
        raise InputError(
            f"Unknown choice {quoted(unknown.iloc[0])} in conversation {records['id'][unknown.index[0]]!r}. "
            f"A choice is {', '.join(_CHOICES)}, idk or blank."
        )
    return records.assign(winner=records["winner"].map(_CHOICES).astype("str"))


def _first_reason(reasons: dict[str, np.ndarray | pd.Series]) -> np.ndarray:
    return np.select(list(reasons.values()), list(reasons), "")


def _metadata(rows: pa.RecordBatch, name: str, kind: pa.DataType) -> pa.Array:
    return _field(rows["metadata"] if "metadata" in rows.column_names else pa.nulls(len(rows)), name, kind)


def _field(structs: pa.Array, name: str, kind: pa.DataType) -> pa.Array:
    """A field by name, all null where a release does not have it."""
    if has_fields(structs, name):
        return pc.struct_field(structs, name).cast(kind)
    return pa.nulls(len(structs), kind)


def _text(messages: pa.Array, name: str, positions: np.ndarray | pa.Array) -> pa.Array:
    """A field of some messages, null where it is blank."""
    return as_text(_field(messages, name, pa.large_string()).take(positions), name)


def _flags(booleans: pa.Array) -> np.ndarray:
    return pc.fill_null(booleans, False).to_numpy(zero_copy_only=False)
