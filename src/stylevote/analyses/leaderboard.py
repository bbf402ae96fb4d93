"""Raw and adjusted ratings side by side: the one fit behind `rank`, the leaderboard page and the front page."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from stylevote.analyses.controls import adjusted_fit, default_controls
from stylevote.analyses.recipes import RECIPES
from stylevote.errors import ParameterError
from stylevote.features import POSITION, Features
from stylevote.model import Fit, compare, fit
from stylevote.model.remarks import PROVISIONAL, model_remarks
from stylevote.model.sample import Sample
from stylevote.model.sandwich import Sandwich
from stylevote.model.specification import PROVISIONAL_BELOW
from stylevote.parameters import Recipe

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
    recipe: Recipe | None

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
    battles: pd.DataFrame, controls: Features | None = None, recipe: Recipe | None = None, cap: bool | None = None
) -> Leaderboard:
    """Fit the same battles with and without controls, and give each model its ratings, ranks and move.

    controls: features, as `fit` takes them. By default formatting, length and, under `corrected`, position, as far
        as the votes have them.
    recipe: adjust as "lmarena", "comparia", "arena_hard" or "alpaca_eval" does, by default for its own features.
    cap: by default, contrasts are capped unless there is a recipe.
    """
    if recipe not in (None, *RECIPES):
        raise ParameterError(f"Unknown recipe {recipe!r}: choose {' or '.join(map(repr, RECIPES))}.")
    adjusted, notes = adjusted_fit(battles, controls, recipe, not recipe if cap is None else cap)
    raw = fit(adjusted.battles)
    figures = _ratings(raw, adjusted, "raw")
    if len(adjusted.coefficients):
        moves = compare(raw, adjusted).rename(columns={"low": "move_low", "high": "move_high"})
        figures = figures.join([_ratings(adjusted, adjusted, "adjusted"), moves[_FIGURES[-4:]]])
    figures = figures.join(adjusted.intervals().sandwich.contest(adjusted.defaults.seed).contenders())
    if adjusted.clusters.groupings:
        notes.append(f"Intervals are clustered on {adjusted.clusters.counted}.")
    else:
        notes.append("The votes are taken as independent of each other.")
    if POSITION in default_controls(battles) and POSITION not in adjusted.specification.features:
        notes.append("The controls leave out `position`, so a model that is mostly on a favoured side gains from it.")
    if recipe == "comparia":
        notes.append("The live Compar:IA leaderboard measures the voted turn alone; this measures all turns up to it.")
    return Leaderboard(_table(Sample.of(battles), adjusted, figures), raw, adjusted, adjusted.cautions + notes, recipe)


def _ratings(rated: Fit, adjusted: Fit, view: str) -> pd.DataFrame:
    """Both views take the adjusted fit's clusters."""
    sandwich = Sandwich(rated, adjusted.clusters)
    parts = [sandwich.ratings[["value", "low", "high"]], rated.ranks, sandwich.rank_sets(adjusted.defaults.seed)]
    return pd.concat(parts, axis=1).set_axis([column.format(view) for column in _RATING], axis=1)


def _table(everything: Sample, adjusted: Fit, figures: pd.DataFrame) -> pd.DataFrame:
    """A model that was set aside keeps its row, with all its battles and the reason."""
    models = everything.models
    table = figures.reindex(index=models, columns=_FIGURES)
    table = table.astype({name: "Int64" for name in _FIGURES if name.startswith("rank")})
    table.insert(0, "battles", adjusted.sample.battles.reindex(models).fillna(everything.battles).astype(int))
    table = table.join(figures[["could_be_first", "level_with_leader"]].reindex(models, fill_value=False))
    table["provisional"] = table["rating_raw"].notna() & (table["battles"] < PROVISIONAL_BELOW)
    table["note"] = model_remarks(adjusted.intervals().sandwich).reindex(models)
    table.loc[list(adjusted.set_aside), "note"] = [f"set aside: {reason}" for reason in adjusted.set_aside.values()]
    return table.sort_values(["rank_adjusted", "rank_raw"], kind="stable").reset_index()
