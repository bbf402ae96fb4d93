"""`stylevote build`, step by step."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import nbformat

from stylevote import sources
from stylevote.build.execute import execute
from stylevote.build.folder import BookFolder, Record
from stylevote.build.manuscript import PARTS, find_manuscript
from stylevote.build.plan import Job, book_key, checked, plan
from stylevote.build.render import started_renderer
from stylevote.build.results import gather
from stylevote.build.sections import choose, read_sections
from stylevote.build.stage import Stage, notebook_file
from stylevote.build.votes import read_votes
from stylevote.console import say
from stylevote.report.results import results_csv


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
    votes = read_votes(to_run)
    say(f"Using the book's sources in {manuscript}.")
    with folder.drafting() as draft, started_renderer(manuscript) as renderer:
        keys = _page_keys(jobs, to_run, folder)
        key = book_key(manuscript, keys)
        pages = execute(to_run, _kept_pages(keys, to_run, folder), votes.battles)
        _write_results(pages, draft)
        say("Rendering the pages.")
        renderer.render(pages, votes.provenance, draft)
        if dropped := sorted(Record.of(folder.path).pages.keys() - keys.keys()):
            say(f"Left out, as they were made from other parameters, data or code: {', '.join(dropped)}.")
        folder.publish(draft, key, keys)
    return front_page


def stage_demo(manuscript: Path, stage: Stage) -> None:
    """Run every notebook on the demo, and lay the book out for a Sphinx that is already running."""
    sections = read_sections(manuscript)
    jobs = list(plan(sections, checked({}, sections)).values())
    votes = read_votes(jobs)
    stage.write(manuscript, execute(jobs, {}, votes.battles), votes.provenance)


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


def _write_results(pages: dict[str, nbformat.NotebookNode], draft: Path) -> None:
    (draft / "results.csv").write_text(results_csv(gather(pages)), encoding="utf-8", newline="")
    (draft / "notebooks").mkdir()
    for name, notebook in pages.items():
        (draft / _file_of(name)).write_bytes(notebook_file(notebook))
