"""One notebook's run: its parameters, its battles, and the results that it records."""

import warnings
from collections.abc import Mapping, MutableMapping
from pathlib import Path
from typing import Any

import pandas as pd
from IPython import get_ipython
from IPython.core.interactiveshell import ExecutionResult, InteractiveShell
from IPython.display import display

from stylevote import sources
from stylevote.analyses.matching import check_aliases
from stylevote.errors import NotEstimable, ParameterError, StylevoteError
from stylevote.estimates import Estimates
from stylevote.features import JOINT, Features, Method, feature_names, paired_features
from stylevote.model import Fit
from stylevote.model.defaults import with_defaults
from stylevote.model.scale import odds_change
from stylevote.model.specification import RULES
from stylevote.notebook_parameters import run_wide_in, settle
from stylevote.output import refuse_overwrite, replacing
from stylevote.parameters import Parameters
from stylevote.provenance import Provenance
from stylevote.report.banner import banner
from stylevote.report.results import RESULTS_MIME, holds_results, result_rows, results_csv
from stylevote.skipped_cells import SkippedCells
from stylevote.text.registry import MEASURES

_MEANINGS = {
    "turns": "the number of user messages before the vote",
    "topic": "the subject of each conversation",
    "task": "or a `prompt` to derive it from",
    "mode": "with `random` where the arena chose the two models",
    "timestamp": "the time of each vote",
}


class Study:
    """Make one from `globals()`, after the cell of parameters. It checks them, and reads the votes that they name.

    From then on, a cell that raises `NotEstimable` shows its sentence instead of a traceback. And if a later cell
    changes a run-wide setting such as `source` or `method`, the votes are read again.

    accept_any: take parameters that this notebook does not declare, to pass them on to others.
    """

    def __init__(self, namespace: MutableMapping[str, Any], *, accept_any: bool = False) -> None:
        self._namespace = namespace
        self._results: dict[str, dict[str, Any]] = {}
        self.asked = settle(namespace, accept_any=accept_any)
        self._open(run_wide_in(namespace, self.asked))
        if shell := get_ipython():
            self._watch(shell)

    @property
    def provenance(self) -> Provenance:
        """Where the votes came from, and what reading them left out."""
        return Provenance.of(self.battles)

    @property
    def method(self) -> Method:
        return self.provenance.method

    @property
    def votes(self) -> pd.DataFrame:
        """The battles that count under the method: with ties, or without."""
        return self.battles if RULES[self.method].ties else self.battles[self.battles["winner"] != "tie"]

    def read(self, **changes: Any) -> pd.DataFrame:
        """The battle table of this run, with some run-wide settings changed."""
        settings = Parameters.parse(self._settings | changes)
        return with_defaults(sources.load_with(settings), settings)

    def pick(self, parameter: Any, case: str | None = None) -> Any:
        """A parameter's value for one case. A dictionary has a value for each case or each method; all else is one."""
        while isinstance(parameter, Mapping):
            parameter = parameter[case if case in parameter else self.method]
        return parameter

    def available(self, features: Features, case: str | None = None, *, required: bool = True) -> tuple[str, ...]:
        """Those of the features, picked for this case, that the votes have. If `required`, it must be one at least."""
        wanted = feature_names(self.pick(features, case), self.battles.columns)
        known = paired_features(self.battles.columns)
        if unknown := [name for name in wanted if name not in (*known, *MEASURES, *JOINT)]:
            raise ParameterError(
                f"There is no feature {unknown[0]!r}. The votes have {', '.join(known) or 'none'}. To count a pattern "
                f"of your own, set the parameter measures to {unknown[0]}=PATTERN."
            )
        found = tuple(name for name in wanted if self.has(f"{name}_a") and self.has(f"{name}_b"))
        if found or not required:
            return found
        if not wanted:
            raise NotEstimable("This needs one feature or more, and `features` leaves it none.")
        raise NotEstimable(
            "This needs the answers' text (`response_a` and `response_b`) or ready columns such as "
            f"`{wanted[-1]}_a` and `{wanted[-1]}_b`, and the data has no values for them."
        )

    def has(self, column: str) -> bool:
        """Whether any battle has a value in this column."""
        return column in self.battles and bool(self.battles[column].notna().any())

    def column(self, name: str) -> pd.Series:
        """A column of the battles. If they lack it, raise `NotEstimable` with a sentence that says so."""
        if not self.has(name):
            meaning = f" ({_MEANINGS[name]})" if name in _MEANINGS else ""
            raise NotEstimable(f"This needs a `{name}` column{meaning}, and the data has none.")
        return self.battles[name]

    def benchmarks(self, path: str | None, aliases: Mapping[str, str]) -> pd.DataFrame:
        """Scores by model, benchmark, provider and kind: those in the table at `path`, or else the source's own."""
        scores = sources.load_benchmarks(self.settings.model_copy(update={"benchmarks": path}), self.provenance)
        if scores is None or scores.empty:
            if aliases:
                raise ParameterError("Parameter aliases cannot act without a `benchmarks` table.")
            raise NotEstimable("This needs the `benchmarks` parameter: a table of `model`, `benchmark` and `score`.")
        check_aliases(aliases, set(scores["model"]), {*self.battles["model_a"], *self.battles["model_b"]})
        return scores

    def planted(self, fit: Fit) -> pd.Series:
        """The demo's true odds changes, for the standard steps of this fit. On other votes it is empty."""
        if self.provenance.kind != "demo":
            return pd.Series(dtype=float, name="odds_pct")
        from stylevote.sources import demo

        effects = pd.Series(demo.planted(self.provenance).effects)
        return odds_change(fit.steps * effects.reindex(fit.steps.index, fill_value=0)).rename("odds_pct")

    def record(self, name: str, values: float | Estimates | Mapping[str, Any], unit: str | None = None) -> None:
        """Report results under ids, for `results.csv` and the scorecard.

        name: the id of a number. For a table or a dictionary, each row's name is added to it, or put in its `{}`.
        unit: by default the name of the values' column, or "count" for a plain number.
        """
        rows = result_rows(name, values, unit)
        self._results |= {row["id"]: row for row in rows}
        display({RESULTS_MIME: {"rows": rows}, "text/plain": ""}, raw=True)
        self._write_results()

    def _open(self, settings: dict[str, Any]) -> None:
        self._settings, self.settings = settings, Parameters.parse(settings)
        if self.settings.results:
            inputs = self.settings.model_copy(update={"benchmarks": self._namespace.get("benchmarks")})
            refuse_overwrite(Path(self.settings.results), sources.input_paths(inputs), holds_results)
        self.battles = self.read()
        self._write_results()
        display(banner(self.provenance, len(self.battles), self.settings))

    def _write_results(self) -> None:
        if self.settings.results:
            with replacing(Path(self.settings.results)) as scratch:
                scratch.write_text(results_csv(self._results.values()), encoding="utf-8")

    def _watch(self, shell: InteractiveShell) -> None:
        for callback in list(shell.events.callbacks["post_run_cell"]):
            if isinstance(getattr(callback, "__self__", None), Study):  # left by an earlier run of this cell
                shell.events.unregister("post_run_cell", callback)
        warnings.filterwarnings("ignore", "IProgress not found")  # tqdm's, when `datasets` imports it in a notebook
        self._shell, self._skipped = shell, SkippedCells(shell)
        shell.events.register("post_run_cell", self._after_cell)

    def _after_cell(self, result: ExecutionResult) -> None:
        self._skipped.after_cell(result)
        try:
            self._follow_settings()
        except StylevoteError as error:
            result.error_in_exec = error
            self._shell.showtraceback(exception_only=True)

    def _follow_settings(self) -> None:
        settings, before = run_wide_in(self._namespace, self.asked), self.battles
        if Parameters.parse(settings) != self.settings:
            self._open(settings)
            self._namespace.update({name: self.battles for name, held in self._namespace.items() if held is before})


def need(condition: object, reason: str) -> None:
    """Unless `condition` holds, skip the rest of the cell and show `reason`: a sentence on what the votes lack."""
    if not condition:
        raise NotEstimable(reason)
