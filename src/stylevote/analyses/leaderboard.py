"""Raw and adjusted ratings side by side: the one fit behind `rank`, the leaderboard page and the front page."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from stylevote.analyses.arena import Arena, analysis, attempt, refit
from stylevote.analyses.controls import MIN_SHARE, adjusted_fit
from stylevote.analyses.estimate import LARGE_MOVE, Estimate
from stylevote.analyses.results import Result, each
from stylevote.features import FORMATTING, JOINT
from stylevote.model.clusters import Clusters
from stylevote.model.moves import split_moves
from stylevote.model.sandwich import Sandwich, excludes_zero
from stylevote.model.specification import PROVISIONAL_BELOW
from stylevote.parameters import Recipe

_FEW_GROUPS = 5
_RATING = ("rating_{}", "rating_{}_low", "rating_{}_high", "rank_{}", "rank_{}_best", "rank_{}_worst")
_FIGURES = [*(name.format(fit) for fit in ("raw", "adjusted") for name in _RATING), "rank_change"]
_FIGURES += ["move", "move_low", "move_high"]


@dataclass(frozen=True)
class Leaderboard:
    table: pd.DataFrame  # a row per model, best first
    estimate: Estimate  # of the adjusted fit
    split: pd.DataFrame  # each model's move, by feature
    dropped: dict[str, int]
    notes: tuple[str, ...]
    recipe: Recipe | None

    @property
    def controls(self) -> tuple[str, ...]:
        return tuple(self.estimate.coefficients.index)

    @property
    def battles(self) -> int:
        return self.estimate.battles

    @property
    def rated(self) -> pd.DataFrame:
        return self.table[self.table["rating_raw"].notna()].set_index("model")

    def figures(self, name: str) -> pd.DataFrame:
        """`rating_raw`, `rating_adjusted` or `move`, as value, low and high."""
        return self.rated[[name, f"{name}_low", f"{name}_high"]].set_axis(["value", "low", "high"], axis=1)

    @property
    def moves(self) -> pd.DataFrame:
        figures = self.figures("move")
        return figures.assign(significant=excludes_zero(figures))

    @property
    def large_moves(self) -> pd.DataFrame:
        """Models that move ten ranks or more; `clear` where the interval of the move in rating excludes zero."""
        rated = self.rated.assign(clear=self.moves["significant"])
        return rated[rated["rank_change"].abs().fillna(0) >= LARGE_MOVE]

    def results(self) -> Iterator[Result]:
        yield Result("leaderboard.battles", self.battles, "count")
        yield from self.estimate.results("leaderboard.odds")
        for name in ("rating_raw", "rating_adjusted", "move") if self.controls else ("rating_raw",):
            yield from each(f"leaderboard.{name}", self.figures(name), "rating")
        for name in ("rank_raw", "rank_adjusted") if self.controls else ("rank_raw",):
            figures = self.rated[[name, f"{name}_best", f"{name}_worst"]].set_axis(["value", "low", "high"], axis=1)
            yield from each(f"leaderboard.{name}", figures, "ranks")
        if self.controls:
            yield Result("leaderboard.moved_10", len(self.large_moves), "count")
            yield Result("leaderboard.moved_10_clear", int(self.large_moves["clear"].sum()), "count")


@analysis
def leaderboard(arena: Arena, controls: Sequence[str] | None = None, recipe: Recipe | None = None) -> Leaderboard:
    """Both fits use the same battles. Intervals are sandwich intervals, clustered by the method's rule."""
    adjusted, notes = adjusted_fit(arena, controls, recipe)
    raw, clusters = refit(adjusted), arena.clusters(adjusted)
    sandwich, seed = adjusted.sandwich(clusters.column), arena.parameters.seed
    figures = _ratings(raw.sandwich(clusters.column), "raw", seed)
    if len(adjusted.coefficients):
        figures = figures.join(_ratings(sandwich, "adjusted", seed))
        moves = sandwich.moves_from(raw)
        figures = figures.assign(move=moves["value"], move_low=moves["low"], move_high=moves["high"])
        figures["rank_change"] = figures["rank_raw"] - figures["rank_adjusted"]
    estimate = Estimate.of(adjusted, arena.share(adjusted), clusters, None)
    table, cautions = _table(arena, sandwich, figures, clusters), (*_cautions(estimate, recipe), *notes)
    return Leaderboard(table, estimate, split_moves(raw, adjusted), adjusted.sample.dropped, cautions, recipe)


@dataclass(frozen=True)
class Rankings:
    """The leaderboard, and the same models under the paper's two adjustments."""

    board: Leaderboard
    others: dict[str, Leaderboard]  # "formatting" and "joint", where they differ from it and keep half of the votes

    def results(self) -> Iterator[Result]:
        return self.board.results()


def rankings(arena: Arena, controls: Sequence[str] | None = None, recipe: Recipe | None = None) -> Rankings:
    board, others = leaderboard(arena, controls, recipe), {}
    shown = [(), board.controls]
    for name, features in (("formatting", FORMATTING), ("joint", JOINT)):
        other = attempt(lambda wanted: leaderboard(arena, arena.available(wanted)), features)
        if isinstance(other, Leaderboard) and other.estimate.share >= MIN_SHARE and other.controls not in shown:
            others[name] = other
            shown.append(other.controls)
    return Rankings(board, others)


def _ratings(sandwich: Sandwich, name: str, seed: int) -> pd.DataFrame:
    parts = [sandwich.ratings[["value", "low", "high"]], sandwich.fit.ranks, sandwich.rank_sets(seed)]
    return pd.concat(parts, axis=1).set_axis([column.format(name) for column in _RATING], axis=1)


def _table(arena: Arena, sandwich: Sandwich, figures: pd.DataFrame, clusters: Clusters) -> pd.DataFrame:
    """A model that was set aside keeps its row, with all its battles and the reason."""
    fit, models = sandwich.fit, arena.everything.models
    table = figures.reindex(index=models, columns=_FIGURES)
    table = table.astype({name: "Int64" for name in _FIGURES if name.startswith("rank")})
    table.insert(0, "battles", fit.sample.battles.reindex(models).fillna(arena.everything.battles).astype(int))
    table["provisional"] = table["rating_raw"].notna() & (table["battles"] < PROVISIONAL_BELOW)
    table["note"] = np.where(table["provisional"], f"provisional: fewer than {PROVISIONAL_BELOW} battles", "")
    if clusters.column:
        few = sandwich.groups_by_model.reindex(models) < _FEW_GROUPS
        table.loc[few & ~table["provisional"], "note"] = f"its interval holds for its own few {clusters.unit} only"
    table.loc[list(fit.set_aside), "note"] = [f"set aside: {reason}" for reason in fit.set_aside.values()]
    return table.sort_values(["rank_adjusted", "rank_raw"], kind="stable").reset_index()


def _cautions(estimate: Estimate, recipe: Recipe | None) -> Iterator[str]:
    clusters = estimate.clusters
    if estimate.share < MIN_SHARE:
        yield f"These ratings rest on only {estimate.share:.0%} of the votes."
    for name, reason in estimate.left_out.items():
        yield f"`{name}` is left out: {reason}."
    if estimate.sparse:
        yield "There are so few battles for each model that the adjustment is likely to be too large."
    if clusters.column:
        yield f"Intervals are clustered on {clusters.groups:,} {clusters.unit}."
    for unit, count in clusters.too_few.items():
        yield f"With so few {unit} ({count}), the intervals hold for these {unit} only."
    if recipe == "comparia":
        yield "The live Compar:IA leaderboard measures the voted turn alone; this measures all turns up to the vote."
