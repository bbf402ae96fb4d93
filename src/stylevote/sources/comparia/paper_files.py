"""Where the authors' public files are: downloaded at a pinned commit, or in a folder."""

from pathlib import Path

from stylevote.cache import cache_dir
from stylevote.errors import InputError

REPOSITORY = "simonaszilinskas/style-control-analysis"
COMMIT = "76090cdbe0ae28f5ec5872475b235238fabb1a66"
BASE_URL = f"https://raw.githubusercontent.com/{REPOSITORY}/{COMMIT}/"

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
    return {name: _download(name) for name in CHECKSUMS} if source == "paper" else files_in(Path(source).expanduser())


def is_folder(path: Path) -> bool:
    return BATTLES in files_in(path)


def files_in(folder: Path) -> dict[str, Path]:
    """The authors' files that a folder holds, laid out as in their repository or side by side."""
    places = ((name, place) for name in CHECKSUMS for place in (folder / Path(name).name, folder / name))
    return {name: place for name, place in places if place.is_file()}


def _download(name: str) -> Path:
    """The cached file, fetched first if it is absent or damaged."""
    import pooch
    import requests

    pooch.get_logger().setLevel("WARNING")
    folder = cache_dir() / "paper" / COMMIT
    try:
        return Path(pooch.retrieve(BASE_URL + name, CHECKSUMS[name], fname=name, path=folder, progressbar=True))
    except requests.RequestException as error:
        status = getattr(error.response, "status_code", None)
        cause = f"the server answered {status}" if status else f"the network failed ({type(error).__name__})"
    except OSError as error:
        cause = f"cannot write in {folder} ({error.strerror})"
    except ValueError:
        cause = "its SHA-256 checksum is not the one that the authors published"
    raise InputError(
        f"Cannot download {name}: {cause}. To work from a folder, clone https://github.com/{REPOSITORY} "
        f"at commit {COMMIT[:7]} and give that folder as the source."
    )
