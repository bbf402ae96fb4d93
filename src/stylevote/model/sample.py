"""The sample rule: which battles and models enter a fit, and why the others do not."""

import difflib
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from stylevote.errors import InputError, NotEstimable, ParameterError
from stylevote.features import POSITION, require_feature
from stylevote.listing import some
from stylevote.model import graph
from stylevote.model.specification import FitRules

_SCORES = {"model_a": 1.0, "model_b": 0.0, "tie": 0.5}

TIE, AGAINST_ITSELF = "tie", "a model against itself"
RARE_MODEL = "a model with too few battles"
UNRATED_MODEL = "a model with no finite rating"


def missing(feature: str) -> str:
    """The reason under which battles without a feature are counted."""
    return f"no value of {feature}"


def has_models(table: pd.DataFrame) -> bool:
    return "model_a" in table or "model_b" in table


def scores(table: pd.DataFrame) -> np.ndarray:
    """Side A's share of each win: 1, 0 or one half, or the `probability` of a soft vote."""
    won, labels = _codes(table, "winner")
    if unknown := [label for label in labels if label not in _SCORES]:
        raise InputError(f"Unknown winner {unknown[0]!r}. Read the votes with stylevote.load first.")
    score = np.array([_SCORES[label] for label in labels]).take(won)
    if "probability" not in table:
        return score
    chance = _floats(table["probability"])
    if not ((np.sign(chance - 0.5) == np.sign(score - 0.5)) & (np.abs(chance - 0.5) <= 0.5)).all():
        raise InputError("`probability` must lie from 0 to 1, on the side of `winner`. To fit `winner` alone, drop it.")
    return chance


@dataclass(frozen=True, eq=False)
class Sample:
    """Some rows of a battle table, with their models as codes."""

    table: pd.DataFrame = field(repr=False)
    rows: np.ndarray = field(repr=False)  # positions in the table
    a: np.ndarray = field(repr=False)
    b: np.ndarray = field(repr=False)
    score: np.ndarray = field(repr=False)  # see `scores`
    models: pd.Index = field(repr=False)
    dropped: dict[str, int] = field(default_factory=dict)  # reason -> battles, in the order applied
    set_aside: dict[str, str] = field(default_factory=dict)  # model -> reason
    unbounded: np.ndarray | None = field(default=None, repr=False)  # see `limits`

    @classmethod
    def of(cls, table: pd.DataFrame) -> "Sample":
        """Every battle between two different models, or every one if no model is named."""
        score = scores(table)
        if not has_models(table):
            sides = np.zeros(len(table), int), np.ones(len(table), int)
            return cls(table, np.arange(len(table)), *sides, score, pd.Index(["chosen", "rejected"], name="model"))
        (a, left), (b, right) = (_codes(table, name) for name in ("model_a", "model_b"))
        models = pd.Index(sorted({*left, *right}), name="model")
        a, b = models.get_indexer(left).take(a), models.get_indexer(right).take(b)
        return cls(table, np.arange(len(table)), a, b, score, models).keep(a != b, AGAINST_ITSELF)

    def __len__(self) -> int:
        return len(self.rows)

    def column(self, name: str) -> pd.Series:
        if name not in self.table:
            if close := difflib.get_close_matches(name, map(str, self.table.columns), 1, 0.8):
                raise ParameterError(f"The battles have no column {name!r}. Did you mean {close[0]!r}?")
            raise NotEstimable(f"The data has no `{name}` column.")
        return self.table[name].iloc[self.rows]

    def numbers(self, name: str) -> np.ndarray:
        return self._own(_floats(self.table[name]))

    def with_values_of(self, name: str) -> "Sample":
        """The battles that have a value in this column."""
        return self.keep(self.column(name).notna().to_numpy(), missing(name))

    @property
    def lost(self) -> int:
        """The battles that count as votes under the sample's rules, but were left out."""
        return sum(count for reason, count in self.dropped.items() if reason not in (TIE, AGAINST_ITSELF))

    @property
    def share(self) -> float:
        return len(self) / (len(self) + self.lost)

    def known(self, feature: str) -> np.ndarray:
        """Whether each battle has the feature on both sides."""
        a, b = (np.isfinite(_floats(self.table[f"{feature}_{side}"])) for side in "ab")
        return self._own(a & b)

    def _own(self, values: np.ndarray) -> np.ndarray:
        return values if len(self) == len(values) else values.take(self.rows)

    def groups(self, name: str, blank: np.ndarray | None = None) -> np.ndarray:
        """Codes from 0 for a column's values. Each blank, and each battle marked as `blank`, is a group of its own."""
        codes, values = pd.factorize(self.column(name) if blank is None else self.column(name).mask(blank))
        alone = codes < 0
        codes[alone] = len(values) + np.arange(alone.sum())
        return codes

    @property
    def limits(self) -> np.ndarray:
        """For each model: 0 if it has a finite maximum-likelihood rating, else the ±inf that its rating runs off to."""
        return np.zeros(len(self.models)) if self.unbounded is None else self.unbounded

    @cached_property
    def weights(self) -> np.ndarray:
        """1 for each battle between finite ratings. The others are certain to go as they did, and so have weight 0."""
        if self.unbounded is None:
            return np.ones(len(self))
        return ((self.unbounded[self.a] == 0) & (self.unbounded[self.b] == 0)).astype(float)

    @cached_property
    def win_graph(self) -> csr_array:
        return graph.win_graph(self.pair_battles, self.pair_wins)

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

    def afresh(self) -> "Sample":
        """These battles and their models, with no record of what was left out, to start another fit from."""
        playing = self._without(np.where(self.battles == 0, "absent", ""), "absent")
        return replace(playing, dropped={}, set_aside={}, unbounded=None)

    @property
    def is_soft(self) -> bool:
        """Whether any vote is a probability, and not a win, a loss or a tie."""
        return bool((np.round(2 * self.score) != 2 * self.score).any())

    @property
    def decisive(self) -> "Sample":
        return self.keep(self.score != 0.5)

    def complete(self, features: Sequence[str], rules: FitRules) -> "Sample":
        """The battles that count under the rules and have every feature on both sides."""
        sample = self if rules.ties else self.keep(self.score != 0.5, TIE)
        kept, dropped = np.ones(len(sample), bool), dict(sample.dropped)
        for feature in (name for name in features if name != POSITION):
            require_feature(feature, self.table.columns)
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
            left_out = some(f"{reason} ({count:,})" for reason, count in sample.dropped.items())
            raise NotEstimable(
                f"No battle is left to fit. Left out: {left_out}." if sample.dropped else "There are no battles to fit."
            )
        if not has_models(self.table):
            return sample
        battles = sample.battles.to_numpy()
        reasons = np.full(len(battles), "", object)
        reasons[battles < rules.min_battles] = f"fewer than {rules.min_battles} battles"
        lacking = [name for name in features if missing(name) in sample.dropped]
        reasons[battles == 0] = f"no battle with {' and '.join(lacking)}" if lacking else "no battle that counts"
        sample = sample._without(reasons, RARE_MODEL)
        if not len(sample):
            raise NotEstimable(f"No two models with {rules.min_battles} battles or more have met: lower `min_battles`.")
        wins, battles = sample.win_graph, sample.battles.to_numpy()
        limits = graph.widest_limits(wins, battles) if rules.ranks_unbeaten else graph.limits(wins)
        rated = ~np.isnan(limits) if rules.ranks_unbeaten else limits == 0
        sample = sample._without(_why_unrated(wins, limits, rated, sample.models), UNRATED_MODEL)
        return replace(sample, unbounded=limits[rated]) if limits[rated].any() else sample

    def _without(self, reasons: np.ndarray, counted_as: str) -> "Sample":
        """Set aside each model that has a reason, and its battles."""
        stays = reasons == ""
        if stays.all():
            return self
        sample, code = self.keep(stays[self.a] & stays[self.b], counted_as), np.cumsum(stays) - 1
        set_aside = self.set_aside | dict(zip(self.models[~stays], reasons[~stays], strict=True))
        return replace(sample, a=code[sample.a], b=code[sample.b], models=self.models[stays], set_aside=set_aside)


def _codes(table: pd.DataFrame, name: str) -> tuple[np.ndarray, pd.Index]:
    if name not in table:
        raise InputError(f"The battles have no column {name!r}. Read them with stylevote.load first.")
    codes, values = pd.factorize(table[name])
    if codes.min(initial=0) < 0:
        raise InputError("A model or a winner is blank. Read the votes with stylevote.load first.")
    return codes, values


def _floats(column: pd.Series) -> np.ndarray:
    return np.asarray(column.array, np.float64)  # with no copy where it is so already


def _why_unrated(wins: csr_array, limits: np.ndarray, rated: np.ndarray, models: pd.Index) -> np.ndarray:
    """The reason why each model has no rating, or an empty text."""
    if not rated.any():
        groups = some(
            f"[{', '.join(map(str, models[part[:6]]))}{', …' * (len(part) > 6)}]" for part in graph.parts(wins)
        )
        raise NotEstimable(f"These votes cannot put the models on one scale. These groups need more battles: {groups}.")
    won, lost, unplaced = wins.sum(axis=1) > 0, wins.sum(axis=0) > 0, np.isnan(limits)
    met_rated = ((wins + wins.T) @ rated) > 0
    cases = {
        "": rated,
        "never met a rated model": unplaced & ~met_rated,
        "met only models that never lost, or never won": unplaced,
        "never lost": won & ~lost,
        "never won": lost & ~won,
        "never lost to a rated model": limits == np.inf,
    }
    return np.select(list(cases.values()), list(cases), "never beat a rated model")
