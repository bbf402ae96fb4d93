import json
import os
import resource
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import nbformat
import pytest

from stylevote import StylevoteError
from stylevote.build.book import build_book


def test_only_what_changed_runs_again_and_pages_never_mix(project, capsys):
    project.add("04_formatting", "n_bootstrap = None", "report(b=n_bootstrap or 1000)")
    project.add("05_language", "n_bootstrap = None")
    assert sorted(project.build()) == ["00_overview", "04_formatting", "05_language"]
    assert project.results() == {"rows": "2", "b": "1000"}
    assert f"sources in {project.root}" in capsys.readouterr().err

    assert project.build() == []
    assert "Nothing has changed" in capsys.readouterr().err

    assert project.build("4", n_bootstrap=50) == ["04_formatting"]
    assert project.pages() == ["00_overview", "04_formatting"]
    assert project.results() == {"rows": "2", "b": "50"}
    assert not (project.out / "notebooks" / "05_language.ipynb").exists()

    assert project.build(n_bootstrap=50) == ["05_language"]

    with Path("votes.csv").open("a") as votes:
        votes.write("y,x,tie\n")
    assert project.build("overview") == ["00_overview"]
    assert (project.pages(), project.results()) == (["00_overview"], {"rows": "3"})


def test_kernels_are_ours_and_the_scorecard_follows_its_sections(project, monkeypatch, capsys):
    for name in ("python3", "stylevote"):
        foreign = project.root / "jupyter" / "kernels" / name
        foreign.mkdir(parents=True)
        (foreign / "kernel.json").write_text(json.dumps({"argv": ["false"], "language": "python"}))
    monkeypatch.setenv("JUPYTER_PATH", str(project.root / "jupyter"))
    code = """import warnings
warnings.warn(os.getcwd())
assert Path(sys.prefix).samefile(os.environ["EXPECTED_PREFIX"])
seconds = json.loads(Path(os.environ["STYLEVOTE_RECORDED"]).read_text())["seconds"]
report(timed=" ".join(seconds), threads=os.environ["OMP_NUM_THREADS"])"""
    monkeypatch.setenv("EXPECTED_PREFIX", sys.prefix)
    project.add("11_scorecard", code=code)
    project.add("04_formatting", "effect = 25.0", "report(effect=effect)")

    assert [name for name in project.build() if name != "00_overview"] == ["04_formatting", "11_scorecard"]
    assert project.results() == {"rows": "2", "timed": "04_formatting", "threads": "1", "effect": "25.0"}
    assert "UserWarning" in capsys.readouterr().err
    for content in project.snapshot().values():
        assert str(project.root).encode() not in content and sys.prefix.encode() not in content


def test_an_edit_to_the_prose_runs_nothing_and_reaches_the_page(project):
    def cells():
        notebook = nbformat.read(project.out / "notebooks" / "04_formatting.ipynb", 4)
        nbformat.validate(notebook)
        return [cell.source.splitlines()[0] for cell in notebook.cells]

    project.add("04_formatting", code="report(bold=1)")
    project.build()
    code, script = cells(), Path("notebooks/04_formatting.py")
    prose = "# %% [markdown]\n# {}\n\n".format
    edited = script.read_text().replace("# %%\nimport", prose("Middle") + "# %%\nimport")
    script.write_text(f"{prose('First')}{edited}\n{prose('Last')}")
    assert project.build() == []
    assert cells() == ["First", code[0], "# Parameters", "Middle", *code[2:], "Last"]
    assert project.results()["bold"] == "1"


def test_the_scorecard_runs_again_only_for_other_results(project):
    project.add("11_scorecard")
    project.add("04_formatting", code="report(bold=1)")
    project.build()
    project.add("04_formatting", code="report(bold=1); print('reworded')")
    assert project.build() == ["04_formatting"]
    project.add("04_formatting", code="report(bold=2)")
    assert project.build() == ["04_formatting", "11_scorecard"]


def test_a_rebuild_that_runs_nothing_loads_no_heavy_library(project):
    project.build()
    project.touch_contents()
    code = """import sys
from unittest.mock import MagicMock
from stylevote.build import book
book.started_renderer = MagicMock()
book.build_book({"source": "votes.csv"})
print(*{"jupytext", "numpy", "pandas", "papermill"} & set(sys.modules))"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""


def test_a_failure_is_named_and_leaves_the_previous_book(project, monkeypatch):
    project.build()
    before = project.snapshot()
    with pytest.raises(StylevoteError, match="effect is not read by"):
        project.build(effect=5)
    with pytest.raises(StylevoteError, match="results is for one notebook"):
        project.build(results="out.csv")

    project.add("05_language", code="import time; time.sleep(600)")  # stopped by its neighbour's failure
    project.add("04_formatting", code="share = 1 / 0")
    with pytest.raises(StylevoteError, match=r"04_formatting failed in cell \d \(`share = 1 / 0`\): ZeroDivision"):
        project.build()
    project.add("04_formatting", code="os._exit(1)")
    with pytest.raises(StylevoteError, match="04_formatting failed.*Kernel died"):
        project.build()

    def full_disk(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(project.renderer, "render", full_disk)
    project.touch_contents()
    with pytest.raises(StylevoteError, match="No space left"):
        project.build("0")
    assert project.snapshot() == before


def test_bad_input_fails_before_anything_is_run_or_written(project):
    Path("votes.csv").write_text("model_a,model_b,winner\nx,y,modle_a\n")
    with pytest.raises(StylevoteError, match="modle_a"):
        project.build()
    assert Path("runs.log").read_text() == "" and not Path("_build").exists()


def test_a_page_made_while_its_input_changed_is_neither_published_nor_cached(project):
    votes = Path("votes.csv").read_text()
    grow = 'if Path("grow").exists():\n    Path(source).write_text(Path(source).read_text() + "y,x,tie\\n")\n'
    project.add("00_overview", code=grow + "report(rows=len(Path(source).read_text().split()) - 1)")
    Path("grow").touch()
    with pytest.raises(StylevoteError, match="input changed"):
        project.build()
    Path("grow").unlink()
    Path("votes.csv").write_text(votes)
    project.build()
    assert project.results() == {"rows": "2"}


def test_two_builds_at_once_leave_one_whole_book(project):
    project.add("00_overview", "effect = 10.0", "report(effect=effect)")
    settings = [{"source": "votes.csv", "effect": effect} for effect in (1, 2)]
    with ThreadPoolExecutor() as pool:
        list(pool.map(build_book, settings))
    effect = project.results()["effect"]
    assert f"effect = {effect}" in (project.out / "notebooks" / "00_overview.ipynb").read_text()
    assert project.build(effect=effect) == []


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT])
def test_a_killed_build_leaves_the_previous_book_and_no_kernel(project, installed, how):
    project.build()
    before = project.snapshot()
    project.add("04_formatting", code='Path("started").touch(); import time; time.sleep(600)')
    line = ["stylevote", "build", "--source", "votes.csv"]
    restore = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # noqa: E731 (a background job ignores it)
    with subprocess.Popen(line, env=installed(), stderr=subprocess.PIPE, text=True, preexec_fn=restore) as process:
        while not Path("started").exists():
            assert process.poll() is None, process.stderr.read()
            time.sleep(0.05)
        os.kill(process.pid, how)
        _, said = process.communicate(timeout=120)  # the kernel holds this pipe open for as long as it lives
    assert "Traceback" not in said
    assert project.snapshot() == before
    Path("notebooks/04_formatting.py").unlink()
    project.touch_contents()
    assert project.build() == [] and project.pages() == ["00_overview"]


def test_six_kernels_run_under_a_low_limit_of_open_files(project, monkeypatch):
    monkeypatch.setattr("stylevote.build.execute.cpu_count", lambda: 6)
    for number in range(1, 6):
        project.add(f"0{number}_section")
    limits = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (len(os.listdir("/dev/fd")) + 30, limits[1]))  # noqa: PTH208
    try:
        assert len(project.build()) == 6
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, limits)


def test_a_book_can_be_named_after_a_built_in_source(project):
    project.add("00_overview", "demo_battles = 100")
    Path("demo").mkdir()
    assert build_book({}, Path("demo")) == project.root / "demo" / "html" / "index.html"


def test_a_notebooks_own_parameters_arrive_as_their_kind(project):
    declared = 'size = 3\nshare = 0.5\nloud = False\nword = "a"\nnames = ["x"]\nlimit = None'
    project.add("16_own", declared, "report(got=repr([size, share, loud, word, names, limit]).replace(',', ''))")
    project.build(size="4", share="1", loud="true", word="007", names="p,q", limit="2.5")
    assert project.results()["got"] == "[4 1.0 True '007' ['p' 'q'] 2.5]"
    with pytest.raises(StylevoteError, match="size cannot be 'many'"):
        project.build(size="many")
    with pytest.raises(StylevoteError, match="Did you mean 'loud'"):
        project.build(lout="true")


def test_a_chapter_that_is_not_in_the_contents_fails_before_anything_runs(project):
    Path("notebooks/16_own.py").write_text(Path("notebooks/00_overview.py").read_text())
    with pytest.raises(StylevoteError, match="16_own.py is not in _toc.yml. Add `- file: notebooks/16_own`"):
        project.build()
    assert Path("runs.log").read_text() == ""


def test_a_listed_chapter_needs_no_number(project):
    project.add("apologies", code="report(sorry=1)")
    assert "apologies" in project.build() and project.results()["sorry"] == "1"


def test_the_inputs_folder_stays_out_of_the_executed_notebooks(project):
    project.add("04_formatting", "pattern = None")
    project.build(source=str(project.root / "votes.csv"), pattern="/a/b")
    assert not any(str(project.root).encode() in content for content in project.snapshot().values())
    assert "/a/b" in (project.out / "notebooks" / "04_formatting.ipynb").read_text()
