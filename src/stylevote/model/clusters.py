"""The one rule for which battles are taken as independent."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from stylevote.errors import NotEstimable
from stylevote.model.defaults import cluster_columns
from stylevote.model.sample import Sample
from stylevote.model.specification import Specification

MIN_GROUPS = 5
DOMINATED = 1.5  # effective groups: with fewer, one group holds over four fifths of the evidence
IDENTIFIERS = ("voter", "prompt_id", "id", "pair_id")  # the columns that the rule reads
_UNITS = {"voter": "voters", "prompt_id": "prompts", "week": "weeks"}
_PAIRS = "pairs of answers"


@dataclass(frozen=True, eq=False)
class Clusters:
    """Battles in the same group of any grouping may be alike. With no grouping, each battle stands alone."""

    groupings: dict[str, np.ndarray] = field(default_factory=dict)  # unit, in the plural -> each battle's group
    too_few: dict[str, int] = field(default_factory=dict)  # unit that repeats but is not clustered on -> their number

    @property
    def unit(self) -> str:
        return " and ".join(self.groupings) or "battles"

    @property
    def counted(self) -> str:
        """As in "124 voters and 13 prompts"."""
        return " and ".join(f"{codes.max() + 1:,} {unit}" for unit, codes in self.groupings.items())


def effective_groups(sizes: np.ndarray) -> np.ndarray:
    """Kish's count: how many groups of one size these are worth. For a matrix, a count for each column."""
    return sizes.sum(axis=0) ** 2 / np.maximum((sizes * sizes).sum(axis=0), 1e-300)


def named_clusters(sample: Sample, by: str | None) -> Clusters:
    """The groups of one column, or of two as in "voter,prompt_id". `None` and "none" give no grouping."""
    groupings = {}
    for column in cluster_columns(by, sample.table):
        groupings[_UNITS.get(column, f"groups of {column}")] = codes = sample.groups(column)
        if not codes.any():
            raise NotEstimable(f"`{column}` has one value only, so its groups cannot be taken as independent.")
    return Clusters(groupings)


def choose_clusters(sample: Sample, spec: Specification, override: str | None = None) -> Clusters:
    """Voters and prompts, wherever they repeat and are many enough. `override` is as in `named_clusters`."""
    groupings, too_few = {}, {}
    for unit, codes in repeating_units(sample, spec.slopes_by).items():
        sizes = np.bincount(codes)
        repeated = int(np.count_nonzero(sizes > 1))
        # Blanks are groups of one. A few of them beside a single voter do not make that voter one of many.
        if repeated >= MIN_GROUPS or (len(sizes) >= MIN_GROUPS and effective_groups(sizes) >= DOMINATED):
            groupings[unit] = codes
        else:
            too_few[unit] = repeated
    if override is not None or not spec.rules.finds_clusters:
        groupings = named_clusters(sample, override).groupings
    return Clusters(groupings, too_few)


def repeating_units(sample: Sample, slopes_by: tuple[str, ...] = ()) -> dict[str, np.ndarray]:
    """The voter and the prompt of each battle, as codes, where the data names them and some occur twice."""
    found = {}
    for column in ("voter", "prompt_id"):
        if column in sample.table:
            found[_UNITS[column]] = sample.groups(column, blank=_too_few_for_a_slope(sample, column, slopes_by))
    if "prompt_id" not in sample.table and (columns := [name for name in ("id", "pair_id") if name in sample.table]):
        found[_PAIRS] = _linked([sample.groups(column) for column in columns])
    return {unit: codes for unit, codes in found.items() if codes.max() + 1 < len(sample)}


def _too_few_for_a_slope(sample: Sample, column: str, slopes_by: tuple[str, ...]) -> np.ndarray | None:
    """The battles of groups that have their own slopes and under five units, as a model judge has one voter.

    Such a slope fits its units' residuals away, so clustering on them would leave it no error at all.
    """
    counts = [sample.column(column).groupby(sample.column(by).to_numpy()).transform("nunique") for by in slopes_by]
    return (np.min(counts, axis=0) < MIN_GROUPS) if counts else None


def _linked(groupings: list[np.ndarray]) -> np.ndarray:
    """Groups of battles that are joined through either of two groupings."""
    if len(groupings) == 1:
        return groupings[0]
    first, second, size = groupings[0], groupings[1] + len(groupings[0]), 2 * len(groupings[0])
    links = coo_array((np.ones(len(first)), (first, second)), (size, size))
    return pd.factorize(connected_components(links, directed=False)[1][first])[0]
