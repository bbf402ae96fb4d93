"""Columns that were picked because some layout could use them, and that this one does not."""

from collections.abc import Collection
from dataclasses import replace
from fnmatch import fnmatch

import pyarrow as pa

from stylevote.features import as_name
from stylevote.sources.files.headers import is_carried
from stylevote.sources.files.row_batch import RowBatch
from stylevote.sources.layouts.shared.columns import ALIASES, STANDARD
from stylevote.sources.layouts.shared.layout import Layout


def as_read_by(layout: Layout, batch: RowBatch, of_layouts: Collection[str]) -> RowBatch:
    """The batch without those columns, and with only the unread ones that deserve a note in `picked.unread`."""
    carried = [name for name in batch.table.column_names if is_carried(name)]
    unused = [
        name
        for name in batch.table.column_names
        if name not in (*layout.needs, *layout.optional, *carried)
        and (
            name in of_layouts
            or _is_extra(name, layout)
            or _is_nested_guess(name, batch)
            or _is_sideless(name, layout, batch)
        )
    ]
    batch = batch.unreading(unused)
    expected = [*map(batch.header, carried), *(["group"] if batch.provenance else [])]
    unread = tuple(header for header in batch.picked.unread if header not in expected and not _is_extra(header, layout))
    return replace(batch, picked=batch.picked._replace(unread=unread))


def _is_extra(header: str, layout: Layout) -> bool:
    return any(fnmatch(as_name(header), pattern) for pattern in layout.extras)


def _is_nested_guess(name: str, batch: RowBatch) -> bool:
    """Records or lists, under a header that was only guessed to mean a feature or a label. A prompt can be a list."""
    is_guess, kind = name not in STANDARD or as_name(batch.header(name)) in ALIASES, batch.table[name].type
    return is_guess and (pa.types.is_struct(kind) if name == "prompt" else pa.types.is_nested(kind))


def _is_sideless(name: str, layout: Layout, batch: RowBatch) -> bool:
    return layout.winner_first and name.endswith(("_a", "_b")) and name not in batch.picked.mapped
