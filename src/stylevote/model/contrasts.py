"""From two answers' values to one standardised contrast."""

from collections.abc import Container
from dataclasses import dataclass
from typing import Literal, Protocol

import numpy as np

from stylevote.features import LANGUAGE, NO_SIDES, POSITION, VARIETY
from stylevote.model.quantiles import quantile

Contrast = Literal["difference", "per_turn", "relative", "log", "density", "tanh"]

_AVERAGES = (*LANGUAGE, *VARIETY)  # unlike counts, these do not add up over turns


class Battles(Protocol):
    @property
    def table(self) -> Container[str]: ...

    def __len__(self) -> int: ...

    def numbers(self, name: str) -> np.ndarray: ...


def contrast(kind: Contrast, feature: str, battles: Battles, times: str | None = None) -> np.ndarray:
    """A minus B, on the scale that `kind` names. With `times`, that of each answer's product of two features."""
    if feature == POSITION:
        return 1.0 * (battles.numbers(NO_SIDES) != 1) if NO_SIDES in battles.table else np.ones(len(battles))
    column = battles.numbers
    a, b = column(f"{feature}_a"), column(f"{feature}_b")
    if times:
        a, b = a * column(f"{times}_a"), b * column(f"{times}_b")
    match kind:
        case "per_turn" if feature not in _AVERAGES:
            return (a - b) / column("turns")
        case "density" if feature != "length":
            a, b = a / (column("length_a") + 1), b / (column("length_b") + 1)
            return (a - b) / (a + b + 1)
        case "relative" | "density":
            total = np.abs(a) + np.abs(b)
            return np.divide(a - b, total, out=np.zeros_like(total), where=total > 0)
        case "log":
            return np.sign(a) * np.log1p(np.abs(a)) - np.sign(b) * np.log1p(np.abs(b))
        case "tanh":
            return np.tanh((a - b) / (np.sqrt(np.mean((a - b) ** 2)) or 1.0))
    return a - b


@dataclass(frozen=True)
class Scale:
    """Clip to `caps`, subtract `centre`, divide by `spread`. Caps of `None` are left to each sample."""

    centre: float
    spread: float
    caps: tuple[float, float] | None

    @classmethod
    def learn(cls, values: np.ndarray, *, cap: bool, centre: bool) -> "Scale":
        caps = find_caps(values, cap=cap, centre=centre)
        capped = np.clip(values, *caps)
        mean = float(capped.mean()) if centre else 0.0
        capped -= mean
        return cls(mean, float(np.sqrt(capped @ capped / len(capped))), caps)

    def apply(self, values: np.ndarray) -> np.ndarray:
        standard = np.clip(values, *(self.caps or (-np.inf, np.inf)))
        standard -= self.centre
        standard /= self.spread or 1.0
        return standard


def find_caps(values: np.ndarray, *, cap: bool, centre: bool) -> tuple[float, float]:
    """The 1st and 99th percentiles or, without centring, ± the 98th of the absolute values that are not zero."""
    if not cap or not values.any():
        return -np.inf, np.inf
    ordered = np.sort(values if centre else np.abs(values))
    if centre:
        return quantile(ordered, 0.01), quantile(ordered, 0.99)
    limit = quantile(ordered[np.searchsorted(ordered, 0, side="right") :], 0.98)
    return -limit, limit
