"""A simulated arena whose truth is known. Its turn rows go through the same steps as real ones.

`roster` invents the models, `plan` decides who meets whom, and `conversations` writes the rows with text from `prose`.
The answers are then measured, and `votes` draws each winner from those measures.
"""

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
from stylevote.sources.comparia.cut import examine
from stylevote.sources.comparia.merge import merge
from stylevote.sources.comparia.turn_rows import run_jobs, text_settings
from stylevote.sources.demo.conversations import write_rows
from stylevote.sources.demo.plan import plan_conversations
from stylevote.sources.demo.roster import make_roster, score_benchmarks
from stylevote.sources.demo.votes import Planted, plant
from stylevote.sources.measuring import TextSettings
from stylevote.sources.parallel import in_parallel

JOB_BATTLES = 2_500
# The simulated voters respond to these measures, whatever the user asks to have measured.
_AS_VOTERS_SEE = TextSettings(method="paper", keep_language="fr", text_language="fr", mattr_window=50)
_METADATA = {b"simulated": b"true", b"written_by": b"stylevote simulate"}


def read(parameters: Parameters) -> tuple[pd.DataFrame, Provenance]:
    settings = text_settings(parameters, french=True)
    battles, provenance = run_jobs(_records, _jobs(parameters), settings, "Simulating the demo")
    recorded = {"seed": parameters.seed, "demo_battles": parameters.demo_battles} | provenance.settings
    return battles, provenance.model_copy(
        update={"name": "demo", "kind": "demo", "simulated": True, "settings": recorded}
    )


def simulate(parameters: Parameters, out: Path) -> None:
    """Write the demo's turn rows as Parquet, a row group at a time."""
    refuse_overwrite(out, [], _is_ours)
    with replacing(out) as scratch:
        groups = in_parallel(_voted_rows, _jobs(parameters), "Simulating turn rows", bulky=True)
        first = next(groups)
        with pq.ParquetWriter(scratch, first.schema.with_metadata(_METADATA), compression="zstd") as writer:
            for rows in chain([first], groups):
                writer.write_batch(rows)


def planted(provenance: Provenance) -> Planted:
    """The true strengths and effects behind the demo's table that has this `provenance`."""
    return plant(_roster(provenance)["strength"])


def benchmarks(provenance: Provenance) -> pd.DataFrame:
    return score_benchmarks(_roster(provenance), int(provenance.settings["seed"]))


def _roster(provenance: Provenance) -> pd.DataFrame:
    return make_roster(int(provenance.settings["seed"]), int(provenance.settings["demo_battles"]))


def _jobs(parameters: Parameters) -> list[tuple[int, int, int]]:
    """Each job has its own stream of random numbers, so the number of cores does not change the demo."""
    battles = parameters.demo_battles
    return [(parameters.seed, battles, first) for first in range(0, battles, JOB_BATTLES)]


def _records(seed: int, battles: int, first: int, settings: TextSettings) -> pd.DataFrame:
    if settings == _AS_VOTERS_SEE:
        return _voted_records(seed, battles, first)
    return examine(_voted_rows(seed, battles, first), settings)


def _voted_rows(seed: int, battles: int, first: int) -> pa.RecordBatch:
    rows = _draft_rows(seed, battles, first)
    winner = _voted_records(seed, battles, first, rows)["winner"]
    choice = pc.if_else((winner == "model_a").to_numpy(), "a_better", rows["choice"])
    choice = pc.if_else((winner == "model_b").to_numpy(), "b_better", choice)
    return rows.set_column(rows.column_names.index("choice"), "choice", choice)


def _draft_rows(seed: int, battles: int, first: int) -> pa.RecordBatch:
    """A job's rows, with winners that do not yet depend on style."""
    rng, roster = np.random.default_rng([seed, 2, first]), make_roster(seed, battles)
    plan = plan_conversations(roster, min(JOB_BATTLES, battles - first), rng)
    return write_rows(plan, roster, f"demo-{first // JOB_BATTLES:04}-", rng)


def _voted_records(seed: int, battles: int, first: int, rows: pa.RecordBatch | None = None) -> pd.DataFrame:
    """The records of a job's rows, with each decisive battle voted on the measures of its answers."""

    def compute() -> pd.DataFrame:
        records = examine(_draft_rows(seed, battles, first) if rows is None else rows, _AS_VOTERS_SEE)
        seen = merge(records, _AS_VOTERS_SEE)[0].query("winner != 'tie'")
        a_wins = plant(make_roster(seed, battles)["strength"]).vote(seen, np.random.default_rng([seed, 3, first]))
        voted = records["turn"] + 1 == records["id"].map(seen.set_index("id")["turns"])
        records.loc[voted, "winner"] = np.where(a_wins, "model_a", "model_b")
        return records

    return cached("demo", [seed, battles, first], compute, code=("sources", "text"))


def _is_ours(path: Path) -> bool:
    try:
        return _METADATA.items() <= (pq.read_schema(path).metadata or {}).items()
    except (OSError, pa.ArrowException):
        return False
