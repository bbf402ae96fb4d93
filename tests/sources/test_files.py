"""Every format, saved in every usual way, gives the table that the clean frame gives."""

import csv
import gzip
import io
import json
import subprocess
import sys

import pandas as pd
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import stylevote as sv
from stylevote import sources
from stylevote.errors import InputError
from stylevote.parameters import Parameters
from stylevote.provenance import Provenance
from stylevote.sources.files import decoding

NAMES = ["NA", "007", "1e5", "<script>", "=1+1", "#modèle", 'a;"b", c', "None"]
FRAME = pd.DataFrame(
    {
        "model_a": NAMES,
        "model_b": NAMES[::-1],
        "winner": ["a", "b", "tie", "a"] * 2,
        "timestamp": pd.date_range("2025-03-09 10:00", periods=8),
        "voter": [7, 8] * 4,
        "latency_a": [1.5, 2, None, 1234.25] * 2,
        "latency_b": 0.125,
        "response_a": '# Été\n\n- un, **deux**\n  \n- "trois"; ça',
        "response_b": "NA",
    }
)
CSV = FRAME.to_csv(index=False)
PLAIN = "model_a,model_b,winner\nx,y,a\n"
ROW = {"model_a": "x", "model_b": "y", "winner": "a"}
SAVED = {
    "clean.csv": CSV.encode(),
    "tabs.tsv": FRAME.to_csv(index=False, sep="\t").encode(),
    "index.CSV": FRAME.to_csv(quoting=csv.QUOTE_ALL).encode(),
    "french.csv": FRAME.to_csv(index=False, sep=";", decimal=",", date_format="%d/%m/%Y %H:%M").encode("cp1252"),
    "mark.csv": CSV.encode("utf-8-sig"),
    "wide.txt": CSV.encode("utf-16"),
    "windows.csv": CSV.replace("\n", "\r\n").encode(),
    "mixed-ends.csv": CSV.replace("NA\n", "NA\r\n", 3).encode(),
    "title.csv": f"sep=,\nVotes; March, 2025,,,,,,,\n\n{CSV}".encode(),
    "empty-rows.csv": CSV.replace("NA\n", "NA\n\n,,,,,,,,\n  \n").encode(),
    "spare-commas.csv": CSV.replace("NA\n", "NA,\n", 5).replace("NA,\n", "NA,,\n", 1).encode(),
    "headers.csv": FRAME.rename(columns=lambda name: f" {name.replace('_', ' ').title()} ").to_csv().encode(),
    "packed.csv.gz": gzip.compress(CSV.encode()),
    "lines.jsonl": FRAME.to_json(orient="records", lines=True, date_format="iso").replace("\n", "\r\n\n").encode(),
    "wrapped.json": f'{{"version": 1, "votes": {FRAME.to_json(orient="records", date_format="iso")}}}'.encode(),
    **{f"{way}.json": FRAME.to_json(orient=way, date_format="iso").encode() for way in ("records", "columns", "split")},
    "table.parquet": FRAME.to_parquet(),
}


def written(folder, name, content):
    (folder / name).parent.mkdir(exist_ok=True)
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder / name


@pytest.mark.parametrize("name", SAVED)
def test_a_saved_file_gives_the_clean_result(name, tmp_path):
    battles = sv.load(written(tmp_path, name, SAVED[name]))
    pd.testing.assert_frame_equal(battles, sv.load(FRAME))
    assert (battles["model_a"].tolist(), Provenance.of(battles).rows) == (NAMES, 8)


@pytest.mark.parametrize("name", [name for name in SAVED if name not in ("french.csv", "table.parquet")])
@pytest.mark.parametrize("size", [241, 400])
def test_a_file_read_in_small_blocks_gives_the_same(name, size, tmp_path, monkeypatch, empty_cache):
    empty_cache()
    monkeypatch.setattr(decoding, "BLOCK_BYTES", size * (1 + (name == "wide.txt")))
    pd.testing.assert_frame_equal(sv.load(written(tmp_path, name, SAVED[name])), sv.load(FRAME))


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("votes.csv", PLAIN + '"x",y,a\n' * 50 + "x,y\n", "line 53 has fewer"),
        ("votes.csv", PLAIN + "x,y,a\n" * 50 + "x,y,oops\n", "row 52 "),
        ("votes.jsonl", f"{json.dumps(ROW)}\n" * 50 + f"oops\n{json.dumps(ROW)}" * 9, "line 51 is not valid"),
    ],
    ids=["cells", "label", "json"],
)
def test_lines_are_numbered_across_blocks(name, text, message, tmp_path, monkeypatch):
    monkeypatch.setattr(decoding, "BLOCK_BYTES", 64)
    with pytest.raises(InputError, match=message):
        sv.load(written(tmp_path, name, text))


def test_a_key_that_later_records_leave_out_is_missing_there(tmp_path, monkeypatch):
    monkeypatch.setattr(decoding, "BLOCK_BYTES", 200)
    rows = [ROW | {"response_a": "yes", "response_b": "no"}] + [ROW | {"response_a": "yes"}] * 9
    battles = sv.load(written(tmp_path, "votes.jsonl", "\n".join(map(json.dumps, rows))))
    assert battles["length_b"].fillna(-1).tolist() == [2] + [-1] * 9


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        *(("Modèle", encoding) for encoding in ("cp1252", "utf-16-le", "utf-16-be", "utf-32")),
        *(("Модель большая", "cp1251"), ("通义千问大模型", "gbk"), ("x\u200by", "utf-8"), ("x\x01\x1b$B", "utf-8")),
    ],
)
def test_a_name_survives_its_encoding(name, encoding, tmp_path):
    battles = sv.load(written(tmp_path, "votes.csv", (PLAIN + f"{name},y,a\n" * 20).encode(encoding)))
    assert battles["model_a"][1] == name
    assert any("not Unicode" in note for note in Provenance.of(battles).notes) != encoding.startswith("utf")


def test_the_first_accent_can_come_late(tmp_path, monkeypatch):
    monkeypatch.setattr(decoding, "BLOCK_BYTES", 100)
    for encoding in ("utf-8", "cp1252"):
        text = PLAIN + "x,y,a\n" * 50 + "Modèle,y,a\n"
        assert sv.load(written(tmp_path, "votes.csv", text.encode(encoding)))["model_a"].iloc[-1] == "Modèle"


def test_spaces_around_a_quoted_cell_are_not_part_of_it(tmp_path):
    battles = sv.load(written(tmp_path, "votes.csv", 'model_a, model_b, winner\n"x, ", "y,1" , "a"\n'))
    assert battles.to_numpy().tolist() == [["x,", "y,1", "model_a"]]


def test_a_workbook_with_a_title_and_other_sheets(tmp_path):
    def save(name, sheets):
        with pd.ExcelWriter(tmp_path / name) as book:
            pd.DataFrame({"About": ["our arena"]}).to_excel(book, sheet_name="Notes")
            for sheet in sheets:
                FRAME.to_excel(book, sheet_name=sheet, index=False, startrow=3, startcol=1)
                book.sheets[sheet]["A1"] = "Votes of March"
                book.sheets[sheet]["B9"].data_type = book.sheets[sheet]["C8"].data_type = "s"  # =1+1, as text
        return tmp_path / name

    pd.testing.assert_frame_equal(sv.load(save("one.xlsx", ["March"])), sv.load(FRAME))
    with pytest.raises(InputError, match="several sheets: March, April"):
        sv.load(save("two.xlsx", ["March", "April"]))


@settings(max_examples=12)
@example("one\rtwo\r\n", ",")
@given(st.text(st.characters(codec="utf-8", exclude_characters="\0"), max_size=30), st.sampled_from(",;\t"))
def test_any_answer_survives_a_csv_file(tmp_path_factory, answer, delimiter):
    frame = FRAME.assign(response_b=answer)
    text = frame.to_csv(index=False, sep=delimiter, quoting=csv.QUOTE_NONNUMERIC)
    assert sv.load(written(tmp_path_factory.mktemp("any"), "votes.csv", text)).equals(sv.load(frame))


def test_shards_are_joined_whatever_their_formats(tmp_path):
    written(tmp_path, "0.csv", FRAME[:3].to_csv(index=False))
    written(tmp_path, "1.parquet", FRAME[3:6].to_parquet())
    written(tmp_path, "2.csv", FRAME[:0].to_csv(index=False))
    written(tmp_path, "more/3.jsonl", FRAME[6:].to_json(orient="records", lines=True, date_format="iso"))
    for other in ("README.md", "LICENSE.txt", "._0.csv", "_build/results.csv", "dataset_info.json"):
        written(tmp_path, other, "not votes")
    pd.testing.assert_frame_equal(sv.load(tmp_path), sv.load(FRAME))


def test_a_txt_file_in_a_folder_is_read_if_it_holds_votes_and_named_if_not(tmp_path):
    written(tmp_path, "0.csv", PLAIN)
    written(tmp_path, "1.txt", "model_a\tmodel_b\twinner\nx\ty\tb\n")
    for name, text in (("0.txt", "Notes on the winner"), ("headless.txt", "x,y,a\n"), ("done.txt", "")):
        written(tmp_path, name, text)
    provenance = Provenance.of(sv.load(tmp_path))
    assert (provenance.rows, list(provenance.checksums)) == (2, ["0.csv", "1.txt"])
    assert provenance.notes == ("Files not read, as text with no header of votes: 0.txt, headless.txt.",)


def test_a_downloaded_release_is_read_without_its_samples(fixtures, tmp_path):
    rows = pd.read_parquet(fixtures / "turns.parquet")[:60]
    rows.to_parquet(tmp_path / "arena.parquet")
    rows[:5].to_csv(tmp_path / "arena_samples.tsv", sep="\t")
    for name, part in (("arena_samples.jsonl", rows[:5]), ("arena.jsonl", rows)):
        part.to_json(tmp_path / name, orient="records", lines=True, date_format="iso")
    battles = sv.load(tmp_path)
    pd.testing.assert_frame_equal(battles, sv.load(rows))
    assert "arena_samples.jsonl, arena_samples.tsv, arena.jsonl." in Provenance.of(battles).notes[0]


def test_a_sample_of_nothing_else_in_the_folder_is_a_shard(tmp_path):
    written(tmp_path, "march_sample.csv", PLAIN)
    written(tmp_path, "april.csv", f"{PLAIN}x,y,b\n")
    assert len(sv.load(tmp_path)) == 3


@pytest.mark.parametrize(("twin", "message"), [("copy.csv", "would count twice"), ("0.json", "may be the same votes")])
def test_a_folder_with_the_same_votes_twice_is_refused(twin, message, tmp_path):
    written(tmp_path, "0.csv", PLAIN)
    written(tmp_path, twin, PLAIN)
    with pytest.raises(InputError, match=message):
        sv.load(tmp_path)


def workbook():
    FRAME.to_excel(file := io.BytesIO())
    return file.getvalue()


BROKEN = {
    "empty.csv": ("", "is empty"),
    "spaces.json": (" \n", "is empty"),
    "header.csv": ("model_a,model_b,winner", "only a header"),
    "header.parquet": (FRAME[:0].to_parquet(), "only a header"),
    "headless.csv": ("x,y,a\n", "no column model_a"),
    "cut.parquet": (SAVED["table.parquet"][:-40], "not a whole Parquet file"),
    "cut.xlsx": (workbook()[:-400], "not a whole workbook"),
    "cut.csv": (CSV[:-12], "unclosed quote"),
    "cut.csv.gz": (SAVED["packed.csv.gz"][:-40], "Cannot read"),
    "cut.jsonl": ('{"model_a": "x"}\n{"model_a": ', "line 2 is not valid JSON"),
    "short.csv": (f"Title\n{PLAIN}x,y\n", "line 4 has fewer cells"),
    "long.csv": (f"{PLAIN}x,1,y,a\n", "line 3 has more cells"),
    "numbers.json": ("[1, 2]", "no list of records"),
    "deep.json": ("[" * 100_000, "nested too deeply"),
    "half-a-letter.csv": ((PLAIN + "modèle,y,a\n" * 9 + "è").encode()[:-1], "Save it as UTF-8"),
    "stray-quote.csv": ('model_a,model_b,winner,note\nx,y,a,"so\nx,y,b,"well"\n', "line 2 has a stray"),
    "open-quote.csv": ('model_a,model_b,winner,note\nx,y,a,\nx,y,a,"so\nx,y,b,\n', "line 3 has a stray"),
    "cut.json": ('[{"model_a": "x"},\n{"model_a": "y"}', "line 2 is not valid JSON"),
    "votes.docx": ("text", "Cannot tell the format"),
}


@pytest.mark.parametrize("name", BROKEN)
def test_a_broken_file_gets_one_line_that_names_it(name, tmp_path):
    content, message = BROKEN[name]
    with pytest.raises(InputError, match=message) as caught:
        sv.load(written(tmp_path, name, content))
    assert name in str(caught.value) and "\n" not in str(caught.value)


def test_a_missing_file_or_an_empty_folder(tmp_path):
    with pytest.raises(InputError, match="no such file"):
        sv.load(tmp_path / "votes.csv")
    with pytest.raises(InputError, match="holds no CSV"):
        sv.load(tmp_path)


def test_half_an_emoji_in_json_is_one_character(tmp_path):
    row = {"model_a": "x", "model_b": "y", "winner": "a", "response_a": "\ud83d 😀", "response_b": r"\ud83d"}
    battles = sv.load(written(tmp_path, "one.jsonl", json.dumps(row)))
    assert battles[["length_a", "length_b", "emoji_a"]].to_numpy().tolist() == [[3, 6, 1]]


def test_the_cache_and_the_fingerprint_follow_content_and_parameters(tmp_path):
    def key(**values):
        return sources.fingerprint(Parameters(source=path, **values))

    path = written(tmp_path, "votes.csv", PLAIN)
    before = key()
    assert sv.load(path)["winner"][0] == "model_a"
    assert key(seed=1, n_bootstrap=50) == before != key(method="paper")
    assert sv.load(path, labels="a=tie")["winner"][0] == "tie"
    path.write_text(PLAIN.replace(",a\n", ",b\n"))
    assert key() != before and sv.load(path)["winner"][0] == "model_b"
    assert sources.fingerprint(Parameters()) != sources.fingerprint(Parameters(seed=1))


def test_a_fingerprint_does_not_wait_for_pandas(tmp_path):
    code = (
        "import sys; from stylevote import parameters, sources;"
        "sources.fingerprint(parameters.Parameters(source=sys.argv[1])); "
        "sys.exit('pandas' in sys.modules or 'pyarrow' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code, written(tmp_path, "votes.csv", PLAIN)]).returncode == 0


def test_only_plain_files_have_a_size(tmp_path, fixtures):
    first, _ = written(tmp_path, "0.csv", PLAIN), written(tmp_path, "1.csv", PLAIN * 2)
    given = [first, tmp_path, fixtures / "standin", "llmfao", "hf://datasets/me/arena"]
    assert [sources.text_bytes(str(source)) for source in given] == [len(PLAIN), 3 * len(PLAIN), None, None, None]


def test_source_names_are_safe_folders_and_never_the_demos():
    given = ["demo", "data/demo.csv", "my votes.csv.gz", "hf://datasets/me/arena@v2", "...csv"]
    assert [*map(sources.source_name, given)] == ["demo", "demo-votes", "my-votes", "me-arena-v2", "votes"]


def test_benchmark_tables(tmp_path):
    def scores(text):
        parameters = Parameters(benchmarks=written(tmp_path, "scores.csv", text))
        return sources.load_benchmarks(parameters, Provenance(kind="demo"))

    table = scores("Scores\nModel;Benchmark;Score\n007;MMLU;71,5\n;;\nNA;MMLU;n/a\n")
    assert table.fillna("").to_numpy().tolist() == [["007", "MMLU", 71.5, "", "capability"]]
    with pytest.raises(InputError, match="no column score"):
        scores("model,benchmark\nx,MMLU\n")
    with pytest.raises(InputError, match="no model, in row 2"):
        scores("model,benchmark,score\nx,MMLU,1\n,MMLU,2\n")
    assert sources.load_benchmarks(Parameters(), Provenance()) is None
