"""Writing a file so that a kill, a full disk or a slip of the hand loses nothing."""

import uuid
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from stylevote.errors import OutputError


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """Yield a scratch path, which takes the place of `target` once the block has ended well."""
    scratch = target.with_name(f".{target.name}.{uuid.uuid4().hex}.part")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield scratch
            scratch.replace(target)
        finally:
            scratch.unlink(missing_ok=True)
    except OSError as error:
        raise OutputError(f"Cannot write {target}: {error.strerror or error}.") from error


def refuse_overwrite(target: Path, inputs: Iterable[Path], is_ours: Callable[[Path], bool]) -> None:
    """Stop if `target` is an input, lies in an input folder, or holds something that stylevote did not write."""
    for given in inputs:
        if given.exists() and target.resolve().is_relative_to(given.resolve()):
            raise OutputError(f"Will not write {target}: that would change the input {given}. Choose another path.")
    if target.exists() and not is_ours(target):
        raise OutputError(f"Will not replace {target}: stylevote did not write it. Choose another path.")
