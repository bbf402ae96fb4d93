"""Tiny books, whose notebooks start in a second and whose pages need no Sphinx."""

import shutil
from contextlib import nullcontext
from pathlib import Path

import pytest
import yaml

from stylevote.build.book import build_book
from stylevote.resources import ROOT

NOTEBOOK = """# %% tags=["parameters"]
source = "demo"
{declared}

# %%
import json, os, sys
from pathlib import Path
with open("runs.log", "a") as log:
    print("{name}", file=log)
def report(**values):
    rows = [dict(id=id, value=value, low=None, high=None, unit="") for id, value in values.items()]
    display({{"application/vnd.stylevote.results+json": {{"rows": rows}}}}, raw=True)

# %%
{code}
"""


class PlainRenderer:
    def render(self, executed, votes, out):
        (out / "html").mkdir()
        (out / "html" / "index.html").write_text(" ".join(executed))


class Project:
    def __init__(self, root):
        self.root, self.out = root, root / "_build" / "votes"
        self.renderer = PlainRenderer()
        (root / "notebooks").mkdir()
        shutil.copy(ROOT / "_config.yml", root)
        (root / "votes.csv").write_text("model_a,model_b,winner\nx,y,model_a\nx,y,model_b\n")
        self.add("00_overview", code="report(rows=len(Path(source).read_text().split()) - 1)")

    def add(self, name, declared="", code="pass"):
        (self.root / "notebooks" / f"{name}.py").write_text(NOTEBOOK.format(name=name, declared=declared, code=code))
        chapters = [{"file": f"notebooks/{file.stem}"} for file in sorted(self.root.glob("notebooks/*.py"))]
        toc = {"root": "notebooks/00_overview", "parts": [{"chapters": chapters}]}
        (self.root / "_toc.yml").write_text(yaml.safe_dump(toc))

    def touch_contents(self):
        with (self.root / "_toc.yml").open("a") as toc:
            toc.write("# changed\n")

    def build(self, *only, **parameters):
        """Build, and return the notebooks that ran."""
        log = Path("runs.log")
        log.write_text("")
        build_book({"source": "votes.csv"} | parameters, only=only)
        return log.read_text().split()

    def results(self):
        return dict(line.split(",")[:2] for line in (self.out / "results.csv").read_text().splitlines()[1:])

    def pages(self):
        return (self.out / "html" / "index.html").read_text().split()

    def snapshot(self):
        files = (file for file in self.out.rglob("*") if file.is_file() and ".stylevote" not in file.parts)
        return {file: file.read_bytes() for file in files}


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("STYLEVOTE_CACHE", str(tmp_path / "cache"))
    project = Project(tmp_path)
    monkeypatch.setattr("stylevote.build.book.started_renderer", lambda _: nullcontext(project.renderer))
    return project
