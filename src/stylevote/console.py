"""Text on its way to a terminal."""

import re
import sys
import time
from collections.abc import Callable, Iterable, Iterator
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


def with_progress(
    results: Iterable[T], total: int, label: str, size: Callable[[T], float] = lambda _: 1
) -> Iterator[T]:
    """Yield the results, and show on standard error how much of the `total` has come. Each counts for its `size`.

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
            task = bar.add_task(label, total=total)
            for result in results:
                yield result
                bar.advance(task, size(result))
    else:
        last_line, done, shown = time.monotonic(), 0.0, 0
        for result in results:
            done += size(result)
            if round(done) > shown and (round(done) == total or time.monotonic() - last_line >= LOG_SECONDS):
                last_line, shown = time.monotonic(), round(done)
                say(f"{label}: {shown}/{total}")
            yield result
