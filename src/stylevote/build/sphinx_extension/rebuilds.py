"""Sphinx writes again only the pages whose source changed. This keeps the other pages in step with them."""

from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.addnodes import pending_xref
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment

from stylevote.cache import file_digest


def _edited_pages(app: Sphinx, env: BuildEnvironment, *_: set[str]) -> list[str]:
    """By content. Sphinx goes by dates, which a coarse file system or a clock set back can fool."""
    digests = {page: file_digest(Path(env.doc2path(page))) for page in env.found_docs}
    before = _remembered(env, "digests", digests) or {}
    return [page for page, digest in digests.items() if before.get(page) != digest]


def _note_targets(app: Sphinx, doctree: nodes.document) -> None:
    """The labels whose title this page may quote."""
    links = (link for link in doctree.findall(pending_xref) if link["reftype"] != "numref" or link["refexplicit"])
    app.env.metadata[app.env.docname]["targets"] = {link["reftarget"].lower() for link in links}


def _pages_behind(app: Sphinx, env: BuildEnvironment) -> list[str]:
    """All of them, if anything has changed that one page shows of another, or that a link could lead to."""
    quoted = {target for page in env.found_docs for target in env.metadata[page].get("targets", ())}
    labels, slugs = env.domaindata["std"], {page: env.metadata[page].get("myst_slugs", {}) for page in env.found_docs}
    outline = [
        {page: title.astext() for page, title in env.titles.items()},
        {(page, slug, *heading[1:]) for page in slugs for slug, heading in slugs[page].items()},
        {name: label for name, label in labels["labels"].items() if name in quoted},
        dict(labels["anonlabels"]),
        dict(env.toc_fignumbers),
        dict(env.domaindata["math"]["objects"]),
        {(cited.docname, cited.citation_ref_id) for cited in env.domaindata["cite"]["citation_refs"]},
    ]
    return [] if _remembered(env, "outline", outline) == outline else sorted(env.found_docs)


def _remembered(env: BuildEnvironment, name: str, value: Any) -> Any:
    """What the last build left under this name. The next one will get `value`."""
    before = vars(env).get(f"stylevote_{name}")
    vars(env)[f"stylevote_{name}"] = value
    return before


def _remove_unused_files(app: Sphinx, failure: Exception | None) -> None:
    """A plot drawn under earlier settings must not linger beside the new one."""
    for folder, used in (("_images", app.env.images), ("_downloads", app.env.dlfiles)):
        kept = {Path(app.outdir, folder, name) for _, name in used.values()}
        for file in list(Path(app.outdir, folder).rglob("*")):
            if file.is_file() and file not in kept:
                file.unlink()


def setup(app: Sphinx) -> None:
    app.connect("env-get-outdated", _edited_pages)
    app.connect("doctree-read", _note_targets)
    app.connect("env-get-updated", _pages_behind, priority=900)  # once the figures are numbered
    app.connect("build-finished", _remove_unused_files)
