# ---
# jupyter:
#   kernelspec:
#     display_name: Python (stylevote)
#     language: python
#     name: stylevote
# ---

# %% [markdown]
# # 4.1 Formatting
#
# Put two answers side by side, one in plain paragraphs and one with headings, bullets and bold. Does the second win
# more often, once we allow for which model wrote it?

# %% tags=["parameters"]
source = "demo"  # or "paper", "vicuna80", a file, a folder, an hf:// address
features = "headers,lists,bold,code_blocks,emoji"
cap = False
n_bootstrap = 1000
seed = 0

# %% tags=["hide-input"]
import pandas as pd
from scipy import stats

import stylevote as sv
from stylevote import paper
from stylevote.estimates import slugs
from stylevote.paper_figures import published_ratings
from stylevote.report import sentences, words

study = sv.Study(globals())
battles = study.battles

# %% [markdown] tags=["paper"]
# ## What the paper found

# %% tags=["paper", "hide-input"]
sv.say(
    "The paper reports that a standard deviation more bold goes with a change of "
    f"{paper('formatting.together.bold', interval=True)} in the odds of winning, ahead of headers "
    f"({paper('formatting.together.headers')}), lists ({paper('formatting.together.lists')}) and emoji "
    f"({paper('formatting.together.emoji')}). Code blocks are not significant ({sv.ref('paper-formatting')}). "
    f"Adjusting for all five leaves the ratings much alike (r = {paper('formatting.pearson')}), yet changes "
    f"{paper('formatting.models_changed')} of {paper('formatting.models')} significantly "
    f"({sv.ref('paper-formatting-moves')}). Side A wins {paper('position.a_win_pct')} of the votes. No single pair of "
    "features has a significant product, though together the ten products improve the fit "
    f"(χ² = {paper('products.lr_statistic')} on 10 degrees of freedom; {sv.ref('paper-products')})."
)
theirs = sv.published("formatting.together")
tests = {"Adjusted p": theirs["p_adjusted"], "Significant": theirs["significant"]}
sv.table(
    {"Alone": sv.published("formatting.alone"), "Together": theirs} | tests,
    f"Change in the odds of winning for one standard deviation, on {paper('formatting.battles')} battles.",
    name="paper-formatting",
    whose=words.PUBLISHED,
)
their_moves = sv.published("formatting.rank_change", "model").sort_values("value", key=abs, ascending=False)
their_ranks = published_ratings().rank(ascending=False).loc[their_moves.index]
sv.table(
    {
        "Raw rank": their_ranks["raw"],
        "Adjusted rank": their_ranks["formatting"],
        "Ranks gained": their_moves,
        "Rating change": sv.published("formatting.rating_change", "model")["value"].rename("move"),
        "Significant": their_moves["significant"],
    },
    "Every model before and after formatting control, largest move first. The test is of the change in rating.",
    name="paper-formatting-moves",
    whose=words.PUBLISHED,
)
theirs = sv.published("products").filter(like="_x_", axis=0)
sv.table(
    {"Odds change": theirs, "Adjusted p": theirs["p_adjusted"]},
    "Change in the odds of winning for one standard deviation of each product of two features.",
    name="paper-products",
    whose=words.PUBLISHED,
)

# %% [markdown]
# ## Which features go with winning?
#
# Answers that use one kind of markup tend to use the others, so we fit the counts together. Fitted alone, on the same
# battles, a feature also collects credit that is not its own. `study.terms` keeps the features that the votes have.
# Under the method `corrected` it adds `position`, a constant advantage of side A.

# %%
together = sv.fit(battles, study.terms(features), cap=cap)
odds = together.summary(n_bootstrap, adjust="fdr_bh")

counts = odds.index.drop("position", errors="ignore")
alone = pd.concat(together.refit(features=[name, *study.controls]).summary(terms=name) for name in counts)

# %% tags=["hide-input"]
study.record("formatting", {"together": odds, "alone": alone})
study.record("formatting", {"battles": len(together.sample), "models": len(together.ratings)})

top = odds.loc[counts, "odds_pct"].abs().idxmax()
sv.answer(
    sentences.verdicts(odds),
    f"In this run, the largest estimate is for {words.terms([top])}: {sv.estimate(odds, top)} with the other "
    f"features in the model, and {sv.estimate(alone, top, interval=False)} alone ({sv.ref('formatting-odds')}).",
    sentences.near_misses(odds),
    "" if "length" in odds.index else "Length is not in this model: [section 4.2](05_language.ipynb) adds it.",
)
columns_shown = {"One step": odds["step"], "Alone": alone["odds_pct"], "Together": odds}
sv.table(
    columns_shown | {"Significant": odds["significant"], "Planted": study.planted(together)},
    f"Change in the odds of winning for one standard step of each contrast. Significance allows for the number of "
    f"tests, and the intervals do not. {words.basis(odds)}",
    name="formatting-odds",
    published="formatting.together",
)
sv.cautions(odds)

# %% [markdown] tags=["demo"]
# On the demo, these estimates need not equal the planted values. Lists have no effect at all, but the simulated voters
# also reward length, and the features that grow with length take its credit.

# %% [markdown]
# ## Who moves when we control for formatting?
#
# The adjusted rating describes how a model fares between answers that are formatted alike. We compare it with the raw
# rating from the same battles. Both are refitted on the same resamples, so the interval of their difference is usually
# much narrower than that of either.

# %%
raw = sv.fit(together.battles)
moves = sv.compare(raw, together, n_bootstrap, adjust="fdr_bh")

# %% tags=["hide-input"]
pearson, changed = raw.ratings.corr(together.ratings), int(moves["significant"].sum())
study.record("formatting.pearson", pearson, "correlation")
study.record("formatting", {"models_changed": changed, "rating_change": moves})
study.record("formatting.rank_change", moves[["rank_change", "significant"]])
study.record("formatting.rating", {"raw": raw.ratings, "controlled": together.ratings})

sv.answer(
    f"The rating changes significantly for {words.out_of(changed, len(moves), 'model')}.",
    f"In this run, raw and adjusted ratings correlate at r = {words.correlation(pearson)}.",
    sentences.large_moves(moves["rank_change"]),
)

# %% tags=["not-demo", "hide-input"]
sv.say(sentences.movers(moves), f"{sv.ref('formatting-moves')} has every model.")
largest_first = moves.sort_values("rank_change", key=abs, ascending=False, kind="stable")
sv.table(
    largest_first[["move", "low", "high", "significant", "rank_raw", "rank_adjusted", "rank_change", "note"]],
    "Ratings and ranks before and after formatting control, largest move first.",
    name="formatting-moves",
    published="formatting.rank_change",
)
sv.note("Reading this result", [caution for caution in moves.attrs["cautions"] if caution not in together.cautions])

# %% [markdown]
# ## Does the side of the screen matter?
#
# The paper's model has no term for the side on which an answer is shown, so it checks whether side A wins half of the
# decisive battles. That says something about sides only if the models were dealt to them at random. A term for
# position does not need that.

# %%
sided = sv.fit(battles, [*study.available(features, required=False), "position"], cap=cap)
sv.need("position" in sided.coefficients, f"The side has no estimate, because {sided.left_out.get('position')}.")
advantage = sided.summary(n_bootstrap if study.controls else None, adjust="fdr_bh", terms=sided.coefficients.index)

decisive = sided.battles.query("winner != 'tie'")
a_wins = decisive["winner"] == "model_a"
binomial = stats.binomtest(a_wins.sum(), len(a_wins))

# %% tags=["hide-input"]
as_the_paper = study.method == "paper" and not sided.clusters.groupings
p = binomial.pvalue if as_the_paper else advantage.at["position", "p"]
favours = p < 0.05 if as_the_paper else advantage.at["position", "significant"]
by_mode = 100 * a_wins.groupby(decisive.get("mode", pd.Series(dtype="str"))).mean()
study.record("position.a_win_pct", 100 * a_wins.mean(), "percent")
study.record("position.p", p, "proportion")
study.record("position.{}.a_win_pct", by_mode.rename(slugs(by_mode.index)), "percent")

ends = [f"{words.percent(share)} in {sv.escape(mode)}" for mode, share in by_mode.sort_values().items()]
sv.answer(
    f"Voters {'do' if favours else 'do not detectably'} favour a side.",
    "The demo's voters have no such taste, so this is chance." * bool(favours and study.is_demo),
    "In this run, A wins "
    f"{words.amount(100 * a_wins.mean(), 'percent', 2)} of {words.count(len(a_wins), 'decisive battle')}"
    + (f" ({words.p_value(p)}, exact binomial test)." if as_the_paper else "."),
    "Allowing for the models and their style, being on side A changes the odds by",
    f"{sv.estimate(advantage, 'position')}.",
    f"Among the arena's modes, A's share runs from {ends[0]} to {ends[-1]}." if len(ends) > 1 else "",
)

# %% [markdown]
# ## Do features act in pairs?
#
# Bold might count for less in an answer that is already full of headings. To find out, we add the product of each two
# features to the model. As the paper does, we stop at 400 resamples here. Rare and correlated features make this a weak
# test; the [stress tests](13_stress_tests.ipynb) return to it.

# %%
paired = together.refit(products=True)
test = sv.added_terms(together, paired)
products = paired.summary(min(n_bootstrap, 400), adjust="fdr_bh", terms=test.terms)
main_effects = paired.summary(min(n_bootstrap, 400)).drop(test.terms)

# %% tags=["hide-input"]
name, statistic = ("lr", test.lr) if test.exact else ("wald", test.wald)
study.record("products", products)
study.record("products.main", main_effects)
study.record(f"products.{name}_statistic", statistic, "chi2")

clear = products.index[products["significant"]]
sv.answer(
    f"The products {'improve' if test.p < 0.05 else 'do not detectably improve'} the fit, and "
    f"{words.terms(clear)} {'are' if len(clear) > 1 else 'is'} significant alone.",
    f"In this run, χ² = {statistic:.1f} on {words.count(len(products), 'degree')} of freedom, with "
    f"{words.p_value(test.p)} ({sv.ref('formatting-products')}).",
    "That p-value is the larger of a Wald test's and the likelihood ratio's, since long tails can mislead either.",
    sentences.near_misses(products),
    "The demo plants no product, so that comes from chance, or from the length and depth that this model omits."
    * bool(study.is_demo and (len(clear) or test.p < 0.05)),
)
sv.table(
    products.drop(columns=["p", "step"]),
    "Change in the odds of winning for one standard step of each product. Significance allows for the number of "
    "tests, and the intervals do not.",
    name="formatting-products",
    published="products",
)

# %% [markdown]
# ## Try it
#
# These fits leave extreme contrasts as they are, so a few heavily marked answers can carry real weight. To see which
# estimates hold without them, set `cap = True` in this notebook's first cell, or run:
#
# ```console
# stylevote build --source demo --only formatting --out _build/try -p cap True
# ```
