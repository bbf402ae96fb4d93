# ---
# jupyter:
#   kernelspec:
#     display_name: Python (stylevote)
#     language: python
#     name: stylevote
# ---

# %% [markdown]
# # 4.2 Length and language
#
# A longer answer has more room for headings and bold, so some of what looked like formatting may be length. And an
# answer has a manner beyond its markup: plain or dense, varied or repetitive. What is left when all of these compete?

# %% tags=["parameters"]
source = "demo"  # or "paper", "vicuna80", a file, a folder, an hf:// address
features = "headers,lists,bold,code_blocks,emoji,length,rel,cli,fkg,ttr,mattr,asl,long_sent_ratio"
cap = True
n_bootstrap = 1000
seed = 0

# %% tags=["hide-input"]
import pandas as pd

import stylevote as sv
from stylevote import paper
from stylevote.model.specification import MIN_SHARE
from stylevote.report import charts, sentences, words

study = sv.Study(globals())
battles = study.battles


def by_size(estimates):
    return charts.estimates(estimates.sort_values(estimates.columns[0], ascending=False), groups=words.family)


STEPS = {"formatting_only": "Formatting only", "with_length": "With length", "full": "With the rest"}


def step_by_step(estimates):
    """Of each step's estimates, those of the features that are there before the last."""
    early = {name for step, rows in estimates.items() if step != "full" for name in rows.index} or estimates[
        "full"
    ].index
    return charts.estimates({STEPS[step]: rows[rows.index.isin(early)] for step, rows in estimates.items()})


# %% [markdown] tags=["paper"]
# ## What the paper found

# %% tags=["paper", "hide-input"]
sv.say(
    f"The paper reports that bold's estimate falls from {paper('joint.formatting_only.bold')} to "
    f"{paper('joint.full.bold', interval=True)} once length and language are in the model. The estimate for length "
    f"itself is {paper('joint.full.length', interval=True)}, and that for MATTR, the variety of words, is "
    f"{paper('joint.full.mattr', interval=True)}. Those for readability are all small ({sv.ref('paper-features')}, "
    f"{sv.ref('paper-steps')} and {sv.ref('paper-joint')}). The full adjustment moves {paper('joint.moved_10')} of "
    f"{paper('joint.models')} models by ten ranks or more ({sv.ref('paper-joint-moves')})."
)
sv.say(
    f"The large negative estimate for TTR ({paper('joint.full.ttr')}) is tangled with length, because a longer text "
    f"repeats more of its words. A fit that ignores which model wrote the answer gives {paper('joint.pooled.bold')} "
    f"for bold and {paper('joint.pooled.mattr')} for MATTR. For all that, length and language lift the share of votes "
    f"called right only from {paper('joint.accuracy.formatting_only')} to {paper('joint.accuracy.full')}."
)
sv.figure(
    by_size(sv.published("joint.full")),
    f"The left half of the paper's Figure 1: its joint model, on {paper('joint.battles')} battles, with 95% intervals.",
    "The thirteen published odds changes. MATTR and bold are the highest, and TTR the lowest.",
    name="paper-features",
    whose=words.PUBLISHED,
)
theirs = {step: sv.published(f"joint.{step}") for step in STEPS}
sv.figure(
    step_by_step(theirs),
    "The right half of the paper's Figure 1: three nested models of those battles. Only the last has intervals.",
    "Each formatting feature's published odds change, before and after length and language are added.",
    name="paper-steps",
    whose=words.PUBLISHED,
)
sv.table(
    {"Joint model": theirs["full"], "Significant": theirs["full"]["significant"]}
    | {STEPS[step]: theirs[step] for step in ("formatting_only", "with_length")}
    | {"No model terms": sv.published("joint.pooled")},
    "The paper's odds changes for one standard deviation. Significance allows for the number of tests.",
    name="paper-joint",
    whose=words.PUBLISHED,
)
sv.table(
    {"Ranks gained": sv.published("joint.rank_change", "model").sort_values("value")},
    "The models that fall and rise furthest under the paper's full adjustment.",
    name="paper-joint-moves",
    whose=words.PUBLISHED,
)

# %% [markdown]
# ## What is left when all features compete?
#
# The *joint* model holds formatting, length and the seven language measures together. Length may be padding or it may
# be completeness, so controlling for it can remove merit as well as bias.

# %%
full = sv.fit(battles, study.terms(features), cap=cap)
odds = full.summary(n_bootstrap, adjust="fdr_bh")

# %% tags=["hide-input"]
study.record("joint", {"full": odds, "battles": len(full.sample), "models": len(full.ratings)})

if full.sample.share < MIN_SHARE:
    few = f"Only {words.share(full.sample.share)} of the votes have every measure on both sides."
    sv.note("A small part of the votes", [f"{few} What follows describes those battles alone."], "warning")
own = [name for name in odds.index if name in words.HEADLINE or name not in (*sv.JOINT, "position")]
changes = [f"{sv.estimate(odds, name)} for {words.terms([name])}" for name in own]
sv.answer(
    sentences.verdicts(odds),
    f"In this run, one standard step changes the odds of winning by {words.listing(changes)}." if own else "",
    sentences.near_misses(odds),
    sentences.false_alarms(odds, study.planted(full)),
    f"{sv.ref('joint-odds')} and {sv.ref('joint-table')} have every estimate.",
    f"The model uses {words.share(full.sample.share)} of the votes." if full.sample.share >= MIN_SHARE else "",
)
sv.figure(
    by_size(odds),
    f"This run's joint model, to set beside the paper's in {sv.ref('paper-features')}. "
    f"Length is in {study.provenance.length_unit or 'the unit of the input'}. {words.basis(odds)}",
    f"Odds changes in the joint model. The highest is for {words.term(odds['odds_pct'].idxmax())}.",
    name="joint-odds",
)
sv.table(
    {"One step": odds["step"], "Odds change": odds, "Significant": odds["significant"], "Planted": study.planted(full)},
    "Change in the odds of winning for one standard step, in the joint model. Significance allows for the "
    "number of tests, and the intervals do not.",
    name="joint-table",
    published="joint.full",
)
sv.cautions(odds)

# %% [markdown] tags=["demo"]
# The demo's voters respond to the whole of every difference, and to bold and headers differently at each depth. So the
# intervals of this model need not hold the planted values. The [front page](00_overview.ipynb) checks the true model.

# %% [markdown]
# ## How much of formatting was length?
#
# We add the features in three steps, always on the same battles, so that a change in an estimate is not a change of
# sample. A last fit leaves out the models' strengths, so it also credits a feature with the strength of the models
# that use it.

# %%
fitted = full.specification.features
markup = [name for name in fitted if name in (*sv.FORMATTING, *study.controls)]
with_length = [name for name in fitted if name in [*markup, "length"]]

steps = {
    "formatting_only": full.refit(features=markup),
    "with_length": full.refit(features=with_length),
    "full": full,
}
pooled = full.refit(models=False)

# %% tags=["hide-input"]
earlier = {step: fit.summary(terms=fit.odds.index) for step, fit in steps.items() if step != "full" and len(fit.odds)}
accuracy = {step: fit.accuracy for step, fit in steps.items()}
study.record("joint", earlier | {"pooled": pooled.summary(terms=pooled.odds.index)})
study.record("joint.accuracy", accuracy, "proportion")

paths = pd.DataFrame({step: fit.odds for step, fit in steps.items()}).dropna().drop("position", errors="ignore")
for name in (paths["formatting_only"] - paths["full"]).abs().nlargest(1).index:
    first, second, last = map(words.odds, paths.loc[name])
    sv.answer(
        f"The estimate that changes most is that for {words.terms([name])}: from {first} to {second} with length, and "
        f"to {last} in the full model."
    )
sv.say(
    "Step by step, the share of decisive battles called right is "
    f"{words.listing(words.share(share) for share in accuracy.values())}, counted on the battles that were fitted. "
    f"{sv.ref('joint-steps')} and {sv.ref('joint-nested')} have the estimates."
)
sv.figure(
    step_by_step(earlier | {"full": odds}),
    f"Three nested models of this run's battles, as in {sv.ref('paper-steps')}. The first two have sandwich intervals.",
    "Each formatting feature's odds change, before and after length and language are added.",
    name="joint-steps",
)
sv.table(
    {STEPS[step]: steps[step].odds for step in earlier} | {STEPS["full"]: full.odds, "No model terms": pooled.odds},
    "Change in the odds of winning for one standard step, in each of the four fits.",
    name="joint-nested",
)

# %% [markdown]
# ## Which features overlap?
#
# Where two contrasts rise and fall together, the model has to divide their shared credit, and neither share should be
# read too closely.

# %%
import seaborn as sns

sv.need(len(full.steps) > 1, "This needs two features or more.")
overlap = full.contrasts[full.steps.index].rename(columns=sv.label).corr()
with charts.blank(height=5.2) as axes:
    sns.heatmap(overlap, vmin=-1, vmax=1, cmap="vlag", cbar_kws={"label": "Correlation"}, ax=axes)

# %% tags=["hide-input"]
pairs = overlap.stack().loc[lambda found: [first < second for first, second in found.index]]
closest = [f"{a} with {b} (r = {words.number(pairs[a, b], 2)})" for a, b in pairs.abs().nlargest(3).index]
sv.answer(f"The closest overlaps are {words.listing(closest)}.", f"{sv.ref('joint-overlap')} shows them all.")
axes.set(xlabel="", ylabel="")
sv.figure(
    axes,
    "Correlations between the contrasts of the joint model.",
    f"A grid of the correlation between each two features. The strongest is {closest[0]}.",
    name="joint-overlap",
)

# %% [markdown]
# ## What happens to the ranking?
#
# The joint model rates each model between answers that match on every measure. We compare that with the raw ranking of
# the same battles.

# %%
raw = sv.fit(full.battles)
moves = sv.compare(raw, full)

# %% tags=["hide-input"]
pearson = {step: raw.ratings.corr(fit.ratings) for step, fit in steps.items()}
spearman = raw.ratings.rank().corr(full.ratings.rank())
study.record("joint", {"pearson": pearson, "spearman.full": spearman}, "correlation")
study.record("joint", {"moved_10": int((moves["rank_change"].abs() >= 10).sum()), "rank_change": moves["rank_change"]})

sv.answer(
    sentences.large_moves(moves["rank_change"])
    or f"The rank changes for {words.out_of((moves['rank_change'] != 0).sum(), len(moves), 'model')}.",
    f"In this run, raw and fully adjusted ratings correlate at {words.correlation(pearson['full'])}, or "
    f"{words.correlation(spearman)} in ranks ({sv.ref('joint-ranks')}).",
)
points = moves.sort_values("move", key=abs, ascending=False).rename(columns={"rating_raw": "x", "rating_adjusted": "y"})
trust = (points["note"] != "").map({True: "Rating with a caution", False: "Other models"})
trust = trust if trust.nunique() > 1 else ""
sv.figure(
    charts.scatter(
        points.assign(label=points.index.to_series()[: 0 if study.is_demo else 8], series=trust),
        "Raw rating",
        "Adjusted rating",
        diagonal=True,
    ),
    "Each model's two ratings. Above the line the adjusted one is higher, and below it the raw one.",
    "A point for each model: its raw rating against its adjusted rating, around the line of equality.",
    name="joint-ranks",
)

# %% tags=["not-demo", "hide-input"]
sv.say(sentences.movers(moves), f"{sv.ref('joint-moves')} has every model's two ranks.")
largest_first = moves.sort_values("rank_change", key=abs, ascending=False, kind="stable")
sv.table(
    largest_first[["rank_raw", "rank_adjusted", "rank_change", "battles", "note"]],
    "Ranks before and after the full adjustment, largest move first.",
    name="joint-moves",
    published="joint.rank_change",
)

# %% [markdown]
# ## Try it
#
# Add a measure of your own. This one counts two French words of caution in each of the demo's answers, and `+` adds it
# to the features above. Its voters do not care about caution, so the interval should hold zero 19 times in 20.
#
# ```console
# stylevote build --source demo --only language --out _build/try \
#     -p measures "caution=prudence|réserves" -p features +caution
# ```
#
# In the notebook, add `measures = {"caution": "prudence|réserves"}` to the first cell, and `caution` to `features`.
