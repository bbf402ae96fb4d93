"""`where`, `since`, `until` and `by`, on raw votes, on stored tables and on the named sources; and `only`."""

import datetime

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import stylevote as sv
from stylevote.errors import InputError, ParameterError
from stylevote.features import FORMATTING, paired_features
from stylevote.parameters import Parameters
from stylevote.provenance import Provenance
from stylevote.sources import fingerprint, load_with, prepare
from stylevote.sources.files import decoding

VOTES = pd.DataFrame(
    {
        "id": range(60),
        "model_a": "x",
        "model_b": "y",
        "winner": ["left", "right", "draw"] * 20,
        "Judge": ["GPT-4", "ann"] * 28 + ["bob"] * 3 + [None],
        "category": ["code"] * 30 + ["art"] * 30,
        "hard": [True, True, False] * 20,
        "timestamp": pd.date_range("2024-12-28 12:00", periods=60, freq="12h"),
        "prompt": ["my rent is late", "Write a poem"] * 30,
        "response_a": ["**" + "a" * (1 + row) + "**" for row in range(60)],
        "response_b": "b",
    }
)


def ids(battles):
    return battles["id"].astype(int).tolist()


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("votes")
    VOTES.to_csv(folder / "raw.csv", index=False)
    battles = prepare(Parameters(source=folder / "raw.csv", by="judge"), folder / "stored.parquet")
    for name, rows in (("0", battles[:25]), ("1", battles[25:])):
        (folder / "joined").mkdir(exist_ok=True)
        rows.to_parquet(folder / "joined" / f"{name}.parquet")
    return {"frame": VOTES, "raw": folder / "raw.csv", "stored": folder / "stored.parquet", "joined": folder / "joined"}


@pytest.fixture(params=["frame", "raw", "stored", "joined"])
def source(request, files):
    return files[request.param]


@pytest.mark.parametrize(
    ("parameters", "rows"),
    [
        ({"where": "judge=gpt-4"}, range(0, 56, 2)),
        ({"where": "judge=GPT-4, topic = art, Judge=ann"}, range(30, 56)),
        ({"where": "judge=GPT-4,ann"}, range(56)),
        ({"where": '{"judge": ["ann"], "winner": "tie"}'}, range(5, 56, 6)),
        ({"where": {"voter": "bob"}}, range(56, 59)),
        ({"where": "judge="}, [59]),
        ({"where": "task=writing,model_a=x"}, range(1, 60, 2)),
        ({"where": {"length_a": [5, 6.0], "bold_a": 1}}, [0, 1]),
        ({"where": "week=2025-W01"}, range(3, 17)),
        ({"where": "month=2024-12"}, range(7)),
        ({"since": "2024-12-30", "until": datetime.date(2024, 12, 31)}, range(3, 7)),
    ],
)
def test_rows_are_selected_and_the_others_counted(source, parameters, rows):
    battles = sv.load(source, **parameters)
    assert ids(battles) == list(rows) and Provenance.of(battles).rows == 60
    assert battles["length_a"].tolist() == [row + 5 for row in rows]


@pytest.mark.parametrize("kind", ["frame", "raw"])
def test_any_column_of_the_file_selects_and_no_text_is_recorded(kind, files):
    battles = sv.load(files[kind], where="hard=false,category=code,prompt=my rent is late,Write", until="2025-01-05")
    provenance = Provenance.of(battles)
    assert ids(battles) == [2, 8, 14] and "rent" not in str(battles.attrs) and "Write" not in str(battles.attrs)
    reasons = {"hard not selected": 40, "category not selected": 10, "prompt not selected": 5, "after 2025-01-05": 2}
    assert provenance.dropped == reasons and not any("not read" in note for note in provenance.notes)
    assert (provenance.settings["where.hard"], provenance.settings["until"]) == ("false", "2025-01-05")


def test_rows_left_out_are_neither_measured_nor_at_fault():
    seen = []
    frame = VOTES.assign(winner=["a"] * 59 + ["oops"])
    sv.load(frame, where="judge=ann", until="2024-12-29", measures={"n": lambda t: seen.extend(t) or t.str.len()})
    assert sorted(seen) == ["**aa**", "b"]


def test_dates_that_only_the_whole_file_settles(tmp_path, monkeypatch):
    monkeypatch.setattr(decoding, "BLOCK_BYTES", 300)
    VOTES.to_csv(tmp_path / "votes.csv", date_format="%d/%m/%Y %H:%M")
    assert ids(sv.load(tmp_path / "votes.csv", since="2025-01-02", until="2025-01-03")) == [9, 10, 11, 12]


def test_a_value_that_no_row_has_is_noted(source):
    assert "No selected row has 'gtp-4' in judge." in Provenance.of(sv.load(source, where="judge=ann,gtp-4")).notes


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"where": "judge=eve"}, "selects no row .* holds '(GPT-4|ann)', '(GPT-4|ann)', 1 rare"),
        ({"where": "topic=code", "since": "2025-01-20"}, "topic not selected: 30, before 2025-01-20: 30"),
        ({"since": "2026-01-01"}, "run from 2024-12-28 to 2025-01-27"),
        ({"where": "jugde=ann"}, "where cannot act: .* no column 'jugde'. It has .*'[Jj]udge'"),
        ({"by": "jugde"}, "by cannot act: .* no column 'jugde'. It has .*'week'"),
        ({"by": "id"}, "60 values in 60 battles.* unique or nearly so"),
        ({"where": "prompt_id=1"}, "holds codes"),
        *(({"where": text}, "write COLUMN=VALUE") for text in ("judge", "turns>=2", "judge!=ann", "judge==ann", "=a")),
        *(({"since": day}, "write a date as") for day in ("01/02/2025", 2025, "2025-02", "2025-01-31 10:00")),
    ],
)
def test_what_cannot_act_shows_what_there_is(source, parameters, message):
    with pytest.raises(ParameterError, match=message):
        sv.load(source, **parameters)


@pytest.mark.parametrize("parameters", [{"since": "2025-01-01"}, {"where": "month=2025-01"}, {"by": "week"}])
def test_dates_need_a_timestamp(parameters):
    frame = VOTES.drop(columns="timestamp")
    for source in (frame, sv.load(frame)):
        with pytest.raises(ParameterError, match="no column 'timestamp'"):
            sv.load(source, **parameters)


def test_votes_with_no_time_are_counted():
    frame = VOTES.assign(timestamp=VOTES["timestamp"].where(VOTES["id"] > 1))
    assert Provenance.of(sv.load(frame, until="2030-01-01")).dropped == {"no timestamp": 2}
    assert sv.load(frame, by="month")["group"][:3].tolist() == ["other", "other", "2024-12"]


@pytest.mark.parametrize(
    ("frame", "parameters"),
    [
        (VOTES, {"by": "prompt"}),
        (VOTES, {"by": "prompt", "columns": "prompt=prompt_id"}),
        (VOTES.assign(question=VOTES["prompt"]), {"by": "question"}),
        (VOTES.rename(columns={"prompt": "q"}), {"by": "q", "columns": "q=prompt"}),
        (VOTES.assign(response_b=VOTES["prompt"]), {"by": "Response B"}),
        (VOTES.assign(query="my rent is late.\nHelp!"), {"by": "query"}),
        (VOTES.assign(query=[f"my rent is {days} days late" for days in range(60)]), {"by": "query"}),
        (VOTES.assign(query=[f"my rent is {days} days late" for days in range(60)]), {"where": "query=x"}),
        (VOTES, {"where": "prompt=x"}),
    ],
)
def test_no_prompt_becomes_a_label_or_part_of_an_error(frame, parameters):
    with pytest.raises(ParameterError) as caught:
        sv.load(frame, **parameters)
    assert "rent" not in str(caught.value)


def test_a_column_of_lists_is_refused():
    with pytest.raises(InputError, match="tags must hold one plain value"):
        sv.load(VOTES.assign(tags=[["a"]] * 60), by="tags")


def test_groups_keep_their_labels_and_the_column_its_role(source):
    battles = sv.load(source, by="Judge")
    assert battles["group"].value_counts().to_dict() == {"GPT-4": 28, "ann": 28, "other": 4}
    assert battles["voter"].nunique() == 3 and "bob" not in f"{battles.to_csv()}{battles.attrs}"
    assert (Provenance.of(battles).by, Provenance.of(battles).labels) == ("judge", ("judge",))
    pd.testing.assert_frame_equal(battles, sv.load(VOTES, by="judge"))


def test_weeks_and_months_are_those_of_utc_however_few_their_votes(source):
    weeks = sv.load(source, by="week")["group"]
    assert weeks[[2, 3, 59]].tolist() == ["2024-W52", "2025-W01", "2025-W05"]
    assert sv.load(source, by="month")["group"][[6, 7]].tolist() == ["2024-12", "2025-01"]


def test_a_file_s_own_week_comes_first():
    assert set(sv.load(VOTES.assign(week=7), by="week")["group"]) == {"7"}
    assert set(sv.load(VOTES.assign(timestamp="2025-02-01 00:30+01:00"), by="month")["group"]) == {"2025-01"}


def test_a_stored_table_has_its_labels_and_no_group(files):
    for battles in (sv.load(files["stored"]), sv.load(files["joined"]), sv.load(sv.load(VOTES, by="judge"))):
        provenance = Provenance.of(battles)
        assert "group" not in battles and (provenance.by, provenance.labels) == (None, ("judge",))
        assert not any("not read: 'group'" in note or "The group" in note for note in provenance.notes)
    assert sv.load(files["stored"], by="voter")["group"][:2].tolist() == ["voter 1", "voter 2"]
    assert Provenance.of(sv.load(files["stored"], by="topic")).labels == ("judge",)


@pytest.mark.parametrize("name", ["voter", "group", "language", "size_a", "loser", "turn", "prompt_id", "week"])
def test_labels_are_stored_whatever_their_column_is_called(name, tmp_path):
    VOTES.drop(columns="Judge").assign(**{name: ["1", "2"] * 30}).to_parquet(tmp_path / "raw.parquet")
    raw = prepare(Parameters(source=tmp_path / "raw.parquet", by=name), tmp_path / "out.parquet")
    for stored in (tmp_path / "out.parquet", sv.load(tmp_path / "out.parquet")):
        pd.testing.assert_frame_equal(sv.load(stored, by=name), raw)
        assert ids(sv.load(stored, where={name: 2})) == list(range(1, 60, 2))


def test_counts_per_pair_are_selected_as_votes():
    counts = pd.DataFrame({"model_a": "x", "model_b": "y", "a_wins": [7, 1], "b_wins": 3, "arena": ["fr", "da"]})
    battles = sv.load(counts, where="arena=fr", by="arena")
    assert (battles["group"].tolist(), Provenance.of(battles).dropped) == (["fr"] * 10, {"arena not selected": 4})


@pytest.mark.parametrize("name", ["demo", "standin", "turns.parquet"])
def test_the_named_sources_and_turn_rows(name, fixtures):
    source, options = ("demo", {"demo_battles": 300}) if name == "demo" else (fixtures / name, {})
    whole = sv.load(source, **options)
    day = whole["timestamp"].median().floor("D")
    battles = sv.load(source, where="mode=random", since=day.date(), by="month", **options)
    expected = whole[(whole["mode"] == "random") & (whole["timestamp"] >= day)].reset_index(drop=True)
    compared = whole.columns.drop("prompt_id", errors="ignore")
    pd.testing.assert_frame_equal(battles[compared], expected[compared], check_dtype=False)
    assert battles["group"].equals(expected["timestamp"].dt.strftime("%Y-%m"))
    assert Provenance.of(battles).rows == Provenance.of(whole).rows and not Provenance.of(battles).audit


def test_turn_rows_by_a_column_of_their_file(fixtures):
    battles = sv.load(fixtures / "turns.parquet", where="choice=a_better,b_better", by="choice")
    assert battles["group"].equals(battles["winner"].str[-1] + "_better")


@given(st.sets(st.sampled_from(["GPT-4", "ann", "bob"]), min_size=1), st.integers(0, 20), st.integers(8, 40))
def test_a_selection_equals_the_selected_rows(judges, first, days):
    since, until = (pd.Timestamp("2024-12-28") + pd.Timedelta(days=n) for n in (first, first + days + 8))
    rows = VOTES[VOTES["Judge"].isin(judges | {"ann"}) & VOTES["timestamp"].dt.floor("D").between(since, until)]
    selected = sv.load(VOTES, where={"judge": judges | {"ann"}}, since=since.date(), until=until.date())
    pd.testing.assert_frame_equal(selected, sv.load(rows))


def test_each_parameter_is_part_of_the_fingerprint():
    given = [{}, {"where": "a=1"}, {"where": "a=2"}, {"since": "2025-01-01"}, {"until": "2025-01-01"}, {"by": "a"}]
    assert len({fingerprint(Parameters(**values)) for values in given}) == len(given)


@pytest.mark.parametrize("name", ["raw", "stored", "turns.parquet", "standin"])
def test_only_the_measures_asked_for_are_taken(name, files, fixtures, monkeypatch):
    parameters = Parameters(source=files.get(name, fixtures / name))
    whole = load_with(parameters)
    monkeypatch.setattr("stylevote.text.batch.Vocabulary", None)  # what the measures of language need
    some = load_with(parameters, only=FORMATTING)
    assert paired_features(some) == (*FORMATTING, "length") and some.attrs == whole.attrs
    pd.testing.assert_frame_equal(some, whole[some.columns])
    assert load_with(parameters).equals(whole)


def test_own_and_selected_measures_always_come(files):
    battles = load_with(Parameters(source=files["raw"], measures="stars=[*]", where="bold_a=1"), only=["latency"])
    assert paired_features(battles) == ("bold", "length", "stars")
