"""The extracts of all the batches -> one frame, with the decisions that need to see every row."""

from collections import Counter

import numpy as np
import pandas as pd

from stylevote.console import quoted
from stylevote.errors import InputError, ParameterError
from stylevote.features import FORMATTING, paired_features
from stylevote.listing import listed
from stylevote.parameters import Parameters
from stylevote.provenance import Provenance
from stylevote.sources import blanks, codes, labels
from stylevote.sources.applicable import NEED_TEXT, refuse_if_set
from stylevote.sources.files.dates import parse_timestamps
from stylevote.sources.files.headers import as_written
from stylevote.sources.files.row_batch import RowBatch
from stylevote.sources.files.values import as_arrow, as_numbers, as_text, holds_numbers
from stylevote.sources.layouts.shared import joining, lengths
from stylevote.sources.layouts.shared.answers import has_answers
from stylevote.sources.layouts.shared.columns import NUMERIC_PAIRS
from stylevote.sources.layouts.shared.extract import OTHER_LANGUAGE, Extract
from stylevote.sources.measuring import TextSettings
from stylevote.sources.selection import Selection
from stylevote.sources.table import BUILT_IN_FEATURES, leave_out, read_players
from stylevote.sources.visible import BLANK_ANSWER, CHARACTERS, dropped_as_blank

_COUNTS = (*FORMATTING, "length", "tokens")


def combine(
    extracts: list[Extract], name: str, settings: TextSettings, parameters: Parameters
) -> tuple[pd.DataFrame, Provenance]:
    """`extracts` is emptied, so that its frames need not be held beside their copy."""
    if not any(len(extract.frame) for extract in extracts):
        raise InputError(f"{name} holds no votes, only a header.")
    batches = [extract.batch for extract in extracts]
    with_text = list(filter(has_answers, batches))
    if not with_text:
        refuse_if_set(parameters, NEED_TEXT, f"{name} has no answers' text")
    facts = joining.inherited(extracts)
    facts["code_key"], notes = joining.match_codes(extracts)
    frame = joining.joined([extract.frame for extract in extracts])
    if "model_a" in frame and not any(extract.needs_models for extract in extracts):
        notes += _settle_models(frame)
    extracts.clear()

    facts["labels"] = tuple(label for label in facts["labels"] if as_written(label) in frame)
    frame = frame.assign(**{label: frame.pop(as_written(label)) for label in facts["labels"]})
    if with_text:
        lengths.settle_doubtful_blanks(frame)
    if selection := Selection.of(parameters):
        if "timestamp" in frame:  # while every row is there to show how dates are written
            frame["timestamp"] = parse_timestamps(frame["timestamp"])
        frame, facts["dropped"] = selection.narrow(frame, name, facts["dropped"])
    frame, facts["dropped"] = _wanted_rows(frame, settings, name, facts["dropped"])
    notes += [*facts.pop("notes"), *(note for batch in batches for note in batch.notes)]
    notes += _read_features(frame, semicolons=any(batch.semicolons for batch in batches))
    if "length_a" not in frame and "tokens_a" in frame:
        frame["length_a"], frame["length_b"] = frame.pop("tokens_a"), frame.pop("tokens_b")
    if with_text:
        facts["length_unit"], about_text = _settle_answers(frame, with_text, settings)
        facts |= settings.for_provenance()
        notes += about_text
    elif "length_a" in frame:
        facts.setdefault("length_unit", "tokens")
    _refuse_negative(frame)
    if not batches[0].provenance:  # a battle table has been through this
        facts["code_key"] = codes.disguise(frame)
        given = {label: batch.header(label) for batch in batches for label in labels.GROUPED if label in batch}
        notes += labels.pool_rare(frame, given)
        if "id" in frame:
            frame["id"] = pd.array(codes.without_sentences(frame["id"]), dtype="str")
    return frame, Provenance(name=name, notes=(*notes, *_unread_notes(batches)), **facts)


def _settle_models(frame: pd.DataFrame) -> list[str]:
    """Preference pairs often come from one model. If they all do, remove the names, in place, and keep the pairs."""
    players = read_players(frame["model_a"], frame["model_b"])
    is_battle = players.named() & (players.a != players.b)
    if is_battle.all():
        return []
    if is_battle.any():
        return [
            "Pairs that do not name two different models were left out. To keep them, leave out the names with"
            " `-p columns chosen_model=ignore,rejected_model=ignore`."
        ]
    del frame["model_a"], frame["model_b"]
    return ["No pair names two different models, so the names were not read."]


def _wanted_rows(
    frame: pd.DataFrame, settings: TextSettings, name: str, earlier: dict[str, int]
) -> tuple[pd.DataFrame, dict[str, int]]:
    other_language = frame[OTHER_LANGUAGE].to_numpy() if OTHER_LANGUAGE in frame else np.zeros(len(frame), bool)
    if other_language.all():
        languages = Counter(as_text(frame["language"], "language").fill_null("").to_pylist())
        found = ", ".join(quoted(language) for language, _ in languages.most_common(8))
        raise ParameterError(f"Parameter keep_language is {settings.keep_language!r}, but {name} has only {found}.")
    reasons = {"another language": other_language}
    if CHARACTERS[0] in frame:
        voted = frame["winner"].notna().to_numpy()
        reasons[BLANK_ANSWER] = voted & dropped_as_blank(frame[CHARACTERS].to_numpy(), settings.method)
    keep, dropped = leave_out(reasons, earlier)
    return frame if keep.all() else frame[keep], dropped


def _unread_notes(batches: list[RowBatch]) -> list[str]:
    unread = listed(dict.fromkeys(quoted(header) for batch in batches for header in batch.picked.unread), 20)
    return [f"Columns not read: {unread}. To use one, map it with the parameter columns."] if unread else []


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


def _settle_answers(frame: pd.DataFrame, batches: list[RowBatch], settings: TextSettings) -> tuple[str, list[str]]:
    """Set the lengths, and forget the measures of unknown answers, in place. Return the unit of length, and notes."""
    unknown = lengths.unknown_answers(frame)
    unit, notes = lengths.choose_length(frame, unknown)
    blanks.forget(frame, unknown, (*BUILT_IN_FEATURES, *settings.own))
    if given := {measure for measure in settings.built_in for batch in batches if f"{measure}_a" in batch}:
        notes.append(f"The input's own {', '.join(sorted(given))} replaced the measure of the same name.")
    return unit, notes


def _refuse_negative(frame: pd.DataFrame) -> None:
    for name in (f"{feature}_{side}" for feature in (*FORMATTING, "length") for side in "ab"):
        if name in frame and (least := frame[name].min()) < 0:
            raise InputError(
                f"Column {name} holds {least:g}, but a count cannot be negative. Leave a missing value empty,"
                " or give the pair another name if it is not a count."
            )
