import json
import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pandas as pd
import pytest

import stylevote as sv
from stylevote.cache import file_digest
from stylevote.errors import InputError
from stylevote.parameters import Parameters
from stylevote.provenance import Provenance
from stylevote.sources.comparia import paper, paper_files

KEY = "conversation_pair_id"
SCORES = {
    "capability_benchmarks": {
        "exam": {
            "external_scores": {"x": 0.5, "y": 0.7},
            "match_audit": [
                {"comparia_model_id": "x", "organizations": ["Lab One,Lab Two"]},
                {"comparia_model_id": "y", "organizations": []},
                {"comparia_model_id": "z"},
            ],
        }
    },
    "preference_comparisons": {"arena": {"external_scores": {"x": 1200}}},
}


@pytest.fixture
def folder(fixtures, tmp_path):
    """The first 200 battles of the stand-in, as a clone of the authors' repository."""
    root = tmp_path / "clone"
    (root / "data").mkdir(parents=True)
    (root / "results").mkdir()
    for path in (fixtures / "standin" / "data").iterdir():
        pd.read_parquet(path, filters=[(KEY, "<", "b000200")]).to_parquet(root / "data" / path.name)
    (root / paper_files.SCORES).write_text(json.dumps(SCORES, indent=1))
    (root / "results" / "core_results.json").write_text("{}")
    return root


@pytest.fixture
def server(folder, tmp_path, monkeypatch):
    """Serves the folder on the loopback interface, with its checksums as the pinned ones."""
    asked = []

    class Handler(SimpleHTTPRequestHandler):
        def translate_path(self, path):
            asked.append(path)
            _, revision, name = path.split("/", 2)
            return super().translate_path(name if revision in self.server.revisions else "absent")

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder)) as http:
        threading.Thread(target=http.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setattr(paper_files, "BASE_URL", f"http://127.0.0.1:{http.server_port}")
        monkeypatch.setattr(
            paper_files, "CHECKSUMS", {name: file_digest(folder / name) for name in paper_files.CHECKSUMS}
        )
        monkeypatch.setenv("STYLEVOTE_CACHE", str(tmp_path / "cache"))
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        http.asked, http.revisions = asked, paper_files.REVISIONS
        yield http
        http.shutdown()


def read(source):
    return paper.read(Parameters(source=source))


def test_the_stand_in_is_simulated_and_unverified(fixtures):
    battles = sv.load(fixtures / "standin")
    provenance = Provenance.of(battles)
    assert (len(battles), (battles["turns"] > 1).sum(), battles["task"].count()) == (137_293, 15_579, 137_288)
    assert (provenance.simulated, provenance.verified, provenance.method) == (True, False, "paper")
    assert provenance.audit == {"continued_after_vote": 15_301}


def test_a_download_is_announced_and_verified_and_then_works_offline(server, folder, capsys):
    battles, provenance = read("paper")
    assert provenance.verified and provenance.name == "paper"
    assert "Downloading the paper's data" in capsys.readouterr().err
    assert len(server.asked) == 6
    pd.testing.assert_frame_equal(read("paper")[0], read(folder)[0])
    assert len(server.asked) == 6 and capsys.readouterr().err == ""


@pytest.mark.parametrize("revision", paper_files.REVISIONS[1:])
def test_a_commit_that_is_gone_gives_way_to_a_later_one(server, revision):
    server.revisions = [revision]
    assert read("paper")[1].verified
    assert server.asked[0].startswith(f"/{paper_files.COMMIT}/") and server.asked[-1].startswith(f"/{revision}/")


def test_a_clone_with_windows_line_endings_is_still_verified(server, folder):
    scores = folder / paper_files.SCORES
    scores.write_bytes(scores.read_bytes().replace(b"\n", b"\r\n"))
    assert file_digest(scores) != paper_files.CHECKSUMS[paper_files.SCORES]
    assert read(folder)[1].verified


def test_a_damaged_copy_is_fetched_again(server, tmp_path):
    expected = read("paper")[0]
    next((tmp_path / "cache").rglob("timestamps.parquet")).write_bytes(b"damaged")
    pd.testing.assert_frame_equal(read("paper")[0], expected)


def test_a_wrong_checksum_stops_and_is_not_kept(server, folder, tmp_path):
    (folder / "data/mattr_alt.parquet").write_bytes(b"something else")
    with pytest.raises(InputError, match=r"mattr_alt\.parquet: its SHA-256.*folder"):
        sv.load("paper")
    assert not list((tmp_path / "cache").rglob("*mattr_alt*"))


def test_a_file_that_the_server_lacks_stops(server, folder):
    (folder / paper_files.BATTLES).unlink()
    with pytest.raises(InputError, match=r"fr_battles\.parquet: the server answered 404.*folder"):
        read("paper")


def test_no_network_stops(server):
    server.shutdown()
    server.server_close()
    with pytest.raises(InputError, match=r"fr_battles\.parquet: the network failed.*folder"):
        sv.load("paper")


def test_a_folder_is_verified_by_its_checksums(server, folder):
    assert read(folder)[1].verified
    pd.read_parquet(folder / "data/battle_tasks.parquet")[1:].to_parquet(folder / "data/battle_tasks.parquet")
    assert not read(folder)[1].verified
    assert server.asked == []


def test_files_side_by_side_read_as_a_clone_does(folder, tmp_path):
    (flat := tmp_path / "flat").mkdir()
    for name in paper_files.CHECKSUMS:
        shutil.copy(folder / name, flat)
    assert paper_files.is_folder(flat) and not paper_files.is_folder(tmp_path)
    pd.testing.assert_frame_equal(read(flat)[0], read(folder)[0])


def test_a_bad_side_table_costs_only_its_own_columns(folder):
    (folder / "data/mattr_alt.parquet").unlink()
    (folder / "data/battle_tasks.parquet").write_bytes(b"PAR1")
    pd.DataFrame({KEY: ["b000001"], "timestamp": ["soon"]}).to_parquet(folder / "data/timestamps.parquet")
    (folder / paper_files.SCORES).write_text("[")
    battles = sv.load(folder)
    assert len(battles) == 200 and "mattr_a" in battles
    assert not {"mtld_a", "task", "timestamp"} & set(battles)
    notes = " ".join(Provenance.of(battles).notes)
    assert "mattr_alt.parquet is absent" in notes and notes.count("cannot be read") == 3
    assert paper.benchmarks(Parameters(source=folder)) is None


def test_no_join_changes_the_battles(folder):
    ids = ["b000000", "b000000", "b000001", "b000001", "stranger", None]
    tasks = pd.DataFrame({KEY: ids, "task": ["code", "code", "code", "math", "code", "code"]})
    tasks.to_parquet(folder / "data/battle_tasks.parquet")
    battles = read(folder)[0]
    assert len(battles) == 200
    assert battles.set_index("id")["task"].dropna().to_dict() == {"b000000": "code"}


MOMENT = pd.Timestamp("2025-03-02 23:30", tz="UTC")


@pytest.mark.parametrize(
    "written",
    [
        "2025-03-03T00:30:00+01:00",
        MOMENT.timestamp(),
        int(MOMENT.timestamp() * 1000),
        MOMENT.tz_localize(None),
        MOMENT.tz_convert("Europe/Paris"),
    ],
)
def test_every_type_of_timestamp_gives_the_same_time(folder, written):
    pd.DataFrame({KEY: ["b000003"], "timestamp": [written]}).to_parquet(folder / "data/timestamps.parquet")
    assert sv.load(folder).set_index("id")["timestamp"].dropna().to_dict() == {"b000003": MOMENT}


def test_an_unreadable_table_of_battles_is_an_error(folder):
    pd.DataFrame({KEY: ["b"]}).to_parquet(folder / paper_files.BATTLES)
    with pytest.raises(InputError, match="lacks the column 'model_a_name'"):
        read(folder)
    (folder / paper_files.BATTLES).write_bytes(b"PAR1")
    with pytest.raises(InputError, match="not a whole Parquet file"):
        read(folder)


def test_benchmarks_keep_their_names_kinds_and_providers(folder):
    assert paper.benchmarks(Parameters(source=folder)).fillna("").to_numpy().tolist() == [
        ["x", "exam", 0.5, "Lab One,Lab Two", "capability"],
        ["y", "exam", 0.7, "", "capability"],
        ["x", "arena", 1200, "", "preference"],
    ]


def test_the_authors_own_results_match_their_pins(real):
    files = paper_files.files_in(real / "authors")
    assert {name: file_digest(path) for name, path in files.items()}.items() <= paper_files.CHECKSUMS.items()
    scores = paper.benchmarks(Parameters(source=real / "authors")).set_index("benchmark")
    assert len(scores.loc["lmarena_raw_overall"]) == 49
    assert scores.loc["epoch_capabilities_index"].agg({"model": "count", "provider": "nunique"}).tolist() == [38, 13]
