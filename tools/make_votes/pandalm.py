"""PandaLM's test set: three annotators and two models judged every pair of answers."""

import json
from pathlib import Path

import pandas as pd
from upstream import Upstream

from stylevote.provenance import HUMAN

MODELS = {
    "bloom-7b": "BLOOM-7B",
    "cerebras-gpt-6.7B": "Cerebras-GPT-6.7B",
    "llama-7b": "LLaMA-7B",
    "opt-7b": "OPT-7B",
    "pythia-6.9b": "Pythia-6.9B",
}
ANNOTATORS = ("annotator1", "annotator2", "annotator3")
MODEL_JUDGES = {  # name -> its file, and the field of its vote
    "GPT-3.5": ("gpt-3.5-turbo-testset-v1.json", "gpt_result"),
    "PandaLM-7B": ("pandalm-7b-testset-v1.json", "pandalm_result"),
}


def read(clone: Path) -> pd.DataFrame:
    given = _read_records(clone / "data" / "testset-v1.json")
    models = given["cmp_key"].str.split("_", expand=True).map(MODELS.__getitem__)
    pairs = pd.DataFrame(
        {
            "model_a": models[0],
            "model_b": models[1],
            "prompt": given["instruction"] + "\n\n" + given["input"],
            "topic": given["motivation_app"],
            "response_a": given["response1"],
            "response_b": given["response2"],
        }
    )
    parts = [pairs.assign(judge=HUMAN, voter=annotator, winner=given[annotator]) for annotator in ANNOTATORS]
    for judge, (file, field) in MODEL_JUDGES.items():
        parts.append(pairs.assign(judge=judge, winner=_read_records(clone / "data" / file).loc[pairs.index, field]))
    return pd.concat(parts)


def _read_records(path: Path) -> pd.DataFrame:
    """Every value as text, since the answer "True" is stored as a JSON boolean."""
    return pd.DataFrame(json.loads(path.read_bytes())).set_index("idx").astype("str")


UPSTREAM = Upstream(
    repository="github.com/WeOpenML/PandaLM",
    licence="LICENSE",
    credit="PandaLM's test set, by Wang et al. (2024) and three annotators; Apache License 2.0.",
    read=read,
    winners={"1": "model_a", "2": "model_b", "0": "tie", "garbage": "idk"},
    sides=False,
    notes=(
        "PandaLM lists each pair of models in alphabetical order, and does not say in which order they were shown.",
        "PandaLM's authors kept only the pairs on which their annotators largely agreed.",
    ),
)
