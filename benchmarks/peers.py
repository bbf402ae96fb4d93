"""The environment of the other ranking libraries, made on first use, and calls into it."""

import json
import subprocess
import sys
from functools import cache
from pathlib import Path

from workload import ROOT

PINS = Path(__file__).with_name("peers.txt")
HOME = ROOT / ".venv-peers"
NAMES = ("arena-rank", "evalica", "jax")


def ask(task, votes, folder, **options):
    """Run a task of peer_tasks.py on the votes. Columns beside the models and the winner are features."""
    votes.to_parquet(folder / "votes.parquet", index=False)
    _run(python(), Path(__file__).with_name("peer_tasks.py"), task, folder, json.dumps(options))
    return json.loads((folder / "answer.json").read_text())


def versions():
    pins = dict(line.split("==") for line in PINS.read_text().splitlines() if "==" in line)
    return ", ".join(f"{name} {pins[name]}" for name in NAMES)


@cache
def python():
    interpreter, installed = HOME / "bin/python", HOME / PINS.name
    if not installed.exists() or installed.read_text() != PINS.read_text():
        print(f"Installing the other libraries into {HOME.name}.", file=sys.stderr)
        _run(sys.executable, "-m", "venv", HOME)
        _run(interpreter, "-m", "pip", "install", "--requirement", PINS)
        installed.write_text(PINS.read_text())
    return interpreter


def _run(*words):
    subprocess.run(words, check=True, capture_output=True, encoding="utf-8")
