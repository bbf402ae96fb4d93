"""A batch of turn rows -> what each voter saw, measured. The text stops here."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from stylevote.errors import InputError
from stylevote.features import Method
from stylevote.sources.cells import as_text, quoted
from stylevote.sources.measuring import count_characters, measure_sides, visible_answers
from stylevote.text.reasoning import reasoning_tags, visible_text
from stylevote.text.tasks import classify_tasks

WINNERS = {"a_better": "model_a", "b_better": "model_b", "both_good": "tie", "both_bad": "tie"}
TAGS = ("paired", "unclosed", "unopened")
# Why a row gives no battle, in the order in which the rules apply.
FAULTS = (
    "no conversation id or turn",
    "another language",
    "no vote",
    "conversation does not match the turn",
    "blank answer",
)


@dataclass(frozen=True)
class Rules:
    method: Method = "paper"
    keep_language: str = "fr"
    text_language: str = "fr"
    mattr_window: int = 50

    def settings(self) -> dict[str, int | str]:
        return {"keep_language": self.keep_language, "mattr_window": self.mattr_window}


def examine(rows: pa.RecordBatch, rules: Rules) -> pd.DataFrame:
    """A record for each row: its vote, its first fault if any, and the measures of a vote that may be the last."""
    records = _outline(rows)
    records["fault"] = _first_fault(
        records["id"].isna() | ~(records["turn"] >= 0), ~speaks(rows, rules.keep_language), records["winner"].isna()
    )
    voted = np.flatnonzero(records["fault"] == "")
    if not len(voted):
        return records
    turns = records["turn"].to_numpy()[voted].astype(int) + 1
    a, b = (_Seen(rows[f"full_conversation_{side}"].take(voted), turns, rules.method) for side in "ab")
    blank = (a.characters == 0) | (b.characters == 0)
    records.loc[voted, "fault"] = _first_fault(~(a.whole & b.whole), blank & (rules.method == "paper"), first=3)

    # A vote that a later one in this batch replaces is not worth measuring.
    sound = records[records["fault"] == ""]
    rank = precedence(sound)
    last = sound.index[rank == rank.groupby(sound["id"]).transform("max")]
    chosen = np.searchsorted(voted, last)
    prompts = a.opening_prompts().take(chosen)
    details = measure_sides(
        a.text.take(chosen),
        b.text.take(chosen),
        rules.method,
        text_language=rules.text_language,
        mattr_window=rules.mattr_window,
        parallel=False,
    )
    details["characters_a"], details["characters_b"] = a.characters[chosen], b.characters[chosen]
    details["task"] = pd.array(classify_tasks(prompts), "str")
    details["prompt_id"] = _opaque(prompts)
    for name in a.flags:
        details[name] = (a.flags[name] | b.flags[name])[chosen].astype(float)
    return records.join(details.set_axis(last))


def precedence(records: pd.DataFrame) -> pd.Series:
    """A conversation keeps its highest vote: any decisive one before any tie, then the later turn."""
    return records["turn"] + (records["winner"] != "tie") * 2**32


def speaks(rows: pa.RecordBatch, language: str) -> np.ndarray:
    found = np.full(len(rows), language == "all")
    languages = _metadata(rows, "languages", pa.list_(pa.string()))
    matches = pc.fill_null(pc.equal(pc.list_flatten(languages), language), False)
    found[_owners(languages)[_flags(matches)]] = True
    return found


class _Seen:
    """One side of some conversations, each cut after its assistant message number `turns`."""

    def __init__(self, conversations: pa.Array, turns: np.ndarray, method: Method) -> None:
        self._count = count = len(conversations)
        self._messages = messages = pc.list_flatten(conversations)
        self._owner = owner = _owners(conversations)
        role = _field(messages, "role", pa.string())
        is_answer, self._is_prompt = (_flags(pc.equal(role, name)) for name in ("assistant", "user"))
        answers_so_far = np.cumsum(is_answer) - is_answer
        earlier_answers = answers_so_far - answers_so_far[np.searchsorted(owner, owner)]
        seen = earlier_answers < turns[owner]
        answers = np.flatnonzero(seen & is_answer)
        self.whole = (self._tally(answers) == turns) & (self._tally(seen & self._is_prompt) == turns)

        written = _field(messages, "content", pa.large_string()).take(answers)
        self.text = visible_answers(written, owner[answers], count, method)
        self.characters = count_characters(self.text).astype(float)

        tags = reasoning_tags(written)
        self.flags = {f"think_{tag}": self._tally(answers[tags[tag].to_numpy()]) > 0 for tag in TAGS}
        last = answers[earlier_answers[answers] + 1 == turns[owner[answers]]]
        last = last[_flags(_text(messages, "reasoning_content", last).is_valid())]
        blank = pc.equal(visible_text(_field(messages, "content", pa.large_string()).take(last), method), "")
        self.flags["blank_with_reasoning"] = self._tally(last[_flags(blank)]) > 0

    def _tally(self, messages: np.ndarray) -> np.ndarray:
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


def _outline(rows: pa.RecordBatch) -> pd.DataFrame:
    """The columns that hold no message."""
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
    outline = pa.table(columns).to_pandas()
    choices = outline["winner"].dropna()
    if len(unknown := choices[~choices.isin([*WINNERS, "idk"])]):
        raise InputError(
            f"Unknown choice {quoted(unknown.iloc[0])} in conversation {outline['id'][unknown.index[0]]!r}. "
            f"A choice is {', '.join(WINNERS)}, idk or blank."
        )
    return outline.assign(winner=outline["winner"].map(WINNERS).astype("str"))


def _first_fault(*failures: np.ndarray | pd.Series, first: int = 0) -> np.ndarray:
    return np.select(failures, FAULTS[first : first + len(failures)], "")


def _opaque(prompts: pa.Array) -> pd.api.extensions.ExtensionArray:
    hashes = pd.util.hash_array(prompts.to_numpy(zero_copy_only=False))
    return pd.arrays.IntegerArray(hashes.view(np.int64), _flags(pc.equal(prompts, "")))


def _metadata(rows: pa.RecordBatch, name: str, kind: pa.DataType) -> pa.Array:
    return _field(rows["metadata"] if "metadata" in rows.column_names else pa.nulls(len(rows)), name, kind)


def _field(structs: pa.Array, name: str, kind: pa.DataType) -> pa.Array:
    """A field by name, all null where a release does not have it."""
    if pa.types.is_struct(structs.type) and structs.type.get_field_index(name) >= 0:
        return pc.struct_field(structs, name).cast(kind)
    return pa.nulls(len(structs), kind)


def _owners(lists: pa.Array) -> np.ndarray:
    """For each item of the flattened lists, the row that it came from."""
    return np.repeat(np.arange(len(lists)), pc.fill_null(pc.list_value_length(lists), 0).to_numpy())


def _text(messages: pa.Array, name: str, positions: np.ndarray | pa.Array) -> pa.Array:
    """A field of some messages, null where it is blank."""
    return as_text(_field(messages, name, pa.large_string()).take(positions), name)


def _flags(booleans: pa.Array) -> np.ndarray:
    return pc.fill_null(booleans, False).to_numpy(zero_copy_only=False)
