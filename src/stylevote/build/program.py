"""A key that changes with the installed code."""

import sys
from functools import cache
from pathlib import Path

from stylevote.build.manuscript import tree_key
from stylevote.cache import digest
from stylevote.resources import DATA, PACKAGE


@cache
def program_key() -> str:
    """The package, its data and every installed library, since a page can depend on any of them."""
    parts = sorted(path.name for path in PACKAGE.iterdir() if path.name != "bundled")
    # A library's folder of metadata is named after its version, which is far quicker to list than to read.
    libraries = sorted({info.name for folder in sys.path for info in Path(folder).glob("*.*-info")})
    return digest([tree_key(PACKAGE, parts), tree_key(DATA, ["."]), libraries, sys.version])
