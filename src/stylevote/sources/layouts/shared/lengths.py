"""Which answers are unknown, and the length of the others, in one unit for every row."""

import numpy as np
import pandas as pd

from stylevote.sources.blanks import LENGTHS, answerers
from stylevote.sources.layouts.shared.answers import MAYBE_NULL, NULL, PRESENCE, WRITTEN
from stylevote.sources.visible import CHARACTERS, zero_where_blank


def settle_doubtful_blanks(frame: pd.DataFrame) -> None:
    """Where a format writes null as blank, a model that has nothing but blanks has nulls. Mark them, in place."""
    presence = frame[PRESENCE].to_numpy(float, copy=True)
    if (presence == MAYBE_NULL).any():
        models = np.column_stack([answerers(frame, side) for side in "ab"])
        answered = pd.Series(models.ravel()).isin(models[presence == WRITTEN]).to_numpy().reshape(models.shape)
        presence[(presence == MAYBE_NULL) & ~answered] = NULL
        frame[PRESENCE] = presence


def unknown_answers(frame: pd.DataFrame) -> np.ndarray:
    """A column for each side: its text is null, or its shard has no text to confirm a count of 0 tokens."""
    unknown = (frame[PRESENCE] == NULL).to_numpy()
    if "length_a" in frame:
        return unknown | (frame[CHARACTERS].isna().to_numpy() & (frame[LENGTHS] == 0).to_numpy())
    return unknown


def choose_length(frame: pd.DataFrame, unknown: np.ndarray) -> tuple[str, list[str]]:
    """Set the lengths of votes that have text, in place. Return their unit, and a note if counts could not be used."""
    characters, notes = frame[CHARACTERS].to_numpy(float, na_value=np.nan), []
    if "length_a" in frame:
        # Beside an answer that has text, 0 or -1 stands for a count that was not recorded.
        recorded = frame[LENGTHS].mask((characters > 0) & (frame[LENGTHS] <= 0))
        tokens = zero_where_blank(recorded.to_numpy(), characters)
        lacking = ((np.isnan(tokens) & ~unknown).any(axis=1) & frame["winner"].notna().to_numpy()).sum()
        if not lacking:
            frame[LENGTHS] = tokens
            return "tokens", []
        notes = [f"Token counts are missing in {lacking:,} of the rows, so length is in characters for all."]
    frame[LENGTHS] = characters
    return "characters", notes
