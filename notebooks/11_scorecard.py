# ---
# jupyter:
#   kernelspec:
#     display_name: Python (stylevote)
#     language: python
#     name: stylevote
# ---

# %% [markdown]
# # Replication scorecard
#
# Which of the paper's figures come back when we compute them afresh? This page fits nothing of its own to find out.
# It reads what sections 2 to 5 recorded, so if you edit one of their models, that is the model it judges.

# %% tags=["parameters", "hide-input"]
source = "demo"  # or "paper", "vicuna80", a file, a folder, an hf:// address
seed = 0

# %% tags=["hide-input"]
import platform
import re
from importlib.metadata import version

import pandas as pd

import stylevote as sv
from stylevote.analyses.early_stop import stopped_early
from stylevote.analyses.verdicts import CLOSE_WITHIN, judge, obstacle
from stylevote.build.recorded import recorded
from stylevote.report import words

study = sv.Study(globals(), accept_any=True)
battles = study.battles

SECTIONS = {
    "2": ("data",),
    "4.1": ("formatting", "position", "products"),
    "4.2": ("joint",),
    "4.4": ("topic", "task", "depth.with_topics"),
    "4.3": ("depth",),
    "4.5": ("random_pairs", "weekly", "length", "diversity"),
    "4.6": ("external",),
    "5": ("habits", "tier", "flips"),
}


def section(result_id):
    return next(number for number, prefixes in SECTIONS.items() if result_id.startswith(prefixes))


# %% [markdown]
# ## Has the paper been replicated?
#
# A verdict is given only when the input's checksums are those of the paper's data and the parameters are the paper's.

# %%
theirs, run = sv.published(rows="id"), recorded(study)
why_not = obstacle(study.provenance, run.given)
card = pd.DataFrame(index=theirs.index, columns=["verdict", "significance", "as_authors"])
judged = [] if why_not else run.results.index
verdicts = judge(theirs, run.results.loc[judged], study.provenance)
card[["verdict", "significance"]] = verdicts

# %% tags=["hide-input"]
counts = verdicts["verdict"].value_counts().reindex(["same", "close", "differs"], fill_value=0)
tested = verdicts["significance"].dropna()
if why_not:
    sv.answer(
        "Not yet: the battle-level results have not been run on the authors' tables.",
        f"No verdict is given here, because {why_not}. To get them, build the book with `source` set to `paper` and no "
        f"other parameter. That needs no account, and downloads 29 MB once. {sv.ref('scorecard-summary')} counts the "
        "figures that wait for one. What can be checked without the battles is in [section 4.6](09_external.ipynb).",
    )
else:
    study.record("scorecard", counts)
    sv.answer(
        f"Of the paper's {len(theirs)} figures, {counts['same']} came back the same, "
        f"{words.count(counts['close'], 'is close', 'are close')} and "
        f"{words.count(counts['differs'], 'differs', 'differ')}.",
        f"{sv.ref('scorecard-summary')} has them by section. On what is significant, this run agrees with the paper in "
        f"{words.out_of((tested == 'agrees').sum(), len(tested), 'case')}. The other {len(theirs) - len(verdicts)} "
        "figures have no verdict, because this input cannot give them.",
        "Tasks and function words follow our own lists here, so the figures that rest on them differ by design."
        if study.provenance.kind == "comparia"
        else "",
    )
by_section = pd.crosstab(card.index.map(section), card["verdict"].astype(object).fillna("no verdict").to_numpy())
sv.table(
    by_section.reindex(columns=[*counts.index, "no verdict"], fill_value=0).rename_axis("section"),
    "Published figures by verdict.",
    name="scorecard-summary",
)

# %% [markdown]
# ## The rules
#
# The figures are those that the paper prints, and those of its result files, which add intervals and every model's
# ratings. A figure is the *same* if it is equal as printed, with both ends of its interval if it has one. It is *close*
# within the margins of [“scorecard-margins”](#exhibit-scorecard-margins), and otherwise it *differs*. Each end of an
# interval may be off by 15% of the published width. A count must be the same unless it depends on a fit, when it may be
# off by 2, or by 2%.

# %% tags=["hide-input"]
kinds = {
    "odds_pct": "Odds change, in percentage points",
    "percent": "Percentage, in points",
    "log_odds": "Depth difference δ",
    "ranks": "Rank change",
    "correlation": "Correlation",
    "proportion": "Proportion",
    "chi2": "χ² statistic",
    "rating": "Rating, in points",
}
margins = pd.Series(CLOSE_WITHIN).rename_axis("kind of figure").to_frame()
sv.table(
    {"Close within": margins.assign(unit="proportion", decimals=[len(f"{x:g}".partition(".")[2]) for x in margins[0]])},
    "How far a figure may be from the published one, and still be close.",
    name="scorecard-margins",
    labels=kinds,
    whose="Our own margins",
)

# %% [markdown]
# Some gaps are to be expected. Our resamples are not the authors', and their optimiser stops a little short of the
# maximum that ours reaches. That barely touches the main estimates, but it can swap models whose ratings are nearly
# equal. So where a figure of the two main models differs, we solve them again with that optimiser.

# %%
differing = verdicts.index[verdicts["verdict"] == "differs"]
sv.need(len(differing), "No figure has the verdict “differs”, so there is nothing to solve again.")
as_authors = {}
for model, prefix, capped in [("formatting", "formatting.together", False), ("joint", "joint.full", True)]:
    fit = sv.fit(battles, study.available(model), cap=capped)
    early, early_raw = stopped_early(fit), stopped_early(sv.fit(fit.battles))
    gained = early_raw.ranks - early.ranks
    as_authors |= dict(early.odds.add_prefix(f"{prefix}.")) | dict(gained.add_prefix(f"{model}.rank_change."))
    if model == "formatting":
        as_authors |= dict(early_raw.ratings.add_prefix("formatting.rating.raw."))
        as_authors |= dict(early.ratings.add_prefix("formatting.rating.controlled."))
        as_authors |= dict((early.ratings - early_raw.ratings).add_prefix("formatting.rating_change."))
as_authors["joint.moved_10"] = (gained.abs() >= 10).sum()
card["as_authors"] = pd.Series(as_authors).reindex(differing)

# %% [markdown]
# ## Every figure

# %% tags=["hide-input"]
# A part of an id that is not here reads well enough as it is.
PARTS = words.BENCHMARKS | {
    "multi_turn": "battles of several turns",
    "continued_after_vote": "conversations that went on after the vote",
    "readability_side_a_pct": "side A's answers with a readability score",
    "all_language_pct": "battles with every language measure",
    "dropped": "lost from the formatting sample",
    "joint_dropped": "lost from the joint sample",
    "blank_with_reasoning": "blank answers after reasoning",
    "think_rule": "the rule for reasoning tags",
    "models_changed": "ratings that change significantly",
    "position": "side of the screen",
    "a_win_pct": "wins of side A",
    "p": "p-value",
    "main": "main effect",
    "lr_statistic": "likelihood-ratio statistic",
    "joint": "joint model",
    "full": "all features",
    "pooled": "no model terms",
    "pearson": "Pearson's r",
    "spearman": "rank correlation",
    "moved_10": "models that move ten ranks or more",
    "single": "one turn",
    "multi": "several turns",
    "delta": "δ",
    "with_topics": "with topic slopes",
    "weekly": "whole weeks",
    "q25": "lower quartile",
    "q75": "upper quartile",
    "diversity": "word variety",
    "missing_pct": "answers with no MATTR",
    "length_spearman": "MATTR's rank correlation with length",
    "short": "short half",
    "long": "long half",
    "odds": "odds change",
    "matches": "matched models",
    "formatting_minus_raw": "change with formatting",
    "joint_minus_raw": "change with all features",
    "controlled": "adjusted",
    "pct": "share of battles",
    "list_table": "lists and tables",
    "separate": "fitted apart",
    "kendall": "Kendall's τ",
}
BY_MODEL = {
    "rank_change": "ranks gained by",
    "rating_change": "change in the rating of",
    "rating.raw": "raw rating of",
    "rating.controlled": "adjusted rating of",
}


def described(result_id):
    by_model = re.fullmatch(r"(\w+)\.(rank_change|rating_change|rating\.\w+)\.(.+)", result_id)
    path = by_model[1] if by_model else result_id
    parts = (PARTS.get(part, words.term(part).removesuffix("_pct").replace("_", " ")) for part in path.split("."))
    analysis, *details = *parts, *([f"{BY_MODEL[by_model[2]]} {by_model[3]}"] if by_model else [])
    return f"{section(result_id)} {words.capital(analysis)}: {', '.join(details)}"


def as_printed(values):
    return values.assign(unit=theirs["unit"], decimals=theirs["decimals"])


order = card.sort_values("verdict", key=lambda verdicts: verdicts != "differs", kind="stable").index.rename("figure")
ours = run.results.reindex(order)
if study.provenance.simulated:  # a simulated file can borrow real models' names
    ours[order.str.contains(r"\.(?:rank_change|rating_change|rating)\.")] = None
ours.loc[theirs["low"].isna(), ["low", "high"]] = None
sv.say(
    f"{sv.ref('scorecard')} lists the paper's {len(theirs)} figures. This run has a counterpart for "
    f"{ours['value'].notna().sum()} of them" + (", but these need not match." if why_not else ".")
)
sv.table(
    {
        "Paper": theirs.loc[order],
        "This run": as_printed(ours),
        "Verdict": card["verdict"].reindex(order),
        "Significance": card["significance"],
        "Authors' optimiser": as_printed(card[["as_authors"]].astype(float)),
        "Id": order.to_series(),
    },
    "Each figure of the paper, after the number of its section, beside this run's.",
    name="scorecard",
    labels=described,
)

# %% [markdown]
# ## The record of this run

# %% tags=["hide-input"]
provenance = study.provenance
settings = {"seed": seed} | run.given | provenance.settings | {"method": study.method}
libraries = ("stylevote", "numpy", "scipy", "pandas", "pyarrow", "scikit-learn", "statsmodels", "textstat")
rows = [
    (
        "Input",
        provenance.name,
        "verified as the paper's data" if provenance.verified else "not verified as the paper's",
    ),
    *(("SHA-256", name, checksum) for name, checksum in provenance.checksums.items()),
    *(("Parameter", name, str(value)) for name, value in settings.items() if name not in ("source", "benchmarks")),
    ("Version", "Python", platform.python_version()),
    *(("Version", name, version(name)) for name in libraries),
    *(("Seconds", name, f"{taken:.1f}") for name, taken in run.seconds.items()),
]
sv.say(f"{sv.ref('record')} holds what is needed to repeat this run. Any other parameter is as its notebook sets it.")
sv.table(pd.DataFrame(rows, columns=["kind", "name", "value"]), "The record of this run.", name="record")

# %% [markdown]
# ## Try it
#
# Change the seed. On the paper's data, a verdict that changes with it rests on the luck of the resamples. Set
# `seed = 1` in this notebook's first cell, or run:
#
# ```console
# stylevote build --source demo --only scorecard --out _build/try -p seed 1
# ```
