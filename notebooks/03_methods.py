# ---
# jupyter:
#   kernelspec:
#     display_name: Python (stylevote)
#     language: python
#     name: stylevote
# ---

# %% [markdown]
# # 3 Methods
#
# We need three things: measures of an answer's style, a way to tell a model's strength from its style, and an
# account of the uncertainty. This page builds one fit by hand, and checks that the package gives the same.

# %% tags=["parameters"]
source = "demo"  # or "paper", "vicuna80", a file, a folder, an hf:// address
features = "headers,lists,bold,length"
cap = True

# %% tags=["hide-input"]
import numpy as np
import pandas as pd

import stylevote as sv
from stylevote.report import words

study = sv.Study(globals())
battles = study.battles

# %% [markdown]
# ## Thirteen measures of an answer
#
# *Formatting* is five counts: headers, list items, bold spans, code blocks and emoji. *Length* is the number of
# tokens or, where the data has no token counts, of characters. *Language* is seven measures:
#
# - **Readability:** reading ease as adapted to French, or REL ([Kandel and Moles
#   1958](../book/references.md#kandel1958)), and two school grades made for English ([Coleman and Liau
#   1975](../book/references.md#coleman1975); [Kincaid et al. 1975](../book/references.md#kincaid1975)).
# - **Variety of words:** the type-token ratio, or TTR, is the share of an answer's words that are distinct. It falls
#   as a text grows. Its moving average, MATTR, takes that share in every window of 50 words, and so does not
#   ([Covington and McFall 2010](../book/references.md#covington2010)).
# - **Sentences:** their mean length, and the share that are longer than 25 words.
#
# The manual has the [exact definitions](../book/manual/measures.md). The authors take the two grades from the library
# textstat, one answer at a time. `sv.measure` does a whole column at once, so it should be checked against it:

# %%
import textstat

answer = """Bread keeps best in a paper bag, cut side down, away from the oven.
Whatever you will not eat within two days belongs in the freezer.
Refrigeration only makes the loaf go stale considerably sooner."""

ours = sv.measure([answer], method="paper").loc[0, "cli"]
theirs = textstat.coleman_liau_index(answer)

# %% tags=["hide-input"]
sv.say(
    f"The Coleman-Liau grade of this answer is {ours:.6f} by `sv.measure` and {theirs:.6f} by textstat, so the two "
    f"{'agree' if np.isclose(ours, theirs) else '**disagree**'}."
)

# %% [markdown]
# ## Strength and style
#
# In the model of [Bradley and Terry (1952)](../book/references.md#bradley1952), each model has a strength $\beta$,
# and the log-odds that A beats B is the gap between their strengths. To adjust for style, we add a term for each
# feature $f$:
#
# $$ \log \frac{P(\text{A wins})}{P(\text{B wins})} = \beta_A - \beta_B + \sum_f \gamma_f z_f \tag{model} $$
#
# Without the sum, equation [(model)](#equation-model) gives the *raw* strengths. With it, they are *adjusted*: what is
# left of a model's advantage between answers that are presented alike. That is not pure skill, for it may have lost
# real merit that came with the style. Two rescalings make the results easier to read:
#
# $$ \text{rating} = 1000 + \frac{400}{\ln 10} (\beta - \bar\beta) \tag{rating} $$
#
# $$ \text{odds change} = e^{\gamma} - 1 \tag{odds} $$
#
# By equation [(rating)](#equation-rating), a lead of 400 points means odds of ten to one. By equation
# [(odds)](#equation-odds), an odds change of +20% turns an even battle into one that is won about 55 times in 100.
#
# ## From two answers to one contrast
#
# The *contrast* $z_f$ is A's value minus B's, counted in *standard steps*. Under the method `paper`, a step is one
# standard deviation of the centred differences. Under `corrected`, nothing is centred and a step is their root mean
# square, so that swapping the two sides only changes the sign.
#
# Counts have long tails: one answer may hold hundreds of bold spans. Some fits therefore first *cap* the most extreme
# 2% of the differences. As in the paper, the joint, depth and topic models do so.


# %%
def difference(rows, feature, cap):
    gap = (rows[f"{feature}_a"] - rows[f"{feature}_b"]).dropna()
    if study.method == "paper" and study.provenance.sides:
        gap = gap.clip(*gap.quantile([0.01, 0.99])) if cap else gap
        return gap - gap.mean()
    limit = gap[gap != 0].abs().quantile(0.98) if cap else np.inf
    return gap.clip(-limit, limit)


def step(gap):
    return np.sqrt((gap**2).mean())


# %% tags=["hide-input"]
def describe(feature):
    sides = study.votes[[f"{feature}_a", f"{feature}_b"]].dropna()
    sv.need(len(sides), "No battle that counts has a feature on both sides.")
    return {
        "median": np.median(sides),
        "percent": 100 * (sides.iloc[:, 0] != sides.iloc[:, 1]).mean(),
        "sd": step(difference(sides, feature, cap=False)),
        "capped_sd": step(difference(sides, feature, cap=True)),
    }


units = pd.DataFrame(sv.each(study.available(sv.JOINT), describe)).T.rename_axis("feature")
study.record("contrast", {"sd": units["sd"], "capped_sd": units["capped_sd"]}, "feature")
sv.say(
    f"{sv.ref('methods-units')} says what one standard step amounts to in this run. Capping shrinks it, so compare an "
    "odds change only with others on the same step."
)
headers = {"median": "Median answer", "percent": "Battles where it differs", "sd": "One step", "capped_sd": "Capped"}
sv.table(
    {header: units[column] for column, header in headers.items()},
    "Each measure in its own unit, over the battles that have it. Length is in "
    f"{study.provenance.length_unit or 'the unit of the input'}.",
    name="methods-units",
)

# %% [markdown]
# ## One fit, by hand
#
# Equation [(model)](#equation-model) is a logistic regression with no intercept. To keep its matrix small, we take
# some battles among the ten busiest models. First the package's fit, which shows itself as a table:

# %%
busiest = pd.concat([study.column("model_a"), study.column("model_b")]).value_counts().index[:10]
among_them = battles[battles["model_a"].isin(busiest) & battles["model_b"].isin(busiest)]
fit = sv.fit(among_them.head(20_000), study.available(features), cap=cap, min_battles=0)
fit.require_estimate()
fit

# %% [markdown]
# Now the same battles by hand. The design matrix has a column for each model, with +1 where it is on side A and −1
# where it is on side B, and a column for each contrast. Only gaps between strengths matter, so we drop one model's
# column, which fixes its strength at zero.

# %%
import statsmodels.api as sm

rows = fit.battles
on_a, on_b = (pd.get_dummies(rows[side], dtype=float) for side in ("model_a", "model_b"))
models = on_a.sub(on_b, fill_value=0).iloc[:, 1:]
gaps = pd.DataFrame({name: difference(rows, name, cap) for name in fit.coefficients.index})
design = pd.concat([models, gaps / step(gaps)], axis=1)
a_wins = rows.get("probability", rows["winner"].map({"model_a": 1, "tie": 0.5, "model_b": 0}))

by_hand = sm.Logit(a_wins, design).fit(disp=False).params

# %% tags=["hide-input"]
strengths = np.r_[0, by_hand.iloc[: models.shape[1]]]
gamma = by_hand.iloc[models.shape[1] :].rename_axis("feature")
gamma_gap = (gamma - fit.coefficients).abs().max()
rating_gap = np.abs(1000 + 400 * (strengths - strengths.mean()) / np.log(10) - fit.ratings).max()
sv.say(
    f"The two fits {'agree' if max(gamma_gap, rating_gap) < 1e-5 else '**disagree**'}: no γ differs by more than "
    f"{gamma_gap:.0e}, and no rating by more than {rating_gap:.0e} points ({sv.ref('by-hand')}). The other chapters "
    "use `sv.fit`, which keeps the models' columns sparse and is much quicker."
)
sv.table(
    {"By hand": gamma.rename("log_odds"), "sv.fit": fit.coefficients.rename("log_odds")},
    f"γ from statsmodels and from the package, on the same {words.count(len(rows), 'battle')}.",
    name="by-hand",
)

# %% [markdown]
# ## Intervals
#
# `fit.summary(1000)` resamples the battles with replacement, refits the model each time, and takes the middle 95% of
# the estimates ([Efron 1979](../book/references.md#efron1979)). With `adjust="fdr_bh"`, *significant* means after the
# correction of [Benjamini and Hochberg (1995)](../book/references.md#benjamini1995) at 5%. Where the paper gives a bare
# estimate, we call `fit.summary()` for a *sandwich* interval, which comes from the fit's own residuals and needs no
# refitting.
#
# Where the same voters or prompts return, their battles are not independent. The method `corrected` then sums the
# residuals within each voter and each prompt ([Cameron et al. 2011](../book/references.md#cameron2011)). That
# *clustered* sandwich takes the place of the bootstrap, which can resample only one of the two.
#
# A feature that always sides with the winner has no finite estimate, and is left out by name. Nor has a model that
# never lost: `paper` sets it aside, and `corrected` ranks it with an interval that has no upper end.
#
# ## Two methods
#
# The method `paper` computes what the authors' code computes, quirks included, because a replication must. It drops
# ties and rare models, and takes battles as independent. The method `corrected` is the default for other people's
# votes. It counts a tie as half a win, keeps rare models, and allows for a favoured side and for voters or prompts
# that repeat. Each page names the method of the run, and the manual lists
# [every difference](../book/manual/methods.md).

# %% [markdown]
# ## Try it
#
# Without the cap, both fits change and should still agree. Set `cap = False` in this notebook's first cell, or run:
#
# ```console
# stylevote build --source demo --only methods --out _build/try -p cap False
# ```
