# ---
# jupyter:
#   kernelspec:
#     display_name: Python (stylevote)
#     language: python
#     name: stylevote
# ---

# %% [markdown]
# # Known truth
#
# Real votes cannot say which ranking is nearer the truth, because nobody knows the true one. So here we invent the
# models and the voters, and keep the answer in a drawer.
#
# **Every arena on this page is simulated**, whatever the rest of the book is built on. Each average comes with its own
# simulation error, as [Morris et al. (2019)](../book/references.md#morris2019) advise.

# %% tags=["parameters"]
source = "demo"  # not used here
n_arenas = 60  # simulated arenas behind each average
seed = 0

# %% tags=["hide-input"]
from itertools import product

import numpy as np
import pandas as pd
from scipy.special import expit, stdtrit
from scipy.stats import rankdata

import stylevote as sv
from stylevote import paper
from stylevote.analyses.habits import habits, tiers
from stylevote.analyses.simulation import World, coverage
from stylevote.report import charts, words

study = sv.Study(globals(), reads_votes=False)
SIMULATED = "Simulated arenas"

# %% [markdown]
# ## Can the votes tell bias from quality?
#
# Our models differ in strength and in their habit of formatting, and the stronger ones tend to format more: the
# two correlate at 0.3. Formatted answers win more often. The worlds differ only in why.
#
# - **Bias.** Markup sways the voter and adds nothing to the answer.
# - **Carrier.** Markup makes the answer better, and the voter is right to reward it.
# - **Sign.** The voter ignores markup and rewards the care behind an answer, which also leaves markup as its trace.
# - **Mixture.** Half bias, half sign.
#
# A model's true rank is that of its quality: whatever wins it votes, less the bias. In each world we run the three
# descriptive tests of [the discussion](10_discussion.ipynb), which the authors themselves say cannot settle the matter.


# %%
def both_fits(truth):
    adjusted = sv.fit(truth.battles, sv.FORMATTING, cap=False)
    return {"raw": sv.fit(adjusted.battles), "adjusted": adjusted}


def rank_error(truth, fit, quality):
    """The mean distance from the true rank, if this share of the style effects is quality."""
    strength, style = (part[fit.ratings.index].to_numpy() for part in (truth.strengths, truth.style))
    merit = strength + np.multiply.outer(quality, style)
    return np.abs(rankdata(-merit, axis=-1) - fit.ranks.to_numpy()).mean(axis=-1)


# The share of the style effects that is hidden care, and the share that belongs to true quality.
worlds = {"bias": (0, 0), "carrier": (0, 1), "sign": (1, 1), "mixture": (0.5, 0.5)}
found = {}
for world, (sign, quality) in worlds.items():
    truth = World(models=80, battles=80_000, sign=sign).simulate(seed)
    fits = both_fits(truth)
    raw, adjusted = fits["raw"].ratings, fits["adjusted"].ratings
    ratings = pd.DataFrame({"raw": raw, "controlled": adjusted, "change": adjusted - raw})
    by_tier = sv.fit_within(fits["raw"].battles.assign(tier=tiers(fits["raw"])), "tier", sv.FORMATTING)
    found[world] = {
        "habits": ratings.corrwith(habits(fits["adjusted"])).rename("correlation"),
        "tier": pd.Series({tier: fit.odds["bold"] for tier, fit in by_tier.items()}, name="odds_pct"),
        "rank_error": pd.Series(
            {name: rank_error(truth, fit, quality) for name, fit in fits.items()}, name="mean_ranks"
        ),
    }

# %% tags=["hide-input"]
study.record("truth", found)

ROWS = {
    "habits.raw": "Test 1: r of habit and raw rating",
    "habits.controlled": "Test 1: r of habit and adjusted rating",
    "tier.bottom": "Test 2: bold in the bottom tier",
    "tier.top": "Test 2: bold in the top tier",
    "habits.change": "Test 3: r of habit and rating change",
    "rank_error.raw": "Places from the true rank, raw",
    "rank_error.adjusted": "Places from the true rank, adjusted",
}
shown = {
    world.title(): pd.concat(
        part.add_prefix(f"{name}.").to_frame("value").assign(unit=part.name) for name, part in parts.items()
    )
    .loc[list(ROWS)]
    .rename_axis("measure")
    for world, parts in found.items()
}
theirs = pd.concat(
    [
        sv.published("habits.pearson").add_prefix("habits.", axis=0),
        sv.published("tier.{}.bold").add_prefix("tier.", axis=0),
    ]
)
tests, bold, errors = (pd.DataFrame({world: found[world][part] for world in worlds}).T for part in found["bias"])
helped = errors["adjusted"] < errors["raw"]
sv.answer(
    "No: worlds of bias and of quality give the same results in the paper's three tests.",
    f"Across these worlds, no correlation differs by more than {(tests.max() - tests.min()).max():.2f}, "
    f"and no tier's estimate by more than {(bold.max() - bold.min()).max():.1f} points ({sv.ref('truth-worlds')}). "
    "Bias and carrier agree to the last digit, as they must: their votes are the same votes, so no test on votes could "
    "part them. What differs is the worth of the ranking. Adjusting moves it toward the truth in "
    f"{words.out_of(helped.sum(), len(helped), 'world')}: {words.listing(helped.index[helped])}.",
)
sv.table(
    shown | {"Paper": theirs},
    "The three tests on one simulated arena of 80 models and 80,000 battles in each world, and the mean distance "
    "between a model's rank and its true rank. The simulated voters act alike in every tier. The paper's column alone "
    "is real, and has no known truth.",
    name="truth-worlds",
    labels=ROWS,
    whose=f"{SIMULATED}. {words.PAPERS_PART}",
)

# %% [markdown]
# ## When does adjusting help?
#
# A real arena probably lies somewhere between. Let a growing share of formatting's effect be quality that it carries.
# The votes stay the same all the way, and so do both rankings. Only the truth moves. The answer also depends on how
# far strong models are the ones that format, so we try three values of that correlation.

# %%
percents, links = np.arange(0, 101, 10), (0.0, 0.3, 0.6)
errors = {(link, name): [] for link in links for name in ("raw", "adjusted")}
for link, arena in product(links, range(n_arenas)):
    truth = World(models=30, battles=10_000, link=link).simulate((seed, arena))
    for name, fit in both_fits(truth).items():
        errors[link, name].append(rank_error(truth, fit, percents / 100))
errors = {case: pd.DataFrame(rows, columns=percents) for case, rows in errors.items()}

# %% tags=["hide-input"]
means = {}
for case, table in errors.items():
    mean, margin = table.mean(), stdtrit(n_arenas - 1, 0.975) * table.sem()
    means[case] = pd.DataFrame({"mean_ranks": mean, "low": mean - margin, "high": mean + margin})


def crossing(link):
    harm = (errors[link, "adjusted"] - errors[link, "raw"]).mean().to_numpy()
    after = np.argmax(harm > 0)
    return np.interp(0, harm[after - 1 : after + 1], percents[after - 1 : after + 1]) if after else np.nan


crossings = pd.Series({link: crossing(link) for link in links})
helps = 100 * (errors[0.3, "adjusted"] < errors[0.3, "raw"]).mean().rename("percent")
study.record("truth.mixtures", {name: means[0.3, name] for name in ("raw", "adjusted")} | {"helps": helps})
study.record("truth.mixtures.break_even", crossings[0.3], "percent")
study.record("truth.mixtures.break_even_by_link", crossings.rename(str), "percent")

found = [f"{share:.0f}% for r = {link:g}" for link, share in crossings.dropna().items()]
sv.answer(
    f"When less than {crossings.min():.0f}% to {crossings.max():.0f}% of formatting's effect is quality, depending on "
    "how far strong models format more."
    if found
    else "The two rankings' errors do not cross in this run.",
    f"The curves cross at {words.listing(found)} ({sv.ref('truth-mixtures')}). To the left the adjusted ranking is the "
    "better one, and to the right the raw."
    if found
    else f"{sv.ref('truth-mixtures')} shows them.",
)
curves = pd.concat(
    x.assign(x=x.index, y=x["mean_ranks"], series=f"{name.title()} ranking", panel=f"r = {link:g}")
    for (link, name), x in means.items()
)
sv.figure(
    charts.lines(curves, "Share of formatting's effect that is quality, %", "Mean places from the true rank"),
    f"The error of each ranking, for three correlations r between strength and habit. Means of {n_arenas:,} arenas of "
    "30 models and 10,000 battles, with 95% bands for the simulation's error. Lower is better.",
    "The error of the raw and of the adjusted ranking, from pure bias to pure quality.",
    name="truth-mixtures",
    whose=SIMULATED,
)

# %% [markdown]
# The exact figures belong to these simulated arenas. The lesson is general: the choice between the two rankings rests
# on a share that votes do not reveal. That is the reason to publish both, and to run
# [an experiment](15_experiment.ipynb).
#
# ## Can a depth effect be mere arithmetic?
#
# The paper finds that bold counts for less after several turns. Here are two kinds of voter who never change. One adds
# up all the markup in a conversation. The other judges the markup in a typical turn. As in the paper, one battle in
# nine has several turns; we give those two turns and a geometric number more, three on average. Each model keeps its
# manner from turn to turn. We then run the paper's depth model, and the [stress test](13_stress_tests.ipynb) of it.

# %%
truth, random = World(models=40, battles=137_000).simulate(seed), np.random.default_rng([seed, 1])
one_turn = truth.battles
turns = np.where(random.random(len(one_turn)) < 1 / 9, 1 + random.geometric(0.5, len(one_turn)), 1)
counts = [f"{name}_{side}" for name in sv.FORMATTING for side in "ab"]
talks = one_turn.assign(turns=turns, several=turns > 1, **one_turn[counts].mul(turns, axis=0))

ability = np.subtract(*(truth.strengths[talks[side]].to_numpy() for side in ("model_a", "model_b")))
markup = sum(effect * (talks[f"{name}_a"] - talks[f"{name}_b"]) for name, effect in truth.effects.items())
depth_fits = {}
for voters, appeal in {"total": markup, "per_turn": markup / turns}.items():
    voted = talks.assign(winner=np.where(random.random(len(talks)) < expit(ability + appeal), "model_a", "model_b"))
    for scale, contrast in {"total": "difference", "per_turn": "per_turn"}.items():
        depth_fits[voters, scale] = sv.fit(voted, sv.FORMATTING, cap=False, contrast=contrast, slopes_by="several")

# %% tags=["hide-input"]
slopes = pd.concat({case: fit.slopes().xs("bold", level="feature") for case, fit in depth_fits.items()})
slopes = slopes.rename_axis(["voters", "scale", "several"])
deltas = pd.concat({case: fit.slope_differences().loc[[(True, "bold")]] for case, fit in depth_fits.items()})
deltas = deltas.droplevel([2, 3]).rename_axis(["voters", "scale"])
likelihood = pd.Series({case: fit.log_likelihood for case, fit in depth_fits.items()}).rename_axis(deltas.index.names)
lost = (likelihood.groupby(level="voters").transform("max") - likelihood).rename("log_likelihood")
study.record("truth.depth", deltas)

fades = deltas.at[("per_turn", "total"), "high"] < 0
right = sum(lost[voters, voters] == 0 for voters in ("total", "per_turn"))
one, several = (sv.estimate(slopes, ("per_turn", "total", group), interval=False) for group in (False, True))
sv.answer(
    "Yes: voters who judge a typical turn seem to tire of bold, although they never change."
    if fades
    else "Not detectably, in this run.",
    f"On the paper's scale of totals, their estimate goes from {one} to {several} ({sv.ref('truth-depth')}). The paper "
    f"reports {paper('depth.formatting.single.bold')} and {paper('depth.formatting.multi.bold')}. That does not show "
    "that its voters are of this kind. But their votes could tell: the likelihood picks the voters' true scale for "
    f"{words.out_of(right, 2, 'kind')} of voter.",
)
sv.table(
    {
        "One turn": slopes.xs(False, level="several")["odds_pct"],
        "Several turns": slopes.xs(True, level="several")["odds_pct"],
        "δ": deltas,
        "Log-likelihood lost": lost,
    },
    "Bold's odds change at each depth, for each kind of voter and each scale of the fit. The likelihood is counted "
    "from that of the better scale. On a voter's own scale the true δ is zero, and any other value is chance.",
    name="truth-depth",
    labels={"total": "Total", "per_turn": "Per turn"},
    whose=SIMULATED,
)

# %% [markdown]
# ## Do our own intervals keep their word?
#
# A 95% interval should hold the truth 95 times in 100, and here we can count. We do so with independent votes, and
# again with 150 returning voters, each with lasting tastes in models and in style. The rank sets of
# [the leaderboard](12_leaderboard.ipynb) promise more: to hold every model's true rank at once. They are cautious by
# construction, so for them 95% is a floor.


# %%
def hits_in(arena):
    alone, returning = (World(20, 4000, ties=0.2, voters=voters).simulate((seed, arena)) for voters in (0, 150))
    # Uncapped, because the simulated voters do not cap: the fitted model is then the true one.
    first, second = (sv.fit(truth.battles, sv.FORMATTING, cap=False) for truth in (alone, returning))
    return {
        "independent": coverage.hits(alone, first),
        "voters_plain": coverage.hits(returning, second, cluster="none"),
        "voters_clustered": coverage.hits(returning, second),
    }


covered = coverage.pool(map(hits_in, range(n_arenas)))

# %% tags=["hide-input"]
SETTINGS = {
    "independent": "Independent votes",
    "voters_plain": "Returning voters, not clustered",
    "voters_clustered": "Returning voters, clustered",
}
TARGETS = {"coefficients": "Coefficients", "ratings": "Ratings", "rank_sets": "All ranks at once"}
study.record("coverage", covered)

rate = covered["percent"].map(words.percent)
ours = covered.drop("voters_plain", level=0)
short = [f"{TARGETS[target].lower()} ({SETTINGS[x].lower()})" for x, target in ours.index[ours["high"] < 95]]
sv.answer(
    f"Coverage is detectably below 95% for {words.listing(short)}."
    if short
    else "Yes: under the default rule, no coverage is detectably below 95%.",
    f"With independent simulated votes, the intervals hold {rate['independent', 'coefficients']} of the true "
    f"coefficients and {rate['independent', 'ratings']} of the true ratings. With returning voters, they hold "
    f"{rate['voters_plain', 'ratings']} of the ratings if each vote is taken as independent, and "
    f"{rate['voters_clustered', 'ratings']} if they are clustered on voters ({sv.ref('truth-coverage')}).",
)
sv.table(
    {header: covered.xs(target, level="target") for target, header in TARGETS.items()},
    f"The share of 95% sandwich intervals and rank sets that hold the truth, in {n_arenas:,} arenas of 20 models and "
    "4,000 battles, ties included. Brackets give the simulation's own error.",
    name="truth-coverage",
    labels=SETTINGS,
    whose=SIMULATED,
)

# %% [markdown]
# In these arenas the fitted model is the true one. That checks our arithmetic, and says nothing of whether the model
# suits real voters. The manual has [a larger study](../book/manual/performance.md) of coverage.

# %% [markdown]
# ## Try it
#
# More arenas narrow the simulation's error. Set `n_arenas = 120` in this notebook's first cell, or run:
#
# ```console
# stylevote build --source demo --only known_truth --out _build/try -p n_arenas 120
# ```
