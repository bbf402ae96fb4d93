"""Any input -> the battle table. Heavy libraries are imported only once there is something to read."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

from stylevote.cache import digest
from stylevote.errors import OutputError, ParameterError
from stylevote.features import Method
from stylevote.output import refuse_overwrite
from stylevote.parameters import READING, Parameters
from stylevote.provenance import Provenance
from stylevote.sources.origin import Origin, format_of, source_name

if TYPE_CHECKING:
    import pandas as pd

__all__ = [
    "fingerprint",
    "input_paths",
    "load",
    "load_benchmarks",
    "load_with",
    "prepare",
    "release_memory",
    "simulate",
    "source_name",
]


def load(source: Any = "demo", method: Method | None = None, **reading: Any) -> "pd.DataFrame":
    """The battle table of `source`: a built-in name, a path, an `hf://` address, a DataFrame or a Dataset.

    `method=None` takes the source's default. `reading` holds parameters such as `columns`, `labels` or `mattr_window`.
    """
    named = isinstance(source, str | os.PathLike)
    parameters = Parameters.parse({"method": method, **reading} | ({"source": source} if named else {}))
    for name in reading:
        if name not in READING:
            raise ParameterError(f"Parameter {name} cannot act on reading. These can: {', '.join(READING[1:])}.")
    if named:
        return load_with(parameters)
    from stylevote.sources.loading import from_memory

    return from_memory(source, parameters)


def load_with(parameters: Parameters) -> "pd.DataFrame":
    origin = Origin.of(parameters.source)
    from stylevote.sources.loading import from_origin

    battles = from_origin(origin, lambda: _key(origin, parameters), parameters)
    release_memory()
    return battles


def release_memory() -> None:
    """Arrow keeps what it has freed, which after reading a large table is as much again."""
    import pyarrow

    pyarrow.default_memory_pool().release_unused()


def fingerprint(parameters: Parameters) -> str:
    """A key that changes with the input's content and with the reading parameters that act on it."""
    return _key(Origin.of(parameters.source), parameters)


def input_paths(parameters: Parameters) -> list[Path]:
    """The files and folders that a run reads, and so must not write over. A built-in name is not a path."""
    source = parameters.source if Origin.of(parameters.source).files else None
    return [Path(given).expanduser() for given in (source, parameters.benchmarks) if given]


def prepare(parameters: Parameters, out: Path) -> "pd.DataFrame":
    """Write the battle table to `out`, as Parquet that is a source itself, and return it."""
    from stylevote.sources import stored

    refuse_overwrite(out, input_paths(parameters), stored.is_ours)
    if format_of(out) != "parquet":
        raise OutputError(f"Will not write {out}: a battle table is Parquet, so its name must end in .parquet.")
    battles = load_with(parameters)
    stored.write(battles, out)
    return battles


def simulate(parameters: Parameters, out: Path) -> None:
    """Write the demo's turn rows to `out`."""
    from stylevote.sources import demo

    demo.simulate(parameters, out)


def load_benchmarks(parameters: Parameters, provenance: Provenance) -> "pd.DataFrame | None":
    """Scores by model, benchmark, provider and kind: the user's table, or else the source's own."""
    from stylevote.sources import benchmarks, demo, paper

    if parameters.benchmarks:
        return benchmarks.read(Path(parameters.benchmarks).expanduser())
    if provenance.kind == "demo":
        return demo.benchmarks(provenance)
    return paper.benchmarks(parameters) if provenance.kind == "paper" else None


def _key(origin: Origin, parameters: Parameters) -> str:
    content: object = origin.checksums
    if origin.kind == "hub":
        from stylevote.sources import hub

        content = hub.open_dataset(parameters.source)._fingerprint
    elif origin.kind == "comparia":
        from stylevote.sources import comparia

        if comparia.address(parameters) != (comparia.REPOSITORY, comparia.REVISION):  # a branch can move
            content = [path.resolve().name for path in comparia.files(parameters)]
    unread = {"source"} if origin.kind == "demo" else {"source", "seed"}
    settings = {name: value for name, value in parameters.changed().items() if name in set(READING) - unread}
    return digest([origin.kind, source_name(parameters.source), content, settings])
