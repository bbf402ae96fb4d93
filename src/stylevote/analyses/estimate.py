"""A fit reduced to what the pages show: small enough to cache."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import pandas as pd

from stylevote.analyses.results import Result, as_odds, each
from stylevote.model import Fit
from stylevote.model.clusters import Clusters
from stylevote.model.draws import Draws, summarise, with_significance
from stylevote.model.sandwich import excludes_zero
from stylevote.model.scale import odds_change, ranks
from stylevote.model.specification import SPARSE_BELOW

LARGE_MOVE = 10  # ranks


@dataclass(frozen=True)
class Estimate:
    battles: int
    share: float  # of the battles that count under the method
    ratings: pd.Series
    coefficients: pd.DataFrame  # γ: value, low, high, significant; from a bootstrap also p, p_adjusted, support
    spreads: pd.Series  # one standard deviation of each contrast, in the feature's own unit
    accuracy: float
    left_out: dict[str, str]
    set_aside: dict[str, str]
    clusters: Clusters
    resamples: int  # 0: the intervals are sandwich intervals
    sparse: bool  # so few battles for each parameter that γ is inflated
    counts_ties: bool

    @classmethod
    def of(
        cls, fit: Fit, share: float, clusters: Clusters, draws: Draws | None, family: Sequence[str] = ()
    ) -> "Estimate":
        """Terms in `family` are tested together by Benjamini-Hochberg; any other by its own interval."""
        table = summarise(fit.coefficients, draws.coefficients) if draws else fit.sandwich(clusters.column).coefficients
        table = table.assign(significant=excludes_zero(table))
        if draws and (tested := [name for name in family if name in table.index]):
            verdicts = with_significance(table.loc[tested])
            table["p_adjusted"], table.loc[tested, "significant"] = verdicts["p_adjusted"], verdicts["significant"]
        return cls(
            battles=len(fit.sample),
            share=share,
            ratings=fit.ratings,
            coefficients=table,
            spreads=pd.Series({name: scale.spread for name, scale in fit.terms.scales.items()}, dtype=float),
            accuracy=fit.accuracy,
            left_out=fit.left_out,
            set_aside=fit.set_aside,
            clusters=clusters,
            resamples=len(draws.coefficients) if draws else 0,
            sparse=bool(len(table)) and fit.battles_per_parameter < SPARSE_BELOW,
            counts_ties=bool((fit.sample.score == 0.5).any()),
        )

    @property
    def odds(self) -> pd.DataFrame:
        """The coefficients as changes in the odds of winning, in percent."""
        return as_odds(self.coefficients)

    def odds_of(self, effects: Mapping[str, float]) -> pd.Series:
        """Log-odds for one unit of each feature, as odds changes for this fit's standard deviations."""
        names = [name for name in self.coefficients.index if name in self.spreads]
        return odds_change(self.spreads[names] * [effects.get(name, 0.0) for name in names])

    def results(self, prefix: str) -> Iterator[Result]:
        return each(prefix, self.odds, "odds_pct")


@dataclass(frozen=True)
class Shift:
    """Raw and adjusted ratings of the same models, from the same battles."""

    raw: pd.Series
    adjusted: pd.Series

    @property
    def table(self) -> pd.DataFrame:
        raw, adjusted = ranks(self.raw), ranks(self.adjusted)
        columns = {"raw": self.raw, "adjusted": self.adjusted, "rank_raw": raw, "rank_adjusted": adjusted}
        return pd.DataFrame(columns | {"rank_change": raw - adjusted}).sort_values("rank_adjusted", kind="stable")

    @property
    def pearson(self) -> float:
        return correlation(self.raw, self.adjusted)

    @property
    def spearman(self) -> float:
        return correlation(self.raw, self.adjusted, ranked=True)

    @property
    def large_moves(self) -> int:
        return int((self.table["rank_change"].abs() >= LARGE_MOVE).sum())


def correlation(first: pd.Series, second: pd.Series, *, ranked: bool = False) -> float:
    """Pearson's r, or Spearman's, over the pairs that are known. NaN where either side is constant."""
    pairs = pd.DataFrame({"first": first, "second": second}).dropna()
    return float((pairs.rank() if ranked else pairs).corr().iloc[0, 1])
