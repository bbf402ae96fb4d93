"""Downloading the gated Compar:IA release, or another of its layout, from the Hugging Face Hub."""

from pathlib import Path

from stylevote.errors import InputError, ParameterError
from stylevote.parameters import Parameters

REPOSITORY = "ministere-culture/comparia-fr-arena"
REVISION = "8cd6488c5d0c3b8dfcb9339d11ae9624c84359be"


def address(parameters: Parameters) -> tuple[str, str]:
    """The repository and the revision."""
    repository = parameters.repository or REPOSITORY
    return repository, parameters.revision or (REVISION if repository == REPOSITORY else "main")


def is_pinned(parameters: Parameters) -> bool:
    """Whether the parameters name the very revision that the paper used."""
    return address(parameters) == (REPOSITORY, REVISION)


def download(parameters: Parameters) -> list[Path]:
    """The release in the Hub's own cache: the Parquet file named after the repository, or else all of them."""
    import huggingface_hub as hub
    from huggingface_hub import errors

    repository, revision = address(parameters)

    def fetch(name: str) -> Path:
        return Path(hub.hf_hub_download(repository, name, repo_type="dataset", revision=revision))

    try:
        try:
            return [fetch(f"{repository.rpartition('/')[2]}.parquet")]
        except errors.RemoteEntryNotFoundError:
            names = hub.list_repo_files(repository, repo_type="dataset", revision=revision)
            found = [fetch(name) for name in sorted(names) if name.endswith(".parquet")]
    except errors.HFValidationError as error:
        raise ParameterError(f"Parameter repository cannot be {repository!r}: write it as owner/name.") from error
    except Exception as error:  # the Hub's library lets through the errors of whichever transport it uses
        raise InputError(f"Cannot download {repository}: {_cause(error, repository, revision)}") from error
    if not found:
        raise InputError(f"{repository} has no Parquet file at revision {revision}.")
    return found


def _cause(error: BaseException, repository: str, revision: str) -> str:
    from huggingface_hub import errors

    if isinstance(error, errors.LocalEntryNotFoundError) and error.__cause__:
        error = error.__cause__
    page = f"https://huggingface.co/datasets/{repository}"
    status = error.response.status_code if isinstance(error, errors.HfHubHTTPError) else None
    # To a visitor who is not logged in, the Hub answers 401 for a name that does not exist, as for a private one.
    if isinstance(error, errors.RepositoryNotFoundError) and not isinstance(error, errors.GatedRepoError):
        return "the Hub has no such data set. Check the parameter `repository`. If it is private, run `hf auth login`."
    if status == 401:
        return "you are not logged in to Hugging Face, or your token has expired. Log in with `hf auth login`."
    if isinstance(error, errors.GatedRepoError):
        return f"your account has no access yet. Accept the terms at {page}, then run again."
    if status == 403:
        return f"your token may not read it. Accept the terms at {page}, and let the token read gated repositories."
    if isinstance(error, errors.RevisionNotFoundError):
        return f"it has no revision {revision!r}."
    fault = f"the Hub answered {status}" if status else getattr(error, "strerror", None) or type(error).__name__
    return f"the transfer failed ({fault}). Run again, or give a local copy of the file as the source."
