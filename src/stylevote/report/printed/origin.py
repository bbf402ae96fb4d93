"""What a printed result says of the votes behind it."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from importlib.metadata import version
from typing import Any

import pandas as pd

from stylevote.provenance import Provenance
from stylevote.report.words import count

SIMULATED = "These votes are simulated: they are no evidence about real models."
_USUAL = ("keep_language", "mattr_window")  # every table with text records these. The JSON has them


@dataclass(frozen=True, eq=False)
class Origin:
    battles: pd.DataFrame
    fitted: int  # of those battles
    dropped: Iterable[dict[str, int]]  # by each fit
    notes: list[str]

    @cached_property
    def provenance(self) -> Provenance:
        return Provenance.of(self.battles)

    @property
    def warnings(self) -> list[str]:
        """What must stand beside the figures themselves."""
        labelled = self.provenance.model_labelled
        share = "All the votes" if labelled >= len(self.battles) else f"{labelled:,} of the votes"
        return [SIMULATED] * self.provenance.simulated + [f"{share} are model-labelled."] * bool(labelled)

    @cached_property
    def left_out(self) -> dict[str, int]:
        counted = sum(map(Counter, self.dropped), Counter())
        counted["a group with no fit"] = len(self.battles) - self.fitted - counted.total()
        return dict(Counter(self.provenance.dropped) + counted)

    @cached_property
    def dates(self) -> list[str]:
        """Of the first vote and the last, in UTC, if the votes have any."""
        times = self.battles.get("timestamp", pd.Series()).dropna()
        return [f"{time:%Y-%m-%d}" for time in (times.min(), times.max())] if len(times) else []

    def account(self, *settings: str) -> list[str]:
        read = f"Read {count(self.provenance.rows, 'row')}: {count(self.fitted, 'battle')} fitted,"
        reasons = [f"  {reason}: {rows:,}" for reason, rows in self.left_out.items()]
        rows = [f"{read} {count(sum(self.left_out.values()), 'row')} left out.", *reasons]
        return [
            *rows,
            *self.warnings,
            *settings,
            *filter(None, [self.provenance.credit]),
            *self.provenance.notes,
            *self.notes,
        ]

    def sentences(self) -> list[str]:
        settings = ", ".join(
            f"{name} = {value}" for name, value in self.provenance.settings.items() if name not in _USUAL
        )
        return [
            "The votes date from {} to {}, in UTC.".format(*self.dates) if self.dates else "The votes have no dates.",
            f"A Bradley-Terry model, by stylevote {version('stylevote')} with the method {self.provenance.method}.",
            *[f"Read with {settings}."] * bool(settings),
            *(f"SHA-256 of {name}: {checksum}" for name, checksum in self.provenance.checksums.items()),
        ]

    def record(self) -> dict[str, Any]:
        return {
            "source": self.provenance.name,
            **self.provenance.model_dump(
                include={
                    "simulated",
                    "model_labelled",
                    "credit",
                    "method",
                    "checksums",
                    "settings",
                    "length_unit",
                    "rows",
                }
            ),
            "version": version("stylevote"),
            "first_vote": min(self.dates, default=None),
            "last_vote": max(self.dates, default=None),
            "battles": self.fitted,
            "left_out": self.left_out,
            "notes": [*self.provenance.notes, *self.notes],
        }
