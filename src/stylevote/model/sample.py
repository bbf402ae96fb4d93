"""The sample rule: which battles and models enter a fit, and why the others do not."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from stylevote.errors import InputError, NotEstimable
from stylevote.features import paired_features
from stylevote.model import graph
from stylevote.model.specification import FitRules

SCORES = {"model_a": 1.0, "model_b": 0.0, "tie": 0.5}
_NAMES_SHOWN = 6

TIE, AGAINST_ITSELF = "tie", "a model against itself"
RARE_MODEL = "a model with too few battles"
UNRATED_MODEL = "a model with no finite rating"


def missing(feature: str) -> str:
    """The reason under which battles without a feature are counted."""
    return f"no value of {feature}"


@dataclass(frozen=True, eq=False)
class Sample:
    """Some rows of a battle table, with their models as codes."""

    table: pd.DataFrame = field(repr=False)
    rows: np.ndarray = field(repr=False)  # positions in the table
    a: np.ndarray = field(repr=False)
    b: np.ndarray = field(repr=False)
    score: np.ndarray = field(repr=False)  # of side A: 1, 0 or one half
    models: pd.Index = field(repr=False)
    dropped: dict[str, int] = field(default_factory=dict)  # reason -> battles, in the order applied
    set_aside: dict[str, str] = field(default_factory=dict)  # model -> reason

    @classmethod
    def of(cls, table: pd.DataFrame) -> "Sample":
        """Every battle between two different models."""
        if absent := [name for name in ("model_a", "model_b", "winner") if name not in table]:
            raise InputError(f"The battles have no column {absent[0]!r}. Read them with stylevote.load first.")
        (a, left), (b, right), (won, labels) = (pd.factorize(table[name]) for name in ("model_a", "model_b", "winner"))
        if unknown := [label for label in labels if label not in SCORES]:
            raise InputError(f"Unknown winner {unknown[0]!r}. Read the votes with stylevote.load first.")
        if min(codes.min(initial=0) for codes in (a, b, won)) < 0:
            raise InputError("A model or a winner is blank. Read the votes with stylevote.load first.")
        models = pd.Index(sorted({*left, *right}), name="model")
        score = np.array([SCORES[label] for label in labels]).take(won)
        a, b = models.get_indexer(left).take(a), models.get_indexer(right).take(b)
        return cls(table, np.arange(len(table)), a, b, score, models).keep(a != b, AGAINST_ITSELF)

    def __len__(self) -> int:
        return len(self.rows)

    def column(self, name: str) -> pd.Series:
        if name not in self.table:
            raise NotEstimable(f"The data has no `{name}` column.")
        return self.table[name].iloc[self.rows]

    def numbers(self, name: str) -> np.ndarray:
        return self._own(_floats(self.table[name]))

    def with_values_of(self, name: str) -> "Sample":
        """The battles that have a value in this column."""
        return self.keep(self.column(name).notna().to_numpy(), missing(name))

    @property
    def share(self) -> float:
        """The part that these battles are of all those that count as votes under their rules."""
        lost = sum(count for reason, count in self.dropped.items() if reason not in (TIE, AGAINST_ITSELF))
        return len(self) / (len(self) + lost)

    def known(self, feature: str) -> np.ndarray:
        """Whether each battle has the feature on both sides."""
        a, b = (np.isfinite(_floats(self.table[f"{feature}_{side}"])) for side in "ab")
        return self._own(a & b)

    def _own(self, values: np.ndarray) -> np.ndarray:
        return values if len(self) == len(values) else values.take(self.rows)

    def groups(self, name: str) -> np.ndarray:
        """Codes from 0 for a column's values. Each blank is a group of its own."""
        codes, values = pd.factorize(self.column(name))
        blank = codes < 0
        codes[blank] = len(values) + np.arange(blank.sum())
        return codes

    @cached_property
    def _tally(self) -> list[np.ndarray]:
        return graph.pair_sums(self.a, self.b, len(self.models), None, self.score)

    @property
    def pair_battles(self) -> np.ndarray:
        return self._tally[0]

    @property
    def pair_wins(self) -> np.ndarray:
        return self._tally[1]

    @property
    def battles(self) -> pd.Series:
        """Each model's number of battles."""
        return pd.Series(self.pair_battles.sum(axis=0) + self.pair_battles.sum(axis=1), self.models, name="battles")

    def keep(self, kept: np.ndarray, reason: str | None = None) -> "Sample":
        """The marked battles. With a reason, the others are counted under it."""
        if kept.all():
            return self
        at = np.flatnonzero(kept)
        dropped = self.dropped | {reason: self.dropped.get(reason, 0) + len(self) - len(at)} if reason else self.dropped
        return replace(self, rows=self.rows[at], a=self.a[at], b=self.b[at], score=self.score[at], dropped=dropped)

    @property
    def decisive(self) -> "Sample":
        return self.keep(self.score != 0.5)

    def complete(self, features: Sequence[str], rules: FitRules) -> "Sample":
        """The battles that count under the rules and have every feature on both sides."""
        sample = self if rules.ties else self.keep(self.score != 0.5, TIE)
        kept, dropped = np.ones(len(sample), bool), dict(sample.dropped)
        for feature in features:
            if feature not in paired_features(self.table.columns):
                raise NotEstimable(f"The data has no `{feature}_a` and `{feature}_b` columns, nor text to measure.")
            known = sample.known(feature)
            if len(sample) and not known.any():
                raise NotEstimable(f"No battle has a value of `{feature}` on both sides.")
            if lost := np.count_nonzero(kept & ~known):
                dropped[missing(feature)] = int(lost)
            kept &= known
        return replace(sample.keep(kept), dropped=dropped) if not kept.all() else sample

    def select(self, features: Sequence[str], rules: FitRules) -> "Sample":
        """Apply the whole sample rule, once."""
        sample = self.complete(features, rules)
        if not len(sample):
            raise NotEstimable("No decisive battle has all that this fit needs.")
        battles = sample.battles.to_numpy()
        reasons = np.full(len(battles), "", object)
        reasons[battles < rules.min_battles] = f"fewer than {rules.min_battles} battles"
        lacking = [name for name in features if missing(name) in sample.dropped]
        reasons[battles == 0] = f"no battle with {' and '.join(lacking)}" if lacking else "no battle that counts"
        sample = sample._without(reasons, RARE_MODEL)
        if not len(sample):
            raise NotEstimable(f"No two models with {rules.min_battles} battles or more have met: lower `min_battles`.")
        wins = graph.win_graph(sample.pair_battles, sample.pair_wins)
        return sample._without(_unrated(wins, sample.models), UNRATED_MODEL)

    def _without(self, reasons: np.ndarray, counted_as: str) -> "Sample":
        """Set aside each model that has a reason, and its battles."""
        stays = reasons == ""
        if stays.all():
            return self
        sample, code = self.keep(stays[self.a] & stays[self.b], counted_as), np.cumsum(stays) - 1
        set_aside = self.set_aside | dict(zip(self.models[~stays], reasons[~stays], strict=True))
        return replace(sample, a=code[sample.a], b=code[sample.b], models=self.models[stays], set_aside=set_aside)


def _floats(column: pd.Series) -> np.ndarray:
    return np.asarray(column.array, np.float64)  # with no copy where it is so already


def _unrated(wins: csr_array, models: pd.Index) -> np.ndarray:
    """Why each model has no finite rating, or an empty text."""
    limits = graph.limits(wins)
    if not (limits == 0).any():
        groups = [", ".join(_some(list(map(str, models[part])))) for part in graph.parts(wins)]
        raise NotEstimable(
            "These votes cannot rank the models yet. A ranking needs wins in both directions, and there are none "
            f"between these groups: {'; '.join(_some([f'[{group}]' for group in groups]))}."
        )
    won, lost = wins.sum(axis=1) > 0, wins.sum(axis=0) > 0
    cases = {
        "": limits == 0,
        "never lost": won & ~lost,
        "never won": lost & ~won,
        "never lost to a rated model": limits == np.inf,
        "never beat a rated model": limits == -np.inf,
    }
    return np.select(list(cases.values()), list(cases), "never met a rated model")


def _some(names: list[str]) -> list[str]:
    more = len(names) - _NAMES_SHOWN
    return names if more <= 1 else [*names[:_NAMES_SHOWN], f"and {more} more"]
