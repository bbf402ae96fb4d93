"""Lists of names in a sentence."""

from collections.abc import Iterable


def listing(items: Iterable[object], last: str = "and", most: int | None = None) -> str:
    """As in "a, b and c". With `most`, a longer list ends in "and 5 more"."""
    names = list(map(str, items)) or ["none"]
    if most and len(names) > most + 1:
        names[most:] = [f"{len(names) - most:,} more"]
    return f"{', '.join(names[:-1])} {last} {names[-1]}" if len(names) > 1 else names[0]


def listed(items: Iterable[object], most: int = 8) -> str:
    """For values in a message, where "and" could be taken for a part of one: "a, b, c", or "a, b and 5 more"."""
    names = list(map(str, items))
    return listing(names, most=most) if len(names) > most + 1 else ", ".join(names)


def some(items: Iterable[object]) -> str:
    return listing(items, most=6)
