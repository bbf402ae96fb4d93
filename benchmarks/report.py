"""The lines of the benchmark's Markdown table, and the machine that they were measured on."""

import platform
import re
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

import psutil
from joblib import cpu_count

HEADER = "| Row | Work | Ours | Baseline | Ratio | Target | Agreement |\n|---|---|--:|---|--:|---|---|"
LIBRARIES = ("stylevote", "numpy", "scipy", "pandas", "pyarrow", "scikit-learn", "textstat")


class Skipped(Exception):
    """A row cannot be measured on this input. The message says why."""


class Check(NamedTuple):
    passed: bool
    text: str

    def __str__(self):
        return self.text if self.passed else f"**FAILED**: {self.text}"


@dataclass(frozen=True)
class Line:
    work: str
    ours: str = ""
    baseline: str = ""
    ratio: str = ""
    target: str = ""
    check: Check = Check(True, "")

    def markdown(self, row):
        cells = (row, self.work, self.ours, self.baseline, self.ratio, self.target, self.check)
        return "| " + " | ".join(" ".join(str(cell).split()).replace("|", r"\|") for cell in cells) + " |"


def race(work, ours, theirs, rival, target, check):
    """Our seconds beside a baseline's, which should be `target` times as many."""
    ratio = theirs / ours
    shown = f"{ratio:,.0f}×" if ratio >= 100 else f"{ratio:.1f}×"
    baseline = f"{duration(theirs)}: {rival}"
    return Line(work, duration(ours), baseline, shown, verdict(f"{target}×", ratio >= target), check)


def deadline(work, seconds, limit, check):
    return Line(work, duration(seconds), target=verdict(f"{limit:g} s", seconds <= limit), check=check)


def verdict(target, met):
    return f"{target}: {'met' if met else '**missed**'}"


def within(gap, tolerance, unit):
    """A gap that is NaN fails."""
    return Check(bool(gap <= tolerance), f"{gap:.1g} {unit} apart, of {tolerance:g} allowed")


def duration(seconds):
    return f"{seconds:,.0f} s" if seconds >= 100 else f"{seconds:.3g} s"


def machine():
    described = Path("/proc/cpuinfo")
    names = re.findall(r"model name\s*: (.+)", described.read_text()) if described.exists() else []
    return (
        f"{names[0] if names else platform.machine()}, {cpu_count()} cores, "
        f"{psutil.virtual_memory().total / 1e9:.0f} GB, {platform.system()}; "
        f"load average {psutil.getloadavg()[0]:.1f} at the start. Python {platform.python_version()}, "
        f"{', '.join(f'{name} {version(name)}' for name in LIBRARIES)}."
    )
