from itertools import count

import pandas as pd
import pytest
from notebook_runner import run_notebook


@pytest.fixture
def run(tmp_path):
    """Run a notebook, or its parts under some headings, on a source or on a table of votes."""
    files = (tmp_path / f"votes-{number}.parquet" for number in count())

    def run(name, source, *under, **parameters):
        if isinstance(source, pd.DataFrame):
            source.to_parquet(source := next(files))
        return run_notebook(name, *under, source=str(source), **parameters)

    return run
