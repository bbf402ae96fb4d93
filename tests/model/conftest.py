import numpy as np
import pandas as pd
import pytest
from scipy.special import expit


def random_battles(seed=0, battles=3000, models=8, ties=0.0, tail=0.6):
    """A small arena with skewed counts; a larger `tail` makes them heavier."""
    rng = np.random.default_rng(seed)
    a = rng.integers(models, size=battles)
    b = (a + rng.integers(1, models, size=battles)) % models
    names, strengths = np.array([f"m{index}" for index in range(models)], object), rng.normal(0, 0.4, models)
    table = pd.DataFrame({"model_a": names[a], "model_b": names[b], "voter": rng.integers(60, size=battles)})
    for side in "ab":
        size = rng.lognormal(0, tail, battles)
        table[f"length_{side}"] = np.round(300 * size)
        table[f"bold_{side}"] = rng.poisson(3 * size).astype(float)
        table[f"lists_{side}"] = rng.poisson(2 * size).astype(float)
    pull = 0.3 * np.tanh((table.bold_a - table.bold_b) / 4) + 0.2 * np.tanh((table.length_a - table.length_b) / 300)
    table["winner"] = np.where(rng.random(battles) < expit(strengths[a] - strengths[b] + pull), "model_a", "model_b")
    table.loc[rng.random(battles) < ties, "winner"] = "tie"
    return table


def with_games(table, *games):
    """The table plus some (winner, loser) battles, whose features are those of its first rows."""
    extra = table.head(len(games)).assign(
        model_a=[g[0] for g in games], model_b=[g[1] for g in games], winner="model_a"
    )
    return pd.concat([table, extra], ignore_index=True)


def dense(fit):
    """The fit's design as a plain matrix, without the first model's column."""
    signs = np.eye(len(fit.ratings))
    return np.hstack([(signs[fit.sample.a] - signs[fit.sample.b])[:, 1:], fit.terms.values])


@pytest.fixture(scope="session")
def make():
    return random_battles


@pytest.fixture(scope="session")
def add():
    return with_games


@pytest.fixture(scope="session")
def matrix_of():
    return dense
