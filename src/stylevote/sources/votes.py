"""A user's own votes and LMArena's releases: from parts to the rows that `finish` takes."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from stylevote.errors import InputError, ParameterError
from stylevote.features import FORMATTING, paired_features
from stylevote.parameters import Parameters
from stylevote.provenance import Provenance
from stylevote.sources.cells import as_arrow, as_numbers, as_text, holds_numbers, quoted
from stylevote.sources.dates import parse_timestamps
from stylevote.sources.headers import COUNTS, KNOWN_FEATURES
from stylevote.sources.part import Part
from stylevote.sources.rows import BLANK_ANSWER, CHARACTERS, OTHER_LANGUAGE, Reducer, is_counts
from stylevote.sources.table import WINNERS, leave_out, refuse_too_many_battles

_WHOLE = (*FORMATTING, "length", "tokens")
_LABELS = ("id", "topic", "task", "mode")  # the only columns, but for names, that are kept as written
# Several lines, many words in a spaced or an unspaced script, or a question.
_PROSE = r"\n|(\S+\s+){12}|[\x{2e80}-\x{9fff}]{25}|(\S+\s+){2}.*\?$|？$"


def read(parts: Iterable[Part], name: str, parameters: Parameters) -> tuple[pd.DataFrame, Provenance]:
    reducer = Reducer(parameters)
    frames, seen, rows = [], [], 0
    for part in parts:
        frame = reducer.reduce(part)
        frames.append(_one_row_per_vote(frame, part) if is_counts(part) else frame)
        seen.append(replace(part, table=part.table.schema.empty_table()))
        refuse_too_many_battles(rows := rows + len(frames[-1]))
    if not rows:
        raise InputError(f"{name} holds no votes, only a header.")
    if not reducer.measured:
        refuse_idle(parameters, ("mattr_window", "text_language"), f"{name} has no answers' text")

    frame, dropped = _wanted_rows(_joined(frames), reducer, name)
    notes = [note for part in seen for note in part.notes]
    notes += _read_features(frame, semicolons=any(part.semicolons for part in seen))
    notes += _drop_prose(frame)
    if reducer.brought:
        notes.append(f"The input's own {', '.join(sorted(reducer.brought))} replaced the measure of the same name.")
    unit = _choose_length(frame, notes)
    _refuse_negative(frame)
    facts = _inherited(seen)
    if reducer.measured or "length_unit" not in facts:
        facts["length_unit"] = unit
    if reducer.measured:
        settings = {"keep_language": reducer.keep_language, "mattr_window": parameters.mattr_window}
        facts |= {"measured_with": reducer.method, "text_language": reducer.text_language, "settings": settings}
    return frame, Provenance(name=name, dropped=dropped, notes=tuple(notes), **facts)


def refuse_idle(parameters: Parameters, names: Iterable[str], because: str) -> None:
    changed = parameters.changed()
    for name in names:
        if name in changed:
            raise ParameterError(f"Parameter {name} cannot act: {because}.")


def _one_row_per_vote(frame: pd.DataFrame, part: Part) -> pd.DataFrame:
    names = [name for name in COUNTS if name in frame]
    counts = np.column_stack([as_numbers(frame[name], name, whole=True) for name in names])
    counts[:, 2:] = np.nan_to_num(counts[:, 2:])  # draws are optional
    wrong = np.argwhere((counts < 0) | (counts != np.floor(counts)))
    if len(wrong):
        row, column = wrong[0]
        found = "nothing" if np.isnan(counts[row, column]) else f"{counts[row, column]:g}"
        place = part.row(int(frame.index[row]))
        raise InputError(f"Column {names[column]} holds {found} in {place}. Write a whole number of votes, or 0.")
    refuse_too_many_battles(counts.sum())
    _refuse_mirrored(frame, counts, part.where)
    rows, outcomes = np.divmod(np.repeat(np.arange(counts.size), counts.ravel().astype(np.int64)), len(names))
    votes = frame.drop(columns=[*names, "id"], errors="ignore").iloc[rows]
    return votes.assign(winner=pd.Categorical.from_codes(outcomes, WINNERS))


def _refuse_mirrored(frame: pd.DataFrame, counts: np.ndarray, where: str) -> None:
    """A matrix of wins, written out in full, lists each pair from both sides."""
    rows = {row for row in zip(frame["model_a"], frame["model_b"], *counts.T[:2], strict=True) if row[0] != row[1]}
    uneven = sum(a_wins != b_wins for *_, a_wins, b_wins in rows)
    if uneven > 2 and rows == {(b, a, b_wins, a_wins) for a, b, a_wins, b_wins in rows}:
        raise InputError(f"{where} lists every pair from both sides, so its votes would count twice. Keep one side.")


def _joined(frames: list[pd.DataFrame]) -> pd.DataFrame:
    """Shards end to end. A column that they store in different types is joined as text."""
    for name in {name for frame in frames for name in frame} - {BLANK_ANSWER, *CHARACTERS}:
        holders = [frame for frame in frames if name in frame]
        if len({frame[name].dtype for frame in holders}) > 1:
            for frame in holders:
                frame[name] = _common_form(frame[name], name)
    return pd.concat(frames, ignore_index=True)


def _common_form(values: pd.Series, name: str) -> pd.api.extensions.ExtensionArray:
    return parse_timestamps(values) if name == "timestamp" else pd.array(as_text(values, name), dtype="str")


def _wanted_rows(frame: pd.DataFrame, reducer: Reducer, name: str) -> tuple[pd.DataFrame, dict[str, int]]:
    def flagged(column: str) -> np.ndarray:
        return frame[column].to_numpy(bool, na_value=False) if column in frame else np.zeros(len(frame), bool)

    if flagged(OTHER_LANGUAGE).all():
        found = ", ".join(quoted(language) for language, _ in reducer.languages.most_common(8))
        raise ParameterError(f"Parameter keep_language is {reducer.keep_language!r}, but {name} has only {found}.")
    reasons = {"another language": flagged(OTHER_LANGUAGE)}
    if reducer.method == "paper":
        reasons["blank answer"] = flagged(BLANK_ANSWER) & frame["winner"].notna().to_numpy()
    keep, dropped = leave_out(reasons, {})
    return frame[keep] if dropped else frame, dropped


def _read_features(frame: pd.DataFrame, *, semicolons: bool) -> list[str]:
    """Turn each `_a` and `_b` pair into numbers, in place, or remove it and say so."""
    notes = []
    for feature in paired_features(frame.columns):
        names = [f"{feature}_a", f"{feature}_b"]
        if feature in KNOWN_FEATURES or holds_numbers([as_arrow(frame[name]) for name in names]):
            for name in names:
                frame[name] = as_numbers(frame[name], name, whole=feature in _WHOLE, semicolons=semicolons)
        else:
            del frame[names[0]], frame[names[1]]
            notes.append(
                f"{' and '.join(names)} are not numbers and were not read."
                " If they are the answers, map them to response_a and response_b with the parameter columns."
            )
    return notes


def _drop_prose(frame: pd.DataFrame) -> list[str]:
    """People also call their prompts `task` or `topic`. Remove such a column, in place, and say so."""
    notes = []
    for name in _LABELS:
        if name in frame and pc.match_substring_regex(as_text(frame[name], name).unique(), _PROSE).true_count:
            del frame[name]
            notes.append(
                f"Column {name} holds sentences, not labels, and was not read."
                " If it is the prompt, map it to prompt with the parameter columns."
            )
    return notes


def _refuse_negative(frame: pd.DataFrame) -> None:
    for name in (f"{feature}_{side}" for feature in (*FORMATTING, "length") for side in "ab"):
        if name in frame and (least := frame[name].min()) < 0:
            raise InputError(
                f"Column {name} holds {least:g}, but a count cannot be negative. Leave a missing value empty,"
                " or give the pair another name if it is not a count."
            )


def _choose_length(frame: pd.DataFrame, notes: list[str]) -> str | None:
    """Set `length_a` and `length_b` in place, in one unit for every row, and return that unit."""
    lengths = ["length_a", "length_b"]
    if "length_a" not in frame and "tokens_a" in frame:
        frame["length_a"], frame["length_b"] = frame.pop("tokens_a"), frame.pop("tokens_b")
    if CHARACTERS[0] not in frame:
        return "tokens" if "length_a" in frame else None
    characters = frame[list(CHARACTERS)].to_numpy(float, na_value=np.nan)
    if "length_a" in frame:
        # Beside an answer that has text, 0 or -1 stands for a count that was not recorded.
        tokens = np.where(characters == 0, 0, frame[lengths].mask((characters > 0) & (frame[lengths] <= 0)))
        lacking = (np.isnan(tokens).any(axis=1) & frame["winner"].notna().to_numpy()).sum()
        if not lacking:
            frame[lengths] = tokens
            return "tokens"
        notes.append(f"Token counts are missing in {lacking:,} of the rows, so length is in characters for all.")
    frame[lengths] = characters
    return "characters"


def _inherited(parts: list[Part]) -> dict[str, Any]:
    """What stays true of battle tables after their rows were edited or joined."""
    kept = {"method", "measured_with", "length_unit", "text_language"}
    records = [part.recorded.model_dump(include=kept) if part.recorded else {} for part in parts]
    for part, record in zip(parts, records, strict=True):
        if record != records[0]:
            raise InputError(f"{parts[0].where} and {part.where} were not prepared alike, so they cannot be joined.")
    simulated = any(part.simulated or (part.recorded and part.recorded.simulated) for part in parts)
    return records[0] | {"simulated": simulated}
