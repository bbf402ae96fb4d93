"""Each page, and each exhibit, credits its votes and says when a model gave them."""

import pytest

import stylevote as sv
from stylevote.parameters import Parameters
from stylevote.provenance import Provenance
from stylevote.report.banner import banner


@pytest.mark.parametrize(
    ("where", "opening", "sentence"),
    [
        (None, "Votes, partly model-labelled", "Of these votes, 1,973 are model-labelled, by GPT-3.5 and PandaLM-7B."),
        ("judge=GPT-3.5", "Votes, model-labelled", "All the votes are model-labelled, by GPT-3.5."),
        ("judge=human", "Votes", None),
    ],
)
def test_credit_and_model_labels(where, opening, sentence):
    battles = sv.load("pandalm", where=where)
    provenance = Provenance.of(battles)
    made = banner(provenance, len(battles), Parameters(source="pandalm"))
    text = made.shown.markdown.replace("\\", "")
    assert f"{made.whose}." == f"{opening}: pandalm. {provenance.credit}" and provenance.credit in text
    assert sentence in text if sentence else "model-labelled" not in text
