"""What the rows are measured on: the stand-in for the paper's table, or a simulated arena of another shape."""

import os
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from tempfile import mkdtemp

import numpy as np
import pandas as pd
from report import Skipped

import stylevote as sv
from stylevote.analyses.simulation import World
from stylevote.provenance import Provenance
from stylevote.sources.files import prepared

ROOT = Path(__file__).resolve().parents[1]
PAPER_MODELS, PAPER_BATTLES = 116, 137_293


@dataclass(frozen=True)
class Workload:
    scratch: Path
    models: int | None = None  # with neither models nor battles: the stand-in
    battles: int | None = None
    method: str = "paper"
    seed: int = 0
    refits: int = 2
    quick: bool = False

    @cached_property
    def table(self):
        if self.models is None and self.battles is None:
            return sv.load(ROOT / "tests/fixtures/standin")
        return _with_every_column(self.world(PAPER_BATTLES, features=sv.JOINT), self.seed)

    @cached_property
    def file(self):
        return self.save(self.table)

    @property
    def reading(self):
        return {"method": self.method, "seed": self.seed}

    @property
    def resampling(self):
        return {"n_bootstrap": 20} if self.quick else {}

    def world(self, battles, **traits):
        """Simulated votes, as many as `battles` unless the workload has a number of its own."""
        return World(self.models or PAPER_MODELS, self.battles or battles, **traits).simulate(self.seed).battles

    def folder(self):
        return Path(mkdtemp(dir=self.scratch))

    def save(self, table):
        """As a battle table that the commands read."""
        path = self.folder() / "battles.parquet"
        provenance = Provenance.of(table).model_copy(update={"rows": len(table), "dropped": {}})
        prepared.write(provenance.attach(table.copy()), path)
        return path


def real(name):
    """A file of other people's data, which the project may not ship."""
    folder = os.environ.get("STYLEVOTE_TEST_DATA")
    if not folder or not Path(folder, name).exists():
        raise Skipped(f"set STYLEVOTE_TEST_DATA to a folder that holds {name}")
    return Path(folder, name)


def _with_every_column(battles, seed):
    """Depth, strata and dates, all unrelated to the votes, so that each of the paper's analyses can run."""
    random, count = np.random.default_rng([seed, 1]), len(battles)
    return battles.assign(
        turns=random.geometric(0.8, count),
        topic=pd.array([f"topic {number}" for number in random.geometric(0.25, count)], "str"),
        task=pd.array([f"task {number}" for number in random.geometric(0.3, count)], "str"),
        mode=pd.array(random.choice(["random", "custom"], count), "str"),
        timestamp=pd.Timestamp("2025-01-01", tz="UTC") + pd.to_timedelta(random.integers(600, size=count), "D"),
    )
