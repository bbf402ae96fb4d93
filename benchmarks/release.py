"""The last release, installed on first use in an environment of its own, as a baseline."""

import subprocess
import sys
from functools import cache
from tempfile import TemporaryDirectory

from report import Skipped
from workload import ROOT

COMMIT = "2727434"
NAME = "version 0.1.0"
HOME = ROOT / ".venv-release"


@cache
def command():
    """Its `stylevote`, with the libraries that it pinned."""
    installed = HOME / COMMIT
    if not installed.exists():
        archive = subprocess.run(["git", "archive", COMMIT], cwd=ROOT, capture_output=True)
        if archive.returncode:
            raise Skipped(f"this clone lacks the commit {COMMIT}")
        print(f"Installing {NAME} into {HOME.name}.", file=sys.stderr)
        with TemporaryDirectory() as sources:
            quietly = {"cwd": sources, "check": True, "capture_output": True}
            subprocess.run(["tar", "-x"], input=archive.stdout, **quietly)
            subprocess.run([sys.executable, "-m", "venv", "--clear", HOME], **quietly)
            subprocess.run([HOME / "bin/pip", "install", "--constraint", "constraints.txt", "."], **quietly)
        installed.touch()
    return HOME / "bin/stylevote"
