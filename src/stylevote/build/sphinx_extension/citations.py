"""Lets `[words](#cite-key)` lead to an entry of the bibliography."""

from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment


def _label_citations(app: Sphinx, env: BuildEnvironment) -> None:
    labels = env.domaindata["std"]["anonlabels"]
    for citation in env.domaindata["cite"]["citations"]:
        labels[f"cite-{citation.key.lower()}"] = (citation.bibliography_key.docname, citation.citation_id)


def setup(app: Sphinx) -> None:
    app.connect("env-updated", _label_citations, priority=900)
