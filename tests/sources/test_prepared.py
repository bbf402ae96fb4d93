"""The prepared battle table: what it keeps, what it never holds, and what writing it cannot destroy."""

import errno
import os
import signal
import subprocess
import sys

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import stylevote as sv
from stylevote.errors import InputError, OutputError, ParameterError
from stylevote.parameters import Parameters
from stylevote.provenance import Provenance
from stylevote.sources import prepare

VOTES = pd.DataFrame(
    {
        "model_a": ["NA", "007", "007"],
        "model_b": ["007", "NA", "007"],
        "winner": ["a", "tie", "b"],
        "id": ["1", "1", "2"],
        "timestamp": "2025-01-31 18:00",
        "voter": ["secret-voter", None, "secret-other"],
        "prompt": "secret-prompt",
        "response_a": "**secret-answer**",
        "response_b": "secret-reply",
        "comment": "secret-comment",
        "reason_a": "secret-reason",
        "reason_b": "secret-reason",
    }
)


@pytest.fixture
def source(tmp_path):
    VOTES.to_parquet(tmp_path / "votes.parquet")
    return tmp_path / "votes.parquet"


@pytest.fixture
def out(source):
    prepare(Parameters(source=source, method="paper"), source.with_name("battles.parquet"))
    return source.with_name("battles.parquet")


def test_a_prepared_table_is_the_same_source(source, out):
    original, again = sv.load(source, "paper"), sv.load(out)
    pd.testing.assert_frame_equal(again, original)
    assert again.attrs == original.attrs
    metadata = pq.read_schema(out).metadata
    assert (metadata[b"stylevote.format_version"], metadata[b"stylevote.method"]) == (b"2", b"paper")


def test_version_1_always_opens(fixtures):
    battles = sv.load(fixtures / "battles-v1.parquet")
    assert battles.loc[0, ["model_a", "winner", "bold_a", "length_b", "voter"]].tolist() == ["NA", "model_a", 1, 2, 0]
    stored = pd.read_parquet(fixtures / "battles-v1.parquet")
    pd.testing.assert_frame_equal(battles, stored.astype({"voter": "Int64", "prompt_id": "Int64"}), check_exact=True)
    assert battles.loc[1, "timestamp"] == pd.Timestamp("2025-01-31 18:00Z")
    provenance = Provenance.of(battles)
    assert (provenance.method, provenance.simulated, provenance.dropped) == ("paper", True, {"model against itself": 1})


def test_version_2_always_opens(fixtures):
    path = fixtures / "battles-v2.parquet"
    battles, provenance = sv.load(path), Provenance.of(sv.load(path))
    pd.testing.assert_frame_equal(battles, pd.read_parquet(path), check_dtype=False, check_exact=True)
    first = battles.loc[0, ["model_a", "winner", "probability", "judge", "bold_a", "length_b"]]
    assert first.tolist() == ["NA", "model_a", 0.75, "ann", 1, 2]
    assert (battles["voter"].nunique(), battles["pair_id"].nunique(), len(provenance.code_key)) == (2, 2, 16)
    assert (provenance.blank_answers, provenance.unknown_answers) == ({"007": 1}, {"007": 1})
    assert (provenance.sides, provenance.labels, provenance.dropped) == (True, ("judge",), {"no vote": 1})
    assert sv.load(path, by="judge")["group"].value_counts().to_dict() == {"ann": 10, "bob": 10}


@pytest.mark.parametrize(
    ("key", "value", "message"),
    [(b"stylevote.format_version", b"3", "version 3, from a newer"), (b"stylevote.provenance", b"{", "damaged")],
)
def test_a_newer_or_damaged_table_is_refused(out, key, value, message):
    table = pq.read_table(out)
    pq.write_table(table.replace_schema_metadata(table.schema.metadata | {key: value}), out)
    with pytest.raises(InputError, match=message):
        sv.load(out)


def test_another_method_changes_only_the_fit_and_says_so(out):
    battles = sv.load(out, "corrected")
    provenance = Provenance.of(battles)
    assert battles.equals(sv.load(out)) and (provenance.method, provenance.measured_with) == ("corrected", "paper")
    assert "changes only the fit" in provenance.notes[-1]
    with pytest.raises(ParameterError, match="mattr_window cannot act"):
        sv.load(out, mattr_window=20)


def test_the_simulated_label_and_the_method_survive_every_copy(tmp_path):
    pq.write_table(pa.table(VOTES).replace_schema_metadata({"simulated": "true"}), tmp_path / "made.parquet")
    battles = prepare(Parameters(source=tmp_path / "made.parquet", method="paper"), tmp_path / "out.parquet")
    battles.to_parquet(tmp_path / "pandas.parquet")
    pq.write_table(pq.read_table(tmp_path / "out.parquet")[:1], tmp_path / "cut.parquet")
    for copy in (battles[:1], *(tmp_path / f"{name}.parquet" for name in ("out", "pandas", "cut"))):
        provenance = Provenance.of(sv.load(copy))
        assert (provenance.simulated, provenance.method, provenance.length_unit) == (True, "paper", "characters")


def test_no_text_and_no_voter_id_is_kept(source, tmp_path, monkeypatch):
    monkeypatch.setenv("STYLEVOTE_CACHE", str(tmp_path / "cache"))
    battles = prepare(Parameters(source=source), tmp_path / "out.parquet")
    entries = [path.read_bytes() for path in (tmp_path / "cache").rglob("*") if path.is_file()]
    assert any(b"007" in entry for entry in entries) and not any(b"secret" in entry for entry in entries)
    stored = pq.read_table(tmp_path / "out.parquet")
    assert "secret" not in f"{stored.to_pylist()} {stored.schema.metadata}"
    # The codes are no plain hash: another person gets other ones for the very same voters and prompts.
    monkeypatch.setenv("STYLEVOTE_CONFIG", str(tmp_path / "another person"))
    coded = ["voter", "prompt_id"]
    assert not (sv.load(source)[coded] == battles[coded]).any(axis=None)


def test_prepare_replaces_only_its_own_file(source, out, tmp_path):
    (tmp_path / "link.parquet").symlink_to(source)
    VOTES.to_parquet(tmp_path / "foreign.parquet")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    refused = [(source, "votes.parquet"), (source, "link.parquet"), (source, "foreign.parquet"), (source, "new.csv")]
    for given, name in [*refused, (out, out.name), (tmp_path, "new.parquet")]:
        with pytest.raises(OutputError, match="Will not"):
            prepare(Parameters(source=given), tmp_path / name)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
    prepare(Parameters(source=source), out)
    assert sv.load(out).attrs["method"] == "corrected"


def test_a_full_disk_leaves_the_earlier_table(source, out, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    before = out.read_bytes()
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OutputError, match="No space left"):
        prepare(Parameters(source=source), out)
    assert out.read_bytes() == before and set(out.parent.iterdir()) == {source, out}


def test_a_kill_leaves_the_earlier_table(source, out):
    code = (
        "import os, pathlib, signal, sys; from stylevote import parameters, sources;"
        "os.fsync = lambda _: os.kill(os.getpid(), signal.SIGKILL);"
        "sources.prepare(parameters.Parameters(source=sys.argv[1]), pathlib.Path(sys.argv[2]))"
    )
    before = out.read_bytes()
    assert subprocess.run([sys.executable, "-c", code, source, out]).returncode == -signal.SIGKILL
    assert out.read_bytes() == before


def test_pandas_reads_a_prepared_table_with_its_method(fixtures, tmp_path):
    prepare(Parameters(source=fixtures / "turns.parquet"), tmp_path / "battles.parquet")
    assert pd.read_parquet(tmp_path / "battles.parquet").attrs["method"] == "paper"
