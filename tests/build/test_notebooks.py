"""The book's own notebooks, and the book that they make."""

import csv
import json
import re
import shutil
import subprocess
import sys

import jupytext
import pytest

from stylevote.build.sections import content, read_sections
from stylevote.parameters import RUN_WIDE, Parameters
from stylevote.resources import ROOT

NAMES = sorted({file.stem for file in ROOT.glob("notebooks/[0-9][0-9]_*")})


@pytest.mark.parametrize("name", NAMES)
def test_each_pair_is_in_step(name):
    script, twin = (jupytext.read(ROOT / "notebooks" / f"{name}.{suffix}") for suffix in ("py", "ipynb"))
    assert content(script) == content(twin), "run `make sync`"
    assert not any(cell.get("outputs") for cell in twin.cells), "run `make sync`"
    assert script.metadata.kernelspec.name == twin.metadata.kernelspec.name == "stylevote", "run `make sync`"


def test_jupytext_finds_nothing_to_sync(tmp_path, installed):
    folder = shutil.copytree(ROOT / "notebooks", tmp_path / "notebooks")
    before = {file: file.read_bytes() for file in folder.glob("[0-9]*")}
    for script in folder.glob("*.py"):
        script.touch()
    subprocess.run(["jupytext", "--quiet", "--sync", *folder.glob("*.py")], env=installed(), check=True)
    assert [file.name for file, data in before.items() if file.read_bytes() != data] == [], "run `make sync`"


def test_notebooks_declare_every_parameter_that_is_not_run_wide():
    sections = read_sections(ROOT)
    for section in sections:
        assert section.declared.keys() & set(RUN_WIDE) <= {"source", "seed"}, section.name
        Parameters.among(section.declared)
    declared = {name for section in sections for name in section.declared}
    assert declared >= Parameters.model_fields.keys() - {*RUN_WIDE, "anchor", "reference"}  # those are the commands'


def test_the_book_is_whole_and_names_no_path_of_this_machine(built_book):
    assert sorted(file.stem for file in built_book.glob("notebooks/*.ipynb")) == NAMES
    assert (built_book / "html" / "index.html").is_file()
    assert any(built_book.glob("tables/*.csv")) and any(built_book.glob("figures/*"))
    with (built_book / "results.csv").open(encoding="utf-8") as file:
        header, *rows = csv.reader(file)
    assert header == ["id", "value", "low", "high", "unit"]
    assert len({row[0] for row in rows}) == len(rows) > 100
    local = [str(path).encode() for path in (built_book.parent, ROOT / "src", ROOT / "notebooks", f"{sys.prefix}/lib")]
    for file in (file for file in built_book.rglob("*") if file.is_file()):
        data = file.read_bytes()
        assert not any(path in data for path in local), file


def test_a_notebook_runs_under_plain_papermill_whatever_python3_is(tmp_path, installed):
    foreign = tmp_path / "kernels" / "python3"
    foreign.mkdir(parents=True)
    (foreign / "kernel.json").write_text(json.dumps({"argv": ["false"], "language": "python"}))

    def papermill(*pairs):
        line = ["papermill", ROOT / "notebooks" / "04_formatting.ipynb", "out.ipynb", *" ".join(pairs).split()]
        variables = installed() | {"JUPYTER_PATH": str(tmp_path)}
        return subprocess.run(line, cwd=tmp_path, env=variables, capture_output=True, text=True)

    done = papermill("-p demo_battles 4000", "-p n_bootstrap 40", "-p results sweep.csv")
    assert done.returncode == 0, done.stderr
    assert (tmp_path / "sweep.csv").read_text().startswith("id,value,low,high,unit")
    misspelt = papermill("-p n_boostrap 40")
    assert misspelt.returncode != 0 and "n_boostrap" in misspelt.stderr.strip().splitlines()[-1]


def papermill(name, folder, installed, *words):
    line = ["papermill", ROOT / "notebooks" / f"{name}.ipynb", "out.ipynb", "-p", "results", "r.csv", *words]
    done = subprocess.run(line, cwd=folder, env=installed(), capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    outputs = [output for cell in jupytext.read(folder / "out.ipynb").cells for output in cell.get("outputs", ())]
    assert not any(output.output_type == "error" for output in outputs)
    return [output.get("data", {}).get("text/markdown", "") for output in outputs], (folder / "r.csv").read_text()


@pytest.mark.parametrize("name", ["00_overview", "12_leaderboard"])
def test_papermill_can_name_one_control(name, tmp_path, installed):
    _, results = papermill(name, tmp_path, installed, "-p", "demo_battles", "4000", "-p", "controls", "length")
    assert "leaderboard.odds.length," in results and "leaderboard.odds.bold," not in results


def test_under_papermill_data_that_lacks_something_gets_one_sentence(tmp_path, installed):
    (tmp_path / "votes.csv").write_text("model_a,model_b,winner\nx,y,model_a\nx,y,model_b\n")
    said, _ = papermill("06_depth", tmp_path, installed, "-p", "source", "votes.csv")
    (sentence,) = [text for text in said if "Not computed" in text]
    assert "`turns`" in sentence


def test_the_scorecard_runs_the_sections_itself_when_it_is_alone(tmp_path, installed):
    said, _ = papermill("11_scorecard", tmp_path, installed, "-p", "demo_battles", "4000", "-p", "n_bootstrap", "40")
    (counterparts,) = re.findall(r"a counterpart for (\d+)", " ".join(said))
    assert int(counterparts) > 100


def test_a_table_with_the_papers_figures_credits_its_authors(built_book):
    texts = [file.read_text(encoding="utf-8") for file in built_book.glob("tables/*.csv")]
    mixed = [text for text in texts if ',"Paper' in text.partition("\n")[0] or ",Paper" in text.partition("\n")[0]]
    assert len(mixed) > 5 and all("Zilinskas" in text for text in mixed)
