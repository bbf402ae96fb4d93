"""The user's secret, which keys the codes of voters and prompts. It is not in the cache, which is safe to delete."""

import os
import secrets
from contextlib import suppress
from pathlib import Path

from filelock import FileLock
from platformdirs import user_config_path

from stylevote.cache import digest
from stylevote.errors import OutputError
from stylevote.output import replacing

_BYTES = 32


def user_secret() -> bytes | None:
    """The secret, made at random on first use. None if it can be neither read nor stored."""
    path = Path(os.environ.get("STYLEVOTE_CONFIG") or user_config_path("stylevote")) / "secret"
    with suppress(OSError, OutputError):
        if not _is_whole(path):
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with FileLock(path.with_suffix(".lock")):
                if not _is_whole(path):  # unless another process has just made it
                    with replacing(path) as scratch:
                        scratch.touch(mode=0o600)
                        scratch.write_text(secrets.token_hex(_BYTES), encoding="ascii")
        return path.read_bytes()[: 2 * _BYTES]
    return None


def key_name(secret: bytes | None) -> str | None:
    """What a table records of the secret: enough to tell two secrets apart, and no more."""
    return digest(secret.hex())[:16] if secret else None


def _is_whole(path: Path) -> bool:
    return path.exists() and path.stat().st_size >= 2 * _BYTES
