"""Rows -> battles, for a table of votes in any layout.

Each module beside this one defines a `LAYOUT`, and is found without being listed. A layout only says how to recognise
its rows and how to restate them in the standard columns. The steps in `shared` do everything else.
"""

import pkgutil
from collections.abc import Iterable, Mapping
from functools import cache
from importlib import import_module

import pandas as pd

from stylevote.parameters import Parameters
from stylevote.provenance import Provenance
from stylevote.sources.files.headers import Header
from stylevote.sources.files.row_batch import RowBatch
from stylevote.sources.layouts.shared import columns
from stylevote.sources.layouts.shared.combine import combine
from stylevote.sources.layouts.shared.extract import extract
from stylevote.sources.layouts.shared.layout import Layout
from stylevote.sources.limits import refuse_too_many_battles
from stylevote.sources.measuring import TextSettings
from stylevote.sources.table import REQUIRED


@cache
def registry() -> dict[str, Layout]:
    """Every layout, by the name of its module."""
    names = sorted(module.name for module in pkgutil.iter_modules(__path__) if not module.ispkg)
    return {name: import_module(f"{__name__}.{name}").LAYOUT for name in names}


def header(renames: Mapping[str, str] | None) -> Header:
    """The columns of all the layouts together. `renames` is the user's parameter `columns`."""
    layouts = registry().values()
    return Header(
        needs=(REQUIRED, *(layout.needs for layout in layouts)),  # a message names the first of those equally near
        known=(*columns.STANDARD, *_layout_columns()),
        advice="Name yours with the parameter columns, as in `-p columns vote=winner,left=model_a`.",
        aliases=columns.ALIASES | {alias: name for layout in layouts for alias, name in layout.aliases.items()},
        renames=renames or {},
        pairs=columns.PAIRS,
        bulky=(*columns.ANSWERS, *(name for layout in layouts for name in layout.bulky)),
    )


def reserved_names() -> set[str]:
    """The names that a user's measure cannot take, because a column is read or written under them."""
    known = {name.removesuffix("_a").removesuffix("_b") for name in header(None).known}
    return known | {"full_conversation", "position"}  # `position` is the model's term for the side


def read(batches: Iterable[RowBatch], name: str, parameters: Parameters) -> tuple[pd.DataFrame, Provenance]:
    """The votes of all the batches, ready for `finish`. Each batch has its own layout, since shards can differ."""
    settings = TextSettings(
        method=parameters.method or "corrected",
        keep_language=(parameters.keep_language or "all").strip().casefold(),
        text_language=parameters.text_language or "en",
        mattr_window=parameters.mattr_window,
        own=parameters.measures or {},
    )
    extracts, count = [], 0
    for batch in filter(len, map(RowBatch.without_empty_rows, batches)):
        votes = _layout_of(batch).restate(batch)
        standard = votes.batch.with_columns(**dict.fromkeys(_layout_columns()))
        extracts.append(extract(votes._replace(batch=standard), settings, parameters.labels))
        refuse_too_many_battles(count := count + len(extracts[-1].frame))
    return combine(extracts, name, settings, parameters)


def _layout_of(batch: RowBatch) -> Layout:
    """Of the layouts whose columns are all there, the one that needs the most, as the most specific."""
    fitting = (layout for layout in registry().values() if all(name in batch for name in layout.needs))
    return max(fitting, key=lambda layout: len(layout.needs))


def _layout_columns() -> list[str]:
    """The columns that mean something only to some layout."""
    names = (name for layout in registry().values() for name in (*layout.needs, *layout.optional))
    return [name for name in dict.fromkeys(names) if name not in columns.STANDARD]
