"""Section 2: what the data holds, and the flow from rows to each sample."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from stylevote.analyses.arena import Arena, analysis, attempt
from stylevote.analyses.depth import is_multi_turn
from stylevote.analyses.results import Result
from stylevote.errors import NotEstimable
from stylevote.features import FORMATTING, JOINT, LANGUAGE
from stylevote.model.sample import RARE_MODEL, Sample, missing
from stylevote.provenance import Provenance


@dataclass(frozen=True)
class Kept:
    """A sample, and what its rule removed from the battles that count."""

    battles: int
    models: int
    dropped: dict[str, int]
    set_aside: dict[str, str]


@dataclass(frozen=True)
class Data:
    provenance: Provenance
    table: int  # battles in the table, ties included
    battles: int  # those that count under the method
    ties: int
    battles_by_model: pd.Series
    shares: dict[str, pd.Series]  # of each mode, topic and task, in percent
    groups: dict[str, int]  # distinct voters and prompts
    multi_turn: int | None
    continued_after_vote: int | None
    readability_side_a_pct: float | None
    all_language_pct: float | None
    samples: dict[str, Kept]  # "formatting" and "joint", where they exist

    @property
    def from_turn_rows(self) -> bool:
        return "blank_with_reasoning" in self.provenance.audit

    def results(self) -> Iterator[Result]:
        counts = {"battles": self.battles, "ties": self.ties, "multi_turn": self.multi_turn}
        counts["continued_after_vote"] = self.continued_after_vote
        if self.from_turn_rows:
            counts["turn_rows"] = self.provenance.rows
            counts["blank_with_reasoning"] = self.provenance.audit["blank_with_reasoning"]
        if kept := self.samples.get("formatting"):
            counts["dropped.rare_models"] = kept.dropped.get(RARE_MODEL, 0)
        if kept := self.samples.get("joint"):
            rules = {"readability": ("rel", "cli", "fkg"), "ttr": ("ttr",), "mattr": ("mattr",)}
            for rule, features in rules.items():
                counts[f"joint_dropped.{rule}"] = sum(kept.dropped.get(missing(name), 0) for name in features)
            counts["joint_dropped.rare_models"] = kept.dropped.get(RARE_MODEL, 0)
        yield from (Result(f"data.{name}", count, "count") for name, count in counts.items() if count is not None)
        shares = {"readability_side_a_pct": self.readability_side_a_pct, "all_language_pct": self.all_language_pct}
        yield from (Result(f"data.{name}", share, "percent") for name, share in shares.items() if share is not None)


@analysis
def data(arena: Arena) -> Data:
    votes = arena.votes
    samples = {
        name: attempt(_kept, arena, features) for name, features in (("formatting", FORMATTING), ("joint", JOINT))
    }
    if arena.has("post_vote_turns"):
        continued: int | None = int((votes.numbers("post_vote_turns") > 0).sum())
    else:
        continued = arena.provenance.audit.get("continued_after_vote")
    return Data(
        provenance=arena.provenance,
        table=len(arena.everything),
        battles=len(votes),
        ties=int((arena.everything.score == 0.5).sum()),
        battles_by_model=votes.battles,
        shares={
            name: 100 * votes.column(name).value_counts(normalize=True)
            for name in ("mode", "topic", "task")
            if arena.has(name)
        },
        groups={name: votes.column(name).nunique() for name in ("voter", "prompt_id") if arena.has(name)},
        multi_turn=int(is_multi_turn(votes.numbers("turns")).sum()) if arena.has("turns") else None,
        continued_after_vote=continued,
        readability_side_a_pct=_known_pct(votes, ["rel_a"]),
        all_language_pct=_known_pct(votes, [f"{name}_{side}" for name in LANGUAGE for side in "ab"]),
        samples={name: kept for name, kept in samples.items() if not isinstance(kept, NotEstimable)},
    )


def _kept(arena: Arena, features: tuple[str, ...]) -> Kept:
    sample = arena.select(arena.model(features, cap=False))
    dropped = {reason: count for reason, count in sample.dropped.items() if reason not in arena.votes.dropped}
    return Kept(len(sample), len(sample.models), dropped, sample.set_aside)


def _known_pct(votes: Sample, columns: list[str]) -> float | None:
    if not len(votes) or any(name not in votes.table for name in columns):
        return None
    return float(100 * np.isfinite([votes.numbers(name) for name in columns]).all(axis=0).mean())
