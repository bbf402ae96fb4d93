"""Batches and shards end to end, and what battle tables keep of their provenance when they are joined or edited."""

from collections import Counter
from typing import Any

import pandas as pd
from pandas.api.types import union_categoricals

from stylevote.errors import InputError
from stylevote.features import NO_SIDES
from stylevote.listing import listed
from stylevote.provenance import JUDGE
from stylevote.sources import codes
from stylevote.sources.files.dates import parse_timestamps
from stylevote.sources.files.values import as_text
from stylevote.sources.layouts.shared.extract import Extract

_ALIKE = {"method", "measured_with", "length_unit", "text_language"}


def joined(frames: list[pd.DataFrame]) -> pd.DataFrame:
    """A column that the frames store in different types is joined as text."""
    for name in {name for frame in frames for name in frame}:
        holders = [frame for frame in frames if name in frame]
        types = {frame[name].dtype for frame in holders}
        if len(types) > 1 and all(isinstance(kind, pd.CategoricalDtype) for kind in types):
            categories = union_categoricals([frame[name][:0] for frame in holders]).categories
            for frame in holders:
                frame[name] = frame[name].cat.set_categories(categories)
        elif len(types) > 1:
            for frame in holders:
                frame[name] = _common_form(frame[name], name)
    return pd.concat(frames, ignore_index=True)


def inherited(extracts: list[Extract]) -> dict[str, Any]:
    """The fields of provenance that come from the inputs' own. It is an error to join tables that differ in kind."""
    batches = [extract.batch for extract in extracts]
    records = [batch.provenance.model_dump(include=_ALIKE) if batch.provenance else {} for batch in batches]
    for batch, record in zip(batches, records, strict=True):
        if ("model_a" in batch) != ("model_a" in batches[0]):
            raise InputError(
                f"Only one of {batches[0].where} and {batch.where} names models, so they cannot be joined."
            )
        if record != records[0]:
            unlike = [
                f"{x} ({records[0][x]}, {record[x]})" for x in record if records[0] and records[0][x] != record[x]
            ]
            raise InputError(
                f"{batches[0].where} and {batch.where} were not prepared alike: they differ in "
                f"{listed(unlike) or 'whether they were at all'}. Prepare their raw files together, as a folder."
            )
    tables = {batch.where: batch.provenance for batch in batches if batch.provenance}
    n_battles: Counter[str] = Counter()
    for extract in extracts:
        n_battles[extract.batch.where] += len(extract.frame)
    # What reading left out, and said, no longer describes a table that has lost or gained rows since.
    whole = [table for where, table in tables.items() if n_battles[where] == table.rows - sum(table.dropped.values())]
    settings = [table.settings for table in tables.values()] or [{}]
    judges = [name for extract in extracts for name in extract.model_judges]
    judges += [name for table in tables.values() for name in table.model_judges]
    labels = [name for table in tables.values() for name in table.labels] + [JUDGE] * bool(judges)
    return records[0] | {
        "credit": " ".join(dict.fromkeys(table.credit for table in tables.values() if table.credit)) or None,
        "model_judges": tuple(dict.fromkeys(judges)),
        "model_labelled": sum(table.model_labelled for table in tables.values()),
        "simulated": any(batch.simulated for batch in batches) or any(table.simulated for table in tables.values()),
        "sides": _mark_sides(extracts),
        "settings": {name: value for name, value in settings[0].items() if all(s.get(name) == value for s in settings)},
        "labels": tuple(dict.fromkeys(labels)),
        "dropped": dict(sum((Counter(table.dropped) for table in whole), Counter())),
        "notes": [note for table in whole for note in table.notes],
    }


def _mark_sides(extracts: list[Extract]) -> bool:
    """Whether any input has the sides that the voter saw. If only some do, their rows say so, in place."""
    known = [one.sides and (not one.batch.provenance or one.batch.provenance.sides) for one in extracts]
    for extract, has_sides in zip(extracts, known, strict=True):
        if any(known) and not has_sides:
            extract.frame[NO_SIDES] = 1
    return any(known)


def match_codes(extracts: list[Extract]) -> tuple[str | None, list[str]]:
    """The `code_key` that battle tables share. If they share none, keep their groups apart, in place, and say so."""
    coded = [(frame, batch) for frame, batch, *_ in extracts if not frame.columns.intersection(codes.CODED).empty]
    keys = {batch.where: batch.provenance.code_key for _, batch in coded if batch.provenance}
    if len(keys) < 2 or (len(set(keys.values())) == 1 and None not in keys.values()):
        return next(iter(keys.values()), None), []
    for frame, batch in coded:
        prefix = f"{keys[batch.where] or batch.where} "
        for name in frame.columns.intersection(codes.CODED):
            frame[name] = prefix + pd.Series(codes.identifiers(frame[name], name), frame.index, "str")
    return None, [
        f"The codes of voters and prompts cannot be matched across {listed(keys, 4)}, so a voter or a prompt in two of"
        " them may count as two. To match them, prepare every file again on one account."
    ]


def _common_form(values: pd.Series, name: str) -> pd.api.extensions.ExtensionArray:
    return parse_timestamps(values) if name == "timestamp" else pd.array(as_text(values, name), dtype="str")
