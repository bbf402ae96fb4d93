"""Does a judge that is also a contestant favour its own answers?"""

from collections.abc import Mapping

import pandas as pd

from stylevote.analyses.matching import plain_name
from stylevote.model import Fit


def self_preference(fits: Mapping[str, Fit]) -> pd.DataFrame:
    """By judge: the change in an answer's odds when that judge wrote it, as in `Fit.summary`, and those `battles`.

    `fits` has a fit for each judge. They become one, in which judges share the models' strengths and each keeps its
    own slopes and its own taste for a side. So the estimate is how much more the judge likes itself than the others do.
    """
    models = {plain_name(model): model for fit in fits.values() for model in fit.ratings.index}
    contestants = {judge: models[plain_name(judge)] for judge in fits if plain_name(judge) in models}
    if not contestants or len(fits) < 2:
        return pd.DataFrame()
    battles, judges = pd.concat([fit.battles for fit in fits.values()]), {}
    for number, (judge, model) in enumerate(contestants.items()):
        judges[term := f"own_answer_{number}"] = judge
        for side in "ab":
            battles[f"{term}_{side}"] = ((battles["group"] == judge) & (battles[f"model_{side}"] == model)) * 1.0
    first = next(iter(fits.values()))
    features = [*first.specification.features, *judges]
    pooled = first.refit(
        battles, features=features, slopes_by="group", scale=None, min_battles=0, rules={"centre": False}
    )
    found = pooled.summary(terms=[term for term in judges if term in pooled.terms.names], unit="log_odds")
    ends = ["log_odds", "low", "high"]
    found[ends] = found[ends].div(found["step"], axis=0)
    found["battles"] = (pooled.contrasts[found.index] != 0).sum()
    return found.assign(step=1.0).rename(index=judges)
