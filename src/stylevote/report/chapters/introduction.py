"""Section 1."""

from collections.abc import Iterator

import pandas as pd

from stylevote.features import FORMATTING
from stylevote.report import estimates
from stylevote.report.blocks import Block, Table, Text
from stylevote.report.context import Context
from stylevote.report.markup import ref


def example(context: Context, measures: pd.DataFrame) -> Iterator[Block]:
    yield Text(f"{ref('example-counts')} is all that the study keeps of their looks.")
    counts = measures[list(FORMATTING)].T
    yield Table("example-counts", estimates.labelled(counts), "The five formatting counts of the two answers above.")
