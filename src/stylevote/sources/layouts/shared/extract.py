"""One batch of votes -> a frame that holds no prompt and no answer. The text stops here."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from stylevote.errors import InputError, ParameterError
from stylevote.sources.files.row_batch import RowBatch
from stylevote.sources.files.values import distinct, is_text
from stylevote.sources.layouts.shared import answers
from stylevote.sources.layouts.shared.columns import ANSWERS, NUMERIC_PAIRS, WEIGHTS
from stylevote.sources.layouts.shared.layout import TIE, Votes
from stylevote.sources.layouts.shared.winners import read_outcomes
from stylevote.sources.measuring import TextSettings, measure_sides
from stylevote.sources.table import REQUIRED, WINNERS, read_players
from stylevote.sources.visible import CHARACTERS, count_characters

OTHER_LANGUAGE = "is in another language"  # a working column, like `CHARACTERS`
_NOT_COPIED = (*REQUIRED, *WEIGHTS, *ANSWERS, "prompt", "language")


class Extract(NamedTuple):
    frame: pd.DataFrame  # a row for each vote
    batch: RowBatch  # emptied of its rows, for what it says about its file


def extract(votes: Votes, settings: TextSettings, labels: Mapping[str, str] | None) -> Extract:
    batch, outcomes, rows = votes
    _check_parameters(votes, settings, labels)
    players = read_players(batch["model_a"], batch["model_b"])
    if rows is None:
        _refuse_weights(batch)
    if outcomes is None:
        outcomes = read_outcomes(batch, players, labels or {})

    copied = [name for name in batch.table.column_names if name not in _NOT_COPIED and not _is_nested_pair(batch, name)]
    given: dict[str, Any] = {name: _for_pandas(batch[name]) for name in copied}
    given["model_a"] = pd.Categorical.from_codes(players.a, players.names)
    given["model_b"] = pd.Categorical.from_codes(players.b, players.names)
    if settings.keep_language != "all":
        given["language"] = _for_pandas(batch["language"])
        given[OTHER_LANGUAGE] = _in_other_language(batch, settings.keep_language)
    # Of two columns with one name the later stays, so what the input gives wins over what is derived.
    columns = _from_answers(batch, settings, given.get(OTHER_LANGUAGE)) | _from_prompts(batch) | given
    frame = pd.DataFrame(columns, copy=False)
    frame = frame if rows is None else frame.iloc[rows]
    frame["winner"] = pd.Categorical.from_codes(np.where(outcomes > TIE, -1, outcomes), WINNERS)
    return Extract(frame, replace(batch, table=batch.table.schema.empty_table()))


def has_answers(batch: RowBatch) -> bool:
    return any(name in batch for name in ANSWERS)


def _from_answers(batch: RowBatch, settings: TextSettings, unwanted: np.ndarray | None) -> dict[str, Any]:
    if not has_answers(batch):
        return {}
    a, b = (answers.answers(batch, side) for side in "ab")
    texts = [a.visible(settings.method), b.visible(settings.method)]
    characters = dict(zip(CHARACTERS, map(count_characters, texts), strict=True))
    text_a, text_b = texts if unwanted is None else (pc.if_else(unwanted, None, text) for text in texts)
    measures = measure_sides(text_a, text_b, settings)
    return {str(name): values.to_numpy() for name, values in measures.items()} | characters | a.turns()


def _from_prompts(batch: RowBatch) -> dict[str, Any]:
    prompts = answers.prompts(batch)
    if prompts is None:
        return {}
    return ({} if "task" in batch and "prompt_id" in batch else answers.prompt_columns(prompts)) | prompts.turns()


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


def _is_nested_pair(batch: RowBatch, name: str) -> bool:
    """A pair such as `metadata_a`, which holds records and so is not a feature."""
    stem = name.removesuffix("_a").removesuffix("_b")
    return stem not in (name, *NUMERIC_PAIRS) and pa.types.is_nested(batch.table[name].type)


def _for_pandas(values: pa.Array) -> pd.api.extensions.ExtensionArray:
    return pd.array(values, dtype="str") if is_text(values) else pd.arrays.ArrowExtensionArray(values)
