# ---
# jupyter:
#   kernelspec:
#     display_name: Python (stylevote)
#     language: python
#     name: stylevote
# ---

# %% [markdown]
# # 4.5 Robustness
#
# The main estimates could be artefacts of who chose the models, of when people voted, or of how variety of words is
# measured. We change each of these in turn.

# %% tags=["parameters"]
source = "demo"  # or "paper", "vicuna80", a file, a folder, an hf:// address
features = {"formatting": "formatting", "joint": "formatting,length,language"}
cap = {"formatting": False, "joint": True}
n_bootstrap = {"main": 1000, "weeks": 500}
seed = 0

# %% tags=["hide-input"]
import numpy as np
import pandas as pd

import stylevote as sv
from stylevote import paper
from stylevote.report import sentences, words

study = sv.Study(globals())
battles = study.battles


def spearman(first, second):
    return pd.DataFrame({"first": first, "second": second}).dropna().rank().corr().iloc[0, 1]


# %% [markdown] tags=["paper"]
# ## What the paper found

# %% tags=["paper", "hide-input"]
sv.say(
    "The paper reports that its main estimates survive each check. On randomly paired models, the joint model gives "
    f"{paper('random_pairs.joint.bold')} for bold and {paper('random_pairs.joint.mattr')} for MATTR. With whole weeks "
    f"resampled, it gives {paper('weekly.joint.bold', interval=True)} and "
    f"{paper('weekly.joint.mattr', interval=True)} ({sv.ref('paper-checks')}). "
    f"The median answer has {paper('length.median')} tokens, and MATTR's "
    f"rank correlation with length is only {paper('diversity.length_spearman.all')}, though its estimate is "
    f"{paper('diversity.short.mattr')} among short answers and {paper('diversity.long.mattr')} among long ones. Three "
    f"other measures of variety point the same way ({sv.ref('paper-diversity')})."
)
headline = pd.Index(words.HEADLINE, name="feature")
checks = {"All battles": "joint.full", "Random pairs": "random_pairs.joint", "By weeks": "weekly.joint"}
checks |= {"Short half": "diversity.short", "Long half": "diversity.long"}
sv.table(
    {title: sv.published(prefix).reindex(headline) for title, prefix in checks.items()},
    "The paper's odds changes in the joint model, under each check. Each has its own standard deviation.",
    name="paper-checks",
    whose=words.PUBLISHED,
)
sv.table(
    {
        "Battles": sv.published("diversity.{}.battles").drop(["short", "long"]),
        "Odds change": sv.published("diversity.{}.odds"),
    },
    "The paper's estimates with each measure in MATTR's place.",
    name="paper-diversity",
    whose=words.PUBLISHED,
)

# %% [markdown]
# ## The two main models
#
# Each check repeats the formatting model of [section 4.1](04_formatting.ipynb), the joint model of
# [section 4.2](05_language.ipynb), or both.


# %%
def fit_model(rows, model, **options):
    return sv.fit(rows, study.terms(features, model), cap=study.pick(cap, model), **options)


def main_fits(rows):
    return sv.each(["formatting", "joint"], lambda model: fit_model(rows, model), name="model")


main = main_fits(battles).summary(study.pick(n_bootstrap, "main"))


# %% tags=["hide-input"]
def in_words(row):
    return f"{words.terms([row[1]])} in the {row[0]} model"


def report(check, odds, headers):
    study.record(check, odds)
    study.record(f"{check}.{{}}.battles", odds["battles"].groupby(level="model").first())
    theirs = sv.published(f"{check}.{{}}.{{}}", ["model", "feature"])
    sv.table(
        {headers[0]: main, headers[1]: odds, "Paper": theirs},
        f"Odds changes for one standard step. The check has {words.basis(odds)}",
        name=check.replace("_", "-"),
        labels=sv.label,
    )
    sv.cautions(odds)


# %% [markdown]
# ## Does it matter who chose the models?
#
# A visitor who picks the two models may know their styles and have a favourite. So the paper refits on the battles
# where the arena drew the pair.

# %%
drawn = study.column("mode").str.lower() == "random"
sv.need(drawn.any(), "This needs battles whose `mode` is `random`, and the data has none.")
random_pairs = main_fits(battles[drawn]).summary()

# %% tags=["hide-input"]
sv.say(f"{sv.ref('random-pairs')} has this run's estimates on its {words.share(drawn.mean())} of random pairs.")
report("random_pairs", random_pairs, ["All battles", "Random pairs"])

# %% [markdown]
# Random pairs are part of the whole, so their estimates are bound to look like its. Where there are other battles too,
# slopes of their own test for a difference.

# %%
sv.need(not drawn.all(), "Every pair was drawn at random, so there is nothing to compare them with.")
by_mode = battles.assign(chosen=~drawn)[battles["mode"].notna()]
with_mode = sv.each(main.index.unique("model"), lambda model: fit_model(by_mode, model, slopes_by="chosen"))
mode_p = sv.each(with_mode, lambda model: with_mode[model].slopes_differ())
gaps = pd.concat({model: with_mode[model].slope_differences().loc[True] for model in mode_p}, names=["model"])

# %% tags=["hide-input"]
study.record("random_pairs.{}.interaction_p", dict(mode_p), "proportion")
study.record("random_pairs.delta", gaps)
differ = [model for model, p in mode_p.items() if p < 0.05]
sv.answer(
    f"The slopes differ between random pairs and the others, in {words.out_of(len(differ), len(mode_p), 'model')}."
    if differ
    else "The slopes do not detectably differ between random pairs and the others.",
    "In this run, the test of every difference being zero gives",
    f"{words.listing(f'{words.p_value(p)} in the {model} model' for model, p in mode_p.items())} "
    f"({sv.ref('mode-differences')}).",
    "The demo's voters ignore the mode, so that is chance." * bool(differ and study.is_demo),
)
sv.table(
    {"δ": gaps},
    "The slope among the other pairs minus that among the random ones, in log-odds, with 95% intervals.",
    name="mode-differences",
    labels=sv.label,
)

# %% [markdown]
# ## Do the intervals survive taking whole weeks?
#
# Votes from one week share a roster of models and often a crowd, such as a class of students. If they are alike, they
# carry less information than their number suggests. Taking whole weeks as the units allows for that.

# %%
calendar = study.column("timestamp").dt.isocalendar()
week = 100 * calendar["year"] + calendar["week"]
weeks = week[study.votes.index].nunique()
sv.need(weeks >= 30, f"This needs a `timestamp` that spans 30 weeks or more, and the data has {weeks}.")

weekly = main_fits(battles.assign(week=week)).summary(study.pick(n_bootstrap, "weeks"), cluster="week")

# %% tags=["hide-input"]
study.record("weekly.weeks", weeks)
widening = ((weekly["high"] - weekly["low"]) / (main["high"] - main["low"])).median()
lost = main.index[main["significant"] & ~weekly["significant"]]
sv.answer(
    f"The interval comes to include zero for {words.listing(map(in_words, lost))}."
    if len(lost)
    else "Yes: no interval that excluded zero comes to include it.",
    f"In this run, taking the {weeks} weeks as units gives intervals that are typically {widening:.2f} times as wide "
    f"({sv.ref('weekly')}).",
)
report("weekly", weekly, ["Main interval", "By weeks"])

# %% [markdown]
# ## Is MATTR length in disguise?
#
# MATTR is built not to depend on length, but that can be checked. We correlate the two over all answers, and within
# each quartile of length.


# %%
def answers(feature):
    study.available([feature])
    return pd.concat([study.votes[f"{feature}_a"], study.votes[f"{feature}_b"]], ignore_index=True)


length, mattr = answers("length"), answers("mattr")
quartile = 1 + np.searchsorted(length[mattr.notna()].quantile([0.25, 0.5, 0.75]), length)
overall = spearman(mattr, length)
within = pd.Series({f"q{number}": spearman(mattr[quartile == number], length) for number in range(1, 5)}).dropna()

# %% tags=["hide-input"]
quartiles = length.quantile([0.25, 0.5, 0.75]).set_axis(["q25", "median", "q75"])
study.record("length", quartiles, study.provenance.length_unit or "count")
study.record("diversity.missing_pct", 100 * mattr.isna().mean(), "percent")
study.record("diversity.length_spearman", {"all": overall, **within}, "correlation")

low, median, high = map(words.number, quartiles)
related = "Hardly" if abs(overall) < 0.2 else "In part" if abs(overall) < 0.7 else "Largely"
sv.answer(
    f"{related}: its rank correlation with length is {words.correlation(overall)}.",
    f"Within the quartiles, that runs from {words.correlation(within.min())} to {words.correlation(within.max())}."
    if len(within) > 1
    else "",
    f"In this run, the median length is {median} {study.provenance.length_unit or 'units'} (quartiles {low} and "
    f"{high}), and "
    f"{words.share(mattr.isna().mean())} of the answers have no MATTR.",
)

# %% [markdown]
# We then split the battles in two by the length of the longer answer, and fit the joint model in each half.

# %%
needed = [*study.available(features, "joint"), *study.available("length")]
complete = study.votes.dropna(subset=[f"{name}_{side}" for name in needed for side in "ab"])
longer = complete[["length_a", "length_b"]].max(axis=1)
parts = {"short": complete[longer <= longer.median()], "long": complete[longer > longer.median()]}
halves = sv.each(parts, lambda half: fit_model(parts[half], "joint"), name="half").summary()

# %% tags=["hide-input"]
study.record("diversity", halves)
study.record("diversity.{}.battles", halves["battles"].groupby(level="half").first())
found = [f"{sv.estimate(halves, row)} in the {row[0]} half" for row in halves.index if row[1] == "mattr"]
sv.say(
    f"In this run, the halves part at a length of {words.number(longer.median())} ({sv.ref('halves')}).",
    f"MATTR's estimate is {words.listing(found)}." if found else "",
)
sv.table(
    {f"{half.title()} half": halves.loc[half] for half in halves.index.unique("half")}
    | {f"Paper, {half}": sv.published(f"diversity.{half}") for half in parts},
    f"The joint model in each half, on that half's own unit. {words.basis(halves)}",
    name="halves",
)
sv.cautions(halves)

# %% [markdown]
# ## Do other measures of variety agree?
#
# MATTR could owe its estimate to its fixed window, to function words, or to proper names. MTLD has no window
# ([McCarthy and Jarvis 2010](../book/references.md#mccarthy2010)), and two variants of MATTR leave out those kinds of
# word. We put each in MATTR's place in the joint model, on the battles that have it.


# %%
def in_place_of_mattr(measure):
    joint = [measure if name == "mattr" else name for name in [*study.terms(features, "joint"), "mattr"]]
    fit = sv.fit(battles, joint, cap=study.pick(cap, "joint"))
    sv.need(measure in fit.coefficients, f"There is no estimate for `{measure}`: {fit.left_out.get(measure)}.")
    resamples = study.pick(n_bootstrap, "main") if measure == "mattr" else None  # MATTR keeps its interval of 4.2
    return fit.summary(resamples, terms=measure).assign(battles=len(fit.sample))


variety = pd.concat(sv.each(study.available("mtld,cwmattr,nocapmattr,mattr"), in_place_of_mattr).values())

# %% tags=["hide-input"]
with_mattr = pd.Series({name: spearman(answers(name), answers("mattr")) for name in variety.index if name != "mattr"})
study.record("diversity.{}.odds", variety)
study.record("diversity.{}.battles", variety["battles"])
study.record("diversity.{}.spearman", with_mattr, "correlation")

sv.answer(sentences.verdicts(variety), f"{sv.ref('diversity')} has this run's estimates.")
sv.table(
    {"Odds change": variety, "Battles": variety["battles"], "Spearman with MATTR": with_mattr.rename("correlation")},
    "Each measure in MATTR's place in the joint model, with 95% intervals."
    + (
        " The function words come from a library, and are not the authors' list."
        if study.provenance.kind != "paper"
        else ""
    ),
    name="diversity",
    published="diversity.{}.odds",
)

# %% [markdown]
# ## Try it
#
# Change the seed. On real votes only the resamples change, which shows how many digits of an interval deserve belief.
# On the demo it simulates a new arena, so the estimates move too. Set `seed = 1` in this notebook's first cell, or run:
#
# ```console
# stylevote build --source demo --only robustness --out _build/try -p seed 1
# ```
