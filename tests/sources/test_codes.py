"""Codes agree between one user's files, and tell nobody else anything."""

import os
import shutil
import stat

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import stylevote as sv
from stylevote.parameters import Parameters
from stylevote.provenance import Provenance
from stylevote.sources import fingerprint, prepare


def votes(rows, **columns):
    return pd.DataFrame({"model_a": "x", "model_b": "y", "winner": ["a"] * rows} | columns)


def groups(column):
    return column.factorize()[0].tolist()


@pytest.fixture
def person(tmp_path, monkeypatch):
    """Call it to go on as another user, with the same cache."""
    return lambda name: monkeypatch.setenv("STYLEVOTE_CONFIG", str(tmp_path / name))


@pytest.fixture
def shards(tmp_path):
    """Two raw files that share a voter and a pair of answers, and a function that prepares one into a folder."""
    (raw := tmp_path / "raw").mkdir()
    votes(3, voter=[7, 8, None], response_a=[*"pq "], response_b="r", remark=1).to_csv(raw / "0.csv")
    second = votes(3, voter=[9, 7, 7], response_a="r", response_b=[*"spt"], winner=["a", "b", None])
    second.to_parquet(raw / "1.parquet")
    return lambda name: prepare(Parameters(source=raw / name), tmp_path / "prepared" / f"{name[0]}.parquet")


def test_a_folder_of_prepared_tables_gives_what_the_raw_files_give(shards, tmp_path, empty_cache):
    shards("0.csv")
    empty_cache()
    shards("1.parquet")
    raw, joined = sv.load(tmp_path / "raw"), sv.load(tmp_path / "prepared")
    pd.testing.assert_frame_equal(joined, raw, check_exact=True)
    assert (groups(joined["voter"]), groups(joined["pair_id"])) == ([0, 1, -1, 2, 0], [0, 1, 2, 3, 0])
    told = [Provenance.of(battles).model_dump(exclude={"name", "checksums"}) for battles in (raw, joined)]
    assert told[0] == told[1] and told[0]["dropped"] == {"no vote": 1}


@pytest.mark.parametrize("second", ["bob", "file/config"])
def test_codes_that_cannot_be_matched_stay_apart_and_a_note_says_so(second, shards, person, tmp_path):
    (tmp_path / "file").touch()  # no folder can be made below a file
    shards("0.csv")
    person(second)
    assert shards("1.parquet")["voter"].nunique() == 2
    joined = sv.load(tmp_path / "prepared")
    assert groups(joined["voter"]) == [0, 1, -1, 2, 3] and Provenance.of(joined).code_key is None
    assert "cannot be matched across 0.parquet, 1.parquet" in Provenance.of(joined).notes[0]
    assert groups(sv.load(tmp_path / "raw")["voter"]) == [0, 1, -1, 2, 0]


def test_another_person_s_tables_match_each_other(shards, person, tmp_path):
    shards("0.csv"), shards("1.parquet")
    mine = sv.load(tmp_path / "prepared")
    person("bob")
    assert sv.load(tmp_path / "prepared").equals(mine)


def test_tables_of_format_1_keep_their_groups_apart(fixtures, tmp_path):
    shutil.copy(fixtures / "battles-v1.parquet", tmp_path / "0.parquet")
    sv.load(fixtures / "battles-v1.parquet").to_parquet(tmp_path / "1.parquet")
    joined = sv.load(tmp_path)
    assert groups(joined["prompt_id"]) == [0, 0, 1, 1] and "cannot be matched" in Provenance.of(joined).notes[0]


def test_only_the_codes_depend_on_the_secret(shards, person, tmp_path):
    parameters = Parameters(source=tmp_path / "raw")
    mine, key = sv.load(parameters.source), fingerprint(parameters)
    person("bob")
    his, coded = sv.load(parameters.source), ["voter", "pair_id"]
    assert his.drop(columns=coded).equals(mine.drop(columns=coded)) and fingerprint(parameters) == key
    assert all(groups(his[name]) == groups(mine[name]) and not his[name].equals(mine[name]) for name in coded)


def test_the_secret_is_private_and_stays_out_of_tables_and_the_cache(shards, person, tmp_path, empty_cache):
    person("ann"), empty_cache(), shards("0.csv")
    secret = tmp_path / "ann" / "secret"
    assert os.name != "posix" or stat.S_IMODE(secret.stat().st_mode) == 0o600
    others = [path for path in tmp_path.rglob("*") if path.is_file() and path != secret]
    assert not any(secret.read_bytes()[:16] in path.read_bytes() for path in others)


def test_a_voter_put_into_a_battle_table_is_not_taken_for_a_code():
    battles = sv.load(votes(2, voter=[*"pq"]))
    for names in (["ann", "bob"], [1234, 5678]):
        edited = sv.load(battles.assign(voter=names))
        assert edited["voter"].tolist() == [0, 1] and Provenance.of(edited).code_key is None


def test_pairs_are_coded_only_where_no_prompt_is_named():
    answers = {"response_a": ["p", "q", "p"], "response_b": ["q", "p", None]}
    assert groups(sv.load(votes(3, **answers))["pair_id"]) == [0, 0, -1]
    assert groups(sv.load(votes(3, **answers, prompt=["", None, "Why?"]))["pair_id"]) == [0, 0, -1]
    for named in ({"prompt": "Why?"}, {"question_id": 1}):
        assert "pair_id" not in sv.load(votes(3, **answers, **named))


@given(st.lists(st.tuples(*[st.sampled_from(["", "p", "q", "pq"])] * 2), min_size=1, max_size=12))
def test_pair_codes_are_equal_exactly_for_the_same_two_answers(answers):
    a, b = zip(*answers, strict=True)
    battles = sv.load(votes(len(answers), response_a=a, response_b=b))
    assert groups(battles["pair_id"]) == groups(pd.Series([str(sorted(pair)) for pair in answers]))
