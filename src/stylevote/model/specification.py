"""What to fit: the rules of each method, and the specification that `fit` hands to the solver."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from stylevote.features import POSITION, Method
from stylevote.model.contrasts import Contrast, Scale

Product = Literal["of_contrasts", "within_answers"]

PROVISIONAL_BELOW = 100  # battles of a model
SPARSE_BELOW = 10  # battles for each parameter: with fewer, maximum likelihood inflates γ
MIN_SHARE = 0.5  # of the votes, for a fit to speak for all of them


@dataclass(frozen=True)
class FitRules:
    """Everything in which the two methods' fits differ."""

    ties: bool  # a tie is half a win for each side; otherwise it is dropped
    centre: bool  # contrasts are centred and capped as observed; otherwise swapping the sides only flips their sign
    min_battles: int
    min_battles_in_stratum: int
    min_battles_per_parameter: int  # in a stratum
    min_differing: int  # battles in which a feature must differ
    min_prompts: int  # prompts on which it must differ
    ranks_unbeaten: bool  # a model that never lost, or never won, is ranked; otherwise it is set aside
    finds_clusters: bool
    resamples_clusters: bool  # where clusters are many, a bootstrap draws them whole; otherwise the sandwich is used
    controls: tuple[str, ...]  # added to every adjusted fit of a page or a command
    product: Product
    strata_share_scale: bool


RULES: dict[Method, FitRules] = {
    "paper": FitRules(
        ties=False,
        centre=True,
        min_battles=100,
        min_battles_in_stratum=50,
        min_battles_per_parameter=0,
        min_differing=0,
        min_prompts=0,
        ranks_unbeaten=False,
        finds_clusters=False,
        resamples_clusters=True,
        controls=(),
        product="of_contrasts",
        strata_share_scale=False,
    ),
    "corrected": FitRules(
        ties=True,
        centre=False,
        min_battles=0,
        min_battles_in_stratum=0,
        min_battles_per_parameter=SPARSE_BELOW,
        min_differing=30,
        min_prompts=5,
        ranks_unbeaten=True,
        finds_clusters=True,
        resamples_clusters=False,
        controls=(POSITION,),
        product="within_answers",
        strata_share_scale=True,
    ),
}


@dataclass(frozen=True)
class Specification:
    """One model. A fit keeps its specification, so every result carries its settings."""

    rules: FitRules
    features: tuple[str, ...] = ()
    cap: bool = True
    contrast: Contrast = "difference"
    slopes_by: tuple[str, ...] = ()  # columns whose groups each get their own slopes
    products: bool = False  # add a term for each pair of features
    models: bool = True  # a strength for each model
    sides: bool = True  # A and B are the sides that the voter saw
    scales: Mapping[str, Scale] = field(default_factory=dict)  # taken from other battles, so that fits compare

    @property
    def shared_scale(self) -> bool:
        """Whether resamples keep the full sample's unit, as estimates that are compared must."""
        return bool(self.slopes_by or self.scales)
