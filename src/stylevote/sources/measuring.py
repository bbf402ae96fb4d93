"""From the visible text of two sides to their `<measure>_a` and `<measure>_b` columns."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from stylevote.features import Method
from stylevote.text.own_measures import OwnMeasures, measure_own
from stylevote.text.registry import MEASURES


@dataclass(frozen=True)
class TextSettings:
    """The parameters that act on text, with the source's defaults filled in."""

    method: Method
    keep_language: str
    text_language: str
    mattr_window: int
    own: OwnMeasures = field(default_factory=dict)
    built_in: tuple[str, ...] = tuple(MEASURES)

    def columns(self) -> list[str]:
        return [f"{name}_{side}" for name in (*self.built_in, *self.own) for side in "ab"]

    def for_provenance(self) -> dict[str, Any]:
        settings = {"keep_language": self.keep_language, "mattr_window": self.mattr_window}
        for name, definition in self.own.items():
            settings[f"measures.{name}"] = definition if isinstance(definition, str) else "defined in Python"
        return {"measured_with": self.method, "text_language": self.text_language, "settings": settings}


def measure_sides(text_a: pa.Array, text_b: pa.Array, settings: TextSettings) -> pd.DataFrame:
    """A row of measures for each battle. A null text is not measured."""
    from stylevote.text.measuring import measure_built_in  # late, because votes with no text need no parser

    both = pa.concat_arrays([text_a, text_b]).dictionary_encode()
    texts = both.dictionary
    own = measure_own(texts, settings.own)  # first, so that a faulty function fails early
    options = (settings.method, settings.text_language, settings.mattr_window)
    built_in = measure_built_in(texts, settings.built_in, *options)
    measured = built_in.join(own).reindex(range(len(texts) + 1))  # the added last row is all missing, for null texts
    rows = dict(zip("ab", np.split(both.indices.fill_null(len(texts)).to_numpy(), 2), strict=True))
    return pd.DataFrame({f"{name}_{side}": measured[name].to_numpy()[rows[side]] for name in measured for side in rows})
