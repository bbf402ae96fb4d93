import shutil
import subprocess
import sys
import venv

import pytest

from stylevote.resources import ROOT

pytestmark = pytest.mark.skipif(not shutil.which("make"), reason="there is no make on the PATH")


@pytest.fixture
def make(tmp_path):
    """Run make in a checkout that this Python has set up."""
    shutil.copy(ROOT / "Makefile", tmp_path)
    venv.create(tmp_path / ".venv", symlinks=True)
    for name in ("pyproject.toml", "constraints.txt", ".venv/bin/pip", ".venv/installed-book"):
        (tmp_path / name).touch()
    return lambda *words: subprocess.run(["make", *words], cwd=tmp_path, capture_output=True, text=True)


def test_only_another_python_makes_the_environment_again(make):
    assert "install" not in make("--dry-run", "book").stdout
    assert "install" not in make("--dry-run", "book", f"PYTHON={sys.executable}").stdout
    planned = make("--dry-run", "book", "PYTHON=echo").stdout
    assert "venv --clear" in planned and "pip install" in planned


def test_a_python_that_the_pins_do_not_fit_leaves_the_environment_alone(make, tmp_path):
    done = make("book", "PYTHON=false")
    assert done.returncode and "Python 3.11 to 3.14" in done.stderr
    assert (tmp_path / ".venv/installed-book").exists()
