"""The extracts of all the batches -> one frame, with the decisions that need to see every row."""

from collections import Counter
from typing import Any

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from stylevote.console import quoted
from stylevote.errors import InputError, ParameterError
from stylevote.features import FORMATTING, paired_features
from stylevote.parameters import Parameters
from stylevote.provenance import Provenance
from stylevote.sources.applicable import NEED_TEXT, refuse_if_set
from stylevote.sources.files.dates import parse_timestamps
from stylevote.sources.files.row_batch import RowBatch
from stylevote.sources.files.values import as_arrow, as_numbers, as_text, holds_numbers
from stylevote.sources.layouts.shared.columns import NUMERIC_PAIRS
from stylevote.sources.layouts.shared.extract import OTHER_LANGUAGE, Extract, has_answers
from stylevote.sources.measuring import TextSettings
from stylevote.sources.table import leave_out
from stylevote.sources.visible import BLANK_ANSWER, CHARACTERS, dropped_as_blank, zero_where_blank

_COUNTS = (*FORMATTING, "length", "tokens")
_LABELS = ("id", "topic", "task", "mode")  # besides model names, the only text that reaches the battle table
# Several lines, many words in a spaced or an unspaced script, or a question.
_PROSE = r"\n|(\S+\s+){12}|[\x{2e80}-\x{9fff}]{25}|(\S+\s+){2}.*\?$|？$"


def combine(
    extracts: list[Extract], name: str, settings: TextSettings, parameters: Parameters
) -> tuple[pd.DataFrame, Provenance]:
    if not any(len(frame) for frame, _ in extracts):
        raise InputError(f"{name} holds no votes, only a header.")
    batches = [batch for _, batch in extracts]
    with_text = list(filter(has_answers, batches))
    if not with_text:
        refuse_if_set(parameters, NEED_TEXT, f"{name} has no answers' text")

    frame, dropped = _wanted_rows(_joined([frame for frame, _ in extracts]), settings, name)
    notes = [note for batch in batches for note in batch.notes]
    notes += _read_features(frame, semicolons=any(batch.semicolons for batch in batches))
    notes += _drop_prose(frame)
    if given := {measure for measure in settings.built_in for batch in with_text if f"{measure}_a" in batch}:
        notes.append(f"The input's own {', '.join(sorted(given))} replaced the measure of the same name.")
    unit = _choose_length(frame, notes)
    _refuse_negative(frame)
    facts: dict[str, Any] = {"length_unit": unit} | _inherited(batches)
    if with_text:
        facts |= {"length_unit": unit} | settings.for_provenance()
    return frame, Provenance(name=name, dropped=dropped, notes=tuple(notes), **facts)


def _joined(frames: list[pd.DataFrame]) -> pd.DataFrame:
    """Shards end to end. A column that they store in different types is joined as text."""
    for name in {name for frame in frames for name in frame} - set(CHARACTERS):
        holders = [frame for frame in frames if name in frame]
        if len({frame[name].dtype for frame in holders}) > 1:
            for frame in holders:
                frame[name] = _common_form(frame[name], name)
    return pd.concat(frames, ignore_index=True)


def _common_form(values: pd.Series, name: str) -> pd.api.extensions.ExtensionArray:
    return parse_timestamps(values) if name == "timestamp" else pd.array(as_text(values, name), dtype="str")


def _wanted_rows(frame: pd.DataFrame, settings: TextSettings, name: str) -> tuple[pd.DataFrame, dict[str, int]]:
    other_language = frame[OTHER_LANGUAGE].to_numpy() if OTHER_LANGUAGE in frame else np.zeros(len(frame), bool)
    if other_language.all():
        languages = Counter(as_text(frame["language"], "language").fill_null("").to_pylist())
        found = ", ".join(quoted(language) for language, _ in languages.most_common(8))
        raise ParameterError(f"Parameter keep_language is {settings.keep_language!r}, but {name} has only {found}.")
    reasons = {"another language": other_language}
    if CHARACTERS[0] in frame:
        voted = frame["winner"].notna().to_numpy()
        reasons[BLANK_ANSWER] = voted & dropped_as_blank(frame[CHARACTERS].to_numpy(), settings.method)
    keep, dropped = leave_out(reasons, {})
    return frame[keep] if dropped else frame, dropped


def _read_features(frame: pd.DataFrame, *, semicolons: bool) -> list[str]:
    """Turn each `_a` and `_b` pair into numbers, in place, or remove it and say so."""
    notes = []
    for feature in paired_features(frame.columns):
        names = [f"{feature}_a", f"{feature}_b"]
        if feature in NUMERIC_PAIRS or holds_numbers([as_arrow(frame[name]) for name in names]):
            for name in names:
                frame[name] = as_numbers(frame[name], name, whole=feature in _COUNTS, semicolons=semicolons)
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
    characters = frame[CHARACTERS].to_numpy(float, na_value=np.nan)
    if "length_a" in frame:
        # Beside an answer that has text, 0 or -1 stands for a count that was not recorded.
        recorded = frame[lengths].mask((characters > 0) & (frame[lengths] <= 0))
        tokens = zero_where_blank(recorded.to_numpy(), characters)
        lacking = (np.isnan(tokens).any(axis=1) & frame["winner"].notna().to_numpy()).sum()
        if not lacking:
            frame[lengths] = tokens
            return "tokens"
        notes.append(f"Token counts are missing in {lacking:,} of the rows, so length is in characters for all.")
    frame[lengths] = characters
    return "characters"


def _inherited(batches: list[RowBatch]) -> dict[str, Any]:
    """The provenance that battle tables keep when their rows were edited or joined."""
    kept = {"method", "measured_with", "length_unit", "text_language"}
    records = [batch.provenance.model_dump(include=kept) if batch.provenance else {} for batch in batches]
    for batch, record in zip(batches, records, strict=True):
        if record != records[0]:
            raise InputError(f"{batches[0].where} and {batch.where} were not prepared alike, so they cannot be joined.")
    simulated = any(batch.simulated or (batch.provenance and batch.provenance.simulated) for batch in batches)
    return records[0] | {"simulated": simulated}
