"""One part of a user's votes, reduced to columns that hold no prompt and no answer."""

import re
from collections import Counter
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from stylevote.errors import InputError, ParameterError
from stylevote.features import Method
from stylevote.parameters import Parameters
from stylevote.sources import answers
from stylevote.sources.cells import as_arrow, distinct, is_text
from stylevote.sources.headers import COUNTS, KNOWN_FEATURES, WEIGHTS, WINNER_FLAGS
from stylevote.sources.measuring import count_characters, measure_sides
from stylevote.sources.part import Part, has_answers
from stylevote.sources.table import model_codes
from stylevote.sources.winners import read_winners

CHARACTERS = ("characters of A", "characters of B")  # named so that they can be no user's feature
BLANK_ANSWER, OTHER_LANGUAGE = "has a blank answer", "is in another language"
_CONSUMED = (
    *("model_a", "model_b", "winner", *WINNER_FLAGS, *WEIGHTS, "prompt", "language", "conv_metadata"),
    *("response_a", "response_b", "conversation_a", "conversation_b"),
)


@dataclass
class Reducer:
    """Turns parts into frames, and remembers what they had in common."""

    parameters: Parameters
    measured: bool = False
    languages: Counter[str] = field(default_factory=Counter)
    brought: set[str] = field(default_factory=set)  # measures that the input already had

    @property
    def method(self) -> Method:
        return self.parameters.method or "corrected"

    @property
    def text_language(self) -> str:
        return self.parameters.text_language or "en"

    @property
    def keep_language(self) -> str:
        return (self.parameters.keep_language or "all").strip().casefold()

    def reduce(self, part: Part) -> pd.DataFrame:
        self._refuse_idle(part)
        names = [name for name in part.table.column_names if name not in _CONSUMED and not _is_record(part, name)]
        given = answers.token_counts(part) | {name: part[name] for name in names}
        columns = {name: _for_pandas(values) for name, values in given.items()}
        players = model_codes(part["model_a"], part["model_b"])
        columns["model_a"] = pd.Categorical.from_codes(players.first, players.names)
        columns["model_b"] = pd.Categorical.from_codes(players.second, players.names)
        if not is_counts(part):
            _refuse_weights(part)
            columns = {name: values for name, values in columns.items() if name not in COUNTS}
            columns["winner"] = read_winners(part, players, self.parameters.labels)
        if self.keep_language != "all":
            columns[OTHER_LANGUAGE] = self._in_other_language(part)
        prompts = answers.prompts(part)
        derived = answers.prompt_columns(prompts) if prompts and not {"task", "prompt_id"} <= columns.keys() else {}
        derived |= prompts.turns() if prompts else {}
        if has_answers(part.table.column_names):
            measures = self._measure(part, columns.get(OTHER_LANGUAGE))
            self.brought |= {
                name.removesuffix("_a") for name in measures.keys() & columns.keys() if name.endswith("_a")
            }
            derived = measures | derived
        frame = pd.DataFrame(derived | columns, copy=False)
        return frame[~empty] if (empty := _empty_rows(part)).any() else frame

    def _measure(self, part: Part, unwanted: np.ndarray | None) -> dict[str, np.ndarray]:
        self.measured = True
        messages = [answers.answers(part, side) for side in "ab"]
        sides = [side.visible(self.method) for side in messages]
        if unwanted is not None:
            sides = [pc.if_else(unwanted, "", side) for side in sides]
        characters = [count_characters(side) for side in sides]
        measures = measure_sides(
            sides[0], sides[1], self.method, text_language=self.text_language, mattr_window=self.parameters.mattr_window
        )
        return {
            **{str(name): values.to_numpy() for name, values in measures.items()},
            **dict(zip(CHARACTERS, characters, strict=True)),
            **messages[0].turns(),
            BLANK_ANSWER: np.minimum(*characters) == 0,
        }

    def _in_other_language(self, part: Part) -> np.ndarray:
        codes, languages = distinct(part["language"], "language")
        self.languages.update(dict(zip(languages, np.bincount(codes).tolist(), strict=True)))
        tags = [language.casefold() for language in languages]
        return np.array([self.keep_language not in (tag, re.split("[-_]", tag)[0]) for tag in tags])[codes]

    def _refuse_idle(self, part: Part) -> None:
        if self.keep_language != "all" and "language" not in part:
            raise ParameterError(f"Parameter keep_language cannot act: {part.where} has no column language.")
        if self.parameters.labels and "winner" not in part:
            raise ParameterError(f"Parameter labels cannot act: {part.where} has no column winner.")


def is_counts(part: Part) -> bool:
    return "winner" not in part and "a_wins" in part and "b_wins" in part


def _refuse_weights(part: Part) -> None:
    for name in WEIGHTS:
        if name in part and set(distinct(part[name], name)[1]) - {"", "1", "1.0"}:
            raise InputError(
                f"{part.where} has the column {name}, but each row is read as one vote. Give counts for each pair as"
                f" a_wins, b_wins and draws, or leave the column out with `-p columns {name}=ignore`."
            )


def _is_record(part: Part, name: str) -> bool:
    """A pair such as `metadata_a`, which is no feature."""
    stem = name.removesuffix("_a").removesuffix("_b")
    return stem not in (name, *KNOWN_FEATURES) and pa.types.is_nested(part.table[name].type)


def _for_pandas(values: pa.Array) -> pd.api.extensions.ExtensionArray:
    values = as_arrow(values)
    return pd.array(values, dtype="str") if is_text(values) else pd.arrays.ArrowExtensionArray(values)


def _empty_rows(part: Part) -> np.ndarray:
    """Rows with nothing in them, which spreadsheets leave. They are not votes, so they are not counted."""
    empty = np.ones(len(part.table), bool)
    for name in part.table.column_names:
        values = part[name]
        blank = values.is_null(nan_is_null=True)
        if is_text(values):
            blank = pc.or_kleene(blank, pc.or_(pc.utf8_is_space(values), pc.equal(pc.binary_length(values), 0)))
        empty &= np.asarray(blank)
        if not empty.any():
            break
    return empty
