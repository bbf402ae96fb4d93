"""Where the authors' public files are: downloaded at a pinned commit, or in a folder."""

import hashlib
from collections.abc import Iterator
from pathlib import Path

from stylevote.cache import cache_dir, file_digest
from stylevote.console import say, with_progress
from stylevote.errors import InputError
from stylevote.output import replacing

REPOSITORY = "simonaszilinskas/style-control-analysis"
COMMIT = "76090cdbe0ae28f5ec5872475b235238fabb1a66"
# A rewritten history can lose a commit. The later ones list the same files, and the checksums vouch for any copy.
REVISIONS = (COMMIT, "0b1d7dccb6dc0579e58bac9d20b2885a9a595f23", "main")
BASE_URL = f"https://raw.githubusercontent.com/{REPOSITORY}"
_MEGABYTES = 29  # of all the files
_PATIENCE = 60  # seconds of silence from the server

BATTLES = "data/fr_battles.parquet"
SCORES = "results/external_leaderboard_results.json"
CHECKSUMS = {
    BATTLES: "83071d14e4335c7e047677f2767205454ff3981be1999f9cf62c67f388bb6cd1",
    "data/mattr_alt.parquet": "bd418b4e2fae34c375d2d4a741b8209096b9274f05898c84980c4292ea61d160",
    "data/timestamps.parquet": "836e902b3005f0295d8ba9b1b5991f60d6eb9cc76665138391961a813b440a0c",
    "data/battle_tasks.parquet": "d7bf11d807176fb7df1c9680a77f4db4df7185b04eee96470d52acf65c835e2b",
    "results/core_results.json": "b73b8329eaa3fdc4624b0869d3e86ed42a68fd96a4a401f57d522a28336a8d10",
    SCORES: "a67298b00ebfdce4ffcce7a90bb504af6034af647eed577e88ae8be56b7531ec",
}


def locate(source: str) -> dict[str, Path]:
    """The files of the source `paper`, or of a folder, by their names in the authors' repository."""
    return _downloaded() if source == "paper" else files_in(Path(source).expanduser())


def checksum(file: Path) -> str:
    """The SHA-256 of a file as the authors wrote it. On Windows, git checks their JSON out with other line endings."""
    if file.suffix != ".json":
        return file_digest(file)
    return hashlib.sha256(file.read_bytes().replace(b"\r\n", b"\n")).hexdigest()


def is_folder(path: Path) -> bool:
    return BATTLES in files_in(path)


def files_in(folder: Path) -> dict[str, Path]:
    """The authors' files that a folder holds, laid out as in their repository or side by side."""
    places = ((name, place) for name in CHECKSUMS for place in (folder / Path(name).name, folder / name))
    return {name: place for name, place in places if place.is_file()}


def _downloaded() -> dict[str, Path]:
    """The cached files. Any that is absent or damaged is fetched first."""
    folder = cache_dir() / "paper" / COMMIT
    files = {name: folder / name for name in CHECKSUMS}
    if wanted := [name for name, file in files.items() if not file.is_file() or checksum(file) != CHECKSUMS[name]]:
        say(f"Downloading the paper's data from github.com/{REPOSITORY}: {_MEGABYTES} MB, once.")
        sizes = (size for name in wanted for size in _download(name, files[name]))
        for _ in with_progress(sizes, _MEGABYTES, "Megabytes downloaded", lambda size: size / 1e6):
            pass
        say("The checksums are those that the authors published.")
    return files


def _download(name: str, target: Path) -> Iterator[int]:
    """Write the file if its checksum is right, and yield the size of each piece as it comes."""
    with replacing(target) as scratch:
        with scratch.open("wb") as file:
            yield from map(file.write, _pieces(name))
        if file_digest(scratch) != CHECKSUMS[name]:
            raise _failure(name, "its SHA-256 checksum is not the one that the authors published")


def _pieces(name: str) -> Iterator[bytes]:
    """The file at the first revision that has it."""
    import requests

    try:
        for revision in REVISIONS:
            with requests.get(f"{BASE_URL}/{revision}/{name}", stream=True, timeout=_PATIENCE) as response:
                if response.ok:
                    yield from response.iter_content(2**16)
                    return
            if response.status_code != requests.codes.not_found:
                break
    except requests.RequestException as error:
        raise _failure(name, f"the network failed ({type(error).__name__})") from error
    raise _failure(name, f"the server answered {response.status_code}")


def _failure(name: str, cause: str) -> InputError:
    return InputError(
        f"Cannot download {name}: {cause}. To work from a folder, clone https://github.com/{REPOSITORY} "
        f"at commit {COMMIT[:7]} and give that folder as the source."
    )
