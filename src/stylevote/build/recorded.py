"""What the paper's sections recorded, for the scorecard."""

import json
import os
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from stylevote.build.manuscript import find_manuscript
from stylevote.build.plan import checked, plan
from stylevote.build.results import HANDED_OVER, hand_over
from stylevote.build.sections import is_scored, read_sections
from stylevote.report.results import results_frame
from stylevote.study import Study


class Recorded(NamedTuple):
    results: pd.DataFrame  # by id
    given: dict[str, Any]  # the parameters that were set for the sections
    seconds: dict[str, float]  # that each of them took


def recorded(study: Study) -> Recorded:
    """`build` hands these over. On its own, the scorecard runs the sections, or finds them in the cache."""
    if file := os.environ.get(HANDED_OVER):
        found = json.loads(Path(file).read_bytes())
    else:
        from stylevote.build.execute import execute

        sections = [section for section in read_sections(find_manuscript()) if is_scored(section.name)]
        given = {name: value for name, value in (study.given | study.settings.changed()).items() if name != "results"}
        jobs = list(plan(sections, checked(given, sections)).values())
        found = hand_over(execute(jobs, {}, len(study.battles)), jobs)
    return Recorded(results_frame(found["results"]), found["given"], found["seconds"])
