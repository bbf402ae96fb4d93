"""How long a user waits for each command, and for a notebook's cell."""

import io
import re
from statistics import median

import nbformat
import pandas as pd
import pyarrow.parquet as pq
from processes import flags, launch
from report import Check, Line, deadline, duration, within
from workload import ROOT

import stylevote as sv
from stylevote.build.sections import choose, read_sections
from stylevote.sources.files import prepared

_RELEASE_BATTLES = 433_000  # the demo then has about as many turn rows as the Compar:IA release
_A_FEW_SECONDS = 5
_NEW_THRESHOLD = 1250


def book(workload):
    folder, sections = workload.folder(), read_sections(ROOT)
    small = {"demo_battles": 2000, "n_arenas": 10} if workload.quick else {}

    def build(should_run, **changes):
        parameters = flags({"seed": workload.seed} | workload.resampling | small | changes)
        finished = launch("stylevote", "build", *parameters, folder=folder)
        ran = sorted(re.findall(r"\] (\w+): [\d.]+ s$", finished.messages, re.MULTILINE))
        named = ", ".join(ran) if 0 < len(ran) < len(sections) else f"{len(ran)} of {len(sections)} notebooks"
        return finished, Check(ran == [section.name for section in should_run], f"ran {named}")

    finished, check = build(sections)
    yield deadline(f"The whole demo book, empty cache (peak {finished.gigabytes:.2f} GB)", finished.seconds, 180, check)
    finished, check = build([])
    yield deadline("Again, with nothing changed", finished.seconds, 10, check)
    finished, check = build(
        [one for one in sections if "min_stratum" in one.declared or "scorecard" in one.name],
        min_stratum=_NEW_THRESHOLD,
    )
    yield Line("Again, with another `min_stratum`", duration(finished.seconds), check=check)


def usage(workload):
    seconds, out = _typical(workload, "--help")
    yield deadline("`stylevote --help`", seconds, 0.3, Check(out.startswith("Usage:"), "prints the usage"))


def rank(workload):
    seconds, out = _typical(workload, "rank", workload.file, "--format", "csv", *flags(workload.reading))
    expected = sv.leaderboard(sv.load(workload.file, workload.method)).rated["rating_adjusted"]
    printed = pd.read_csv(io.StringIO(out), index_col="model")["rating_adjusted"].reindex(expected.index)
    check = within((printed - expected).abs().max(skipna=False), 0.1, "points")
    yield deadline(f"`stylevote rank`: {len(workload.table):,} battles, empty cache", seconds, 3, check)


def _typical(workload, *words):
    runs = [launch("stylevote", *words, folder=workload.folder()) for _ in range(3)]
    return median(run.seconds for run in runs), runs[0].out


def cell(workload):
    yield _rerun(workload, "topics", "min_stratum", _NEW_THRESHOLD, "len(topics)", workload.resampling)
    yield _rerun(workload, "leaderboard", "controls", "bold,length,mattr", "board.controls", {})


def _rerun(workload, name, parameter, value, probe, extra):
    """Run a notebook, then its first model cell that reads the parameter again, with another value."""
    (section,), folder = choose(read_sections(ROOT), [name]), workload.folder()
    cells = section.notebook.cells
    source = next(
        one.source for one in cells if one.cell_type == "code" and not one.metadata and parameter in one.source
    )
    cells += map(nbformat.v4.new_code_cell, [probe, f"{parameter} = {value!r}\n{source}", probe])
    nbformat.write(section.notebook, folder / "in.ipynb")
    parameters = flags({"source": workload.file} | workload.reading | extra)
    launch("papermill", "in.ipynb", "out.ipynb", *parameters, folder=folder)
    *_, before, again, after = nbformat.read(folder / "out.ipynb", as_version=4).cells
    check = Check(before.outputs[0].data != after.outputs[0].data, "its result changes")
    work = f"A cell of {section.name}, rerun with another `{parameter}`"
    return deadline(work, again.metadata.papermill.duration, _A_FEW_SECONDS, check)


def prepare(workload):
    folder, battles = workload.folder(), workload.battles or _RELEASE_BATTLES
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
