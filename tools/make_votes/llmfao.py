"""LLMFAO: crowd workers and two models judged the same pairs of answers."""

from pathlib import Path

import pandas as pd
from upstream import Upstream, read_lines

from stylevote.provenance import HUMAN

# The judge `gpt-4` is the contestant "GPT 4". The other is `gpt-3.5-turbo-instruct`, which is not "GPT 3.5 Turbo".
FILES = {
    HUMAN: "crowd-comparisons.csv",
    "GPT 3.5 Turbo Instruct": "gpt3-crowd-comparisons.csv",
    "GPT 4": "gpt4-crowd-comparisons.csv",
}


def read(clone: Path) -> pd.DataFrame:
    prompts = read_lines(clone / "prompts.jsonl").set_index("id")
    answers = read_lines(clone / "results.jsonl").set_index(["prompt", "model"])["result"]
    files = (pd.read_csv(clone / file, dtype={"worker": str}).assign(judge=judge) for judge, file in FILES.items())
    votes = pd.concat(files, ignore_index=True)
    return votes.rename(columns={"left": "model_a", "right": "model_b", "worker": "voter"}).assign(
        prompt=prompts.loc[votes["prompt"], "text"].array,
        topic=prompts.loc[votes["prompt"], "type"].array,
        response_a=answers.loc[pd.MultiIndex.from_frame(votes[["prompt", "model_x"]])].array,
        response_b=answers.loc[pd.MultiIndex.from_frame(votes[["prompt", "model_y"]])].array,
    )


UPSTREAM = Upstream(
    repository="github.com/dustalov/llmfao",
    licence="LICENSE.CC-BY",
    credit="LLMFAO, by Dmitry Ustalov and crowd workers, with answers from llmonitor.com; CC BY 4.0.",
    read=read,
    winners={},
    sides=True,
    notes=("LLMFAO records a tie where a model judge's reply named no side.",),
)
