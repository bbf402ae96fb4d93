"""Does the recipe matter? A specification curve: every combination of some defensible choices."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product

import pandas as pd

from stylevote.analyses.arena import Arena, analysis, attempt
from stylevote.analyses.controls import MIN_SHARE
from stylevote.analyses.recipes import RECIPES, recipe_model
from stylevote.analyses.results import Result
from stylevote.errors import NotEstimable
from stylevote.features import FORMATTING, JOINT, LANGUAGE
from stylevote.model import Fit, Specification
from stylevote.model.contrasts import Contrast
from stylevote.model.scale import ranks
from stylevote.parameters import Recipe

SHOWN = ("bold", "mattr")

_CONTRASTS: tuple[tuple[Contrast, bool], ...] = (
    ("difference", False),
    ("difference", True),  # capped
    ("relative", False),
    ("log", False),
)
_MARKUP = (("headers", "lists", "bold"), FORMATTING)
_LENGTH = ((), ("length",))
_LANGUAGE = ((), ("mattr",), LANGUAGE)


@dataclass(frozen=True)
class Curve:
    fits: pd.DataFrame  # a row per fit: contrast, markup, length, language, ties, recipe, battles, share
    odds: dict[str, pd.DataFrame]  # for bold and MATTR: a row for each fit that estimates it
    left_out: dict[str, str]  # feature -> why the first fit to leave it out did so
    ratings: pd.DataFrame  # models × fits

    @property
    def ranks(self) -> pd.DataFrame:
        """Models × fits: the fits that keep half of their votes, and ranks among the models that all of them rate."""
        kept = self.ratings.loc[:, self.fits["share"] >= min(MIN_SHARE, self.fits["share"].max())].dropna()
        return pd.DataFrame({fit: ranks(column) for fit, column in kept.items()})

    @property
    def rank_ranges(self) -> pd.DataFrame:
        """Each model's median rank as `value`, its best as `low` and its worst as `high`. Best first."""
        table = self.ranks
        ends = {"low": table.min(axis=1), "high": table.max(axis=1)}
        ranges = pd.DataFrame({"value": table.quantile(0.5, axis=1, interpolation="lower")} | ends)
        return ranges.sort_values(["value", "low", "high"])

    def influence(self, feature: str) -> pd.Series:
        """For each choice that varies: the widest gap between its options' median estimates. Largest first."""
        odds = self.odds[feature]["value"][self.fits["recipe"].isna()]
        choices = self.fits.loc[odds.index, ["contrast", "markup", "length", "language", "ties"]]
        medians = {name: odds.groupby(column).median() for name, column in choices.items() if column.nunique() > 1}
        gaps = pd.Series({name: found.max() - found.min() for name, found in medians.items()}, dtype=float)
        return gaps.sort_values(ascending=False)

    def results(self) -> Iterator[Result]:
        yield Result("stress.curve.fits", len(self.fits), "count")
        for feature, odds in self.odds.items():
            for name in ("min", "median", "max"):
                yield Result(f"stress.curve.{feature}.{name}", odds["value"].agg(name), "odds_pct")
            for fit, recipe in self.fits.loc[odds.index, "recipe"].dropna().items():
                row = odds.loc[fit]
                yield Result(f"stress.curve.{feature}.{recipe}", row["value"], "odds_pct", row["low"], row["high"])
        for model, row in self.rank_ranges.iterrows():
            yield Result(f"stress.curve.rank.{model}", row["value"], "ranks", row["low"], row["high"])


@analysis
def curve(arena: Arena) -> Curve:
    """Choices that this data cannot tell apart, such as ties where there are none, give one fit and count once."""
    rows: list[dict] = []
    left_out: dict[str, str] = {}
    ratings, seen, reasons = {}, set(), []
    odds: dict[str, dict[int, dict]] = {feature: {} for feature in SHOWN}
    for recipe, spec in _specifications(arena):
        fit = attempt(arena.fit, spec)
        if not isinstance(fit, Fit):
            reasons.append(str(fit))
            continue
        left_out = fit.left_out | left_out
        choices = _choices(fit) | {"recipe": recipe, "battles": len(fit.sample)}
        if (key := (*choices.values(), *fit.coefficients.index)) in seen:
            continue
        seen.add(key)
        ratings[len(rows)] = fit.ratings
        if shown := fit.coefficients.index.intersection(SHOWN).tolist():
            for feature, row in arena.estimate(fit).odds.loc[shown].to_dict("index").items():
                odds[feature][len(rows)] = row
        rows.append(choices | {"share": arena.share(fit)})
    if not rows:
        raise NotEstimable(reasons[0])
    found = {feature: pd.DataFrame.from_dict(fits, orient="index") for feature, fits in odds.items() if fits}
    return Curve(pd.DataFrame(rows), found, left_out, pd.DataFrame(ratings))


def _specifications(arena: Arena) -> Iterator[tuple[Recipe | None, Specification]]:
    """The grid, under the run's rules and as far as the data has the features, and then the recipes."""
    known = arena.available(sorted(JOINT, key="length".__eq__))  # the last is the example that an error gives
    wanted = ((*markup, *length, *language) for language, length, markup in product(_LANGUAGE, _LENGTH, _MARKUP))
    sets = dict.fromkeys(tuple(name for name in features if name in known) for features in wanted)
    ties = (arena.rules.ties, not arena.rules.ties) if (arena.everything.score == 0.5).any() else (False,)
    for features, (contrast, cap), counted in product(filter(None, sets), _CONTRASTS, ties):
        yield None, Specification(replace(arena.rules, ties=counted), features, cap, contrast)
    for recipe in RECIPES:
        if isinstance(spec := attempt(recipe_model, arena, recipe), Specification):
            yield recipe, spec


def _choices(fit: Fit) -> dict[str, str]:
    """What was in fact fitted, which may be less than what was asked for."""
    spec, fitted = fit.specification, set(fit.coefficients.index)
    difference = "capped" if spec.cap else "raw"
    markup, language = fitted & set(FORMATTING), fitted & set(LANGUAGE)
    return {
        "contrast": difference if spec.contrast == "difference" else spec.contrast,
        "markup": "none" if not markup else "basic" if markup <= set(_MARKUP[0]) else "all",
        "length": "fitted" if "length" in fitted else "none",
        "language": "none" if not language else "mattr" if language == {"mattr"} else "all",
        "ties": "half" if (fit.sample.score == 0.5).any() else "dropped",
    }
