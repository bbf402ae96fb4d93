"""Text on its way to a terminal."""

import re
import sys
import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")

LOG_SECONDS = 15  # between lines of progress, where they cannot be redrawn

# Control characters, line separators, and the marks that reverse the direction of what follows.
_ACTIVE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """One line in which whatever a terminal would act on is spelt out, as in `\\x1b`."""
    return _ACTIVE.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def quoted(value: str) -> str:
    """A user's value, short enough for a one-line message."""
    return repr(value if len(value) <= 60 else value[:60] + "…")


def say(message: str) -> None:
    """Tell the user something that is not a result."""
    sys.stderr.write(f"{printable(message)}\n")


def with_progress(results: Iterable[T], total: int, label: str) -> Iterator[T]:
    """Yield the `total` results, and show on standard error how many have come.

    A terminal gets a bar that disappears at the end, and a log gets a few plain lines. A notebook gets nothing, because
    its output becomes a page of the book.
    """
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

    console = Console(stderr=True)
    if total < 2 or console.is_jupyter:
        yield from results
    elif sys.stderr.isatty() and console.is_interactive:
        columns = (label, BarColumn(), MofNCompleteColumn(), TimeRemainingColumn())
        with Progress(*columns, console=console, transient=True, redirect_stdout=False) as bar:
            yield from bar.track(results, total)
    else:
        last_line = time.monotonic()
        for done, result in enumerate(results, 1):
            if done == total or time.monotonic() - last_line >= LOG_SECONDS:
                say(f"{label}: {done}/{total}")
                last_line = time.monotonic()
            yield result
