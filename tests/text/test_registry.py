"""The registry of built-in measures."""

import subprocess
import sys

import pandas as pd
import pyarrow as pa
import pytest

from stylevote.features import FORMATTING, JOINT
from stylevote.resources import ROOT
from stylevote.text import batch, measure
from stylevote.text.measuring import measure_built_in
from stylevote.text.registry import MEASURES


def test_the_paper_s_features_come_first_and_each_measure_is_in_the_manual():
    assert list(MEASURES)[:12] == [name for name in JOINT if name != "length"]
    assert tuple(name for name, entry in MEASURES.items() if entry.family == "Formatting") == FORMATTING
    manual = (ROOT / "book" / "manual" / "measures.md").read_text(encoding="utf-8")
    assert [name for name in MEASURES if f"\n| `{name}` |" not in manual] == []


def test_reading_the_labels_imports_nothing_heavy():
    heavy = {"pandas", "pyarrow", "pyphen", "regex", "stopwordsiso", "pyromark"}
    code = f"import sys, stylevote.text.registry; print(*{heavy} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""


@pytest.mark.parametrize("method", ["paper", "corrected"])
def test_a_measure_alone_is_the_same_as_among_the_others(method, fixtures):
    texts = pd.read_parquet(fixtures / "measures.parquet")["text"].fillna("").drop_duplicates().tolist()
    alone = [measure_built_in(pa.array(texts, pa.large_string()), [name], method, "en", 50) for name in MEASURES]
    pd.testing.assert_frame_equal(pd.concat(alone, axis=1), measure(texts, method), check_exact=True)


def test_formatting_alone_does_not_split_the_text_into_words(monkeypatch):
    monkeypatch.setattr(batch, "Vocabulary", None)
    found = measure_built_in(pa.array(["# a **b**"], pa.large_string()), FORMATTING, "corrected", "en", 50)
    assert found.iloc[0].tolist() == [1, 0, 1, 0, 0]
