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
source = "demo"  # or "paper", "comparia", a file, a folder, an hf:// address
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


# %% [markdown] tags=["paper"]
# ## What the paper found

# %% tags=["paper", "hide-input"]
sv.say(
    f"The paper reports that bold's estimate falls from {paper('joint.formatting_only.bold')} to "
    f"{paper('joint.full.bold', interval=True)} once length and language are in the model. The estimate for length "
    f"itself is {paper('joint.full.length', interval=True)}, and that for MATTR, the variety of words, is "
    f"{paper('joint.full.mattr', interval=True)}. Those for readability are all small ({sv.ref('paper-features')}). "
    f"The full adjustment moves {paper('joint.moved_10')} of {paper('joint.models')} models by ten ranks or more."
)
sv.say(
    f"The large negative estimate for TTR ({paper('joint.full.ttr')}) is tangled with length, because a longer text "
    f"repeats more of its words. A fit that ignores which model wrote the answer gives {paper('joint.pooled.bold')} "
    f"for bold and {paper('joint.pooled.mattr')} for MATTR. For all that, length and language lift the share of votes "
    f"called right only from {paper('joint.accuracy.formatting_only')} to {paper('joint.accuracy.full')}."
)
sv.figure(
    by_size(sv.published("joint.full")),
    f"The paper's joint model, on {paper('joint.battles')} battles. Hollow marks are not significant.",
    "The thirteen published odds changes. MATTR and bold are the highest, and TTR the lowest.",
    name="paper-features",
    whose=words.PUBLISHED,
)

# %% [markdown]
# ## All features at once
#
# The *joint* model holds formatting, length and the seven language measures together. Length may be padding or it may
# be completeness, so controlling for it can remove merit as well as bias.

# %%
full = sv.fit(battles, study.terms(features), cap=cap)
odds = full.summary(n_bootstrap, adjust="fdr_bh")

# %% tags=["hide-input"]
study.record("joint", {"full": odds, "battles": len(full.battles), "models": len(full.ratings)})

if full.sample.share < MIN_SHARE:
    few = f"Only {words.share(full.sample.share)} of the votes have every measure on both sides."
    sv.note("A small part of the votes", [f"{few} What follows describes those battles alone."], "warning")
own = [name for name in odds.index if name in words.HEADLINE or name not in (*sv.JOINT, "position")]
changes = [f"{sv.estimate(odds, name)} for {words.terms([name])}" for name in own]
sv.say(
    f"In this run, one standard step changes the odds of winning by {words.listing(changes)}." if own else "",
    sentences.verdicts(odds),
    f"{sv.ref('joint-odds')} and {sv.ref('joint-table')} have every estimate.",
    f"The model uses {words.share(full.sample.share)} of the votes." if full.sample.share >= MIN_SHARE else "",
)
sv.figure(
    by_size(odds),
    "The joint model, as in the left half of the paper's Figure 1. Hollow marks are not significant after correction. "
    f"Length is in {study.provenance.length_unit or 'the unit of the input'}. {words.basis(odds)}",
    f"Odds changes in the joint model. The highest is for {words.term(odds['odds_pct'].idxmax())}.",
    name="joint-odds",
)
sv.table(
    {"One step": odds["step"], "Odds change": odds, "Significant": odds["significant"], "Planted": study.planted(full)},
    "Change in the odds of winning for one standard step, in the joint model.",
    name="joint-table",
    published="joint.full",
)
sv.cautions(odds)

# %% [markdown] tags=["demo"]
# On the demo, the simulated voters respond to the whole of every difference. So the intervals of a capped model need
# not hold the planted values. The [front page](00_overview.ipynb) checks the uncapped fit.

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

titles = {"formatting_only": "Formatting only", "with_length": "With length", "full": "With the rest"}
paths = pd.DataFrame({step: fit.odds for step, fit in steps.items()}).dropna().drop("position", errors="ignore")
for name in (paths["formatting_only"] - paths["full"]).abs().nlargest(1).index:
    first, second, last = map(words.odds, paths.loc[name])
    sv.say(
        f"In this run, the formatting estimate that changes most is that of {words.terms([name])}: from {first} to "
        f"{second} with length, and to {last} in the full model."
    )
sv.say(
    "Step by step, the share of decisive battles called right is "
    f"{words.listing(words.share(share) for share in accuracy.values())}, counted on the battles that were fitted. "
    f"{sv.ref('joint-steps')} and {sv.ref('joint-nested')} have the estimates."
)
nested = {titles[step]: rows for step, rows in (earlier | {"full": odds}).items()}
sv.figure(
    charts.estimates({title: rows[rows.index.isin(with_length or fitted)] for title, rows in nested.items()}),
    "Three nested models of the same battles, as in the right half of the paper's Figure 1. The first two have "
    "sandwich intervals. Hollow marks are not significant.",
    "Each formatting feature's odds change, before and after length and language are added.",
    name="joint-steps",
)
sv.table(
    {titles[step]: steps[step].odds for step in earlier} | {titles["full"]: full.odds, "No model terms": pooled.odds},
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
sv.say(f"In this run, the closest overlaps are {words.listing(closest)}. {sv.ref('joint-overlap')} shows them all.")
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

sv.say(
    f"In this run, raw and fully adjusted ratings correlate at {words.correlation(pearson['full'])}, or "
    f"{words.correlation(spearman)} in ranks ({sv.ref('joint-ranks')}).",
    sentences.large_moves(moves["rank_change"]),
    sentences.movers(moves),
    f"{sv.ref('joint-moves')} has every model's two ranks.",
)
points = moves.sort_values("move", key=abs, ascending=False).rename(columns={"rating_raw": "x", "rating_adjusted": "y"})
trust = (points["note"] != "").map({True: "With a caution in the table", False: "Other models"})
trust = trust if trust.nunique() > 1 else ""
sv.figure(
    charts.scatter(
        points.assign(label=points.index.to_series()[:8], series=trust), "Raw rating", "Adjusted rating", diagonal=True
    ),
    "Models above the line gain from the full adjustment, and those below it lose.",
    "A point for each model: its raw rating against its adjusted rating, around the line of equality.",
    name="joint-ranks",
)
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
