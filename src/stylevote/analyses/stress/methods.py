"""Does the method matter? The headline fits under `paper` and under `corrected`."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import pandas as pd

from stylevote.analyses.arena import Arena, analysis, attempt, raw_fit
from stylevote.analyses.estimate import Estimate, Shift
from stylevote.analyses.formatting import formatting_fit
from stylevote.analyses.joint import joint_fit
from stylevote.analyses.results import Result
from stylevote.errors import InputError, NotEstimable
from stylevote.features import Method
from stylevote.model import RULES, Fit
from stylevote.parameters import Parameters
from stylevote.sources.origin import Origin

# Measuring text is the slow step, so a source is read a second time only up to these sizes.
SMALL_DEMO = 4_000  # battles
MAX_BYTES = 200_000_000

_NO_TEXT = "the table holds no text to measure again"


@dataclass(frozen=True)
class Comparison:
    estimates: dict[str, dict[Method, Estimate]]  # by fit ("raw", "formatting", "joint"), where both methods give it
    measured_again: bool  # otherwise both methods were given the same measures, and only the fits differ

    def shift(self, fit: str) -> Shift:
        """From `paper` to `corrected`, over the models that both rate."""
        both = pd.DataFrame({method: estimate.ratings for method, estimate in self.estimates[fit].items()}).dropna()
        return Shift(both["paper"], both["corrected"])

    def results(self, prefix: str) -> Iterator[Result]:
        for fit, estimates in self.estimates.items():
            yield Result(f"{prefix}.{fit}.spearman", self.shift(fit).spearman, "correlation")
            for method, estimate in estimates.items():
                yield Result(f"{prefix}.{fit}.{method}.battles", estimate.battles, "count")
                yield from estimate.results(f"{prefix}.{fit}.{method}")


@dataclass(frozen=True)
class Methods:
    whole: Comparison
    small_demo: Comparison | None  # read both ways, when the run's own demo is too large for that
    obstacle: str | None  # why the whole source was not measured again

    def results(self) -> Iterator[Result]:
        yield from self.whole.results("stress.method")
        if self.small_demo:
            yield from self.small_demo.results("stress.method.small_demo")


@analysis
def methods(arena: Arena) -> Methods:
    obstacle = _obstacle(arena)
    if obstacle is None:
        read = {method: arena if method == arena.method else _read(arena.parameters, method) for method in RULES}
        if all(own.provenance.measured_with == method for method, own in read.items()):
            return Methods(_compare(read, measured_again=True), None, None)
        obstacle = _NO_TEXT
    refitted = {method: replace(arena, parameters=_under(arena.parameters, method)) for method in RULES}
    whole, small = _compare(refitted, measured_again=False), None
    if arena.key and arena.parameters.source == "demo":
        fewer = arena.parameters.model_copy(update={"demo_battles": SMALL_DEMO})
        small = attempt(_compare, {method: _read(fewer, method) for method in RULES}, measured_again=True)
    return Methods(whole, small if isinstance(small, Comparison) else None, obstacle)


def _obstacle(arena: Arena) -> str | None:
    # An arena without a key was made from a table in memory, which its `source` does not name.
    if arena.key is None or arena.provenance.measured_with is None or arena.provenance.kind == "paper":
        return _NO_TEXT
    origin = Origin.of(arena.parameters.source)
    if origin.kind == "demo":
        affordable = arena.parameters.demo_battles <= SMALL_DEMO
    else:
        affordable = origin.kind == "files" and sum(path.stat().st_size for path in origin.files.values()) <= MAX_BYTES
    return None if affordable else "reading this source a second time would be slow"


def _under(parameters: Parameters, method: Method) -> Parameters:
    return parameters.model_copy(update={"method": method})


def _read(parameters: Parameters, method: Method) -> Arena:
    try:
        return Arena.open(_under(parameters, method))
    except InputError as error:
        raise NotEstimable(f"The source cannot be read under the method `{method}`. {error}") from error


def _compare(arenas: dict[Method, Arena], *, measured_again: bool) -> Comparison:
    estimates, reasons = {}, []
    for name, fitter in (("raw", raw_fit), ("formatting", formatting_fit), ("joint", joint_fit)):
        found = {}
        for method, arena in arenas.items():
            fit = attempt(fitter, arena)
            if isinstance(fit, Fit):
                found[method] = arena.estimate(fit)
            else:
                reasons.append(f"The method `{method}` gives nothing to compare. {fit}")
        if len(found) == len(arenas):
            estimates[name] = found
    if not estimates:
        raise NotEstimable(reasons[0])
    return Comparison(estimates, measured_again)
