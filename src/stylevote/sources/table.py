"""The battle table: the one form that every source ends in."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from stylevote.console import quoted
from stylevote.errors import InputError
from stylevote.features import JOINT, NO_SIDES, paired_features
from stylevote.provenance import Provenance
from stylevote.sources import blanks, codes
from stylevote.sources.files.dates import parse_timestamps
from stylevote.sources.files.values import Column, as_numbers, as_scalars, as_text, distinct
from stylevote.sources.limits import MAX_MODELS, MAX_NAME_CHARACTERS, refuse_too_many_battles
from stylevote.text.registry import MEASURES

WINNERS = ("model_a", "model_b", "tie")
BUILT_IN_FEATURES = tuple(dict.fromkeys((*JOINT, *MEASURES)))  # the measures and `length`, in column order
REQUIRED = ("model_a", "model_b", "winner")
OPTIONAL = ("id", "turns", "topic", "task", "mode", "timestamp", *codes.CODED, "post_vote_turns", NO_SIDES)
# The notes that describe the table's rows. They are written afresh, since a stored table's rows may have changed.
_ABOUT_ROWS = re.compile(
    r"Blank answers|Unknown answers|The group other|Names that differ only by case|[\d,]+ \w+ \w+ a repeated id"
)


class Players(NamedTuple):
    """The two models of each row, as positions in `names`. A blank name is the empty text."""

    a: np.ndarray
    b: np.ndarray
    names: list[str]

    def named(self) -> np.ndarray:
        """The rows where neither name is blank."""
        filled = np.array([bool(name) for name in self.names], dtype=bool)
        return filled[self.a] & filled[self.b]

    def playing(self) -> list[str]:
        appearances = sum(np.bincount(side, minlength=len(self.names)) for side in (self.a, self.b))
        return [self.names[place] for place in np.flatnonzero(appearances)]


def finish(frame: pd.DataFrame, provenance: Provenance) -> pd.DataFrame:
    """Turn a reader's rows into the battle table, with its provenance attached.

    `winner` must already be one of `WINNERS`, or missing for no vote. The other columns may be as the input has them:
    names are trimmed, times parsed, and unknown columns left behind. Voters and prompts are numbered, unless they have
    the codes of `provenance.code_key` already. Preference pairs can come without `model_a` and `model_b`.
    """
    refuse_too_many_battles(len(frame))
    players = read_players(frame["model_a"], frame["model_b"]) if "model_a" in frame else None
    reasons = {"blank model name": ~players.named(), "model against itself": players.a == players.b} if players else {}
    keep, dropped = leave_out(reasons | {"no vote": frame["winner"].isna().to_numpy()}, provenance.dropped)
    if not keep.any():
        raise InputError(_why_empty(provenance.name, dropped))
    if not keep.all():
        frame, players = frame[keep], players and Players(players.a[keep], players.b[keep], players.names)
    outcomes, winners = distinct(frame["winner"], "winner")
    if strange := {winners[code] for code in np.flatnonzero(np.bincount(outcomes))} - set(WINNERS):
        raise InputError(f"{provenance.name} holds the winner {quoted(min(strange))}, not one of {', '.join(WINNERS)}.")

    columns: dict[str, Any] = {}
    if players:
        columns = {"model_a": _spelt_out(players.a, players.names), "model_b": _spelt_out(players.b, players.names)}
    columns["winner"] = _spelt_out(outcomes, winners)
    if "probability" in frame:  # among soft votes, a plain one is a certainty
        certain = np.array([{"model_a": 1.0, "model_b": 0.0}.get(winner, 0.5) for winner in winners])[outcomes]
        given = as_numbers(frame["probability"], "probability")
        columns["probability"] = np.where(np.isnan(given), certain, given)
    is_keyed = provenance.code_key and all(codes.are_keyed(frame[name]) for name in codes.CODED if name in frame)
    code_key = provenance.code_key if is_keyed else None
    optional = {name: _read_optional(frame[name], name, code_key) for name in OPTIONAL if name in frame}
    columns |= {name: values for name, values in optional.items() if not pd.isna(values).all()}
    for name in (*provenance.labels, *["group"] * bool(provenance.by)):
        columns[name] = pd.array(as_text(frame[name], name), dtype="str")
    features = paired_features(frame.columns)
    built_in = [name for name in BUILT_IN_FEATURES if name in features]
    for feature in built_in + sorted(set(features) - set(built_in)):
        columns |= {name: as_numbers(frame[name], name) for name in (f"{feature}_a", f"{feature}_b")}
    battles = pd.DataFrame({name: _writable(values) for name, values in columns.items()}, copy=False)
    if provenance.measured_with is None and "length_a" in battles:  # no text confirms a length of 0
        blanks.forget(battles, (battles[blanks.LENGTHS] == 0).to_numpy(), built_in)

    # The authors' code has dropped its blank answers, and knows no unknown ones.
    blank, unknown = ({}, {}) if provenance.measured_with == "paper" else blanks.count_by_model(battles, built_in)
    fresh = [*_case_notes(players.playing() if players else ()), *_id_notes(battles), *blanks.notes(blank, unknown)]
    notes = [note for note in (*provenance.notes, *fresh) if note in fresh or not _ABOUT_ROWS.match(note)]
    facts = {"rows": len(battles) + sum(dropped.values()), "dropped": dropped, "code_key": code_key}
    facts |= {"blank_answers": blank, "unknown_answers": unknown, "notes": tuple(dict.fromkeys(notes))}
    return provenance.model_copy(update=facts).attach(battles)


def leave_out(reasons: Mapping[str, np.ndarray], earlier: Mapping[str, int]) -> tuple[np.ndarray, dict[str, int]]:
    """The rows to keep, and the `earlier` counts with every other row added under the first reason that it meets."""
    dropped = Counter(earlier)
    keep = np.ones_like(next(iter(reasons.values())), dtype=bool)
    for reason, applies in reasons.items():
        dropped[reason] += int((keep & applies).sum())
        keep &= ~applies
    return keep, {reason: count for reason, count in dropped.items() if count}


def read_players(model_a: Column, model_b: Column) -> Players:
    positions: dict[str, int] = {}
    sides = []
    for column, header in ((model_a, "model_a"), (model_b, "model_b")):
        places, written = distinct(column, header)
        found = [positions.setdefault(normalised_name(name), len(positions)) for name in written]
        sides.append(np.array(found, dtype=np.int32)[places])
    names = list(positions)
    models = len(names) - ("" in positions)
    if models > MAX_MODELS:
        raise InputError(
            f"The votes name {models:,} models; the limit is {MAX_MODELS:,}. Check that model_a and model_b hold names."
        )
    if max(map(len, names), default=0) > MAX_NAME_CHARACTERS:
        raise InputError(
            f"A model name is longer than the limit of {MAX_NAME_CHARACTERS} characters."
            " Check that model_a and model_b hold names, not answers."
        )
    return Players(sides[0], sides[1], names)


def normalised_name(name: str) -> str:
    """One spelling for names that look the same: composed accents, and plain spaces for no-break ones."""
    return unicodedata.normalize("NFC", name).replace("\u00a0", " ").replace("\u202f", " ")


def _spelt_out(places: np.ndarray, words: list[str]) -> pd.api.extensions.ExtensionArray:
    """The text column that these places in `words` abbreviate."""
    return pd.array(pa.array(words, pa.large_string()).take(places), dtype="str")


def _read_optional(values: pd.Series, name: str, code_key: str | None) -> Any:
    if name == "timestamp":
        return parse_timestamps(values)
    if name in codes.CODED:
        return pd.array(values, dtype="Int64") if code_key else codes.numbered(values, name)
    if name in ("turns", "post_vote_turns", NO_SIDES):
        numbers = as_numbers(values, name, whole=True)
        return numbers.astype(np.int64) if (numbers == np.floor(numbers)).all() else numbers
    return pd.array(as_text(values, name), dtype="str")


def _writable(values: Any) -> Any:
    """Arrow lends its memory read-only, and users edit their tables."""
    return values.copy() if isinstance(values, np.ndarray) and not values.flags.writeable else values


def _why_empty(name: str, dropped: Mapping[str, int]) -> str:
    if not dropped:
        return f"{name} holds no votes: it has a header and no rows."
    reasons = ", ".join(f"{reason}: {count:,}" for reason, count in dropped.items())
    return f"{name} holds no vote between two different models. Rows left out: {reasons}."


def _case_notes(names: Iterable[str]) -> list[str]:
    spellings = defaultdict(list)
    for name in sorted(names):
        spellings[name.casefold()].append(name)
    groups = [" and ".join(group) for group in spellings.values() if len(group) > 1]
    return [f"Names that differ only by case are kept as different models: {'; '.join(groups)}."] if groups else []


def _id_notes(battles: pd.DataFrame) -> list[str]:
    if "id" not in battles:
        return []
    ids = as_scalars(battles["id"], "id")
    repeats = pc.count(ids).as_py() - pc.count_distinct(ids).as_py()
    if not repeats:
        return []
    return [f"{repeats:,} {'row has a' if repeats == 1 else 'rows have a'} repeated id. Every such row is kept."]
