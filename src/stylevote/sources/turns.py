"""Parquet files of turn rows, in the layout of the Compar:IA release, read in parts that survive a kill."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from stylevote.cache import cached
from stylevote.errors import InputError
from stylevote.parameters import Parameters
from stylevote.provenance import Provenance
from stylevote.sources.origin import checksum
from stylevote.sources.paper import is_simulated
from stylevote.sources.parallel import in_parallel
from stylevote.sources.turns_cut import Rules, examine, speaks
from stylevote.sources.turns_merge import merge
from stylevote.text.languages import HYPHENATION

_REQUIRED = ("comparison_id", "turn", "choice", "model_a", "model_b", "full_conversation_a", "full_conversation_b")
_OPTIONAL = ("timestamp", "metadata")
PART_ROWS = 5_000  # small row groups are gathered up to this
_BATCH_ROWS = 500
_FRENCH_SHARE = 0.2  # a release with less French than this is another arena's


def has_layout(column_names: Iterable[str]) -> bool:
    return {"comparison_id", "turn", "full_conversation_a"} <= set(column_names)


def rules_for(parameters: Parameters, *, french: bool) -> Rules:
    """The parameters, with the defaults of Compar:IA or of any other arena."""
    kept = (parameters.keep_language or ("fr" if french else "all")).strip().lower()
    return Rules(
        method=parameters.method or ("paper" if french else "corrected"),
        keep_language=kept,
        text_language=parameters.text_language or (kept if kept in HYPHENATION else "fr" if french else "en"),
        mattr_window=parameters.mattr_window,
    )


def read(files: list[Path], parameters: Parameters) -> tuple[pd.DataFrame, Provenance]:
    parts: list[tuple[Path, list[int]]] = []
    simulated, rows, french_rows = False, 0, 0
    for path in files:
        with _opened(path) as file:
            parts += [(path, groups) for groups in _gathered(file.metadata)]
            simulated |= is_simulated(file.schema_arrow)
            rows += file.metadata.num_rows
            french_rows += sum(speaks(batch, "fr").sum() for batch in file.iter_batches(columns=["metadata.languages"]))
    if not rows:
        raise InputError(f"{files[0]} has no rows.")
    french = bool(french_rows >= _FRENCH_SHARE * rows)
    rules = rules_for(parameters, french=french)

    checksums = {path: checksum(path) for path in files}
    jobs = [(path, checksums[path], groups, rules) for path, groups in parts]
    battles, facts = merge(pd.concat(in_parallel(_examine_part, jobs, "Reading turn rows")), rules)
    return battles, Provenance(
        name=Path(parameters.source).absolute().name,
        kind="comparia" if french else "votes",
        simulated=simulated,
        settings=rules.settings(),
        checksums={path.name: digest for path, digest in checksums.items()},
        **facts,
    )


def _examine_part(path: Path, digest: str, groups: Sequence[int], rules: Rules) -> pd.DataFrame:
    def compute() -> pd.DataFrame:
        with _opened(path) as file:
            columns = [name for name in (*_REQUIRED, *_OPTIONAL) if name in file.schema_arrow.names]
            batches = file.iter_batches(_BATCH_ROWS, groups, columns, use_threads=False)
            return pd.concat(examine(batch, rules) for batch in batches)

    return cached("turns", [digest, groups, asdict(rules)], compute, code=("sources", "text"))


def _gathered(metadata: pq.FileMetaData) -> Iterator[list[int]]:
    groups, rows = [], 0
    for group in range(metadata.num_row_groups):
        groups.append(group)
        rows += metadata.row_group(group).num_rows
        if rows >= PART_ROWS:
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
