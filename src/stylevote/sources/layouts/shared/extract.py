"""One batch of votes -> a frame that holds no prompt and no answer. The text stops here."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from stylevote.errors import InputError, ParameterError
from stylevote.parameters import Parameters
from stylevote.sources import codes, grouping
from stylevote.sources.blanks import LENGTHS
from stylevote.sources.columns_by_name import absent, find
from stylevote.sources.files.headers import as_digest, as_written, is_carried
from stylevote.sources.files.row_batch import RowBatch
from stylevote.sources.files.values import as_text, distinct, is_text
from stylevote.sources.layouts.shared.answers import from_text, has_answers
from stylevote.sources.layouts.shared.columns import ANSWERS, WEIGHTS
from stylevote.sources.layouts.shared.layout import TIE, Votes
from stylevote.sources.layouts.shared.probabilities import likelier_side
from stylevote.sources.layouts.shared.winners import read_outcomes
from stylevote.sources.measuring import TextSettings
from stylevote.sources.selection import Selection
from stylevote.sources.table import REQUIRED, WINNERS, Players, read_players

OTHER_LANGUAGE = "is in another language"  # a working column, named so that no feature can clash with it
_NOT_COPIED = (*REQUIRED, *WEIGHTS, *ANSWERS, "prompt", "language", "turn")


class Extract(NamedTuple):
    frame: pd.DataFrame  # a row for each vote
    batch: RowBatch  # emptied of its rows, for what it says about its file
    sides: bool
    needs_models: bool
    model_judges: tuple[str, ...]


def extract(votes: Votes, settings: TextSettings, parameters: Parameters) -> Extract:
    batch, selection = votes.batch, Selection.of(parameters)
    _check_parameters(votes, settings, parameters.labels)
    if votes.outcomes is None:  # `where` and `by` go by what a winner's label means, not by its spelling
        batch = batch.with_columns(**{as_written("winner"): None})
    if votes.rows is None:
        _refuse_weights(batch)
    players = read_players(batch["model_a"], batch["model_b"]) if "model_a" in batch else None
    given = _given_columns(batch, players, settings)
    grouping.refuse_text(given, parameters.by)
    wanted = selection.could_want(given) & ~np.asarray(given.get(OTHER_LANGUAGE, False))
    outcomes = votes.outcomes
    if outcomes is None:
        sides = Players(np.zeros(len(batch), int), np.ones(len(batch), int), ["chosen", "rejected"])
        outcomes = read_outcomes(batch, players or sides, parameters.labels or {}, wanted)
        if votes.probability is not None:
            outcomes = np.where(np.isnan(votes.probability), outcomes, likelier_side(votes.probability))

    derived = from_text(batch, settings, wanted)
    # What the input gives wins over what is derived. But its `pair_id` may not know a pair in the other order.
    frame = given.assign(**{name: x for name, x in derived.items() if name not in given or name == "pair_id"})
    frame = frame if votes.rows is None else frame.iloc[votes.rows]
    frame["winner"] = pd.Categorical.from_codes(np.where(outcomes > TIE, -1, outcomes), WINNERS)
    if votes.probability is not None:
        frame["probability"] = votes.probability
    for parameter, name in [*selection.columns(), *([("by", parameters.by)] if parameters.by else ())]:
        if name not in LENGTHS and find(frame[:0], name) is None:  # lengths come once every row is read
            raise absent(parameter, name, batch.where, frame, (*batch.picked.headers.values(), *batch.picked.unread))
    emptied = replace(batch, table=batch.table.schema.empty_table(), kept=None)
    return Extract(frame, emptied, votes.sides, votes.needs_models, votes.model_judges)


def _given_columns(batch: RowBatch, players: Players | None, settings: TextSettings) -> pd.DataFrame:
    """The columns that go on as they are, and as digests those of text that the user names."""
    given: dict[str, Any] = {}
    for name in (name for name in batch.table.column_names if name not in _NOT_COPIED):
        values = as_text(batch[name], batch.header(name)) if is_carried(name) else batch[name]
        given[name] = codes.digests(values) if name.endswith(as_digest("")) else _for_pandas(values)
    if players:
        given["model_a"] = pd.Categorical.from_codes(players.a, players.names)
        given["model_b"] = pd.Categorical.from_codes(players.b, players.names)
    if settings.keep_language != "all":
        given["language"] = _for_pandas(batch["language"])
        given[OTHER_LANGUAGE] = _in_other_language(batch, settings.keep_language)
    return pd.DataFrame(given, pd.RangeIndex(len(batch)), copy=False)


def _in_other_language(batch: RowBatch, kept: str) -> np.ndarray:
    places, languages = distinct(batch["language"], "language")
    tags = [language.casefold() for language in languages]
    return np.array([kept not in (tag, re.split("[-_]", tag)[0]) for tag in tags])[places]


def _check_parameters(votes: Votes, settings: TextSettings, labels: Mapping[str, str] | None) -> None:
    batch = votes.batch
    if settings.keep_language != "all" and "language" not in batch:
        raise ParameterError(f"Parameter keep_language cannot act: {batch.where} has no column language.")
    if labels and votes.outcomes is not None:
        raise ParameterError(f"Parameter labels cannot act: {batch.where} has no column winner.")
    for name in settings.own:
        if has_answers(batch) and f"{name}_a" in batch:
            raise ParameterError(f"A measure cannot be called {name!r}: {batch.where} has a column {name}_a already.")


def _refuse_weights(batch: RowBatch) -> None:
    for name in WEIGHTS:
        if name in batch and set(distinct(batch[name], name)[1]) - {"", "1", "1.0"}:
            raise InputError(
                f"{batch.where} has the column {name}, but each row is read as one vote. Give counts for each pair as"
                f" a_wins, b_wins and draws, or leave the column out with `-p columns {name}=ignore`."
            )


def _for_pandas(values: pa.Array) -> pd.api.extensions.ExtensionArray:
    return pd.array(values, dtype="str") if is_text(values) else pd.arrays.ArrowExtensionArray(values)
