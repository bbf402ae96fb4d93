"""`hf://` addresses, opened through `datasets`, which keeps the download in its own cache."""

import os
import re
from typing import Any

from stylevote.errors import InputError

_ADDRESS = re.compile(r"hf://datasets/(?P<repository>[\w.-]+/[\w.-]+)(?:@(?P<revision>[^/]+))?(?:/(?P<files>.*))?")
_FILE_OR_PATTERN = re.compile(r"[*?\[]|\.[A-Za-z]\w*$")
_JOINABLE_SPLITS = {"train", "validation", "test"}


def open_dataset(address: str) -> Any:
    """One `datasets.Dataset` with all the rows at the address."""
    found = _ADDRESS.fullmatch(address)
    if not found:
        raise InputError(f"Cannot read {address}: write it as hf://datasets/owner/name[@revision][/files].")
    os.environ.setdefault("HF_UPDATE_DOWNLOAD_COUNTS", "0")
    import datasets

    repository = found["repository"]
    if os.path.exists(repository):  # noqa: PTH110
        raise InputError(f"The local folder {repository} hides {address}. Give it as the source, or run elsewhere.")
    files = (found["files"] or "").strip("/")
    part = {"data_dir": files} if files and not _FILE_OR_PATTERN.search(files) else {"data_files": files or None}
    try:
        splits = datasets.load_dataset(repository, revision=found["revision"], **part)
    except datasets.exceptions.DatasetNotFoundError as error:
        raise InputError(
            f"Cannot open {address}. Check its name and revision. If it is private or gated, log in with"
            f" `hf auth login` and accept its terms at https://huggingface.co/datasets/{repository}."
        ) from error
    except Exception as error:  # `datasets` lets through the errors of its transports and its readers
        raise InputError(
            f"Cannot open {address}: {' '.join(str(error).split())[:200] or type(error).__name__}"
        ) from error
    return as_one_dataset(splits, address)


def as_one_dataset(data: Any, where: str) -> Any:
    """A Dataset as it is, or the splits of a DatasetDict end to end if they are train, validation and test."""
    import datasets

    if isinstance(data, datasets.Dataset):
        return data
    if not isinstance(data, datasets.DatasetDict):
        raise InputError(f"Cannot read a {type(data).__name__}: give a path, a pandas DataFrame or a datasets.Dataset.")
    if len(data) > 1 and not set(data) <= _JOINABLE_SPLITS:
        raise InputError(
            f"{where} has the splits {', '.join(data)}, which may be different kinds of votes."
            " Choose one, by ending the address with its files, such as /data/human-*."
        )
    return datasets.concatenate_datasets(list(data.values()))
