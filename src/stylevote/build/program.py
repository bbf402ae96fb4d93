"""A key that changes with the installed code."""

import sys
from functools import cache

from stylevote.build.manuscript import tree_key
from stylevote.cache import digest, installed_libraries
from stylevote.resources import DATA, PACKAGE


@cache
def program_key() -> str:
    """The package, its data and every installed library, since a page can depend on any of them."""
    parts = sorted(path.name for path in PACKAGE.iterdir() if path.name != "bundled")
    return digest([tree_key(PACKAGE, parts), tree_key(DATA, ["."]), installed_libraries(), sys.version])
