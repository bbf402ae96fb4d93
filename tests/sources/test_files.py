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
    frame = FRAME[:2].assign(response_b=answer)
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
    "russian.csv": ((PLAIN + "Модель большая,y,a\n" * 20).encode("cp1251"), "Save it as UTF-8"),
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
    given = [first, tmp_path, fixtures / "standin", "demo", "hf://datasets/me/arena"]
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
