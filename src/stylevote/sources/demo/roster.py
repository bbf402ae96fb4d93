"""The demo's invented models: how strong each is, how it writes, when it plays, and its benchmark scores."""

import numpy as np
import pandas as pd

WEEKS = 89
_FAMILIES = (
    *("brumaille", "cendrelle", "dorvanne", "estivol", "fougerin", "givrette", "houlotte", "jonquel", "lunaille"),
    *("mirabon", "nivelotte", "ormevin", "pluvinel", "quenotin", "roselune", "sablonet", "tourbel", "verglin"),
)
_PROVIDERS = tuple(f"Atelier {name}" for name in ("Brume", "Cendre", "Dune", "Écume", "Fougère", "Givre", "Houle"))
# Benchmark -> kind, share of the models that it scores, noise, and the weight that it gives to formatting.
_BENCHMARKS = {
    "Simulated capability index": ("capability", 0.9, 0.4, 0.0),
    "Simulated science exam": ("capability", 0.75, 0.6, 0.0),
    "Simulated coding trial": ("capability", 0.5, 0.8, 0.0),
    "Simulated maths contest": ("capability", 0.3, 0.8, 0.0),
    "Simulated arena raw": ("preference", 0.85, 0.25, 0.4),
    "Simulated arena style controlled": ("preference", 0.85, 0.25, 0.0),
}
_STRENGTH_SD = 0.5
# The paper's number of models. A smaller demo has fewer, so that nearly all still have the 100 battles that a fit asks.
_MODELS, _FULL_ROSTER_BATTLES = 116, 50_000


def make_roster(seed: int, battles: int) -> pd.DataFrame:
    """A row for each model. `strength` is in log-odds; the habits of writing are standard scores."""
    rng = np.random.default_rng([seed, 0])
    count = int(np.clip(round(_MODELS * (battles / _FULL_ROSTER_BATTLES) ** 0.73), 4, _MODELS))
    number = np.arange(count)
    family = number % len(_FAMILIES)

    def linked(trait: np.ndarray, correlation: float) -> np.ndarray:
        """Standard scores with exactly this correlation to `trait`, so that every seed has the link."""
        noise = rng.normal(size=count)
        return correlation * trait + np.sqrt(1 - correlation**2) * _standard(noise - trait * (noise @ trait) / count)

    skill = linked(_standard(number), 0.4)  # later models tend to be stronger
    formatting = linked(skill, 0.45)
    middle, half_stay = (number + 0.5) / count * WEEKS, rng.uniform(14, 30, count) + 60 / count
    return pd.DataFrame(
        {
            "provider": np.array(_PROVIDERS)[family % len(_PROVIDERS)],
            "strength": _STRENGTH_SD * skill,
            "formatting": formatting,
            "verbosity": linked(formatting, 0.6),
            "emoji": linked(formatting, 0.4),
            "variety": linked(skill, 0.3),
            "elaboration": rng.normal(size=count),
            "large": pd.Series(linked(skill, 0.6)).rank().to_numpy() > count / 2,
            "reasons": number % 7 == 3,
            "exposure": rng.normal(0, 0.6, count).clip(-1.2, 1.2),
            "first_week": middle - half_stay,
            "last_week": middle + half_stay,
        },
        index=pd.Index([f"{_FAMILIES[f]}-{n // len(_FAMILIES) + 1}" for n, f in enumerate(family)], name="model"),
    )


def score_benchmarks(roster: pd.DataFrame, seed: int) -> pd.DataFrame:
    rng = np.random.default_rng([seed, 1])
    tables = []
    for name, (kind, share, noise, style) in _BENCHMARKS.items():
        models = roster.sample(frac=share, random_state=rng).sort_index()
        merit = models["strength"] / _STRENGTH_SD + style * models["formatting"] + rng.normal(0, noise, len(models))
        score = 50 + 12 * merit if kind == "capability" else 1200 + 70 * merit
        columns = {"benchmark": name, "score": score.round(2), "provider": models["provider"], "kind": kind}
        tables.append(pd.DataFrame(columns).reset_index())
    return pd.concat(tables, ignore_index=True)


def _standard(values: np.ndarray) -> np.ndarray:
    return (values - values.mean()) / values.std()
