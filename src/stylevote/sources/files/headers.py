"""Which of a table's columns are read, and under which names."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple, Self

from stylevote.console import quoted
from stylevote.errors import InputError, ParameterError
from stylevote.features import as_name
from stylevote.listing import listed
from stylevote.provenance import Provenance

IGNORE = "ignore"
TITLE_ROWS = 50  # the header must be among this many first rows
_SIDED = re.compile(r"(.+)_[ab]")
_INDEX = re.compile(r"(unnamed\d+|indexlevel\d+)?")  # what pandas leaves of a frame's index


class Picked(NamedTuple):
    """What becomes of a table's columns."""

    positions: dict[str, int]  # our name for each column that is read -> its place among the table's
    headers: dict[str, str]  # our name -> its header as written
    unread: tuple[str, ...]  # the other headers, unless the user asked to ignore them
    mapped: frozenset[str]  # those of our names that the user gave to a column


@dataclass(frozen=True)
class Header:
    """The columns of one kind of table. Case, spaces and punctuation in a header never matter."""

    needs: tuple[tuple[str, ...], ...]  # a table must have all the columns of one of these sets
    known: tuple[str, ...]  # the columns that are read
    advice: str  # follows the message about a missing column
    aliases: Mapping[str, str] = field(default_factory=dict)  # other header -> our name, in order of preference
    renames: Mapping[str, str] = field(default_factory=dict)  # the user's parameter `columns`
    pairs: tuple[str, ...] = ()  # names that need both `_a` and `_b`. If there are any, unknown pairs are read too
    bulky: tuple[str, ...] = ()  # columns of long text. A table that has one is read in small batches
    texts: tuple[str, ...] = ()  # columns of prompts and answers
    carried: tuple[str, ...] = ()  # columns that the user selects or groups by, read as written beside any other role
    labels: tuple[str, ...] = ()  # a battle table's columns of labels, read as written and in no other role

    def of_table(self, provenance: Provenance | None) -> Self:
        """The same for a battle table, which need not name models, and whose own columns are no longer as written."""
        if provenance is None:
            return self
        others = tuple(name for name in self.carried if header_key(name) not in self._known_by_key)
        return replace(self, needs=(*self.needs, ("winner",)), carried=others, labels=provenance.labels)

    def pick(self, names: Sequence[object], where: str) -> Picked:
        ours = self._translate(names, where)
        if not self._is_complete(ours):
            nearest = max(self.needs, key=lambda needed: len(set(needed) & set(ours)))
            absent = " or ".join(name for name in nearest if name not in ours)
            raise InputError(f"{where} has no column {absent}. It has {self._shown(names)}. {self.advice}")
        positions: dict[str, int] = {}
        for position, name in enumerate(ours):
            if self._is_read(name, ours, where) and positions.setdefault(name, position) != position:
                both = f"{quoted(str(names[positions[name]]))} and {quoted(str(names[position]))}"
                raise InputError(f"{where} has two columns for {name}: {both}. Remove or rename one.")
        positions |= self._carried_positions(names, ours)
        others = (name for at, name in enumerate(names) if at not in positions.values() and ours[at] != IGNORE)
        unread = tuple(str(name) for name in others if not _INDEX.fullmatch(header_key(name)))
        renamed = self._their_names_to_ours(list(map(header_key, names)), where)
        mapped = frozenset(map(self._our_name, renamed.values()))
        return Picked(positions, {name: str(names[at]) for name, at in positions.items()}, unread, mapped)

    def is_bulky(self, names: Iterable[str]) -> bool:
        return not set(self.bulky).isdisjoint(names)

    def find_row(self, rows: Sequence[Sequence[object]]) -> int:
        """Which of the rows that open a file is the header: the first that comes closest to one."""
        return max(range(len(rows)), key=lambda row: self.likeness(rows[row]))

    def likeness(self, names: Sequence[object]) -> tuple[int, int]:
        """How much a row looks like a header: its number of expected names, then its number of cells, up to three."""
        keys = {header_key(name) for name in names}
        return len(keys & self._expected), min(len(keys - {""}), 3)

    def _is_complete(self, ours: Sequence[str]) -> bool:
        return any(set(needed) <= set(ours) for needed in self.needs)

    def _carried_positions(self, names: Sequence[object], ours: Sequence[str]) -> dict[str, int]:
        """A column is found by its header, or else by our name for it."""
        keys, found = [*map(header_key, names), *map(header_key, ours)], {}
        for name in (name for name in (*self.labels, *self.carried) if header_key(name) in keys):
            at = keys.index(header_key(name)) % len(names)
            meanings = (ours[at], self._our_name(names[at]), self.aliases.get(as_name(names[at])))
            found[as_written(name) if set(self.texts).isdisjoint(meanings) else as_digest(name)] = at
        return found

    def _shown(self, names: Sequence[object]) -> str:
        """Headers for a message. A row that hardly looks like any may be a vote, so its sentences are not shown."""
        is_header = self.likeness(names)[0] > 1
        texts = (str(name).strip() for name in names)
        shown = (quoted(text) if is_header or (len(text) < 30 and len(text.split()) < 3) else "…" for text in texts)
        return listed(shown, 20) or "none"

    @cached_property
    def _expected(self) -> set[str]:
        return set(map(header_key, (*self.known, *self.aliases, *self.renames, *self.renames.values()))) - {""}

    @cached_property
    def _known_by_key(self) -> dict[str, str]:
        return {header_key(name): name for name in self.known}

    def _translate(self, names: Sequence[object], where: str) -> list[str]:
        keys = [header_key(name) for name in names]
        renamed = self._their_names_to_ours(keys, where)
        taken = set(map(self._our_name, renamed.values()))
        ours = [self._our_name(renamed.get(key, name)) for key, name in zip(keys, names, strict=True)]
        # A column that was given a name displaces the one that already had it.
        ours = [IGNORE if name in taken and key not in renamed else name for key, name in zip(keys, ours, strict=True)]
        labels = set(map(header_key, self.labels))
        ours = [IGNORE if key in labels else name for key, name in zip(keys, ours, strict=True)]
        for alias, name in self.aliases.items():
            is_free = header_key(alias) in keys and header_key(alias) not in {*renamed, *labels}
            # A header such as `p_a` is half of a feature, unless the table has no other vote.
            if is_free and name not in ours and not (_SIDED.fullmatch(alias) and self._is_complete(ours)):
                ours[keys.index(header_key(alias))] = name
        return ours

    def _their_names_to_ours(self, keys: Sequence[str], where: str) -> dict[str, str]:
        """`renames` from the user's headers to ours, whichever way round each was typed."""
        oriented = {}
        for pair in self.renames.items():
            for theirs, ours in sorted((pair, pair[::-1]), key=lambda way: not self._is_ours(way[1])):
                if header_key(theirs) in keys and self._can_mean(self._our_name(ours)):
                    oriented[header_key(theirs)] = ours
                    break
            else:
                raise ParameterError(
                    f"Parameter columns cannot map {pair[0]!r} to {pair[1]!r}: one must be a header of {where}, and the"
                    " other a name that is read, such as model_a, winner, response_a, voter, latency_a or ignore."
                )
        return oriented

    def _our_name(self, name: object) -> str:
        return self._known_by_key.get(header_key(name)) or as_name(name)

    def _can_mean(self, name: str) -> bool:
        return self._is_ours(name) or bool(_SIDED.fullmatch(name))

    def _is_ours(self, name: str) -> bool:
        return self._our_name(name) in (*self.known, IGNORE)

    def _is_read(self, name: str, ours: Sequence[str], where: str) -> bool:
        sided = _SIDED.fullmatch(name)
        if not (self.pairs and sided) or (name in self.known and sided[1] not in self.pairs):
            return name in self.known
        absent = [other for other in (f"{sided[1]}_a", f"{sided[1]}_b") if other not in ours]
        if absent and sided[1] in self.pairs:
            raise InputError(f"{where} has the column {name} but no {absent[0]}. {self.advice}")
        return not absent and sided[1] != "full_conversation"  # it holds other models' answers


def as_written(name: str) -> str:
    """The working column that holds a column's values as the input has them. No header can clash with it."""
    return f"{header_key(name)} as written"


def as_digest(name: str) -> str:
    """The same for a column of prompts or answers, of which only digests go further."""
    return f"{header_key(name)} as digest"


def is_carried(column: str) -> bool:
    return column.endswith((as_written(""), as_digest("")))


def header_key(name: object) -> str:
    return as_name(name).replace("_", "")
