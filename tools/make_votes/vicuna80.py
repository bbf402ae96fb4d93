"""Vicuna-80, as rated for the PRD study: people and the five contestants judged every pair of answers."""

from itertools import permutations
from pathlib import Path

import pandas as pd
from upstream import Upstream, read_lines

from stylevote.provenance import HUMAN

MODELS = {"bard": "Bard", "claude": "Claude", "gpt35": "GPT-3.5", "gpt4": "GPT-4", "vicuna-13b": "Vicuna-13B"}


def read(clone: Path) -> pd.DataFrame:
    folder = clone / "data" / "vicuna80"
    questions = read_lines(folder / "prompts" / "vicuna_questions.jsonl").set_index("question_id")
    answers = {
        model: read_lines(folder / "generations" / f"answer_{model}.jsonl").set_index("question_id")["text"]
        for model in MODELS
    }
    parts = []
    for reviewer, judge in ({"human": HUMAN} | MODELS).items():
        for first, second in permutations(MODELS, 2):
            # The study's own pattern. It passes over a second run of GPT-3.5 on one pair, in files named `answer-…`.
            pattern = f"ratings-{reviewer}/answer_{first}-vs-answer_{second}-{reviewer}-reviewer*.jsonl"
            for ratings in map(read_lines, sorted(folder.glob(pattern))):
                asked = ratings["question_id"]
                columns = {
                    "judge": judge,
                    "model_a": MODELS[first],
                    "model_b": MODELS[second],
                    "winner": ratings["score"],
                    "prompt": questions.loc[asked, "text"].array,
                    "topic": questions.loc[asked, "category"].array,
                    "response_a": answers[first].loc[asked].array,
                    "response_b": answers[second].loc[asked].array,
                }
                parts.append(pd.DataFrame(columns))
    return pd.concat(parts).assign(voter=None)


UPSTREAM = Upstream(
    repository="github.com/bcdnlp/PRD",
    licence="LICENSE",
    credit="Vicuna-80, from Li, Patel and Du's PRD study, and the people who rated for it and for QLoRA; MIT licence.",
    read=read,
    winners={"1": "model_a", "2": "model_b", "3": "tie"},
    sides=True,
    notes=(
        "In Vicuna-80's human votes Claude is always side A, which may not be the order shown.",
        "Vicuna-80's judge Bard is the model text-bison@001, which the study treats as the contestant Bard.",
    ),
)
