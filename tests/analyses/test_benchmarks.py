import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import spearmanr

import stylevote as sv
from stylevote.analyses.agreement import weighted_spearman
from stylevote.analyses.matching import check_aliases, match
from stylevote.estimates import slugs


def scores(*rows):
    return pd.DataFrame(rows, columns=["model", "score"]).assign(provider=None)


def test_names_match_exactly_or_by_alias():
    models = pd.Index(["GPT-4o", "command-r", "command-r+", "llama-3-8b", "mistral", "phi"])
    rows = [("gpt 4O", 1), ("Command R+", 2), ("llama-3-8b-instruct", 3), ("Le Chat", 4), ("phi", 5), ("Phi", 6)]
    found = match(scores(*rows), models, {"Le Chat": "mistral"})
    assert found.scores["score"].to_dict() == {"GPT-4o": 1, "command-r+": 2, "mistral": 4}
    assert found.unmatched == {
        "llama-3-8b-instruct": "no rated model has this name",
        "phi": "it has two different scores",
        "Phi": "it has two different scores",
    }


@pytest.mark.parametrize("aliases", [{"x": "a", "y": "a"}, {"z": "a"}, {"x": "nobody"}])
def test_aliases_must_be_one_to_one_and_act(aliases):
    with pytest.raises(sv.ParameterError, match="aliases"):
        check_aliases(aliases, {"x", "y"}, {"a", "b"})


@given(st.integers(0, 9999))
def test_weighted_spearman_is_spearman_of_the_repeated_rows(seed):
    rng = np.random.default_rng(seed)
    first, second, weights = rng.integers(0, 6, 15), rng.normal(size=15), rng.integers(0, 4, 15)
    ours = weighted_spearman(pd.Series(first), pd.Series(second), weights[None])[0]
    assert ours == pytest.approx(spearmanr(first.repeat(weights), second.repeat(weights)).statistic, abs=1e-12)


def test_ids_stay_distinct():
    assert slugs(["C#", "C++", "All", "Law & Justice"], taken=["all"]) == {
        "All": "all_2",
        "C#": "c",
        "C++": "c_2",
        "Law & Justice": "law_justice",
    }
