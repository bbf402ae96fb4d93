"""AlpacaEval's `annotations.json`: `preference` is 1 plus the probability that output 2 is the better."""

import numpy as np
import pyarrow as pa

from stylevote.provenance import HUMAN, JUDGE
from stylevote.sources.files.headers import as_written, header_key
from stylevote.sources.files.row_batch import RowBatch
from stylevote.sources.files.values import as_text_or_missing, distinct
from stylevote.sources.layouts.shared.layout import Layout, Votes
from stylevote.sources.layouts.shared.probabilities import read_in_range, soft_votes

_OUTPUTS = {"output_1": "response_a", "output_2": "response_b"}
_OLD_DRAW = 0


def _restate(batch: RowBatch) -> Votes:
    meaning = "It runs from 1, where output 1 is the better, to 2, and 0 is a draw"
    preference = read_in_range(batch, "preference", 1, 2, meaning, also=_OLD_DRAW)
    batch = batch.renamed(generator_1="model_a", generator_2="model_b").renamed_pair(**_OUTPUTS)
    batch, model_judges = _with_judges(batch)
    votes = soft_votes(batch, np.where(preference == _OLD_DRAW, 0.5, 2 - preference))
    return votes._replace(sides=False, model_judges=model_judges)  # the judge saw the two in a random order


def _with_judges(batch: RowBatch) -> tuple[RowBatch, tuple[str, ...]]:
    """`annotator` names one of AlpacaEval's evaluators. They are automatic, but for the one called `humans`."""
    if "voter" not in batch or header_key(batch.header("voter")) != "annotator":
        return batch, ()
    places, annotators = distinct(as_text_or_missing(batch["voter"], "annotator"), "annotator")
    judges = [HUMAN if name.casefold().startswith(HUMAN) else name or None for name in annotators]
    labels = pa.array(judges, pa.large_string()).take(places)
    return batch.with_columns(**{as_written(JUDGE): labels}), tuple(name for name in judges if name and name != HUMAN)


LAYOUT = Layout(
    needs=("generator_1", "generator_2", "preference"),
    restate=_restate,
    optional=tuple(_OUTPUTS),
    bulky=tuple(_OUTPUTS),
    extras=("dataset", "datasplit", "*_per_example", "raw_completion"),
)
