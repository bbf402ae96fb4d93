"""Which of a folder's files hold its votes."""

import re
from collections.abc import Mapping
from pathlib import Path

from stylevote.errors import InputError
from stylevote.listing import listed
from stylevote.sources.files.decoding import text_blocks
from stylevote.sources.files.delimited import find_header
from stylevote.sources.files.headers import Header
from stylevote.sources.files.paths import format_of

_SAMPLE = re.compile(r"[_.-]samples?$")
_BESIDE_ANNOTATIONS = ("model_outputs", "reference_outputs", "leaderboard")  # the other files that AlpacaEval writes


def choose_shards(files: Mapping[str, Path], folder: str, header: Header) -> tuple[dict[str, Path], list[str]]:
    """The files to read, and a note for each kind that is passed over."""
    stems = {name: _stem(name) for name in files}
    samples = [name for name, stem in stems.items() if _SAMPLE.search(stem) and _SAMPLE.sub("", stem) in stems.values()]
    # A release that comes with samples may also come in a second format.
    released = {_SAMPLE.sub("", stems[name]) for name in samples}
    released &= {stem for name, stem in stems.items() if format_of(files[name]) == "parquet"}
    is_annotated = any(Path(stem).name == "annotations" for stem in stems.values())
    passed_over = {
        "AlpacaEval's other files": [
            name for name, stem in stems.items() if is_annotated and Path(stem).name in _BESIDE_ANNOTATIONS
        ],
        "samples or copies of another file": samples
        + [name for name, stem in stems.items() if stem in released and format_of(files[name]) != "parquet"],
        "text with no header of votes": [name for name, path in files.items() if _is_prose(path, name, header)],
    }
    chosen = {name: path for name, path in files.items() if not any(name in names for names in passed_over.values())}
    if not chosen:
        raise InputError(f"The folder {folder} holds no table of votes, only {listed(files)}.")
    by_stem: dict[str, str] = {}
    for name in chosen:
        if (twin := by_stem.setdefault(stems[name], name)) != name:
            raise InputError(f"{folder} holds both {twin} and {name}, which may be the same votes. Give one of them.")
    return chosen, [f"Files not read, as {kind}: {listed(names)}." for kind, names in passed_over.items() if names]


def _stem(name: str) -> str:
    return re.sub(r"(?i)\.\w+(\.gz)?$", "", name)


def _is_prose(path: Path, where: str, header: Header) -> bool:
    """Whether this is a `.txt` file, such as a licence, that names fewer than two columns."""
    if not re.search(r"(?i)\.txt(\.gz)?$", where):
        return False
    text = next(text_blocks(path, where)).text
    return header.likeness(find_header(text, header).names)[0] < 2
