"""What the book adds to Sphinx. Each module is an extension of its own, and `_config.yml` names only this one."""

from sphinx.application import Sphinx

_PARTS = ("unstaged", "exhibits", "citations", "offline", "rebuilds")


def setup(app: Sphinx) -> None:
    for part in _PARTS:
        app.setup_extension(f"{__name__}.{part}")
