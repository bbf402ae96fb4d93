"""The line with which each page names its data."""

from dataclasses import dataclass
from typing import Any

from stylevote.parameters import Parameters
from stylevote.provenance import Provenance
from stylevote.report import words
from stylevote.report.blocks import BLOCK_MIME, Bundle, Note, Text
from stylevote.report.markup import escape

_UNSHOWN = ("source", "method", "results")  # said in words, or a path


@dataclass(frozen=True)
class Banner:
    """It also tells the book whose numbers the page's exhibits hold."""

    shown: Text | Note
    provenance: Provenance

    def _repr_mimebundle_(self, **_: Any) -> Bundle:
        bundle, provenance = self.shown._repr_mimebundle_(), self.provenance
        whose = f"{'Simulated votes' if provenance.simulated else 'Votes'}: {provenance.name}"
        bundle[BLOCK_MIME] |= {"source_kind": provenance.kind, "whose": whose}
        return bundle


def banner(provenance: Provenance, battles: int, settings: Parameters) -> Banner:
    changed = {name: value for name, value in settings.changed().items() if name not in _UNSHOWN}
    listed = "".join(f"; `{name}` {escape(value)}" for name, value in changed.items())
    facts = f"{words.count(battles, 'battle')}, method `{provenance.method}`{listed}."
    if provenance.measured_with not in (None, provenance.method):
        facts += f" The answers were measured under `{provenance.measured_with}`: only the fits change."
    if provenance.kind == "demo":
        text = (
            f"This run uses the demo: {facts} Its models are invented, so it checks the method and is no evidence "
            "about real models. For the paper's data, run `stylevote build --source paper`."
        )
    elif provenance.simulated:
        text = (
            f"This run uses {escape(provenance.name)}: {facts} The file is marked as simulated, so nothing here is "
            "evidence about real models, whatever names it gives them."
        )
    else:
        return Banner(Text(f"*This run uses {escape(provenance.name)}: {facts}*"), provenance)
    return Banner(Note(text, "Simulated votes", "warning"), provenance)
