"""The Hub source, against a mock of the Hub on the loopback interface."""

import hashlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from huggingface_hub import constants, hf_api

import stylevote as sv
from stylevote.errors import InputError, ParameterError
from stylevote.provenance import Provenance
from stylevote.sources.comparia.release import REPOSITORY, REVISION

PINNED = f"/datasets/{REPOSITORY}/resolve/{REVISION}/comparia-fr-arena.parquet"
OTHER_COMMIT = "f" * 40


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        hub, path = self.server, self.path.partition("?")[0]
        hub.asked.append((self.command, self.headers["Range"]))
        status, code = hub.refusal or ((200, "") if path in hub.files else (404, "EntryNotFound"))
        body = hub.files[path] if status == 200 else b""
        etag = hashlib.sha256(body).hexdigest()
        if self.headers["Range"]:
            status, body = 206, body[int(self.headers["Range"].removeprefix("bytes=").partition("-")[0]) :]
        self.send_response(status)
        self.send_header("X-Error-Code", code)
        self.send_header("X-Repo-Commit", REVISION if REVISION in path else OTHER_COMMIT)
        self.send_header("ETag", f'"{etag}"')
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        return body

    def do_GET(self):
        body = self.do_HEAD()
        self.wfile.write(body[: self.server.cuts.pop()] if self.server.cuts else body)

    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def release(fixtures):
    """Some of the reference rows, without the mark that says that they are simulated."""
    file = pa.BufferOutputStream()
    pq.write_table(pq.read_table(fixtures / "turns.parquet")[:200].replace_schema_metadata(), file)
    return file.getvalue().to_pybytes()


@pytest.fixture
def hub(release, tmp_path, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.files, server.refusal, server.cuts, server.asked = {PINNED: release}, None, [], []
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        endpoint = f"http://127.0.0.1:{server.server_port}"
        settings = {
            "ENDPOINT": endpoint,
            "HUGGINGFACE_CO_URL_TEMPLATE": endpoint + "/{repo_id}/resolve/{revision}/{filename}",
            "HF_HUB_CACHE": str(tmp_path / "hub"),
            "HF_HUB_OFFLINE": False,
            "HF_HUB_DISABLE_IMPLICIT_TOKEN": True,
            "HF_HUB_DISABLE_TELEMETRY": True,
            "DOWNLOAD_CHUNK_SIZE": 1000,
        }
        for name, value in settings.items():
            monkeypatch.setattr(constants, name, value)
        monkeypatch.setattr(hf_api.api, "endpoint", endpoint)
        monkeypatch.setenv("STYLEVOTE_CACHE", str(tmp_path / "cache"))
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield server
        server.shutdown()


def test_the_pinned_release_is_verified_and_equals_a_local_copy(hub, release, tmp_path):
    battles = sv.load("comparia")
    provenance = Provenance.of(battles)
    assert (provenance.name, provenance.kind, provenance.method) == ("comparia", "comparia", "paper")
    assert provenance.verified
    (tmp_path / "copy.parquet").write_bytes(release)
    local = sv.load(tmp_path / "copy.parquet")
    pd.testing.assert_frame_equal(battles, local)
    assert not Provenance.of(local).verified

    hub.asked.clear()
    assert len(sv.load("comparia", keep_language="all")) > len(battles)
    assert hub.asked == []


def test_a_dropped_connection_resumes_where_it_stopped(hub):
    hub.cuts = [50_000]
    assert Provenance.of(sv.load("comparia")).rows == 200
    assert hub.asked[-1] == ("GET", "bytes=50000-")


def test_another_revision_is_unverified_and_followed_when_it_moves(hub, release, fixtures, monkeypatch):
    latest = PINNED.replace(REVISION, "main")
    hub.files[latest] = release
    provenance = Provenance.of(sv.load("comparia", revision="main"))
    assert (provenance.verified, provenance.rows) == (False, 200)
    hub.files[latest] = (fixtures / "turns.parquet").read_bytes()
    monkeypatch.setitem(globals(), "OTHER_COMMIT", "e" * 40)
    assert Provenance.of(sv.load("comparia", revision="main")).rows == 1493


def test_another_repository_is_searched_for_its_files(hub, release):
    listing = [{"type": "file", "path": name, "size": 1, "oid": "0"} for name in ("README.md", "data/a.parquet")]
    hub.files["/api/datasets/some/arena/tree/main"] = json.dumps(listing).encode()
    hub.files["/datasets/some/arena/resolve/main/data/a.parquet"] = release
    provenance = Provenance.of(sv.load("comparia", repository="some/arena"))
    assert (provenance.name, provenance.verified, provenance.rows) == ("some/arena", False, 200)


@pytest.mark.parametrize(
    ("refusal", "advice"),
    [
        ((401, "GatedRepo"), "Log in with `hf auth login`"),
        ((403, "GatedRepo"), "no access yet. Accept the terms"),
        ((403, ""), "let the token read gated repositories"),
        ((404, "RepoNotFound"), "no such data set"),
        ((401, "RepoNotFound"), "no such data set"),
        ((404, "RevisionNotFound"), "no revision"),
        ((400, ""), "the Hub answered 400.*local copy"),
    ],
)
def test_a_refusal_says_what_to_do(hub, refusal, advice):
    hub.refusal = refusal
    with pytest.raises(InputError, match=advice) as raised:
        sv.load("comparia")
    assert "\n" not in str(raised.value)


def test_offline_with_no_copy_stops(hub, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    with pytest.raises(InputError, match="transfer failed.*local copy"):
        sv.load("comparia")


def test_a_malformed_repository_is_a_parameter_error(hub):
    with pytest.raises(ParameterError, match="owner/name"):
        sv.load("comparia", repository="a/b/c")
