"""What a book calls itself. On a user's own votes, it takes the words under `own_votes` in `_config.yml`."""

import html
from pathlib import Path
from typing import Any

import yaml

from stylevote.errors import InputError
from stylevote.provenance import Provenance


def read_settings(manuscript: Path) -> dict[str, Any]:
    file = manuscript / "_config.yml"
    try:
        return dict(yaml.safe_load(file.read_bytes()))
    except (yaml.YAMLError, TypeError, ValueError) as error:
        raise InputError(f"Cannot read {file}: {' '.join(str(error).split())}") from None


def retitle(settings: dict[str, Any], toc: dict[str, Any], votes: Provenance) -> None:
    """Change the title in `settings` and the captions in `toc`, in place."""
    if votes.kind in ("demo", "paper", "comparia") or not (words := settings.get("own_votes")):
        return
    try:
        for part in toc["parts"]:
            if caption := words.get("captions", {}).get(part.get("caption")):
                part["caption"] = caption.replace("{name}", votes.name)
        if title := words.get("title"):
            settings["title"] = title.replace("{name}", votes.name)
            # The theme escapes the title in a browser's tab, but not in the sidebar.
            theme = settings["sphinx"]["config"].setdefault("html_theme_options", {})
            theme.setdefault("logo", {})["text"] = html.escape(settings["title"])
    except AttributeError:
        raise InputError("In _config.yml, `own_votes` takes a `title`, and `captions` as `old: new` lines.") from None
