"""The book's table of contents, `_toc.yml`. Pages are named as there: by their path, with no ending."""

from collections.abc import Set
from pathlib import Path
from typing import Any

import yaml

from stylevote.errors import InputError


def listed_pages(manuscript: Path) -> list[str]:
    return _read(manuscript)[1]


def cut_down(manuscript: Path, present: Set[str]) -> tuple[dict[str, Any], set[str]]:
    """The table of contents with only the pages that are present, and the pages that it lost.

    The book opens on the first of its notebooks.
    """
    toc, listed = _read(manuscript)
    kept = [page for page in listed if page in present]
    toc["root"] = next((page for page in kept if page.startswith("notebooks/")), kept[0])
    for part in toc["parts"]:
        part["chapters"] = [chapter for chapter in part["chapters"] if chapter["file"] in present - {toc["root"]}]
    toc["parts"] = [part for part in toc["parts"] if part["chapters"]]
    return toc, set(listed) - present


def _read(manuscript: Path) -> tuple[dict[str, Any], list[str]]:
    file = manuscript / "_toc.yml"
    try:
        toc = yaml.safe_load(file.read_bytes())
        chapters = [chapter for part in toc["parts"] for chapter in part["chapters"]]
        for chapter in chapters:
            chapter["file"] = chapter["file"].removesuffix(".py").removesuffix(".ipynb").removesuffix(".md")
        return toc, [toc["root"], *(chapter["file"] for chapter in chapters)]
    except (yaml.YAMLError, AttributeError, KeyError, TypeError) as error:
        cause = " ".join(str(error).split())
        raise InputError(f"{file} needs a root, and parts whose chapters each name a file: {cause}") from None
