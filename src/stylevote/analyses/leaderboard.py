"""Raw and adjusted ratings side by side: the one fit behind `rank`, the leaderboard page and the front page."""

import difflib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from stylevote.analyses.controls import adjusted_fit, default_controls
from stylevote.analyses.recipes import RECIPES
from stylevote.errors import NotEstimable, ParameterError
from stylevote.features import POSITION, Features
from stylevote.listing import some
from stylevote.model import Fit
from stylevote.model.cautions import dependence, too_few
from stylevote.model.rank_sets import Contest
from stylevote.model.remarks import PROVISIONAL, model_remarks
from stylevote.model.sample import Sample, has_models
from stylevote.model.sandwich import Sandwich
from stylevote.model.scale import ranks
from stylevote.model.specification import PROVISIONAL_BELOW
from stylevote.parameters import Parameters, Recipe

__all__ = ["LARGE_MOVE", "PROVISIONAL", "PROVISIONAL_BELOW", "Leaderboard", "leaderboard"]

LARGE_MOVE = 10  # ranks

_RATING = ("rating_{}", "rating_{}_low", "rating_{}_high", "rank_{}", "rank_{}_best", "rank_{}_worst")
_FIGURES = [*(name.format(view) for view in ("raw", "adjusted") for name in _RATING), "rank_change"]
_FIGURES += ["move", "move_low", "move_high"]


@dataclass(frozen=True, eq=False)
class Leaderboard:
    table: pd.DataFrame  # a row per model, best first
    raw: Fit
    adjusted: Fit  # of the same battles; with no control, it equals the raw fit
    notes: list[str]
    doubts: list[str]  # those of the notes that stand in the way of naming a winner
    recipe: Recipe | None
    anchor: str | None  # the model whose rating is pinned

    @property
    def controls(self) -> tuple[str, ...]:
        return tuple(self.adjusted.coefficients.index)

    @property
    def views(self) -> tuple[str, ...]:
        return ("raw", "adjusted") if self.controls else ("raw",)

    @property
    def rated(self) -> pd.DataFrame:
        return self.table[self.table["rating_raw"].notna()].set_index("model")

    def with_interval(self, column: str) -> pd.DataFrame:
        """A rating, a rank or the move of each rated model, with its `low` and `high`."""
        ends = ("best", "worst") if column.startswith("rank") else ("low", "high")
        return self.rated[[column, *(f"{column}_{end}" for end in ends)]].set_axis([column, "low", "high"], axis=1)

    @property
    def has_clear_leader(self) -> bool:
        contenders = self.rated[self.rated["could_be_first"]]
        return len(contenders) == 1 and not self.doubts and not contenders["note"].any()

    def shifted(self, points: float) -> "Leaderboard":
        """The same board, with every rating higher by this much."""
        return replace(self, table=self.table.assign(**self.table.filter(regex="^rating_") + points))

    def results(self) -> dict[str, Any]:
        """For `Study.record`."""
        found: dict[str, Any] = {"battles": len(self.adjusted.sample)}
        found |= {name: self.with_interval(name) for view in self.views for name in (f"rating_{view}", f"rank_{view}")}
        if self.controls:
            moves, large = self.with_interval("move"), self.rated["rank_change"].abs() >= LARGE_MOVE
            clear = (moves["low"] > 0) | (moves["high"] < 0)
            found |= {"odds": self.adjusted.summary(terms=self.controls), "move": moves}
            found |= {"moved_10": int(large.sum()), "moved_10_clear": int((large & clear).sum())}
        return found


def leaderboard(
    battles: pd.DataFrame,
    controls: Features | None = None,
    recipe: Recipe | None = None,
    cap: bool | None = None,
    *,
    anchor: Mapping[str, float] | str | None = None,
    scale: pd.DataFrame | None = None,
) -> Leaderboard:
    """Fit the same battles with and without controls, and give each model its ratings, ranks and move.

    controls: features, as `fit` takes them. By default formatting, length and, under `corrected`, position, as far
        as the votes have them.
    recipe: adjust as "lmarena", "comparia", "arena_hard" or "alpaca_eval" does, by default for its own features.
    cap: by default, contrasts are capped unless there is a recipe.
    anchor: a model and its rating, as {"heron": 1000}. Intervals and moves are then those of the distance from it.
        By default the finite ratings have a mean of 1000.
    scale: as in `fit`.
    """
    if recipe not in (None, *RECIPES):
        raise ParameterError(f"Unknown recipe {recipe!r}: choose {' or '.join(map(repr, RECIPES))}.")
    if not has_models(battles):
        raise NotEstimable("These votes name no models to rank. To see which style wins, use `stylevote effects`.")
    pinned = Parameters.parse({"anchor": anchor}).anchor or {}
    adjusted, notes, doubts = adjusted_fit(battles, controls, recipe, not recipe if cap is None else cap, scale=scale)
    model = _checked_anchor(next(iter(pinned)), adjusted) if pinned else None
    raw, sandwich = adjusted.refit(features=()), adjusted.intervals().sandwich
    contest = sandwich.contest(adjusted.defaults.seed)
    if len(adjusted.coefficients):
        unadjusted = Sandwich(raw, adjusted.clusters)
        moves = sandwich.moves_from(raw, model)[["value", "low", "high"]].set_axis(_FIGURES[-3:], axis=1)
        views = [_view("raw", unadjusted, unadjusted.contest(contest.seed), pinned)]
        views += [
            _view("adjusted", sandwich, contest, pinned),
            (raw.ranks - adjusted.ranks).rename("rank_change"),
            moves,
        ]
    else:
        views = [_view("raw", sandwich, contest, pinned)]
    figures = pd.concat([*views, contest.contenders(), model_remarks(sandwich)], axis=1)
    notes.append(dependence(adjusted.clusters))
    if POSITION in default_controls(battles) and POSITION not in adjusted.specification.features:
        notes.append("The controls leave out `position`, so a model that is mostly on a favoured side gains from it.")
    if recipe == "comparia":
        notes.append("The live Compar:IA leaderboard measures the voted turn alone; this measures all turns up to it.")
    table = _table(Sample.of(battles) if adjusted.set_aside else adjusted.sample, adjusted, figures)
    notes = [*doubts, *adjusted.cautions, *notes]
    doubts += [too_few(unit, count) for unit, count in adjusted.clusters.too_few.items() if count > 1]
    return Leaderboard(table, raw, adjusted, notes, doubts, recipe, model)


def _checked_anchor(model: str, adjusted: Fit) -> str:
    models = adjusted.ratings.index
    if model in adjusted.set_aside:
        raise ParameterError(f"The anchor {model!r} has no rating: {adjusted.set_aside[model]}.")
    if model not in models:
        close = difflib.get_close_matches(model, list(models), 1)
        hint = f"Did you mean {close[0]!r}?" if close else f"The models are {some(models)}."
        raise ParameterError(f"The anchor {model!r} has no rating: it is in no battle. {hint}")
    if adjusted.sample.limits[models.get_loc(model)]:
        raise ParameterError(f"The anchor {model!r} has no finite rating: it never lost to the others, or never won.")
    return model


def _view(view: str, sandwich: Sandwich, contest: Contest, pinned: Mapping[str, float]) -> pd.DataFrame:
    """The columns of the raw ratings, or of the adjusted ones."""
    ratings = sandwich.ratings_around(next(iter(pinned), None))[["value", "low", "high"]]
    for model, rating in pinned.items():
        ratings = ratings - ratings.at[model, "value"] + rating
    parts = [ratings, ranks(sandwich.fit.ratings), contest.rank_sets()]
    return pd.concat(parts, axis=1).set_axis([column.format(view) for column in _RATING], axis=1)


def _table(everything: Sample, adjusted: Fit, figures: pd.DataFrame) -> pd.DataFrame:
    """A model that was set aside keeps its row, with all its battles and the reason."""
    models = everything.models
    table = figures.reindex(index=models, columns=_FIGURES)
    table = table.astype({name: "Int64" for name in _FIGURES if name.startswith("rank")})
    table.insert(0, "battles", adjusted.sample.battles.reindex(models).fillna(everything.battles).astype(int))
    table = table.join(figures["could_be_first"].reindex(models, fill_value=False))
    table["provisional"] = table["rating_raw"].notna() & (table["battles"] < PROVISIONAL_BELOW)
    table["note"] = figures["note"].reindex(models)
    table.loc[list(adjusted.set_aside), "note"] = [f"set aside: {reason}" for reason in adjusted.set_aside.values()]
    return table.sort_values(["rank_adjusted", "rank_raw"], kind="stable").reset_index()
