import os
from pathlib import Path

import jupytext
import pytest
from nbformat import v4

from stylevote import StylevoteError
from stylevote.build.manuscript import PARTS, copy_manuscript, files_in, find_manuscript
from stylevote.build.plan import plan
from stylevote.build.results import gather
from stylevote.build.sections import choose, read_sections
from stylevote.report.results import RESULTS_MIME
from stylevote.resources import ROOT


def test_the_half_edited_last_is_used(project, capsys):
    project.add("00_overview", "seed = 1")
    script, twin = Path("notebooks/00_overview.py"), Path("notebooks/00_overview.ipynb")
    jupytext.write(jupytext.reads(script.read_text().replace("seed = 1", "seed = 2"), "py:percent"), twin)
    for older, seed in ((script, 2), (twin, 1)):
        os.utime(older, (1000 * seed, 1000 * seed))
        assert read_sections(project.root)[0].declared["seed"] == seed
        assert f"edited after {older.name}" in capsys.readouterr().err


@pytest.mark.parametrize("typed", ["4", "04", "formatting", "FORMAT", "04_formatting", "notebooks/04_formatting.py"])
def test_a_section_is_chosen_by_name_number_or_part(project, typed):
    project.add("04_formatting")
    project.add("14_known_truth")
    assert [section.name for section in choose(read_sections(project.root), [typed])] == ["04_formatting"]


@pytest.mark.parametrize(("typed", "message"), [("r", "More than one"), ("9", "No section"), ("zz", "No section")])
def test_an_unclear_choice_lists_the_sections(project, typed, message):
    project.add("04_formatting")
    with pytest.raises(StylevoteError, match=f"{message}.*00_overview, 04_formatting"):
        choose(read_sections(project.root), [typed])


def test_a_parameter_must_be_a_plain_value(project):
    project.add("04_formatting", "seed = int('1')")
    with pytest.raises(StylevoteError, match="04_formatting.*seed must be a plain value"):
        read_sections(project.root)


def test_the_key_follows_the_benchmarks_content_for_those_who_read_it(project):
    project.add("09_external", "benchmarks = None")
    parameters = {"source": "votes.csv", "benchmarks": "scores.csv"}
    plans = []
    for score in (1, 2):
        Path("scores.csv").write_text(f"model,benchmark,score\nx,quiz,{score}\n")
        plans.append(plan(read_sections(project.root), parameters))
    assert [name for name in plans[0] if plans[0][name].key != plans[1][name].key] == ["09_external"]
    assert plans[0]["00_overview"].passed == {"source": "votes.csv"}


def test_init_copies_the_sources_and_build_finds_them(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("_config.yml").write_text("title: Some other book")
    assert find_manuscript() == ROOT
    with pytest.raises(StylevoteError, match="not a new or empty folder"):
        copy_manuscript(tmp_path)
    copy_manuscript(tmp_path / "copy")
    monkeypatch.chdir("copy")
    assert find_manuscript() == Path.cwd()
    assert list(files_in(Path.cwd(), *PARTS)) == list(files_in(ROOT, *PARTS))


def page(value, low=None, high=None):
    rows = [{"id": "bold", "value": value, "low": low, "high": high, "unit": "%"}]
    output = v4.new_output("display_data", {RESULTS_MIME: {"rows": rows}})
    return v4.new_notebook(cells=[v4.new_code_cell(outputs=[output])])


def test_an_id_on_two_pages_appears_once_and_must_agree():
    rows = gather({"00_overview": page(3.0), "home": page(2.0, 1.0, "inf"), "again": page(2.0, 1.0, "inf")})
    assert rows == [{"id": "bold", "value": 2.0, "low": 1.0, "high": "inf", "unit": "%"}]
    for other in (page(2.1), page(None), page(2.0, 1.5, "inf")):
        with pytest.raises(StylevoteError, match="home and other disagree on bold"):
            gather({"home": page(2.0, 1.0, "inf"), "other": other})
