"""The rows that `where`, `since` and `until` select."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from typing import Self

import numpy as np
import pandas as pd
import pyarrow as pa

from stylevote.console import quoted
from stylevote.errors import InputError, ParameterError
from stylevote.listing import listed
from stylevote.parameters import Parameters
from stylevote.provenance import Provenance
from stylevote.sources import codes, labels
from stylevote.sources.blanks import LENGTHS
from stylevote.sources.columns_by_name import absent_from_table, find, timestamps
from stylevote.sources.files.headers import as_digest, header_key
from stylevote.sources.files.values import distinct
from stylevote.sources.secret import user_secret
from stylevote.sources.table import REQUIRED, leave_out, normalised_name

_SETTLED_LAST = (*LENGTHS, *codes.CODED)  # until all the rows are read, these columns hold other values, or none


@dataclass(frozen=True)
class Selection:
    where: Mapping[str, tuple[str, ...]]
    since: date | None
    until: date | None

    @classmethod
    def of(cls, parameters: Parameters) -> Self:
        """Two spellings of one column are one column."""
        spellings: dict[str, str] = {}
        where: dict[str, tuple[str, ...]] = {}
        for name, values in (parameters.where or {}).items():
            name = spellings.setdefault(header_key(name), name)
            where[name] = (*where.get(name, ()), *values)
        return cls(where, parameters.since, parameters.until)

    def __bool__(self) -> bool:
        return bool(self.where or self.since or self.until)

    def columns(self) -> list[tuple[str, str]]:
        """Each parameter that is set, with a column that it needs."""
        dates = [(name, "timestamp") for name in ("since", "until") if getattr(self, name)]
        return [*(("where", name) for name in self.where), *dates]

    def could_want(self, frame: pd.DataFrame) -> np.ndarray:
        """The rows of one batch that are not known to be left out, from the columns that it has so far."""
        with suppress(InputError):  # it can take the whole file to tell how its dates are written
            return ~np.logical_or.reduce([np.zeros(len(frame), bool), *self._reasons(frame, final=False).values()])
        return np.ones(len(frame), bool)

    def narrow(
        self, frame: pd.DataFrame, name: str, dropped: Mapping[str, int], *, final: bool = False
    ) -> tuple[pd.DataFrame, dict[str, int]]:
        """The selected rows, and `dropped` with the others counted. Until `final`, a column may be yet to come."""
        reasons = self._reasons(frame, final=final)
        if not reasons:
            return frame, dict(dropped)
        keep, dropped = leave_out(reasons, dropped)
        if not keep.any():
            raise ParameterError(self._why_nothing(frame, name, reasons))
        return frame if keep.all() else frame[keep], dropped

    def apply(self, frame: pd.DataFrame, provenance: Provenance) -> tuple[pd.DataFrame, Provenance]:
        """The selected rows of any reader's frame, with the selection recorded."""
        if not self:
            return frame, provenance
        for parameter, name in self.columns():
            if find(frame, name) is None:
                raise absent_from_table(parameter, name, frame, provenance)
        selected, dropped = self.narrow(frame, provenance.name, provenance.dropped, final=True)
        settings, notes = dict(provenance.settings), list(provenance.notes)
        for name, values in self.where.items():
            column = find(selected, name)
            assert column is not None
            is_text = column.name == as_digest(name)
            settings[f"where.{name}"] = "(text)" if is_text else ",".join(values)
            unmet = [value for value in values if not _matches(column, name, [value]).any()]
            if unmet:
                shown = "one of the texts" if is_text else " or ".join(map(quoted, unmet))
                notes.append(f"No selected row has {shown} in {name}.")
        for name, tighter in (("since", max), ("until", min)):  # a stored table may have been selected before
            if day := getattr(self, name):
                settings[name] = tighter(day.isoformat(), str(settings.get(name, day.isoformat())))
        facts = {"dropped": dropped, "settings": settings, "notes": tuple(notes)}
        if len(selected) < len(frame):  # these describe all the rows
            facts |= {"verified": False, "audit": {}}
        return selected, provenance.model_copy(update=facts)

    def _reasons(self, frame: pd.DataFrame, *, final: bool) -> dict[str, np.ndarray]:
        reasons = {}
        for name, values in self.where.items():
            column = find(frame, name)
            if column is not None and (final or column.name not in _SETTLED_LAST):
                reasons[_reason(name)] = ~_matches(column, name, values)
        if (self.since or self.until) and (times := timestamps(frame)) is not None:
            days = times.dt.tz_localize(None).to_numpy().astype("datetime64[D]")
            reasons["no timestamp"] = np.isnat(days)
            if self.since:
                reasons[f"before {self.since}"] = days < np.datetime64(self.since)
            if self.until:
                reasons[f"after {self.until}"] = days > np.datetime64(self.until)
        return reasons

    def _why_nothing(self, frame: pd.DataFrame, source: str, reasons: Mapping[str, np.ndarray]) -> str:
        for name in self.where:
            column = find(frame, name)
            if column is not None and _reason(name) in reasons and reasons[_reason(name)].all():
                return f"Parameter where selects no row of {source}: its {name} {_contents(column, name)}."
        counts = listed(f"{reason}: {count:,}" for reason, count in leave_out(reasons, {})[1].items())
        span = ""
        if "no timestamp" in reasons and (times := timestamps(frame)) is not None and times.notna().any():
            span = f" Its votes run from {times.min():%Y-%m-%d} to {times.max():%Y-%m-%d}."
        parameters = " and ".join(dict(self.columns()))
        return f"No row of {source} is selected by {parameters} ({counts}).{span}"


def _reason(name: str) -> str:
    return f"{name} not selected"


def _matches(column: pd.Series, name: str, values: Iterable[str]) -> np.ndarray:
    typed = pa.array(list(values), pa.large_string())
    if column.name == as_digest(name):
        return column.astype("Int64").isin(codes.digests(typed)).to_numpy(bool)
    wanted = {_comparable(value) for value in typed.to_pylist()}
    if column.name in codes.CODED and (secret := user_secret()):  # the user knows a voter's name, and may know the code
        wanted |= {str(code) for code in codes.keyed(typed, name, secret).dropna()}
    places, written = distinct(column, name)
    return np.array([_comparable(value) in wanted for value in written], bool)[places]


def _comparable(value: str) -> str:
    """One spelling for `True` and `true`, and for `2` and `2.0`, which depend on the format of the file."""
    return re.sub(r"^(-?\d+)\.0+$", r"\1", normalised_name(value).strip().casefold())


def _contents(column: pd.Series, name: str) -> str:
    """What a column holds, without any value that could be a prompt."""
    if column.name == as_digest(name):
        return "has no such text"
    if column.name in codes.CODED:
        return "holds codes, and none stands for that. Select it from the raw votes, or prepare them with `by`"
    counts = labels.as_labels(column, name).value_counts()
    is_public = header_key(name) in map(header_key, (*REQUIRED, "week", "month"))
    shown = [
        label for label, n in counts.items() if is_public or (n >= labels.MIN_ROWS and labels.is_short(str(label)))
    ]
    hidden = [f"{len(counts) - len(shown):,} rare or long values"] if len(shown) < len(counts) else []
    return f"holds {listed([*(quoted(str(label)) for label in shown), *hidden], 12) or 'nothing'}"
