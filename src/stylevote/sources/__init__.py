"""Any input -> the battle table.

`origin` tells what a source is, and `loading` chooses its reader: `layouts` for votes in a table, `comparia` for the
study's own data, or `demo`. The `SHIPPED` votes are battle tables already. Readers take their rows from `files`, and
`table` finishes what they return.

The readers are imported late, because a build with nothing to do asks for a `fingerprint` and must not wait for pandas.
"""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from stylevote.cache import digest
from stylevote.errors import OutputError, ParameterError
from stylevote.features import Features, Method
from stylevote.output import refuse_overwrite
from stylevote.parameters import READING, Parameters
from stylevote.provenance import Provenance
from stylevote.sources.comparia import release
from stylevote.sources.files import hub
from stylevote.sources.files.paths import checksum, format_of
from stylevote.sources.origin import SHIPPED, Origin, source_name

if TYPE_CHECKING:
    import pandas as pd

    from stylevote.text.own_measures import OwnMeasures

__all__ = [
    "SHIPPED",
    "checksum",
    "fingerprint",
    "input_paths",
    "load",
    "load_benchmarks",
    "load_with",
    "prepare",
    "release_memory",
    "simulate",
    "source_name",
    "text_bytes",
    "with_own_checksum",
]


def load(
    source: Any = "demo", method: Method | None = None, *, measures: "OwnMeasures | str | None" = None, **reading: Any
) -> "pd.DataFrame":
    """Read votes, and measure their answers.

    Args:
        source: `demo`, `paper`, `comparia`, `llmfao`, `vicuna80`, `pandalm`, a file, a folder, an `hf://` address, a
            DataFrame or a `datasets.Dataset`.
        method: `paper` or `corrected`. The default is `paper` for Compar:IA data and the demo, else `corrected`.
        measures: Your own measures by name, each a pattern to count or a function from a Series of answers to numbers.
        **reading: Other parameters of reading, such as `columns`, `labels`, `where`, `since`, `until` or `by`.

    Returns:
        The battle table: a row for each battle, with `model_a`, `model_b`, `winner`, and `<name>_a` and `<name>_b` for
        each measure. Preference pairs can lack the models, soft votes add `probability`, and `by` adds `group`. It
        holds no text. `Provenance.of(battles)` tells its origin and the rows that were left out.
    """
    named = isinstance(source, str | os.PathLike)
    parameters = Parameters.parse({"method": method, **reading} | ({"source": source} if named else {}))
    for name in reading:
        if name not in READING:
            raise ParameterError(f"Parameter {name} cannot act on reading. These can: {', '.join(READING[1:])}.")
    if measures is not None:
        # The parameter admits patterns only, so a mapping goes around its validation. `loading` checks each measure.
        own = dict(measures) if isinstance(measures, Mapping) else Parameters.parse({"measures": measures}).measures
        parameters = parameters.model_copy(update={"measures": own})
    if named:
        return load_with(parameters)
    from stylevote.sources.loading import from_memory

    return from_memory(source, parameters)


def load_with(parameters: Parameters, only: Features | None = None) -> "pd.DataFrame":
    """The battle table of `parameters.source`, as `load` returns it.

    Of the built-in measures, it has `only` these, or all. `length`, the user's measures and their own pairs of columns
    always come, so any feature can be named here.
    """
    origin = Origin.of(parameters.source)
    from stylevote.sources.loading import from_origin

    battles = from_origin(origin, lambda: _key(origin, parameters), parameters, only)
    release_memory()
    return battles


def release_memory() -> None:
    """Give Arrow's freed memory back to the system. After reading a large table it is as much as the table."""
    import pyarrow

    pyarrow.default_memory_pool().release_unused()


def fingerprint(parameters: Parameters) -> str:
    """A key that changes with the input's content and with the reading parameters that act on it."""
    return _key(Origin.of(parameters.source), parameters)


def with_own_checksum(battles: "pd.DataFrame", source: str) -> "pd.DataFrame":
    """A prepared table records the checksums of the files that it was made from. Add that of the table itself."""
    provenance, origin = Provenance.of(battles), Origin.of(source)
    own = origin.checksums if len(origin.files) == 1 else {}
    return provenance.model_copy(update={"checksums": provenance.checksums | own}).attach(battles)


def input_paths(parameters: Parameters) -> list[Path]:
    """The files and folders that a run reads, and so must not write over. A built-in name is not a path."""
    origin = Origin.of(parameters.source)
    source: Path | str | None = parameters.source if origin.files else None
    if origin.kind == "shipped":
        source = origin.files[parameters.source]
    others = [
        path for one in parameters.elsewhere or () for path in input_paths(Parameters(source=one.removeprefix("+")))
    ]
    return [Path(given).expanduser() for given in (source, parameters.benchmarks) if given] + others


def text_bytes(source: str) -> int | None:
    """The total size of the source's files, or None unless they are local files that may hold text."""
    from stylevote.sources.files import prepared

    origin = Origin.of(source)
    may_have_text = origin.kind == "files" and not all(map(prepared.is_prepared, origin.files.values()))
    return sum(path.stat().st_size for path in origin.files.values()) if may_have_text else None


def prepare(parameters: Parameters, out: Path) -> "pd.DataFrame":
    """Write the battle table to `out`, as Parquet that is a source itself, and return it."""
    from stylevote.sources.files import prepared

    refuse_overwrite(out, input_paths(parameters), prepared.is_prepared)
    if format_of(out) != "parquet":
        raise OutputError(f"Will not write {out}: a battle table is Parquet, so its name must end in .parquet.")
    battles = load_with(parameters)
    prepared.write(battles, out)
    return battles


def simulate(parameters: Parameters, out: Path) -> None:
    """Write the demo's turn rows to `out`."""
    from stylevote.sources import demo

    demo.simulate(parameters, out)


def load_benchmarks(parameters: Parameters, provenance: Provenance) -> "pd.DataFrame | None":
    """Scores by model, benchmark, provider and kind: the user's table, or else the source's own, or else None."""
    from stylevote.sources import benchmarks, demo
    from stylevote.sources.comparia import paper

    if parameters.benchmarks:
        return benchmarks.read(Path(parameters.benchmarks).expanduser())
    if provenance.kind == "demo":
        return demo.benchmarks(provenance)
    return paper.benchmarks(parameters) if provenance.kind == "paper" else None


def _key(origin: Origin, parameters: Parameters) -> str:
    content: object = origin.checksums
    if origin.kind == "hub":
        content = hub.open_dataset(parameters.source)._fingerprint
    elif origin.kind == "comparia" and not release.is_pinned(parameters):  # a branch can move
        content = [path.resolve().name for path in release.download(parameters)]  # the Hub names them by checksum
    unread = {"source"} if origin.kind == "demo" else {"source", "seed"}
    settings = {name: value for name, value in parameters.changed().items() if name in set(READING) - unread}
    return digest([origin.kind, source_name(parameters.source), content, settings])
