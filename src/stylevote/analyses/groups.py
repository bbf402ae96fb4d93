"""Which groups the votes fall into, and which group each is compared with."""

import re
from collections.abc import Iterable

import pandas as pd

from stylevote.errors import ParameterError
from stylevote.features import as_name
from stylevote.listing import some
from stylevote.provenance import Provenance

_PERIODS = ("week", "month")
_NUMBERED = re.compile(r"\d{4}\D|\D*\d+$")  # labels whose order is certain, such as 2025-W07 and week 7
_PEOPLE = ("human", "humans", "people")


def grouped(battles: pd.DataFrame, by: str) -> pd.DataFrame:
    """The battles, with their labels as text in `group`. `by` is a column, or the name that was given to `load`."""
    if "group" in battles and Provenance.of(battles).by == as_name(by):
        return battles
    if by not in battles:
        raise ParameterError(f"The battles have no column {by!r}. Give by={by!r} to `load` too, so that it is kept.")
    return battles.assign(group=battles[by].astype("str"))


def references(groups: Iterable[str], by: str, reference: str | None) -> dict[str, str | None]:
    """Each group, in the order to show them, and its reference. `groups` are those that have a fit, largest first.

    By default a week or a month is compared with the one before it, and any other group with `human`, or the largest.
    """
    found = list(groups)
    if reference is not None and reference not in found:
        raise ParameterError(f"The reference {reference!r} is not among the groups that have a fit: {some(found)}.")
    periods = sorted(filter(_NUMBERED.match, found), key=lambda label: list(map(int, re.findall(r"\d+", label))))
    if reference is None and as_name(by) in _PERIODS and periods:
        return dict(zip(periods, [None, *periods], strict=False)) | {x: None for x in found if x not in periods}
    reference = reference or next((group for group in found if group.casefold() in _PEOPLE), found[0])
    return {reference: None} | {group: reference for group in sorted(found) if group != reference}
