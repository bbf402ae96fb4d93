"""The line with which each page names its data."""

from dataclasses import dataclass
from typing import Any

from stylevote.listing import listing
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
    whose: str

    def _repr_mimebundle_(self, **_: Any) -> Bundle:
        bundle = self.shown._repr_mimebundle_()
        bundle[BLOCK_MIME] |= {"source_kind": self.provenance.kind, "whose": self.whose}
        return bundle


def whose(provenance: Provenance, battles: int) -> str:
    """The line of plain text under an exhibit that is made from these battles."""
    votes = "Simulated votes" if provenance.simulated else "Votes"
    if provenance.model_labelled:
        votes += ", model-labelled" if provenance.model_labelled >= battles else ", partly model-labelled"
    credit = f". {provenance.credit.rstrip('.')}" if provenance.credit else ""
    return f"{votes}: {provenance.name}{credit}"


def banner(provenance: Provenance, battles: int, settings: Parameters) -> Banner:
    changed = {name: value for name, value in settings.changed().items() if name not in _UNSHOWN}
    listed = "".join(f"; `{name}` {escape(_as_typed(value))}" for name, value in changed.items())
    facts = f"{words.count(battles, 'battle')}, method `{provenance.method}`{listed}."
    if provenance.measured_with not in (None, provenance.method):
        facts += f" The answers were measured under `{provenance.measured_with}`: only the fits change."
    if provenance.model_labelled:
        facts += f" {_model_labelled(provenance, battles)}"
    if provenance.credit:
        facts += f" {escape(provenance.credit)}"
    credited = whose(provenance, battles)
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
        return Banner(Text(f"*This run uses {escape(provenance.name)}: {facts}*"), provenance, credited)
    return Banner(Note(text, "Simulated votes", "warning"), provenance, credited)


def _as_typed(value: Any) -> str:
    """A parameter's value as one writes it after `-p`, such as `judge=ann,bob`."""
    if isinstance(value, dict):
        return ",".join(f"{name}={_as_typed(item)}" for name, item in value.items())
    return ",".join(map(str, value)) if isinstance(value, list) else str(value)


def _model_labelled(provenance: Provenance, battles: int) -> str:
    labelled = provenance.model_labelled
    share = (
        "All the votes are"
        if labelled >= battles
        else f"Of these votes, {labelled:,} {'are' if labelled > 1 else 'is'}"
    )
    return f"{share} model-labelled, by {listing(map(escape, provenance.model_judges))}."
