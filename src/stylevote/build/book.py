"""`stylevote build`, step by step."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import nbformat

from stylevote import sources
from stylevote.build.folder import BookFolder, Record
from stylevote.build.manuscript import PARTS, find_manuscript
from stylevote.build.plan import Job, book_key, checked, plan, reading_of
from stylevote.build.sections import choose, read_sections
from stylevote.build.stage import Stage, notebook_file
from stylevote.console import say
from stylevote.provenance import Provenance


def build_book(typed: Mapping[str, Any], out: Path | None = None, only: Sequence[str] = ()) -> Path:
    """Build the book in `out`, and return its front page. On any failure the previous book stays as it was."""
    manuscript = find_manuscript()
    sections = read_sections(manuscript)
    chosen = choose(sections, only)
    given = checked(typed, chosen)
    jobs = plan(sections, given)
    to_run = [jobs[section.name] for section in chosen]

    inputs = [path for job in to_run for path in sources.input_paths(job.parameters)]
    inputs += [manuscript / part for part in PARTS]
    folder = BookFolder(out or Path("_build", sources.source_name(given["source"])), inputs)
    front_page = folder.path.resolve() / "html" / "index.html"
    if folder.holds(book_key(manuscript, _page_keys(jobs, to_run, folder))):
        say(f"Using the book's sources in {manuscript}. Nothing has changed.")
        return front_page

    folder.refuse_unsafe()
    votes, battles = _load_inputs(to_run)
    say(f"Using the book's sources in {manuscript}.")
    with folder.drafting() as draft:
        keys = _page_keys(jobs, to_run, folder)
        key = book_key(manuscript, keys)
        _write_book(manuscript, to_run, _kept_pages(keys, to_run, folder), draft, votes, battles)
        if dropped := sorted(Record.of(folder.path).pages.keys() - keys.keys()):
            say(f"Left out, as they were made from other parameters, data or code: {', '.join(dropped)}.")
        folder.publish(draft, key, keys)
    return front_page


def stage_demo(manuscript: Path, stage: Stage) -> None:
    """Run every notebook on the demo, and lay the book out for a Sphinx that is already running."""
    from stylevote.build.execute import execute

    sections = read_sections(manuscript)
    jobs = list(plan(sections, checked({}, sections)).values())
    votes, battles = _load_inputs(jobs)
    stage.write(manuscript, execute(jobs, {}, battles), votes)


def _page_keys(jobs: dict[str, Job], to_run: list[Job], folder: BookFolder) -> dict[str, str]:
    """The pages of the next book: those to run, and those of the last one that a run would leave as they are."""
    record = Record.of(folder.path)
    return {
        name: job.key
        for name, job in jobs.items()
        if job in to_run or (record.pages.get(name) == job.key and record.vouches_for(folder.path, _file_of(name)))
    }


def _kept_pages(keys: dict[str, str], to_run: list[Job], folder: BookFolder) -> dict[str, nbformat.NotebookNode]:
    names = keys.keys() - {job.section.name for job in to_run}
    return {name: nbformat.read(folder.path / _file_of(name), as_version=4) for name in names}


def _file_of(name: str) -> str:
    return f"notebooks/{name}.ipynb"


def _load_inputs(jobs: list[Job]) -> tuple[Provenance, int]:
    """The votes' origin and number. Bad input fails here, at once, and the kernels find the table in the cache."""
    battles = sources.load_with(reading_of(jobs[0].parameters))
    for job in jobs:
        if job.parameters.benchmarks:
            sources.load_benchmarks(job.parameters, Provenance.of(battles))
    return Provenance.of(battles), len(battles)


def _write_book(
    manuscript: Path,
    jobs: list[Job],
    kept: dict[str, nbformat.NotebookNode],
    draft: Path,
    votes: Provenance,
    battles: int,
) -> None:
    # Imported here: a build with nothing to do should not wait for papermill, pandas and Sphinx.
    from stylevote.build.execute import execute
    from stylevote.build.render import render
    from stylevote.build.results import gather
    from stylevote.report.results import results_csv

    sources.release_memory()
    pages = execute(jobs, kept, battles)
    (draft / "results.csv").write_text(results_csv(gather(pages)), encoding="utf-8", newline="")
    (draft / "notebooks").mkdir()
    for name, notebook in pages.items():
        (draft / _file_of(name)).write_bytes(notebook_file(notebook))
    say("Rendering the pages.")
    render(manuscript, pages, votes, draft)
