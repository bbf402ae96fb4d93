"""What every view knows about the run, and the line with which each page names its data."""

from dataclasses import dataclass

from stylevote.features import Method
from stylevote.parameters import Parameters
from stylevote.provenance import Provenance
from stylevote.published import published
from stylevote.report import words
from stylevote.report.blocks import Block, Note, Text
from stylevote.report.markup import escape

SECTION_SECONDS = "STYLEVOTE_SECTION_SECONDS"  # the variable in which `build` hands its timings to the scorecard
_UNSHOWN = ("source", "method", "results", "benchmarks")  # said in words, or paths


@dataclass(frozen=True)
class Context:
    provenance: Provenance
    method: Method
    parameters: Parameters
    battles: int  # in the table, ties included
    planted: dict[str, float] | None  # the demo's true effects

    @property
    def is_demo(self) -> bool:
        return self.provenance.kind == "demo"

    @property
    def is_papers_arena(self) -> bool:
        """Whether the published figures belong beside this run's."""
        return self.provenance.kind in ("paper", "comparia")

    @property
    def length_unit(self) -> str:
        return self.provenance.length_unit or "the data's own unit"

    def in_paper(self, *result_ids: str) -> str:
        """To follow a result on the paper's arena: the published figures, in brackets."""
        if not self.is_papers_arena or not set(result_ids) <= set(published().index):
            return ""
        return f" (the paper: {words.listing(map(words.paper, result_ids))})"

    def banner(self) -> Block:
        changed = {name: value for name, value in self.parameters.changed().items() if name not in _UNSHOWN}
        settings = "".join(f"; `{name}` {escape(value)}" for name, value in changed.items())
        facts = f"{words.count(self.battles, 'battle')}, method `{self.method}`{settings}."
        if self.provenance.measured_with not in (None, self.method):
            facts += f" The answers were measured under `{self.provenance.measured_with}`: only the fits change."
        if self.is_demo:
            return Note(
                f"This run uses the demo: {facts} Its models are invented, so it checks the method and is no evidence "
                "about real models. For the paper's data, run `stylevote build --source paper`.",
                "Simulated votes",
                "warning",
            )
        if self.provenance.simulated:
            return Note(
                f"This run uses {escape(self.provenance.name)}: {facts} The file is marked as simulated, so nothing "
                "here is evidence about real models, whatever names it gives them.",
                "Simulated votes",
                "warning",
            )
        return Text(f"*This run uses {escape(self.provenance.name)}: {facts}*")
