"""What to fit: the rules of each method, and the specification that an analysis hands to the solver."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

from stylevote.features import Method
from stylevote.model.contrasts import Contrast, Scale

Product = Literal["of_contrasts", "within_answers"]

PROVISIONAL_BELOW = 100  # battles
SPARSE_BELOW = 10  # battles for each parameter


@dataclass(frozen=True)
class Rules:
    """Everything in which the two methods' fits differ."""

    ties: bool  # a tie is half a win for each side; otherwise it is dropped
    centre: bool  # contrasts are centred, and capped at each end, as observed; otherwise the sides are alike
    min_battles: int
    min_battles_in_stratum: int
    min_stratum: int
    min_battles_per_parameter: int  # in a stratum: with fewer, maximum likelihood inflates γ
    min_differing: int  # battles in which a feature must differ
    min_prompts: int  # prompts on which it must differ
    finds_clusters: bool
    product: Product
    strata_share_scale: bool


RULES: dict[Method, Rules] = {
    "paper": Rules(
        ties=False,
        centre=True,
        min_battles=100,
        min_battles_in_stratum=50,
        min_stratum=2500,
        min_battles_per_parameter=0,
        min_differing=0,
        min_prompts=0,
        finds_clusters=False,
        product="of_contrasts",
        strata_share_scale=False,
    ),
    "corrected": Rules(
        ties=True,
        centre=False,
        min_battles=0,
        min_battles_in_stratum=0,
        min_stratum=300,
        min_battles_per_parameter=SPARSE_BELOW,
        min_differing=30,
        min_prompts=5,
        finds_clusters=True,
        product="within_answers",
        strata_share_scale=True,
    ),
}


@dataclass(frozen=True)
class Specification:
    """One model. A fit keeps its specification, so every result carries its settings."""

    rules: Rules
    features: tuple[str, ...] = ()
    cap: bool = True
    contrast: Contrast = "difference"
    slopes_by: tuple[str, ...] = ()  # columns whose levels each get their own slopes
    products: bool = False  # add a term for each pair of features
    pooled: bool = False  # no model terms
    scales: Mapping[str, Scale] = field(default_factory=dict)  # fixed elsewhere, to share them between strata
    shared_scale: bool = False  # resamples keep the full sample's unit, instead of their own SD

    def with_rules(self, **changes: bool | int | str) -> "Specification":
        return replace(self, rules=replace(self.rules, **changes))  # type: ignore[arg-type]
