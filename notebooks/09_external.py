# ---
# jupyter:
#   kernelspec:
#     display_name: Python (stylevote)
#     language: python
#     name: stylevote
# ---

# %% [markdown]
# # 4.6 External rankings
#
# Adjusting for style changes the ranking. Does it improve it? If style were only a distraction, the adjusted ranking
# should agree better with benchmarks that involve no voters at all.

# %% tags=["parameters"]
source = "demo"  # or "paper", "vicuna80", a file, a folder, an hf:// address
benchmarks = None  # or a table of model, benchmark and score, in the place of the source's own
aliases = {}  # names in the benchmarks -> names in the arena
features = "formatting,length,language"
cap = True
n_bootstrap = 10_000
seed = 0

# %% tags=["hide-input"]
import pandas as pd

import stylevote as sv
from stylevote import paper
from stylevote.analyses.agreement import MIN_MATCHES, change_in_agreement
from stylevote.analyses.matching import match
from stylevote.estimates import slugs
from stylevote.paper_figures import published_ratings, published_table
from stylevote.report import charts, words

study = sv.Study(globals())
battles = study.battles

ADJUSTMENTS = {"formatting": "Adjusted for formatting", "joint": "Adjusted for everything"}
HEADERS = {"raw": "Raw", "formatting": "Formatting", "joint": "Everything"}
CHANGE = "Change in Spearman correlation, adjusted minus raw"


def changes_chart(changes):
    by_title = {title: changes(adjustment) for adjustment, title in ADJUSTMENTS.items()}
    return charts.estimates(by_title, CHANGE, labels=words.BENCHMARKS)


# %% [markdown] tags=["paper"]
# ## What the paper found

# %% tags=["paper", "hide-input"]
index = "external.epoch_capabilities_index"
sv.say(
    "The paper reports no sign that adjusted rankings measure capability better. With the Epoch Capabilities Index, on "
    f"{paper(f'{index}.matches')} models, Spearman's correlation is {paper(f'{index}.raw')} for the raw ranking, "
    f"{paper(f'{index}.formatting')} after formatting control and {paper(f'{index}.joint')} after full control. "
    "Formatting control lowers the correlation with every capability benchmark and raises it with each LMArena "
    f"ranking, but every one of those intervals includes zero ({sv.ref('paper-external')} and "
    f"{sv.ref('paper-benchmarks')}). Only one change is clear "
    "of zero: that of full control against LMArena's raw ranking, "
    f"{paper('external.lmarena_raw_overall.joint_minus_raw', interval=True)}."
)
sv.figure(
    changes_chart(lambda adjustment: sv.published(f"external.{{}}.{adjustment}_minus_raw", "benchmark")),
    "The paper's Figure 4, with its LMArena comparisons added: changes in correlation, with 95% intervals.",
    "For each benchmark, the published change in correlation under each adjustment, with its interval, around zero.",
    name="paper-external",
    whose=words.PUBLISHED,
)
their_changes = sv.published("external.{}.formatting_minus_raw", "benchmark")
sv.table(
    {"Models": sv.published("external.{}.matches", "benchmark").loc[their_changes.index]}
    | {header: sv.published(f"external.{{}}.{name}").loc[their_changes.index] for name, header in HEADERS.items()}
    | {"Formatting minus raw": their_changes},
    f"Spearman's correlation of each benchmark with the paper's three rankings, on {paper('joint.battles')} battles.",
    name="paper-benchmarks",
    labels=words.BENCHMARKS,
    whose=words.PUBLISHED,
)
sv.say(
    f"The authors also record what the style switch did on Compar:IA's own site ({sv.ref('live')}). Such moves can "
    "look like corrections to someone who already expects an order, but that is no test. Nor can the capability index "
    "judge them: it has no match for the first three of these models."
)
sv.table(
    published_table("live").set_index("model"),
    "Ranks on the live leaderboard of 27 July 2026, quoted and not recomputed.",
    name="live",
    whose=words.PUBLISHED,
)

# %% [markdown] tags=["paper"]
# ## Does that hold with the paper's other ratings?
#
# This is the one part of the paper that can be recomputed without its battles. The authors publish the benchmark
# scores, and each model's raw and formatting-adjusted rating from [section 4.1](04_formatting.ipynb). Those ratings are
# not the ones behind the table above: they include the battles with short answers, and their contrasts are not capped.
# If the pattern is firm, they should show it too.

# %% tags=["paper"]
their_ratings, their_scores = published_ratings(), published_table("benchmarks").set_index("model")
enough = their_scores.groupby("benchmark", sort=False).filter(lambda rows: len(rows) >= MIN_MATCHES)
again = pd.DataFrame(
    change_in_agreement(their_ratings.loc[rows.index], rows, n_bootstrap, seed).loc["formatting"].rename(name)
    for name, rows in enough.groupby("benchmark", sort=False)
).rename_axis("benchmark")

# %% tags=["paper", "hide-input"]
study.record("recomputed.{}.formatting_minus_raw", again)
capability = enough.loc[enough["kind"] == "capability", "benchmark"].unique()
lower, lower_there = (rows.loc[capability].iloc[:, 0] < 0 for rows in (again, their_changes))
clear = ((again["low"] > 0) | (again["high"] < 0)).sum()
sv.say(
    f"**With these ratings, formatting control lowers the correlation with "
    f"{words.out_of(lower.sum(), len(lower), 'capability benchmark')}**, against "
    f"{words.of_them(lower_there.sum(), len(lower))} in the paper ({sv.ref('recomputed')}). For Epoch's index the "
    f"change is {sv.estimate(again, 'epoch_capabilities_index')}, against {paper(f'{index}.formatting_minus_raw')}. "
    f"The interval excludes zero in {words.out_of(clear, len(again), 'comparison')}. So a count of signs depends on "
    "which battles are fitted, and should not be quoted as a finding. That takes nothing from the authors' "
    "conclusion: they already call none of these differences decisive."
)
sv.table(
    {
        f"Recomputed, {paper('formatting.battles')} battles": again,
        f"Published, {paper('joint.battles')} battles": their_changes,
    },
    f"The change in Spearman's correlation under formatting control. Our 95% intervals come from {n_bootstrap:,} "
    "paired resamples of the models.",
    name="recomputed",
    labels=words.BENCHMARKS,
    whose="Our computation, from ratings and scores published by Zilinskas, Farzana and Benavent (2026)",
)

# %% [markdown]
# ## Three rankings, and the models that a benchmark shares with them
#
# We take three rankings from the same battles: raw, adjusted for formatting, and adjusted for everything. The paper
# sets them against capability scores gathered by [Epoch AI](../book/references.md#epoch2026), which do not all measure
# the same skill ([Ho et al. 2025](../book/references.md#ho2025)). It also uses [LMArena's
# rankings](../book/references.md#arena2026), which are preferences, and so may share the taste for style.
#
# A name matches only if it is the same but for case and punctuation, or is listed in `aliases`. A near miss is usually
# another model.

# %%
scores = study.benchmarks(benchmarks, aliases)

joint = sv.fit(battles, study.terms(features), cap=cap)
markup = [name for name in joint.specification.features if name in (*sv.FORMATTING, *study.controls)]
fits = {"raw": sv.fit(joint.battles), "formatting": joint.refit(features=markup), "joint": joint}
ratings = pd.DataFrame({name: fit.ratings for name, fit in fits.items()})

matches = {name: match(rows, ratings.index, aliases) for name, rows in scores.groupby("benchmark", sort=False)}

# %% tags=["hide-input"]
ids = slugs(matches)
study.record("external.{}.matches", {ids[name]: len(found.scores) for name, found in matches.items()})

rows = []
for benchmark, found in matches.items():
    rows += [(benchmark, name, model, "matched") for model, name in found.scores["name"].items()]
    rows += [(benchmark, name, None, reason) for name, reason in found.unmatched.items()]
outcomes = pd.DataFrame(rows, columns=["benchmark", "name_there", "model_here", "outcome"]).set_index("benchmark")
matched = words.out_of(outcomes["model_here"].notna().sum(), len(outcomes), "benchmark score")
sv.say(f"In this run, we found a rated model for {matched}.")

# %% tags=["not-demo", "hide-input"]
sv.say(f"{sv.ref('external-matches')} lists the {len(outcomes):,} names.")
sv.table(
    outcomes.sort_values("model_here", key=pd.notna, kind="stable"),
    "Every name in the benchmarks, with those that did not match first.",
    name="external-matches",
    labels=words.BENCHMARKS,
)

# %% [markdown]
# ## Does adjusting bring the ranking closer?
#
# We correlate each ranking with each benchmark, always on the same models. The interval of a change comes from
# resampling those models.

# %%
usable = {
    name: found.scores
    for name, found in matches.items()
    if len(found.scores) >= MIN_MATCHES and found.scores["score"].nunique() > 1
}
sv.need(usable, f"No benchmark has the {MIN_MATCHES} matched models that a comparison needs.")


def correlations(kind):
    by_benchmark = {name: ratings.corrwith(rows["score"], method=kind) for name, rows in usable.items()}
    return pd.DataFrame(by_benchmark).T.rename_axis("benchmark")


spearman, kendall = correlations("spearman"), correlations("kendall")
changes = pd.concat(
    {name: change_in_agreement(ratings.loc[rows.index], rows, n_bootstrap, seed) for name, rows in usable.items()},
    names=["benchmark", "adjustment"],
)

# %% tags=["hide-input"]
study.record("external", spearman.rename(ids).stack(), "correlation")
for name in usable:
    study.record(f"external.{ids[name]}.kendall", kendall.loc[name], "correlation")
    study.record(f"external.{ids[name]}.{{}}_minus_raw", changes.loc[name])

rises = changes["correlation_change"].unstack() > 0
by_kind = [
    f"{words.out_of(found['formatting'].sum(), len(found), f'{kind} benchmark')} (adjusting for everything: "
    f"{words.of_them(found['joint'].sum(), len(found))})"
    for kind, found in rises.groupby(scores.groupby("benchmark")["kind"].first())
]
up, down = (changes["low"] > 0).sum(), (changes["high"] < 0).sum()
left_out = [words.BENCHMARKS.get(name, name) for name in matches if name not in usable]
sv.answer(
    f"Adjusting brings it significantly closer in {words.out_of(up, len(changes), 'comparison')}, and takes it "
    f"significantly further in {words.of_them(down, len(changes))}.",
    f"In this run, adjusting for formatting raises the correlation with {', and with '.join(by_kind)}.",
    f"{sv.ref('external-changes')} has the intervals, and {sv.ref('external-spearman')} the correlations.",
    f"We leave out {words.names(left_out)}, for want of {MIN_MATCHES} matched models that differ." if left_out else "",
)
sv.figure(
    changes_chart(lambda adjustment: changes.xs(adjustment, level="adjustment")),
    f"This run's changes in correlation, as in {sv.ref('paper-external')}, with 95% intervals from "
    f"{n_bootstrap:,} paired resamples of the models.",
    "For each benchmark, the change in correlation under each adjustment, with its interval, around zero.",
    name="external-changes",
)
sv.table(
    {"Models": pd.Series({name: len(rows) for name, rows in usable.items()}).rename_axis("benchmark")}
    | {header: spearman[name].rename("correlation") for name, header in HEADERS.items()}
    | {f"Paper, {header.lower()}": sv.published(f"external.{{}}.{name}") for name, header in HEADERS.items()},
    f"Spearman's correlation of each benchmark with the three rankings, which use {words.share(joint.sample.share)} "
    "of the votes.",
    name="external-spearman",
    labels=words.BENCHMARKS,
)

# %% [markdown] tags=["demo"]
# The demo's benchmarks are simulated too, so they show how the comparison works and nothing more.

# %% [markdown]
# ## Would another measure of agreement say otherwise?

# %% tags=["hide-input"]
kendall_changes = kendall[list(ADJUSTMENTS)].sub(kendall["raw"], axis=0).stack().round(12)
opposed = (kendall_changes.to_numpy() * changes["correlation_change"] < 0).sum()
ranges = changes.dropna(subset="least")
both_signs = ((ranges["least"] < 0) & (ranges["most"] > 0)).sum()
sv.answer(
    f"Kendall's τ moves the opposite way in {words.out_of(opposed, len(changes), 'comparison')}.",
    f"{sv.ref('external-checks')} has this run's changes.",
    "When each provider's models are left out in turn, the change in Spearman's correlation takes both signs in "
    f"{words.out_of(both_signs, len(ranges), 'comparison')}."
    if len(ranges)
    else "Leaving out each provider in turn needs a `provider` column in `benchmarks`.",
)
shown = changes.assign(kendall=kendall_changes.to_numpy())
headers = {"correlation_change": "Spearman", "kendall": "Kendall", "least": "Lowest", "most": "Highest"}
sv.table(
    {header: shown[name].rename("correlation_change") for name, header in headers.items()},
    "The change from the raw ranking in Spearman's correlation and in Kendall's τ-b, and the lowest and highest change "
    "in Spearman's when one provider is left out.",
    name="external-checks",
    labels=words.BENCHMARKS | {"formatting": "Formatting", "joint": "Everything"},
)

# %% [markdown]
# ## Try it
#
# Leave the language measures out of the full adjustment. Set `features = "formatting,length"` in this notebook's first
# cell, or run the line below. To use scores of your own, set `benchmarks` to a table with the columns `model`,
# `benchmark` and `score`, where a higher score is better.
#
# ```console
# stylevote build --source demo --only external --out _build/try -p features formatting,length
# ```
