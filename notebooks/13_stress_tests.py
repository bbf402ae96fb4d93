# ---
# jupyter:
#   kernelspec:
#     display_name: Python (stylevote)
#     language: python
#     name: stylevote
# ---

# %% [markdown]
# # Stress tests
#
# Every analysis makes choices that could have gone another way. This page varies seven of them. None of the questions
# is a charge against the paper: they are what a careful reader asks of any such study, and a fit now costs so little
# that we can try each alternative. The answers hold for this run's votes. They bear on the paper's findings only when
# the book is built on its data, with `stylevote build --source paper`.

# %% tags=["parameters"]
source = "demo"  # or "paper", "vicuna80", a file, a folder, an hf:// address
features = {"formatting": "formatting", "joint": "formatting,length,language"}
cap = {"formatting": False, "joint": True, "depth": True, "prediction": True}
n_bootstrap = 1000  # for the estimates that earlier pages show, so that each keeps its one interval
seed = 0

# %% tags=["hide-input"]
from itertools import product

import numpy as np
import pandas as pd

import stylevote as sv
from stylevote import paper, sources
from stylevote.analyses import prediction
from stylevote.analyses.controls import share_known
from stylevote.analyses.early_stop import stopped_early
from stylevote.analyses.recipes import RECIPES, fit_recipe
from stylevote.model.specification import MIN_SHARE, RULES
from stylevote.provenance import Provenance
from stylevote.report import charts, sentences, words

study = sv.Study(globals())
battles = study.battles

# %% [markdown] tags=["demo"]
# On the demo, the tests have a known answer. Its voters add up the plain, uncapped differences between two answers,
# with no interaction. They do care for MATTR, and they care less for bold and headers after several turns.

# %% [markdown]
# ## Is the depth effect a matter of scale?
#
# Counts add up over turns, yet [section 4.3](06_depth.ipynb) measures short and long conversations with one standard
# step. Suppose that voters never change, and judge the markup in a typical turn. Then ten more bold spans mean less
# over five turns than in one, and the slope falls with depth by arithmetic alone.
#
# We refit that model on four scales: the paper's *total* difference $a - b$; the same *uncapped*, since a cap mostly
# clips long conversations; the *per-turn* difference; and the *relative* one, $(a - b) / (a + b)$. A wrong scale can
# invent a depth effect or hide one, so we also ask which scale the votes prefer. All four have the same battles and as
# many parameters, so their likelihoods can be compared. [Known truth](14_known_truth.ipynb) tries this test on
# such voters.

# %%
by_depth = battles.assign(depth=study.depth())[study.column("turns") > 0]
total = sv.fit(by_depth, study.terms(features, "formatting"), cap=study.pick(cap, "depth"), slopes_by="depth")
scales = {
    "difference": total,
    "uncapped": total.refit(cap=False),
    "per_turn": total.refit(contrast="per_turn"),
    "relative": total.refit(contrast="relative"),
}
resamples = {"difference": n_bootstrap}
deltas = {
    scale: fit.slope_differences(resamples.get(scale), adjust="fdr_bh").loc["multi"] for scale, fit in scales.items()
}
depth_p = pd.Series({scale: fit.slopes_differ() for scale, fit in scales.items()})

loss = pd.DataFrame({scale: prediction.losses(fit.chances, fit.sample.score) for scale, fit in scales.items()})
best, units = loss.sum().idxmin(), total.units
behind = len(loss) * loss.sub(loss[best], axis=0).apply(prediction.mean_gain, units=units).T

# %% tags=["hide-input"]
SCALES = {"difference": "total", "uncapped": "uncapped", "per_turn": "per-turn", "relative": "relative"}
slopes = {scale: fit.slopes(resamples.get(scale)) for scale, fit in scales.items()}
behind = behind.rename(columns={"value": "log_likelihood"})
study.record("stress.depth", slopes | {"behind": behind})
study.record("stress.depth.{}.p", depth_p, "proportion")
for scale, rows in deltas.items():
    study.record(f"stress.depth.{scale}.delta", rows)


def on(names):
    return f"the {words.listing(SCALES[name] for name in names)} scale{'s' if len(names) > 1 else ''}"


changes = depth_p < 0.05
rivals = behind.drop(best).query("low <= 0").index
if changes[[best, *rivals]].all():
    answer = "No: these scales do not explain the depth effect away, though another might."
elif changes[[best, *rivals]].any():
    answer = "The votes leave it open whether voters change with depth, or only the yardstick does."
elif changes.any():
    answer = "It may be: a depth effect appears only on a scale that fits worse."
else:
    answer = "There is no depth effect to explain, at the precision of these votes."

shown = sentences.featured(slopes["difference"])
sizes = (by_depth[f"{shown}_a"] - by_depth[f"{shown}_b"]).abs().groupby(by_depth["depth"]).mean()
sv.answer(
    answer,
    f"The slopes change detectably with depth on {on(changes.index[changes]) if changes.any() else 'no scale'}.",
    f"The {SCALES[best]} scale fits best,",
    f"though the votes cannot tell it from {on(rivals)}." if len(rivals) else "by more than chance would give.",
)
sv.say(
    f"The paper reports {paper('depth.formatting.single.bold')} for bold after one turn and "
    f"{paper('depth.formatting.multi.bold')} after several. In this run, differences in {words.terms([shown])} are on "
    f"average {words.number(sizes['multi'] / sizes['single'], 1)} times as large after several turns as after one. "
    f"{sv.ref('stress-depth')} gives its two slopes on each scale, and {sv.ref('stress-depth-deltas')} every δ."
)
its_slopes = pd.concat(slopes, names=["scale"]).xs(shown, level="feature")["odds_pct"]
sv.table(
    {
        "One turn": its_slopes.xs("single", level="depth"),
        "Several": its_slopes.xs("multi", level="depth"),
        "δ": pd.concat(deltas, names=["scale"]).xs(shown, level="feature"),
        "p, all δ zero": depth_p,
        "Log-likelihood lost": behind,
    },
    f"Odds changes for one standard step of {words.terms([shown])}, and their gap δ in log-odds. The Wald test and the "
    f"log-likelihood, counted from the best scale's, cover all the features. {words.basis(deltas['uncapped'])}",
    name="stress-depth",
    labels=lambda scale: words.capital(SCALES[scale]),
)
sv.figure(
    charts.estimates({words.capital(SCALES[x]): rows for x, rows in deltas.items()}, "δ: several turns minus one"),
    "The change of each slope with depth, in log-odds.",
    "For each formatting feature, the change of its slope with depth on each scale, with intervals.",
    name="stress-depth-deltas",
)

# %% [markdown]
# ## Is MATTR standing in for length?
#
# The paper fits MATTR only beside TTR, the share of distinct words, which falls as an answer grows. If voters respond
# to length along a curve, TTR can supply the bend that a straight line lacks, and MATTR can earn a coefficient merely
# by cancelling the rest of TTR. So we take TTR out, and supply the bend ourselves with log length. Where there is
# text we also try HD-D ([McCarthy and Jarvis 2010](../book/references.md#mccarthy2010)), which the paper leaves
# untested.

# %%
sv.need(study.has("mattr_a") and study.has("length_a"), "This needs the answers' text, or their MATTR and length.")
with_log = battles.assign(**{f"log_length_{side}": np.log1p(battles[f"length_{side}"]) for side in "ab"})


def variants_with(measure):
    joint = [measure if name == "mattr" else name for name in [*study.terms(features, "joint"), "mattr"]]
    full = sv.fit(with_log, joint, cap=study.pick(cap, "joint"))
    sv.need(measure in full.coefficients, f"There is no estimate for `{measure}`: {full.left_out.get(measure)}.")
    without_ttr = [name for name in joint if name != "ttr"]
    models = {
        "joint": joint,
        "without_ttr": without_ttr,
        "log_length": [*joint, "log_length"],
        "both": [*without_ttr, "log_length"],
    }
    resamples = {"joint": n_bootstrap} if measure == "mattr" else {}
    return pd.concat(
        {name: full.refit(features=terms).summary(resamples.get(name), "fdr_bh") for name, terms in models.items()}
    )


variants = sv.each(study.available("mattr,hdd"), variants_with)
sv.need("mattr" in variants, variants.failed.get("mattr"))
mattr = variants["mattr"].xs("mattr", level="feature")

# %% tags=["hide-input"]
VARIANTS = {
    "joint": "in the joint model",
    "without_ttr": "without TTR",
    "log_length": "with log length",
    "both": "with log length in place of TTR",
}
study.record("stress", variants)

clear, values = mattr["significant"], mattr["odds_pct"]
if not clear.any():
    answer = "MATTR is significant in no variant, so there is no association to explain."
elif values[clear].min() < 0 < values[clear].max():
    answer = "MATTR's sign depends on its neighbours, so its estimate can be read only together with theirs."
elif not clear.all():
    lost = words.listing((VARIANTS[name] for name in values.index[~clear]), "or")
    answer = f"Perhaps: after correction for the number of tests, MATTR is not significant {lost}."
else:
    weakest = values[values.abs().idxmin()]
    answer = (
        "Not in these forms. It is significant in every variant, and the weakest "
        f"estimate, {words.odds(weakest)}, is {weakest / values.iloc[0]:.0%} of the joint model's."
    )
sv.answer(
    answer,
    f"The paper reports {paper('joint.full.mattr')} for MATTR, beside {paper('joint.full.ttr')} for TTR. In this run, "
    f"MATTR's estimate is {words.listing(f'{sv.estimate(mattr, name)} {VARIANTS[name]}' for name in mattr.index)}.",
    f"{sv.ref('stress-vocabulary')} adds its neighbours" + (", and HD-D." if "hdd" in variants else "."),
)
stacked = pd.concat(variants, names=["measure", "variant", "feature"])
own = stacked[stacked.index.get_level_values("measure") == stacked.index.get_level_values("feature")]
sv.table(
    {"Its estimate": own.droplevel("feature")}
    | sv.by_feature(stacked.query("feature in ['ttr', 'length', 'log_length']")),
    "Odds changes for one standard step, with the rest of the joint model in each fit. A star marks significance "
    "after correction.",
    name="stress-vocabulary",
    labels=lambda name: VARIANTS.get(name, words.term(name)),
)

# %% [markdown] tags=["demo"]
# The demo's voters respond to TTR as well as to MATTR, with opposite signs. So here it is the fits without TTR that
# mislead. Real votes do not say which model is the right one.

# %% [markdown]
# ## Do features interact?
#
# For two features $x$ and $y$, the paper multiplies their contrasts: $(x_A - x_B)(y_A - y_B)$. Swap the two answers
# and this term keeps its sign, while any preference between them must change sign. If bold is worth more in an answer
# with headings, the term that says so is $x_A y_A - x_B y_B$, which treats the two sides alike. We fit each in turn.

# %%
additive = sv.fit(battles, study.terms(features, "formatting"), cap=study.pick(cap, "formatting"))
additive.require_estimate()
pair_tests, pair_odds = {}, {}
for kind in ("of_contrasts", "within_answers"):
    paired = additive.refit(products=kind)
    pair_tests[kind] = sv.added_terms(additive, paired)
    as_in_4_1 = kind == additive.specification.rules.product
    pair_odds[kind] = paired.summary(
        min(n_bootstrap, 400) if as_in_4_1 else None, adjust="fdr_bh", terms=pair_tests[kind].terms
    )

# %% tags=["hide-input"]
KINDS = {"of_contrasts": "The paper's term", "within_answers": "The symmetric term"}
study.record("stress.products", pair_odds)
study.record("stress.products.{}.p", {kind: test.p for kind, test in pair_tests.items()}, "proportion")

helps = {kind: test.p < 0.05 for kind, test in pair_tests.items()}
if helps["within_answers"]:
    answer = (
        "Products of the counts improve a fit of formatting alone.",
        "That need not mean that voters weigh pairs: counts rise together, so their product also picks up diminishing "
        "returns, and any length that the model omits.",
    )
else:
    answer = (
        "There is no clear sign of it, as far as tests on such skewed counts can see.",
        "What the paper's term finds favours one side of the screen, and may come from a few extreme battles."
        * bool(helps["of_contrasts"]),
    )
sv.answer(
    *answer,
    *(
        f"{KINDS[kind]} {'improves' if helps[kind] else 'does not detectably improve'} the fit "
        f"({words.p_value(pair_tests[kind].p)}), and singles out "
        f"{words.terms(odds.index[odds['significant']]) if odds['significant'].any() else 'no pair'}."
        for kind, odds in pair_odds.items()
    ),
    f"{sv.ref('stress-pairs')} has every pair.",
)
sv.table(
    {
        header: column
        for kind, odds in pair_odds.items()
        for header, column in {KINDS[kind]: odds, f"{KINDS[kind]}, adjusted p": odds["p_adjusted"]}.items()
    },
    "Odds changes for one standard step of each product. The p-values in the text are the larger of a Wald test's and "
    "a likelihood-ratio test's.",
    name="stress-pairs",
)

# %% [markdown] tags=["demo"]
# The demo plants no product. Whatever these tests find is chance, or the length and depth that this model omits.

# %% [markdown]
# ## Did the fit converge?
#
# The authors use scikit-learn's L-BFGS, which stops once the gradient of the *mean* loss is small. A model with few
# battles adds little to that mean, so its rating may still be on its way. We solve the three main models again with
# those settings. Where the [scorecard](11_scorecard.ipynb) finds a difference from the paper, this is the first
# suspect.


# %%
def main_fit(rows, model, method=study.method):
    wanted = () if model == "raw" else [*study.available(features, model), *RULES[method].controls]
    fit = sv.fit(rows, wanted, method, cap=model != "raw" and study.pick(cap, model))
    fit.require_estimate()
    return fit


converged = sv.each(["formatting", "joint"], lambda model: main_fit(battles, model))
converged = {"raw": sv.fit(next(iter(converged.values())).battles), **converged}
stopped = {model: stopped_early(fit) for model, fit in converged.items()}

# %% tags=["hide-input"]
rows, moved = {}, {}
for model, fit in converged.items():
    early = stopped[model]
    gained = fit.ranks - early.ranks
    moved[model] = pd.DataFrame({"converged_rank": fit.ranks, "rank_when_stopped_early": early.ranks})[gained != 0]
    rows[model] = {
        "ranks_that_move": len(moved[model]),
        "largest_move": gained.abs().max(),
        "rating_gap": (early.ratings - fit.ratings).abs().max(),
        "odds_gap": (early.odds - fit.odds).abs().max(),
        "log-likelihood lost": max(fit.log_likelihood - early.log_likelihood, 0),
    }
    study.record(f"convergence.{model}", early.odds)
    study.record(f"convergence.{model}.ranks_moved", len(moved[model]))
    study.record(f"convergence.{model}.largest_rank_move", gained.abs().max(), "ranks")
stops, moved = pd.DataFrame(rows).T.rename_axis("fit"), pd.concat(moved, names=["fit"])
sv.answer(
    f"The stopping rule decides some ranks: {words.count(len(moved.index.unique('model')), 'model')} would stand "
    f"elsewhere in at least one fit, by up to {words.count(stops['largest_move'].max(), 'place')}."
    if len(moved)
    else "Near enough: no rank moves.",
    f"In this run, stopping early shifts a rating by up to {stops['rating_gap'].max():.1f} points, and an odds change "
    f"by up to {stops['odds_gap'].max():.2f} percentage points ({sv.ref('stress-stops')}).",
)
sv.table(
    stops,
    "scikit-learn's default stop against the converged fit. Each gap is the largest, in points.",
    name="stress-stops",
    labels=words.capital,
)

# %% [markdown]
# ## Does the method matter?
#
# The `paper` method follows the authors' code. The `corrected` method counts markup as it is rendered, treats the two
# sides alike, keeps ties and rare models, and allows for repeated voters and prompts. The more ties there are,
# the more it pulls the odds towards zero by counting them. The [manual](../book/manual/methods.md) lists every
# difference. Measuring text is the slow step, so we read the source a second time only if it is small.

# %%
METHODS = ("paper", "corrected")
size = sources.text_bytes(source)  # of the files, in bytes
small = study.settings.demo_battles <= 4000 if source == "demo" else size is not None and size <= 200_000_000
tables = {method: study.read(method=method) if small else battles for method in METHODS}


def under_both(tables):
    models = ["raw", "formatting", "joint"]
    return sv.each(models, lambda model: {method: main_fit(rows, model, method) for method, rows in tables.items()})


both = under_both(tables)


# %% tags=["hide-input"]
def verdict(odds, row):
    if row not in odds.index:
        return "left out"
    sign = "positive" if odds.at[row, "odds_pct"] > 0 else "negative"
    return sign if odds.at[row, "significant"] else "not significant"


def report_methods(prefix, name, both, opening, show=sv.answer):
    found = {
        x: {model: fits[x].summary(n_bootstrap if model != "raw" else None, "fdr_bh") for model, fits in both.items()}
        for x in METHODS
    }
    for model, fits in both.items():
        ratings = pd.DataFrame({method: fit.ratings for method, fit in fits.items()}).dropna()
        study.record(f"{prefix}.{model}.spearman", ratings.rank().corr().iloc[0, 1], "correlation")
        study.record(f"{prefix}.{model}", {method: found[method][model] for method in fits})
        study.record(f"{prefix}.{model}.{{}}.battles", {method: len(fit.sample) for method, fit in fits.items()})

    odds = {x: pd.concat(found[x], names=["fit"]) for x in METHODS}
    headline = "feature != 'position' and (fit == 'formatting' or feature in ['bold', 'length', 'ttr', 'mattr'])"
    odds = {method: rows.query(headline) for method, rows in odds.items()}
    rows = odds["paper"].index.union(odds["corrected"].index, sort=False)
    verdicts = {row: [verdict(odds[method], row) for method in METHODS] for row in rows}
    changed = [
        f"{words.terms([x])} in the {fit} fit ({a}, then {b})" for (fit, x), (a, b) in verdicts.items() if a != b
    ]
    model = "formatting" if "formatting" in both else next(iter(both))
    moves = sv.compare(*both[model].values())["rank_change"].abs()
    show(
        f"The verdict changes for {words.out_of(len(changed), len(rows), 'headline association')}."
        if len(rows)
        else f"The rank changes for {words.out_of((moves > 0).sum(), len(moves), 'model')}.",
        f"From the authors' method to the corrected one: {words.listing(changed)}." if changed else "",
        opening,
        f"Of the {words.count(len(moves), 'model')} that both methods rate in the {model} fit,",
        f"{(moves > 0).sum()} would change rank, by at most {words.count(moves.max(), 'place')}."
        if moves.any()
        else "none changes rank.",
        f"{sv.ref(name)} sets the two side by side." if len(rows) else "",
    )
    if len(rows):
        sizes = [f"{len(a.sample):,} and {len(b.sample):,} in the {x} fit" for x, (a, b) in pairs_of(both)]
        caption = f"Odds changes for one standard step, with each method's 95% intervals. Battles: {'; '.join(sizes)}."
        shown = {}
        for method, title in {"paper": "Authors' method", "corrected": "Corrected method"}.items():
            shown |= {
                title: odds[method],
                f"{title}, verdict": pd.Series([verdict(odds[method], x) for x in rows], rows),
            }
        sv.table(shown, f"{caption} Verdicts allow for the number of tests.", name=name, labels=sv.label)


def pairs_of(both):
    return ((model, fits.values()) for model, fits in both.items() if model != "raw")


measured_twice = all(Provenance.of(rows).measured_with == method for method, rows in tables.items())
report_methods(
    "stress.method",
    "stress-methods",
    both,
    "In this run each method measures the answers in its own way."
    if measured_twice
    else "In this run both methods are given the same measures, so only the fits differ.",
)

# %% [markdown] tags=["demo"]
# To let the measures differ too, we read a smaller demo under both methods.

# %% tags=["demo"]
sv.need(study.is_demo and not small, "This second comparison is for a demo too large to measure twice.")
small_demo = under_both({method: study.read(method=method, demo_battles=4000) for method in METHODS})

# %% tags=["demo", "hide-input"]
remark = "With 4,000 battles the intervals are wider. The simulated voters follow the `paper` measures."
report_methods("stress.method.small_demo", "stress-methods-small", small_demo, remark, sv.say)

# %% [markdown]
# ## Does the recipe matter?
#
# Each leaderboard adjusts for style in its own way. Instead of choosing, we cross four contrasts with twelve sets of
# features and two rules for ties, and add the recipes of four other leaderboards. The result is a *specification
# curve* ([Simonsohn et al. 2020](../book/references.md#simonsohn2020)). All these fits share their votes, so
# agreement shows that a result survives our choices, and is no further evidence that it is true.

# %% tags=["hide-input"]
RECIPE_NAMES = {"lmarena": "LMArena", "comparia": "Compar:IA", "arena_hard": "Arena-Hard", "alpaca_eval": "AlpacaEval"}
DECISIONS = ["Contrast", "Markup", "Length", "Language", "Ties"]


def described(choice, fit):
    """What was in fact fitted, which may be less than what was asked for. The fit itself is too large to keep."""
    fit.require_estimate()
    spec, fitted = fit.specification, set(fit.coefficients.index)
    markup, language = fitted - {"length", "position", *sv.LANGUAGE}, fitted & set(sv.LANGUAGE)
    return {
        "Contrast": ("capped" if spec.cap else "raw") if spec.contrast == "difference" else spec.contrast,
        "Markup": "none"
        if not markup
        else "headers, lists, bold"
        if markup <= {"headers", "lists", "bold"}
        else "all counts",
        "Length": "fitted" if "length" in fitted else "omitted",
        "Language": "none" if not language else "MATTR only" if language == {"mattr"} else "all measures",
        "Ties": "half a win" if (fit.sample.score == 0.5).any() else "dropped",
        "recipe": choice if choice in RECIPES else None,
        "terms": tuple(fit.coefficients.index),
        "battles": len(fit.sample),
        "share": fit.sample.share,
        "odds": fit.summary(),
        "ratings": fit.ratings,
    }


# %%
markups = [["headers", "lists", "bold"], study.available(features, "formatting", required=False)]
lengths = [[], ["length"]]
languages = [[], ["mattr"], sv.LANGUAGE]
feature_sets = [
    study.available([*markup, *length, *language], required=False)
    for language, length, markup in product(languages, lengths, markups)
]
contrasts = [("difference", False), ("difference", True), ("relative", False), ("log", False)]  # and whether capped
counts_ties = RULES[study.method].ties
tie_rules = [counts_ties, not counts_ties] if (battles["winner"] == "tie").any() else [False]


def fit_choice(choice):
    if choice in RECIPES:
        return fit_recipe(battles, choice, study.available(RECIPES[choice].features))
    wanted, (contrast, capped), ties = choice
    return sv.fit(battles, [*wanted, *study.controls], cap=capped, contrast=contrast, ties=ties)


choices = [*product(dict.fromkeys(filter(None, feature_sets)), contrasts, tie_rules), *RECIPES]
curve = pd.DataFrame(sv.each(choices, lambda choice: described(choice, fit_choice(choice))).values())

# %% tags=["hide-input"]
# Choices that this data cannot tell apart give one fit, which counts once.
curve = curve.drop_duplicates([*DECISIONS, "recipe", "terms", "battles"], ignore_index=True)
recipes = curve["recipe"].dropna()
study.record("stress.curve.fits", len(curve))
sv.say(
    f"This run's data allows {words.count(len(curve) - len(recipes), 'distinct fit')} of our own"
    + (f", and the recipes of {words.listing(recipes.map(RECIPE_NAMES))}" if len(recipes) else "")
    + "."
)
for feature in ("bold", "mattr"):
    name = words.term(feature)
    found = pd.DataFrame({row: odds.loc[feature] for row, odds in curve["odds"].items() if feature in odds.index}).T
    if found.empty:
        sv.say(f"There is no curve for {name}, because no fit can estimate it.")
        continue
    found = found.astype(float)
    values, marked = found["odds_pct"], recipes.filter(found.index)
    study.record(f"stress.curve.{feature}", values.agg(["min", "median", "max"]))
    study.record(f"stress.curve.{feature}", found.loc[marked.index].set_axis(marked))

    above, below = (found["low"] > 0).sum(), (found["high"] < 0).sum()
    grid = curve.loc[found.index.difference(marked.index), DECISIONS]
    sway = pd.Series(
        {x: np.ptp(values.groupby(grid[x]).median()) for x in DECISIONS if grid[x].nunique() > 1}, dtype=float
    )
    sv.answer(
        f"{words.capital(name)} is significantly positive in {words.out_of(above, len(found), 'fit')}, and "
        f"significantly negative in {words.of_them(below, len(found))}.",
        "The estimate runs from "
        f"{words.odds(values.min())} to {words.odds(values.max())}, with a median of {words.odds(values.median())} "
        f"({sv.ref(f'stress-curve-{feature}')}).",
        "Only the recipes fit it: it differs too seldom for our own rules." if grid.empty else "",
        f"No fit with {name} keeps half of the votes." if curve.loc[found.index, "share"].max() < MIN_SHARE else "",
        *(
            f"The choice that matters most is {x.lower()}: it moves the median by {gap:.1f} points."
            for x, gap in sway.nlargest(1).items()
        ),
    )
    varied = curve.loc[found.index, DECISIONS]
    sv.figure(
        charts.specification_curve(
            found.assign(value=values, mark=marked.map(RECIPE_NAMES)),
            varied.loc[:, varied.nunique() > 1],
            "Change in the odds of winning, % per standard step",
        ),
        f"The estimate for {name} in each fit, with its 95% sandwich interval, above the choices that make it. Each "
        "contrast has its own step, and a fit with language measures has fewer battles.",
        f"Estimates for {name} in rising order, above a grid that marks the choices behind each.",
        name=f"stress-curve-{feature}",
    )

# %% tags=["hide-input"]
wide_enough = curve["share"] >= min(MIN_SHARE, curve["share"].max())
ranks = pd.DataFrame(dict(curve.loc[wide_enough, "ratings"])).dropna().round(6).rank(ascending=False, method="min")
sv.need(len(ranks) > 1, "The fits have fewer than two rated models in common, so their ranks cannot be compared.")
ranges = pd.DataFrame(
    {"rank": ranks.quantile(0.5, axis=1, interpolation="lower"), "low": ranks.min(axis=1), "high": ranks.max(axis=1)}
).sort_values(["rank", "low", "high"])
study.record("stress.curve.rank", ranges.astype(int))

spans, leaders = ranges["high"] - ranges["low"], ranges.index[ranges["low"] == 1]
widest = spans.idxmax()
sv.answer(
    f"The median gap between a model's best and worst rank is {words.count(spans.quantile(0.5, 'lower'), 'place')}.",
    f"That is among the {len(ranges)} models that every fit rates. The widest range is from "
    f"{ranges.at[widest, 'low']:.0f} to {ranges.at[widest, 'high']:.0f}.",
)

# %% tags=["not-demo", "hide-input"]
sv.say(
    f"First place {'always goes to' if len(leaders) == 1 else 'is held, in one fit or another, by'} "
    f"{words.names(leaders)}. These ranges ({sv.ref('stress-ranks')}) come from the analyst's choices, and those of "
    "the [leaderboard](12_leaderboard.ipynb) from chance.",
    f"We skip {words.count((~wide_enough).sum(), 'fit')} with under half of the votes."
    if not wide_enough.all()
    else "",
)
sv.figure(
    charts.estimates(ranges.head(20), "Rank", reference=None),
    f"The median rank of each leading model over {words.count(ranks.shape[1], 'fit')}, with its best and its worst. "
    f"{sv.ref('stress-rank-ranges')} has every model, and each recipe's ranks.",
    "For each leading model, a dot at its median rank and a line from its best rank to its worst.",
    name="stress-ranks",
)
sv.table(
    {"Best": ranges["low"], "Worst": ranges["high"]}
    | {RECIPE_NAMES[recipe]: ranks[row] for row, recipe in recipes.filter(ranks.columns).items()},
    "Ranks over the fits and under each recipe, counted among the models that every fit rates.",
    name="stress-rank-ranges",
)

# %% [markdown]
# ## Does style predict unseen votes?
#
# The paper scores its models on the votes that they were fitted to, where another feature can only raise the
# likelihood. We score them on votes held back. Ratings, caps and steps are learnt from the training part alone. Each
# model adds a group of features to the one before, unless that would cost half of the votes. Where many voters or
# prompts repeat, the folds keep one of the two whole, under either method.

# %%
from sklearn.model_selection import GroupKFold


def fit_training(rows, wanted):
    return sv.fit(rows, wanted, cap=study.pick(cap, "prediction"), rules={"finds_clusters": True})


nested, fullest = {"ratings": study.controls}, None
for step, group in {"formatting": features, "length": "length", "language": "language"}.items():
    added = study.available(group, "formatting", required=False)
    wider = (*list(nested.values())[-1], *added)
    if added and share_known(battles, wider) >= MIN_SHARE:
        fit = fit_training(battles, wider)
        if fit.coefficients.index.isin(added).any():
            nested[step], fullest = wider, fit
sv.need(fullest, "This needs a measure of style that has an estimate, and that half of the votes have.")


def scores_on(splits):
    rows = fullest.battles
    return prediction.score(prediction.held_out_chances(rows, nested, splits, fit_training), rows, fullest.units)


folds = GroupKFold(min(5, fullest.units.max() + 1), shuffle=True, random_state=seed % 2**32)
held_out = scores_on(folds.split(fullest.units, groups=fullest.units))


# %% tags=["hide-input"]
def report_scores(scheme, scores, unseen):
    table, gain = scores.table.rename_axis("model"), scores.gains.iloc[-1]
    prefix, name = f"stress.prediction.{scheme}", f"stress-prediction-{scheme}"
    study.record(prefix, {"battles": scores.scored, "gain": scores.gains, "log_loss": table["log_loss"].rename("nats")})
    study.record(prefix, {x: table[x] for x in ("accuracy", "calibration_error")}, "proportion")

    effect = "helps" if gain["low"] > 0 else "makes it harder" if gain["high"] < 0 else "does not detectably help"
    before, after = table.iloc[0], table.iloc[-1]
    sv.answer(
        f"Style {effect} to predict {unseen} votes.",
        f"In this run, adding {words.listing(scores.gains.index)} to the "
        f"ratings takes the log-loss from {before['log_loss']:.4f} to {after['log_loss']:.4f}, where a coin scores "
        f"{np.log(2):.4f}, and the accuracy from {words.share(before['accuracy'])} to {words.share(after['accuracy'])} "
        f"({sv.ref(name)}).",
        f"We skip {words.count(scores.unscored, 'test battle')} with a model that the training votes do not rate."
        if scores.unscored
        else "",
    )
    sv.table(
        {
            "Log-loss": table["log_loss"].rename("nats"),
            "Saved by style": scores.gains,
            "Accuracy": 100 * table["accuracy"].rename("percent"),
            "Calibration error": 100 * table["calibration_error"].rename("percent"),
        },
        f"Scores on {words.count(scores.scored, f'{unseen} battle')}; each model adds to the one above. The saving "
        f"over ratings alone has a paired 95% interval over the same units as the folds, which takes the fits "
        "as given. Accuracy counts decisive battles. Calibration error is the mean gap between the predicted and the "
        "observed share of wins, over tenths of the predictions.",
        name=name,
        labels=lambda step: "Ratings alone" if step == "ratings" else f"With {step}",
    )


report_scores("folds", held_out, "held-out")
sv.say(
    *(
        f"The same few {few} occur across the folds, so this says nothing about new {few}."
        for few in fullest.clusters.too_few
        if few not in fullest.clusters.groupings
    ),
    f"A forecast of 70% should come true seven times in ten. {sv.ref('stress-calibration')} shows how near these come.",
)
sv.figure(
    charts.lines(
        100 * held_out.calibration.set_axis(["x", "y"], axis=1),
        "Predicted chance that A wins, %",
        "Observed share, %",
        diagonal=True,
    ),
    "Calibration of the fullest model, by tenths of its held-out predictions. A curve flatter than the diagonal is "
    "overconfident.",
    "Observed against predicted shares of wins, beside the diagonal of perfect calibration.",
    name="stress-calibration",
)

# %% [markdown]
# Random folds let a fit learn from the future. An arena has only its past, while models and tastes move on. So we also
# cut the votes into six periods, and predict each from all those before it.

# %%
later = scores_on(prediction.later_periods(study.column("timestamp")[fullest.battles.index], periods=6))

# %% tags=["hide-input"]
report_scores("forward", later, "later")

# %% [markdown]
# Prediction is not cause: style can foretell a vote because it goes with a better answer. The
# [next page](14_known_truth.ipynb) takes up that question.

# %% [markdown]
# ## Try it
#
# Another seed deals new folds and, on the demo, simulates a new arena. An answer that changes with it was luck. Set
# `seed = 1` in this notebook's first cell, or run:
#
# ```console
# stylevote build --source demo --only stress --out _build/try -p seed 1
# ```
