"""Parquet files of turn rows, in the layout of the Compar:IA release, read in jobs of a few row groups.

Each finished job is cached, without its text, so a run that is killed goes on from where it stopped.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from stylevote.cache import cached
from stylevote.errors import InputError
from stylevote.parameters import Parameters
from stylevote.provenance import Provenance
from stylevote.sources import codes, labels
from stylevote.sources.columns_by_name import PERIODS, find
from stylevote.sources.comparia import release
from stylevote.sources.comparia.cut import examine, speaks
from stylevote.sources.comparia.merge import merge
from stylevote.sources.files.headers import as_written, header_key
from stylevote.sources.files.parquet import is_simulated
from stylevote.sources.files.paths import checksum
from stylevote.sources.files.values import as_text
from stylevote.sources.limits import refuse_too_many_battles
from stylevote.sources.measuring import TextSettings
from stylevote.sources.parallel import in_parallel
from stylevote.text.languages import HYPHENATION
from stylevote.text.own_measures import are_all_patterns

_REQUIRED = ("comparison_id", "turn", "choice", "model_a", "model_b", "full_conversation_a", "full_conversation_b")
_OPTIONAL = ("timestamp", "metadata")
JOB_ROWS = 5_000  # small row groups are gathered up to this
_BATCH_ROWS = 500
_FRENCH_SHARE = 0.2  # a release with less French than this is another arena's


def text_settings(parameters: Parameters, *, french: bool) -> TextSettings:
    """The parameters, with the defaults of Compar:IA or of any other arena."""
    kept = (parameters.keep_language or ("fr" if french else "all")).strip().lower()
    return TextSettings(
        method=parameters.method or ("paper" if french else "corrected"),
        keep_language=kept,
        text_language=parameters.text_language or (kept if kept in HYPHENATION else "fr" if french else "en"),
        mattr_window=parameters.mattr_window,
        own=parameters.measures or {},
    )


def read_release(parameters: Parameters, built_in: tuple[str, ...]) -> tuple[pd.DataFrame, Provenance]:
    """The source `comparia`."""
    repository, revision = release.address(parameters)
    battles, provenance = read(release.download(parameters), parameters, built_in)
    return battles, provenance.model_copy(
        update={
            "name": "comparia" if repository == release.REPOSITORY else repository,
            "verified": release.is_pinned(parameters) and not provenance.simulated,
            "settings": provenance.settings | {"repository": repository, "revision": revision},
        }
    )


def read(files: list[Path], parameters: Parameters, built_in: tuple[str, ...]) -> tuple[pd.DataFrame, Provenance]:
    checksums = {path: checksum(path) for path in files}
    jobs: list[tuple[Path, str, list[int]]] = []
    simulated, rows, french_rows = False, 0, 0
    for path in files:
        with _opened(path) as file:
            jobs += [(path, checksums[path], groups) for groups in _gathered(file.metadata)]
            simulated |= is_simulated(file.schema_arrow)
            refuse_too_many_battles(rows := rows + file.metadata.num_rows)
            french_rows += sum(speaks(batch, "fr").sum() for batch in file.iter_batches(columns=["metadata.languages"]))
    if not rows:
        raise InputError(f"{files[0]} has no rows.")
    french = bool(french_rows >= _FRENCH_SHARE * rows)
    settings = replace(text_settings(parameters, french=french), built_in=built_in)
    battles, provenance = run_jobs(_examine_groups, jobs, settings, "Reading turn rows")
    for name in parameters.named_columns():
        _add_as_written(battles, files, name)
    notes = [] if provenance.method == "paper" else labels.pool_rare(battles, {"topic": "topic", "mode": "mode"})
    return battles, provenance.model_copy(
        update={
            "kind": "comparia" if french else "votes",
            "simulated": simulated,
            "code_key": codes.disguise(battles),
            "notes": tuple(notes),
            "checksums": {path.name: digest for path, digest in checksums.items()},
        }
    )


def run_jobs(
    work: Callable[..., pd.DataFrame], jobs: Sequence[tuple[Any, ...]], settings: TextSettings, label: str
) -> tuple[pd.DataFrame, Provenance]:
    """The battles of some turn rows, where `work(*job, settings)` examines the rows of one job.

    The user's own measures get a pass of their own, so that changing one leaves the built-in measures in the cache.
    A function runs in this process, because it may hold a model or a connection that cannot be sent to a worker.
    """

    def one_pass(settings: TextSettings, label: str) -> pd.DataFrame:
        here = not are_all_patterns(settings.own)
        return pd.concat(in_parallel(work, [(*job, settings) for job in jobs], label, here=here), ignore_index=True)

    records = one_pass(replace(settings, own={}), label)
    if settings.own:
        own_only = replace(settings, built_in=())
        records = records.join(one_pass(own_only, "Taking your measures").reindex(columns=own_only.columns()))
    return merge(records, settings)


def _add_as_written(battles: pd.DataFrame, files: list[Path], name: str) -> None:
    """Give each battle what its voted row has in the files' column `name`, in place, if it has no such column yet."""
    parts = []
    for path in files if find(battles, name) is None or header_key(name) in PERIODS else ():
        with _opened(path) as file:
            for field in (field for field in file.schema_arrow if header_key(field.name) == header_key(name)):
                if pa.types.is_nested(field.type):
                    raise InputError(f"Column {name} must hold one plain value in each row, not a list or a record.")
                rows = file.read(list({"comparison_id", "turn", field.name}))
                keys = {"id": as_text(rows["comparison_id"], "id"), "turns": pc.add(rows["turn"].cast("float64"), 1)}
                parts.append(pa.table(keys | {"value": as_text(rows[field.name], name)}).to_pandas())
    if parts:
        values = pd.concat(parts).drop_duplicates(["id", "turns"])
        battles[as_written(name)] = battles[["id", "turns"]].merge(values, how="left")["value"].array


def _examine_groups(path: Path, digest: str, groups: Sequence[int], settings: TextSettings) -> pd.DataFrame:
    def compute() -> pd.DataFrame:
        with _opened(path) as file:
            columns = [name for name in (*_REQUIRED, *_OPTIONAL) if name in file.schema_arrow.names]
            batches = file.iter_batches(_BATCH_ROWS, groups, columns, use_threads=False)
            return pd.concat(examine(batch, settings) for batch in batches)

    if not are_all_patterns(settings.own):
        return compute()
    return cached("turns", [digest, groups, asdict(settings)], compute, code=("sources", "text"))


def _gathered(metadata: pq.FileMetaData) -> Iterator[list[int]]:
    """The row groups of each job."""
    groups, rows = [], 0
    for group in range(metadata.num_row_groups):
        groups.append(group)
        rows += metadata.row_group(group).num_rows
        if rows >= JOB_ROWS:
            yield groups
            groups, rows = [], 0
    if rows:
        yield groups


@contextmanager
def _opened(path: Path) -> Iterator[pq.ParquetFile]:
    try:
        # Buffered, so that a row group is never held whole.
        with pq.ParquetFile(path, buffer_size=1 << 20, pre_buffer=False) as file:
            if absent := [name for name in _REQUIRED if name not in file.schema_arrow.names]:
                raise InputError(f"{path} lacks the column {absent[0]!r}, which turn rows need.")
            yield file
    except (OSError, pa.ArrowException) as error:
        raise InputError(f"Cannot read {path} as turn rows: {str(error).splitlines()[0]}") from error
