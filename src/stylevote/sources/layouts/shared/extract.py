"""One batch of votes -> a frame that holds no prompt and no answer. The text stops here."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from stylevote.errors import InputError, ParameterError
from stylevote.sources.files.row_batch import RowBatch
from stylevote.sources.files.values import distinct, is_text
from stylevote.sources.layouts.shared.answers import from_text, has_answers
from stylevote.sources.layouts.shared.columns import ANSWERS, WEIGHTS
from stylevote.sources.layouts.shared.layout import TIE, Votes
from stylevote.sources.layouts.shared.winners import read_outcomes
from stylevote.sources.measuring import TextSettings
from stylevote.sources.table import REQUIRED, WINNERS, read_players

OTHER_LANGUAGE = "is in another language"  # a working column, named so that no feature can clash with it
_NOT_COPIED = (*REQUIRED, *WEIGHTS, *ANSWERS, "prompt", "language", "turn")


class Extract(NamedTuple):
    frame: pd.DataFrame  # a row for each vote
    batch: RowBatch  # emptied of its rows, for what it says about its file
    sides: bool


def extract(votes: Votes, settings: TextSettings, labels: Mapping[str, str] | None) -> Extract:
    batch, outcomes, rows = votes.batch, votes.outcomes, votes.rows
    _check_parameters(votes, settings, labels)
    players = read_players(batch["model_a"], batch["model_b"])
    if rows is None:
        _refuse_weights(batch)
    if outcomes is None:
        outcomes = read_outcomes(batch, players, labels or {})

    copied = [name for name in batch.table.column_names if name not in _NOT_COPIED]
    given: dict[str, Any] = {name: _for_pandas(batch[name]) for name in copied}
    given["model_a"] = pd.Categorical.from_codes(players.a, players.names)
    given["model_b"] = pd.Categorical.from_codes(players.b, players.names)
    if settings.keep_language != "all":
        given["language"] = _for_pandas(batch["language"])
        given[OTHER_LANGUAGE] = _in_other_language(batch, settings.keep_language)
    derived = from_text(batch, settings, wanted=~given.get(OTHER_LANGUAGE, np.zeros(len(batch), bool)))
    if "pair_id" in derived:  # the input's own may not know that two rows are one pair in both orders
        given.pop("pair_id", None)
    frame = pd.DataFrame(derived | given, copy=False)
    frame = frame if rows is None else frame.iloc[rows]
    frame["winner"] = pd.Categorical.from_codes(np.where(outcomes > TIE, -1, outcomes), WINNERS)
    return Extract(frame, replace(batch, table=batch.table.schema.empty_table(), kept=None), votes.sides)


def _in_other_language(batch: RowBatch, kept: str) -> np.ndarray:
    codes, languages = distinct(batch["language"], "language")
    tags = [language.casefold() for language in languages]
    return np.array([kept not in (tag, re.split("[-_]", tag)[0]) for tag in tags])[codes]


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
