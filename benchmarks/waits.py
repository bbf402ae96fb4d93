"""How long a user waits for a book, for a notebook's cell, and for a battle table."""

import re

import nbformat
import pyarrow.parquet as pq
import release
from processes import flags, launch
from report import Check, Line, deadline, duration, race
from workload import ROOT

from stylevote.build.sections import SCORECARD, choose, read_sections
from stylevote.sources.files import prepared

_COMPARIA_BATTLES = 433_000  # the demo then has about as many turn rows as the Compar:IA release
_NEW_CONTROLS = {"controls": "bold,length"}


class Book:
    """A copy of the book's sources, with a cache of its own, and the program that builds it."""

    def __init__(self, program, workload):
        self.program, self.folder = program, workload.folder() / "book"
        launch(program, "init", self.folder, folder=workload.folder())
        small = {"demo_battles": 2000, "n_arenas": 10} if workload.quick else {}
        self.parameters = {"seed": workload.seed} | workload.resampling | small

    def build(self, **changes):
        """The changes hold for later builds too."""
        self.parameters |= changes
        return launch(self.program, "build", *flags(self.parameters), folder=self.folder)


def book(workload):
    ours, theirs = Book("stylevote", workload), Book(release.command(), workload)

    sections = read_sections(ROOT)

    def line(work, finished, should_run, baseline, rival, target):
        ran = sorted(re.findall(r"\] (\w+): [\d.]+ s$", finished.messages, re.MULTILINE))
        named = ", ".join(ran) if 0 < len(ran) < 4 else f"{len(ran)} notebooks"
        check = Check(ran == [section.name for section in should_run], f"ran {named}")
        return race(work, finished.seconds, baseline.seconds, rival, target, check)

    whole = ours.build()
    work = f"The demo book, empty cache ({whole.gigabytes:.1f} GB)"
    yield line(work, whole, sections, theirs.build(), release.NAME, 1.6)
    again = ours.build()
    yield deadline("Again, unchanged", again.seconds, 1, Check("Nothing has changed" in again.messages, "says so"))
    baseline, rival = theirs.build(**_NEW_CONTROLS), f"{release.NAME}, with other `controls`"
    controlled = [one for one in sections if "controls" in one.declared]
    yield line("Again, with other `controls`", ours.build(**_NEW_CONTROLS), controlled, baseline, rival, 2)
    with (ours.folder / "notebooks/04_formatting.py").open("a", encoding="utf-8") as notebook:
        notebook.write("\n# %% [markdown]\n# One more sentence.\n")
    yield line("Again, with one more sentence", ours.build(), [], baseline, rival, 2)
    capped = [one for one in sections if one.declared.get("cap") or one.name == SCORECARD]
    yield line("Again, with another `cap`", ours.build(cap=False), capped, theirs.build(cap=False), release.NAME, 2)


def cell(workload):
    yield _rerun(workload, "language", "features", "formatting,length,mattr", "full.terms.names")
    yield _rerun(workload, "leaderboard", "controls", "bold,length,mattr", "board.controls")


def _rerun(workload, name, parameter, value, probe):
    """Run a notebook, then its first model cell that reads the parameter again, with another value and no bootstrap."""
    (section,), folder = choose(read_sections(ROOT), [name]), workload.folder()
    cells = section.notebook.cells
    source = next(
        one.source for one in cells if one.cell_type == "code" and not one.metadata and parameter in one.source
    )
    cells += map(nbformat.v4.new_code_cell, [probe, f"{parameter} = {value!r}\nn_bootstrap = None\n{source}", probe])
    nbformat.write(section.notebook, folder / "in.ipynb")
    parameters = flags({"source": workload.file} | workload.reading)
    launch("papermill", "in.ipynb", "out.ipynb", *parameters, folder=folder)
    *_, before, again, after = nbformat.read(folder / "out.ipynb", as_version=4).cells
    check = Check(before.outputs[0].data != after.outputs[0].data, "its result changes")
    work = f"A cell of {section.name}, rerun with another `{parameter}`"
    return deadline(work, again.metadata.papermill.duration, 0.5, check)


def prepare(workload):
    folder, battles = workload.folder(), workload.battles or _COMPARIA_BATTLES
    turns, table = folder / "turns.parquet", folder / "battles.parquet"
    size = flags({"demo_battles": battles, "seed": workload.seed})
    launch("stylevote", "simulate", "--out", turns, *size, folder=folder)
    finished = launch("stylevote", "prepare", turns, "--out", table, folder=workload.folder())
    provenance, kept = prepared.provenance_in(pq.read_schema(table), table.name), pq.read_metadata(table).num_rows
    rows, dropped = pq.read_metadata(turns).num_rows, sum(provenance.dropped.values())
    yield Line(
        f"`stylevote prepare`: {rows:,} simulated turn rows, {turns.stat().st_size / 1e9:.2f} GB",
        f"{duration(finished.seconds)}, {finished.gigabytes:.2f} GB",
        check=Check(kept + dropped == rows, f"{kept:,} battles, and {dropped:,} rows left out with a reason"),
    )
