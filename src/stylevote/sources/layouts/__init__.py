"""Rows -> battles, for a table of votes in any layout.

Each module beside this one defines a `LAYOUT`, and is found without being listed. A layout only says how to recognise
its rows and how to restate them in the standard columns. The steps in `shared` do everything else.
"""

import pkgutil
from collections.abc import Iterable, Iterator
from functools import cache, partial
from importlib import import_module
from itertools import chain

import pandas as pd

from stylevote.console import with_progress
from stylevote.errors import InputError
from stylevote.parameters import Parameters
from stylevote.provenance import Provenance
from stylevote.sources.files.headers import Header
from stylevote.sources.files.row_batch import RowBatch
from stylevote.sources.layouts.shared import columns
from stylevote.sources.layouts.shared.combine import combine
from stylevote.sources.layouts.shared.extract import Extract, extract
from stylevote.sources.layouts.shared.layout import Layout
from stylevote.sources.layouts.shared.unread import as_read_by
from stylevote.sources.limits import refuse_too_many_battles
from stylevote.sources.measuring import TextSettings
from stylevote.sources.table import REQUIRED
from stylevote.text.own_measures import are_all_patterns

_PARALLEL_WORK = 800_000_000  # bytes of text times measures: below it, starting workers costs more than they save


@cache
def registry() -> dict[str, Layout]:
    """Every layout, by the name of its module."""
    names = sorted(module.name for module in pkgutil.iter_modules(__path__) if not module.ispkg)
    return {name: import_module(f"{__name__}.{name}").LAYOUT for name in names}


def header(parameters: Parameters) -> Header:
    """The columns of all the layouts together, with those that the user maps, selects on and groups by."""
    layouts = registry().values()
    bulky = (*columns.ANSWERS, *(name for layout in layouts for name in layout.bulky))
    return Header(
        needs=(REQUIRED, *(layout.needs for layout in layouts)),  # a message names the first of those equally near
        known=(*columns.STANDARD, *_layout_columns()),
        advice="Name yours with the parameter columns, as in `-p columns vote=winner,left=model_a`.",
        aliases=columns.ALIASES | {alias: name for layout in layouts for alias, name in layout.aliases.items()},
        renames=parameters.columns or {},
        pairs=("model", *columns.PAIRS),
        bulky=bulky,
        texts=(*bulky, "prompt"),
        carried=parameters.named_columns(),
    )


def reserved_names() -> set[str]:
    """The names that a user's measure cannot take, because a column is read or written under them."""
    known = {name.removesuffix("_a").removesuffix("_b") for name in header(Parameters()).known}
    return known | {"full_conversation", "position"}  # `position` is the model's term for the side


def read(
    batches: Iterable[RowBatch], name: str, parameters: Parameters, built_in: tuple[str, ...]
) -> tuple[pd.DataFrame, Provenance]:
    """The votes of all the batches, ready for `finish`. Each batch has its own layout, since shards can differ."""
    filled: Iterator[RowBatch] = filter(len, map(RowBatch.without_empty_rows, batches))
    if (first := next(filled, None)) is None:
        raise InputError(f"{name} holds no votes, only a header.")
    settings = TextSettings(
        method=parameters.method or "corrected",
        keep_language=(parameters.keep_language or "all").strip().casefold(),
        text_language=parameters.text_language or _layout_of(first).text_language,
        mattr_window=parameters.mattr_window,
        own=parameters.measures or {},
        built_in=built_in,
    )
    work, filled = partial(_extract, settings=settings, parameters=parameters), chain([first], filled)
    results: Iterator[Extract] = map(work, filled)
    is_long = first.table.nbytes * (1 + len(built_in) + len(settings.own)) >= _PARALLEL_WORK * first.share
    if is_long and header(parameters).is_bulky(first.table.column_names):
        from stylevote.sources.parallel import map_in_parallel

        # A user's function may hold a model or a connection, which cannot be sent to a worker.
        results = map_in_parallel(work, filled) if are_all_patterns(settings.own) else results
        results = with_progress(results, 100, "Percent of the votes read", lambda done: 100 * done.batch.share)
    extracts, count = [], 0
    for result in results:
        extracts.append(result)
        refuse_too_many_battles(count := count + len(result.frame))
    return combine(extracts, name, settings, parameters)


def _extract(batch: RowBatch, settings: TextSettings, parameters: Parameters) -> Extract:
    layout = _layout_of(batch)
    votes = layout.restate(as_read_by(layout, batch, _layout_columns()))
    standard = votes.batch.with_columns(**dict.fromkeys(_layout_columns()))
    return extract(votes._replace(batch=standard), settings, parameters)


def _layout_of(batch: RowBatch) -> Layout:
    """Of the layouts whose columns are all there, the one that needs the most, as the most specific.

    None fits a battle table that names no models, which is in the standard columns.
    """
    fitting = (layout for layout in registry().values() if all(name in batch for name in layout.needs))
    return max(fitting, key=lambda layout: len(layout.needs), default=registry()["standard"])


def _layout_columns() -> list[str]:
    """The columns that mean something only to some layout."""
    names = (name for layout in registry().values() for name in (*layout.needs, *layout.optional))
    return [name for name in dict.fromkeys(names) if name not in columns.STANDARD]
