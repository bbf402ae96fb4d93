"""One notebook's run: its parameters, its battles, and the results that it records."""

import warnings
from collections.abc import Mapping, MutableMapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from IPython import get_ipython
from IPython.core.interactiveshell import InteractiveShell
from IPython.display import display

from stylevote import sources
from stylevote.analyses.matching import check_aliases
from stylevote.errors import NotEstimable, ParameterError, StylevoteError
from stylevote.estimates import Estimates
from stylevote.features import Features, Method, feature_names
from stylevote.listing import listing
from stylevote.model import Fit
from stylevote.model.defaults import with_defaults
from stylevote.model.scale import odds_change
from stylevote.model.specification import RULES
from stylevote.notebook_parameters import check_parameters
from stylevote.output import refuse_overwrite, replacing
from stylevote.parameter_cell import assigned_values
from stylevote.parameters import RUN_WIDE, Parameters
from stylevote.provenance import Provenance
from stylevote.report.banner import banner
from stylevote.report.results import RESULTS_MIME, holds_results, result_rows, results_csv
from stylevote.report.show import say
from stylevote.skipped_cells import SkippedCells
from stylevote.text.registry import MEASURES

_COMMON_WORDS = {"columns", "labels", "results", "by", "where", "since", "until"}
_MEANINGS = {
    "model_a": "the name of the model on each side",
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
    reads_votes: False for a page that brings its own data. It then has no `battles`, and no banner about them.
    """

    def __init__(
        self, namespace: MutableMapping[str, Any], *, accept_any: bool = False, reads_votes: bool = True
    ) -> None:
        self._namespace, self._reads_votes = namespace, reads_votes
        self._failure: StylevoteError | None = None
        self._results: dict[str, dict[str, Any]] = {}
        self.given = check_parameters(namespace, accept_any=accept_any)
        self._open({name: value for name, value in self.given.items() if name in RUN_WIDE})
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
        settings = Parameters.among(self._settings | changes)
        return with_defaults(sources.load_with(settings), settings)

    def pick(self, parameter: Any, case: str | None = None) -> Any:
        """A parameter's value for one case. A dictionary has a value for each case or each method; all else is one."""
        while isinstance(parameter, Mapping):
            if (key := case if case in parameter else self.method) not in parameter:
                raise ParameterError(f"The parameter {dict(parameter)} needs a value for {case or self.method!r}.")
            parameter = parameter[key]
        return parameter

    def available(self, features: Features, case: str | None = None, *, required: bool = True) -> tuple[str, ...]:
        """Those of the features, picked for this case, that the votes have. If `required`, it must be one at least."""
        wanted = feature_names(self.pick(features, case), self.battles.columns)
        # A name that is not built in stays, for `fit` to look up in the table that it is given.
        found = tuple(
            x for x in wanted if x not in (*MEASURES, "length") or (self.has(f"{x}_a") and self.has(f"{x}_b"))
        )
        if found or not required:
            return found
        if not wanted:
            raise NotEstimable("This needs one feature or more, and `features` leaves it none.")
        raise NotEstimable(
            "This needs the answers' text (`response_a` and `response_b`) or ready columns such as "
            f"`{wanted[-1]}_a` and `{wanted[-1]}_b`, and the data has no values for them."
        )

    def terms(self, features: Features, case: str | None = None) -> tuple[str, ...]:
        """The `available` features, and then the method's `controls`."""
        return tuple(dict.fromkeys([*self.available(features, case), *self.controls]))

    @property
    def controls(self) -> tuple[str, ...]:
        """What the method adds to every adjusted fit: `position` under `corrected`, and nothing under `paper`."""
        return RULES[self.method].controls

    def depth(self) -> pd.Series:
        """For each battle, `single` if the vote came after one turn, and `multi` if after two or more."""
        return pd.cut(self.column("turns"), [-np.inf, 2, np.inf], right=False, labels=["single", "multi"])

    @property
    def is_demo(self) -> bool:
        return self.provenance.kind == "demo"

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
        check_aliases(aliases, set(scores["model"]), {*self.column("model_a"), *self.column("model_b")})
        return scores

    def planted(self, fit: Fit, depth: str | None = None) -> pd.Series:
        """The demo's true odds changes for this fit's steps, overall or at one `depth`. Empty on other votes."""
        if not self.is_demo:
            return pd.Series(dtype=float, name="odds_pct")
        from stylevote.sources import demo

        truth = demo.planted(self.provenance)
        effects = pd.Series(getattr(truth, depth) if depth else truth.overall(fit.battles))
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
        parsed = Parameters.among(settings)
        if parsed.results:
            inputs = parsed.model_copy(update={"benchmarks": self._namespace.get("benchmarks")})
            refuse_overwrite(Path(parsed.results), sources.input_paths(inputs), holds_results)
        self.battles = with_defaults(sources.load_with(parsed), parsed) if self._reads_votes else pd.DataFrame()
        self._settings, self.settings = settings, parsed
        self._write_results()
        if self._reads_votes:
            display(banner(self.provenance, len(self.battles), self.settings))

    def _write_results(self) -> None:
        if self.settings.results:
            with replacing(Path(self.settings.results)) as scratch:
                scratch.write_text(results_csv(self._results.values()), encoding="utf-8")

    def _watch(self, shell: InteractiveShell) -> None:
        warnings.filterwarnings("ignore", "IProgress not found")  # tqdm's, when `datasets` imports it in a notebook
        self._shell, self._skipped = shell, SkippedCells(shell)
        for event, callback in {"pre_run_cell": self._before_cell, "post_run_cell": self._after_cell}.items():
            for earlier in list(shell.events.callbacks[event]):
                if isinstance(getattr(earlier, "__self__", None), Study):  # left by an earlier run of this cell
                    shell.events.unregister(event, earlier)
            shell.events.register(event, callback)

    def _before_cell(self, info: Any) -> None:
        """A plain value is known before its cell runs, so the rest of that cell follows it too."""
        self._follow({name: value for name, value in self._settings_in(info).items() if value is not ...})

    def _after_cell(self, result: Any) -> None:
        self._skipped.after_cell(result)
        if result.success:
            self._follow({name: self._namespace[name] for name in self._settings_in(result.info)})
        if failure := self._failure:
            result.error_in_exec, self._failure = failure, None
            self._shell.showtraceback((type(failure), failure, None), exception_only=True)

    def _settings_in(self, info: Any) -> dict[str, Any]:
        """The run-wide settings that a cell assigns. Names such as `results` count only if the run was given them."""
        try:
            assigned = assigned_values(self._shell.transform_cell(info.raw_cell))
        except SyntaxError:
            return {}
        followed = set(RUN_WIDE) - (_COMMON_WORDS - self.given.keys())
        return {name: value for name, value in assigned.items() if name in followed}

    def _follow(self, changes: dict[str, Any]) -> None:
        before, settings = self.battles, self._settings | changes
        try:
            if self._failure or not self._reads_votes or Parameters.among(settings) == self.settings:
                return
            self._open(settings)
        except StylevoteError as error:
            self._failure = error
            return
        held = [name for name, table in self._namespace.items() if table is before and not name.startswith("_")]
        self._namespace.update(dict.fromkeys(held, self.battles))
        say(
            f"*This cell sets {listing(f'`{name}`' for name in changes)}, so the votes were read again into",
            f"{listing(f'`{name}`' for name in ['study.battles', *held])}.",
            "A table made from the earlier ones is unchanged.*",
        )


def need(condition: object, reason: str) -> None:
    """Unless `condition` holds, skip the rest of the cell and show `reason`: a sentence on what the votes lack."""
    if not condition:
        raise NotEstimable(reason)
