import runpy
from pathlib import Path
from types import SimpleNamespace

import pytest


@pytest.fixture(scope="session")
def naive():
    """The benchmark's baseline, with textstat reading the shipped dictionary."""
    module = SimpleNamespace(**runpy.run_path(Path(__file__).parents[2] / "benchmarks" / "measures.py"))
    module.give_textstat_its_dictionary()
    return module
