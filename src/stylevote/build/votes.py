"""Reading a build's input before any notebook runs: bad input fails at once, and the kernels find it in the cache."""

from typing import NamedTuple

from stylevote import sources
from stylevote.build.kernel_process import start_preloading
from stylevote.build.plan import Job, reading_of
from stylevote.build.program import program_key
from stylevote.cache import cached
from stylevote.provenance import Provenance


class Votes(NamedTuple):
    provenance: Provenance
    battles: int


def read_votes(jobs: list[Job]) -> Votes:
    """Remembered for the same input, so that a rebuild does not wait for pandas."""

    def read() -> Votes:
        start_preloading()  # new votes will need kernels
        battles = sources.load_with(reading_of(jobs[0].parameters))
        votes = Votes(Provenance.of(battles), len(battles))
        for job in jobs:
            if job.parameters.benchmarks:
                sources.load_benchmarks(job.parameters, votes.provenance)
        jobs[0].check_inputs()
        del battles
        sources.release_memory()
        return votes

    inputs = list(dict.fromkeys(job.inputs for job in jobs))
    return cached("votes", [jobs[0].parameters.source, inputs, program_key()], read, code=())
