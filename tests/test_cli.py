import csv
import hashlib
import html
import io
import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from rich.cells import cell_len

from stylevote.cli import main
from stylevote.console import printable

LONG = "an-organisation/a-model-with-a-very-long-name-70b-instruct-2025-01-01"
NAMES = ["[bold]x[/bold]", "\x1b[31mred", "=1+1", ":smile:", "通义千问", LONG]


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "80")
    random = np.random.default_rng(0)
    a, b = random.integers(len(NAMES), size=(2, 900))
    lengths = random.integers(50, 500, size=(2, 900))
    a_wins = random.logistic(size=900) < (a - b) / 4 + (lengths[0] - lengths[1]) / 200
    votes = pd.DataFrame({"model_a": np.take(NAMES, a), "model_b": np.take(NAMES, b)})
    votes = votes.assign(winner=np.where(a_wins, "a", "b"), length_a=lengths[0], length_b=lengths[1])
    votes.loc[len(votes)] = ["unbeaten", "=1+1", "a", 100, 200]
    votes.loc[len(votes)] = [":smile:", "=1+1", "idk", 100, 200]
    votes.to_csv("votes.csv", index=False)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["stylevote", *arguments])
        with pytest.raises(SystemExit) as exit:
            main()
        return exit.value.code, *capsys.readouterr()

    return run


def test_help_imports_nothing_heavy():
    code = "import sys, stylevote.cli; print(*{'numpy', 'pydantic', 'rich', 'yaml'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("rank demo -p n_boostrap 50", "Did you mean 'n_bootstrap'"),
        ("rank demo -p seed -1", "seed cannot be '-1'"),
        ("rank demo -p seed 1 -p seed 2", "seed is given twice"),
        ("rank demo -p source paper", "source is given twice"),
        ("rank demo -p effect 10", "`rank` does not read effect"),
        ("prepare demo --out x.parquet -p cap true", "`prepare` does not read cap"),
        ("simulate --out x.parquet -p mattr_window 9", "`simulate` does not read mattr_window"),
        ("rank votes.csv -p mattr_window 9", "mattr_window"),
        ("rank absent.csv", "absent.csv"),
        ("rank demo --params absent.yml", "absent.yml"),
        ("rank demo --params votes.csv", "votes.csv"),
        ("prepare votes.csv --out votes.csv", "votes.csv"),
        ("init .", "not a new or empty folder"),
        ("effects votes.csv -p reference x", "needs `by`"),
        ("effects votes.csv -p by length_a", "unique"),
        ("effects votes.csv -p features lenght", "lenght"),
        ("effects votes.csv -p where model_a=nobody", "selects no row"),
        ("rank votes.csv -p anchor nobody=1000", "no rating"),
    ],
)
def test_a_mistake_is_one_line_that_names_it(run, line, cause):
    status, out, err = run(*line.split())
    assert (status, out, err.count("\n")) == (1, "", 1)
    assert cause in err


def test_the_table_holds_at_80_columns_with_names_as_typed(run, monkeypatch):
    status, out, _ = run("rank", "votes.csv")
    assert status == 0 and "\x1b" not in out
    assert max(map(cell_len, out.splitlines())) <= 80
    for name in NAMES:
        assert out.partition("Could be first")[0].count(printable(name)) == 2  # among the ranks, and among the ratings
    assert "unbeaten: " in out
    monkeypatch.setenv("COLUMNS", "200")
    assert run("rank", "votes.csv")[1].partition("Could be first")[0].count(LONG) == 1


def test_formats_agree_and_every_row_is_counted(run):
    _, out, err = run("rank", "votes.csv", "--format", "json")
    document = json.loads(out)
    models = {row["model"]: row for row in document["models"]}
    assert models.keys() == {*NAMES, "unbeaten"} and document["controls"] == ["length", "position"]
    assert models["unbeaten"]["rating_raw_high"] == "inf" and "never lost" in models["unbeaten"]["note"]
    assert document["battles"] + sum(document["left_out"].values()) == document["rows"] == 902
    for reason, count in document["left_out"].items():
        assert f"{reason}: {count}" in err

    rows = list(csv.DictReader(io.StringIO(run("rank", "votes.csv", "--format", "csv")[1])))
    assert [row["model"] for row in rows] == [name.replace("=1+1", "'=1+1") for name in models]
    table = run("rank", "votes.csv")[1]
    for row, model in zip(rows, models.values(), strict=True):
        assert int(row["rank_adjusted"]) == model["rank_adjusted"]
        assert float(row["rating_adjusted"]) == model["rating_adjusted"]
        assert f"{model['rating_adjusted']:.0f} " in table


def test_votes_without_features_are_adjusted_for_position_alone(run):
    pd.read_csv("votes.csv").iloc[:, :3].to_csv("bare.csv", index=False)
    status, out, _ = run("rank", "bare.csv")
    assert status == 0 and "Adjusted for position." in out
    status, out, _ = run("rank", "bare.csv", "-p", "method", "paper")
    assert status == 0 and "Raw ratings only" in out and "Adjusted" not in out


def test_a_parameter_file_keeps_text_as_typed_and_yields_to_the_line(run):
    pd.read_csv("votes.csv").replace({"winner": {"a": "yes", "b": "no"}}).to_csv("words.csv", index=False)
    Path("p.yml").write_text("labels: {yes: model_a, no: model_b}\ncontrols: [bold]\nmethod:\n", encoding="utf-16")
    read = run("rank", "words.csv", "--format", "csv", "--params", "p.yml", "-p", "controls", "length,position")
    assert read[:2] == run("rank", "votes.csv", "--format", "csv")[:2]


def test_simulated_votes_stay_labelled_through_every_command(run):
    assert run("simulate", "--out", "turns.parquet", "-p", "demo_battles", "1500")[:2] == (0, "turns.parquet\n")
    assert run("prepare", "turns.parquet", "--out", "battles.parquet")[:2] == (0, "battles.parquet\n")
    rank = ("rank", "battles.parquet", "-p", "min_battles", "0", "--format")
    assert "simulated" in run(*rank, "table")[1]
    assert json.loads(run(*rank, "json")[1])["simulated"] is True
    assert pd.read_csv(io.StringIO(run(*rank, "csv")[1]))["simulated"].all()


@given(st.text())
def test_printable_text_is_one_line_with_no_escape(text):
    shown = printable(text)
    assert len(shown.splitlines()) <= 1 and not {"\x1b", "\x9b"} & set(shown)
    assert shown == text or not text.isprintable()


def test_a_tiny_table_reads_well(run):
    Path("one.csv").write_text("model_a,model_b,winner\nx,y,tie\n")
    _, out, err = run("rank", "one.csv")
    assert "2 models, 1 battle\n" in out and "Read 1 row: 1 battle fitted" in err
    assert out.count("provisional") == 1


def test_rank_and_effects_give_the_same_effects(run):
    ranked, alone = (json.loads(run(name, "votes.csv", "--format", "json")[1]) for name in ("rank", "effects"))
    assert [row["feature"] for row in ranked["effects"]] == ["length", "position"]
    assert all(row.items() <= other.items() for row, other in zip(ranked["effects"], alone["effects"], strict=True))
    table = pd.read_csv(io.StringIO(run("effects", "votes.csv", "--format", "csv")[1]))
    assert list(table)[:7] == ["group", "feature", "battles", "odds_pct", "low", "high", "p"]
    assert f"{table.at[0, 'odds_pct']:+.0f}%" in run("rank", "votes.csv")[1]


@pytest.mark.parametrize("name", ["rank", "effects"])
@pytest.mark.parametrize("form", ["table", "csv", "json", "markdown", "html"])
def test_groups_keep_their_labels_as_text_in_every_format(run, name, form):
    labels = ["<script>x</script>|", "=2+2"]
    pd.read_csv("votes.csv").assign(team=labels * 451).to_csv("teams.csv", index=False)
    status, out, _ = run(name, "teams.csv", "-p", "by", "team", "--format", form)
    assert status == 0
    shown = {"markdown": MarkdownIt().enable("table").render(out), "html": out}.get(form)
    if shown:
        assert "<script" not in shown and html.escape(labels[0]) in shown and "\x1b" not in out
    else:
        assert labels[0] in out and ("'=2+2" in out) == (form == "csv")


def test_a_published_board_records_what_it_was_made_from(run):
    votes = pd.read_csv("votes.csv")
    votes.assign(timestamp=pd.date_range("2025-01-01", periods=len(votes), freq="h")).to_csv("dated.csv", index=False)
    checksum, line = hashlib.sha256(Path("dated.csv").read_bytes()).hexdigest(), ("rank", "dated.csv", "--format")
    record = json.loads(run(*line, "json", "-p", "anchor", "=1+1=900")[1])
    assert (record["first_vote"], record["last_vote"], record["method"]) == ("2025-01-01", "2025-02-07", "corrected")
    assert record["checksums"] == {"dated.csv": checksum} and record["anchor"] == {"model": "=1+1", "rating": 900}
    page = run(*line, "html")[1]
    assert all(fact in page for fact in (checksum, "2025-02-07", "corrected", "Could be first", "Raw rank"))
    assert "src=" not in page and "href=" not in page


def test_a_named_source_has_a_checksum_and_says_which_votes_are_model_labelled(run):
    page = run("rank", "vicuna80", "--format", "markdown")[1]
    assert "SHA-256 of vicuna80" in page and "8,000 of the votes are model-labelled" in page
