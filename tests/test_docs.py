"""The README and the manual say what the product does."""

import re
import runpy
import shlex
import subprocess
import sys
import tomllib
from itertools import pairwise

import pytest
import yaml
from markdown_it import MarkdownIt

from stylevote.resources import ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("book/manual/*.md"))]
# Lines that set a checkout up. The tests run in one that is set up already.
SET_UP = re.compile(r"(?m)^\s*(make|git clone|cd stylevote|(source|\.) \.venv/bin/activate)\b.*$")


def examples(page):
    """Runs of blocks as (language, code). Python blocks that follow each other share their variables."""
    runs = []
    for token in MarkdownIt().parse(page.read_text(encoding="utf-8")):
        if token.type != "fence" or token.info not in ("bash", "python"):
            continue
        code = SET_UP.sub("", token.content) if token.info == "bash" else token.content
        if runs and runs[-1][0] == token.info:
            code = runs.pop()[1] + code
        if code.strip():
            runs.append((token.info, code))
    return runs


@pytest.mark.parametrize("page", [page for page in PAGES if examples(page)], ids=lambda page: page.name)
def test_examples_run_in_an_empty_folder(page, tmp_path, installed):
    for language, code in examples(page):
        line = ["bash", "-euo", "pipefail", "-c", code] if language == "bash" else [sys.executable, "-c", code]
        variables = installed() | {"HF_HUB_OFFLINE": "1"}
        done = subprocess.run(line, cwd=tmp_path, env=variables, capture_output=True, text=True)
        assert done.returncode == 0, f"{code}\n{done.stderr}"


def test_the_table_of_parameters_follows_their_definition():
    tool = runpy.run_path(ROOT / "tools" / "parameter_table.py")
    assert tool["PAGE"].read_text(encoding="utf-8") == tool["current_page"](), "run `make sync`"


def test_versions_and_pins_follow_the_project():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    assert yaml.safe_load((ROOT / "CITATION.cff").read_bytes())["version"] == project["version"]
    assert f"## {project['version']}" in (ROOT / "CHANGELOG.md").read_text(encoding="utf-8")
    pins = (ROOT / "constraints.txt").read_text(encoding="utf-8")
    assert all(re.match(r"[\w.-]+==[\w.]+( ;[^/]*)?$", line) for line in pins.splitlines())
    for requirement in sum(project["optional-dependencies"].values(), project["dependencies"]):
        name = re.match(r"[\w.-]+", requirement)[0].lower().replace("_", "-")
        assert f"\n{name}==" in f"\n{pins}", "run `make pins`"


def test_the_readmes_outputs_are_what_its_commands_print(command):
    tokens = [token for token in MarkdownIt().parse(PAGES[0].read_text(encoding="utf-8")) if token.type == "fence"]
    shown = [(asked, printed) for asked, printed in pairwise(tokens) if printed.info == "text"]
    assert len(shown) == 2
    for asked, printed in shown:
        assert printed.content in command(*shlex.split(asked.content.splitlines()[-1])[1:], COLUMNS="100").stdout
