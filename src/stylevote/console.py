"""Text on its way to a terminal."""

import re
import sys

# Control characters, line separators, and the marks that reverse the direction of what follows.
_ACTIVE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """One line in which whatever a terminal would act on is spelt out, as in `\\x1b`."""
    return _ACTIVE.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def say(message: str) -> None:
    """Tell the user something that is not a result."""
    sys.stderr.write(f"{printable(message)}\n")
