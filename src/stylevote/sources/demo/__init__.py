"""A simulated arena whose truth is known. Its turn rows go through the same steps as real ones."""

from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from stylevote.cache import cached
from stylevote.output import refuse_overwrite, replacing
from stylevote.parameters import Parameters
from stylevote.provenance import Provenance
from stylevote.sources.demo.plan import plan_conversations
from stylevote.sources.demo.roster import make_roster, score_benchmarks
from stylevote.sources.demo.rows import write_rows
from stylevote.sources.demo.votes import EFFECTS, vote
from stylevote.sources.parallel import in_parallel
from stylevote.sources.turns import rules_for
from stylevote.sources.turns_cut import Rules, examine
from stylevote.sources.turns_merge import merge

PART_BATTLES = 2_000
_VOTERS_RULES = Rules()  # whatever the user measures, the voters saw the features of the `paper` method
_METADATA = {b"simulated": b"true", b"written_by": b"stylevote simulate"}


@dataclass(frozen=True)
class Planted:
    strengths: pd.Series  # by model, in log-odds, with mean 0
    effects: dict[str, float]  # feature -> log-odds for one unit of A minus B


def read(parameters: Parameters) -> tuple[pd.DataFrame, Provenance]:
    rules = rules_for(parameters, french=True)
    jobs = [(*part, rules) for part in _parts(parameters)]
    battles, facts = merge(pd.concat(in_parallel(_records, jobs, "Simulating the demo")), rules)
    settings = {"seed": parameters.seed, "demo_battles": parameters.demo_battles} | rules.settings()
    return battles, Provenance(name="demo", kind="demo", simulated=True, settings=settings, **facts)


def simulate(parameters: Parameters, out: Path) -> None:
    """Write the demo's turn rows as Parquet, a row group at a time."""
    refuse_overwrite(out, [], _is_ours)
    with replacing(out) as scratch:
        parts = in_parallel(_voted_rows, _parts(parameters), "Simulating turn rows", bulky=True)
        first = next(parts)
        with pq.ParquetWriter(scratch, first.schema.with_metadata(_METADATA), compression="zstd") as writer:
            for rows in chain([first], parts):
                writer.write_batch(rows)


def planted(provenance: Provenance) -> Planted:
    return Planted(_roster(provenance)["strength"], dict(EFFECTS))


def benchmarks(provenance: Provenance) -> pd.DataFrame:
    return score_benchmarks(_roster(provenance), int(provenance.settings["seed"]))


def _roster(provenance: Provenance) -> pd.DataFrame:
    return make_roster(int(provenance.settings["seed"]), int(provenance.settings["demo_battles"]))


def _parts(parameters: Parameters) -> list[tuple[int, int, int]]:
    """Each part has its own stream of random numbers, so the number of cores changes nothing."""
    battles = parameters.demo_battles
    return [(parameters.seed, battles, first) for first in range(0, battles, PART_BATTLES)]


def _records(seed: int, battles: int, first: int, rules: Rules) -> pd.DataFrame:
    if rules == _VOTERS_RULES:
        return _votes(seed, battles, first)
    return examine(_voted_rows(seed, battles, first), rules)


def _voted_rows(seed: int, battles: int, first: int) -> pa.RecordBatch:
    rows = _draft_rows(seed, battles, first)
    winner = _votes(seed, battles, first, rows)["winner"]
    choice = pc.if_else((winner == "model_a").to_numpy(), "a_better", rows["choice"])
    choice = pc.if_else((winner == "model_b").to_numpy(), "b_better", choice)
    return rows.set_column(rows.column_names.index("choice"), "choice", choice)


def _draft_rows(seed: int, battles: int, first: int) -> pa.RecordBatch:
    rng, roster = np.random.default_rng([seed, 2, first]), make_roster(seed, battles)
    plan = plan_conversations(roster, min(PART_BATTLES, battles - first), rng)
    return write_rows(plan, roster, f"demo-{first // PART_BATTLES:04}-", rng)


def _votes(seed: int, battles: int, first: int, rows: pa.RecordBatch | None = None) -> pd.DataFrame:
    """The records of a part's rows, with each decisive battle voted on the measures of its answers."""

    def compute() -> pd.DataFrame:
        records = examine(_draft_rows(seed, battles, first) if rows is None else rows, _VOTERS_RULES)
        seen = merge(records, _VOTERS_RULES)[0].query("winner != 'tie'")
        a_wins = vote(seen, make_roster(seed, battles)["strength"], np.random.default_rng([seed, 3, first]))
        voted = records["turn"] + 1 == records["id"].map(seen.set_index("id")["turns"])
        records.loc[voted, "winner"] = np.where(a_wins, "model_a", "model_b")
        return records

    return cached("demo", [seed, battles, first], compute, code=("sources", "text"))


def _is_ours(path: Path) -> bool:
    try:
        return _METADATA.items() <= (pq.read_schema(path).metadata or {}).items()
    except (OSError, pa.ArrowException):
        return False
