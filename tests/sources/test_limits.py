"""An input past a limit is refused in one line, before it has been read."""

import gzip
import json
import zipfile

import pandas as pd
import pytest

import stylevote as sv
from stylevote.errors import InputError
from stylevote.sources import layouts, limits
from stylevote.sources.files import decoding, delimited, inputs

HEADER, ROW = "model_a,model_b,winner\n", {"model_a": "x", "model_b": "y", "winner": "a"}


@pytest.fixture
def small_limits(monkeypatch):
    """Lower the limits, and give the list of the batches that are then read."""
    for module in (limits, inputs):
        monkeypatch.setattr(module, "MAX_BATTLES", 1_000)
    monkeypatch.setattr(limits, "HARMLESS_BYTES", 1_000)
    monkeypatch.setattr(decoding, "BLOCK_BYTES", 500)
    read, extract = [], layouts._extract
    monkeypatch.setattr(layouts, "_extract", lambda batch, **given: read.append(batch) or extract(batch, **given))
    return read


@pytest.mark.parametrize(
    ("name", "start", "filling"),
    [("a.csv.gz", HEADER, "\n"), ("b.csv.gz", "", "x"), ("c.jsonl.gz", "", " "), ("d.json.gz", '[{"winner": "', "x")],
)
def test_a_file_that_unpacks_without_end(name, start, filling, tmp_path):
    part = gzip.compress(filling.encode() * 30_000_000)
    (tmp_path / name).write_bytes(gzip.compress(start.encode()) + part * 100)  # 3 GB
    with pytest.raises(InputError, match="more than 100 times its size|no column"):
        sv.load(tmp_path / name)


def test_a_workbook_that_unpacks_without_end(small_limits, tmp_path):
    with zipfile.ZipFile(tmp_path / "votes.xlsx", "w", zipfile.ZIP_DEFLATED) as book:
        book.writestr("sheet.xml", " " * 1_000_000)
    with pytest.raises(InputError, match="more than 100 times its size"):
        sv.load(tmp_path / "votes.xlsx")


@pytest.mark.parametrize("form", ["csv", "jsonl", "parquet", "frame"])
def test_too_many_rows_are_refused_before_any_is_read(form, small_limits, tmp_path):
    frame = pd.DataFrame([ROW] * 600)
    for shard, rows in enumerate((frame, frame[1:])):
        if form == "parquet":
            rows.to_parquet(tmp_path / f"{shard}.parquet")
        elif form != "frame":
            text = rows.to_csv(index=False) if form == "csv" else f"{json.dumps(ROW)}\n" * len(rows)
            (tmp_path / f"{shard}.{form}").write_text(text)
    with pytest.raises(InputError, match="the limit is 1,000"):
        sv.load(pd.concat([frame, frame]) if form == "frame" else tmp_path)
    assert not small_limits


def test_many_lines_are_not_many_rows(small_limits, tmp_path):
    pd.DataFrame([ROW | {"response_a": "a\n" * 20, "response_b": "b"}] * 60).to_csv(tmp_path / "votes.csv")
    assert len(sv.load(tmp_path / "votes.csv")) == 60


def test_a_row_without_end(small_limits, tmp_path, monkeypatch):
    monkeypatch.setattr(delimited, "MAX_ROW_CHARACTERS", 2_000)
    (tmp_path / "votes.csv").write_text(HEADER + "x" * 5_000)
    with pytest.raises(InputError, match="line 2 is longer than the limit of 2,000"):
        sv.load(tmp_path / "votes.csv")
