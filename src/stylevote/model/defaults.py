"""Settings that a battle table carries, so that every fit of it, or of a part of it, follows them."""

from dataclasses import asdict, dataclass, replace
from typing import Any, Self

import pandas as pd

from stylevote.errors import ParameterError
from stylevote.features import Method
from stylevote.parameters import Parameters


@dataclass(frozen=True)
class Defaults:
    """`None` leaves the choice to the method."""

    method: Method = "corrected"
    seed: int = 0
    min_battles: int | None = None
    cluster: str | None = None
    ties: bool | None = None
    fitted_battles: int | None = None  # set in `Fit.battles`, to which the minimum has already been applied

    @classmethod
    def of(cls, battles: pd.DataFrame) -> Self:
        return cls(battles.attrs.get("method", "corrected"), **battles.attrs.get("defaults", {}))

    def overridden(self, **given: Any) -> Self:
        """With each argument that is not `None` in the place of its default."""
        return replace(self, **{name: value for name, value in given.items() if value is not None})

    def attach(self, battles: pd.DataFrame) -> pd.DataFrame:
        """A table of the same battles that carries these defaults."""
        cluster_columns(self.cluster, battles)
        carrier, settings = battles.copy(deep=False), asdict(self)
        carrier.attrs = battles.attrs | {"method": settings.pop("method"), "defaults": settings}
        return carrier


def with_defaults(battles: pd.DataFrame, parameters: Parameters) -> pd.DataFrame:
    """The battles, carrying those of a run's parameters that every fit follows."""
    given = parameters.model_dump(include={"seed", "min_battles", "cluster"})
    return Defaults.of(battles).overridden(**given).attach(battles)


def cluster_columns(cluster: str | None, battles: pd.DataFrame) -> list[str]:
    """The columns that the parameter `cluster` names."""
    columns = [] if cluster in (None, "none") else [cluster] if cluster in battles else str(cluster).split(",")
    if len(columns) > 2:
        raise ParameterError(f"Parameter cluster takes one column or two, not {len(columns)}.")
    for column in columns:
        if column not in battles:
            raise ParameterError(
                f"Parameter cluster cannot act: the battle table has no column {column!r}. To cluster on a column of "
                f"your own, read it as the voter: -p columns {column}=voter -p cluster voter."
            )
    return list(map(str, columns))
