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
# **Every arena on this page is simulated**. The data named below, on which the rest of the book is built, plays no
# part in it.

# %% tags=["parameters"]
source = "demo"  # or "paper", "vicuna80", a file, a folder, an hf:// address
n_arenas = 60  # simulated arenas behind each average
seed = 0

# %% tags=["hide-input"]
import numpy as np
import pandas as pd
from scipy.special import stdtrit

import stylevote as sv
from stylevote.analyses.habits import habits, tiers
from stylevote.analyses.simulation import World, coverage
from stylevote.report import charts, words

study = sv.Study(globals())
SIMULATED = "Simulated arenas"

# %% [markdown]
# ## Can the votes tell bias from quality?
#
# Our models differ in strength and in their habit of formatting, and the stronger ones tend to format a little more.
# Formatted answers win more often. The worlds differ only in why.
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
    merit = (truth.strengths + quality * truth.style)[fit.ratings.index]
    return (merit.rank(ascending=False) - fit.ranks).abs().mean()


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
sv.say(
    f"**No.** Across these worlds, no correlation differs by more than {(tests.max() - tests.min()).max():.2f}, "
    f"and no tier's estimate by more than {(bold.max() - bold.min()).max():.1f} points ({sv.ref('truth-worlds')}). "
    "Bias and carrier agree to the last digit, as they must: their votes are the same votes, so no test on votes could "
    "part them. What differs is the worth of the ranking. Adjusting moves it toward the truth in "
    f"{words.out_of(helped.sum(), len(helped), 'world')}: {words.listing(helped.index[helped])}."
)
sv.table(
    shown | {"Paper": theirs},
    "The three tests on one simulated arena of 80 models and 80,000 battles in each world, and the mean distance "
    "between a model's rank and its true rank. The simulated voters act alike in every tier. The paper's column alone "
    "is real, and has no known truth.",
    name="truth-worlds",
    labels=ROWS,
    whose=SIMULATED,
)

# %% [markdown]
# ## When does adjusting help?
#
# A real arena probably lies somewhere between. Let a growing share of formatting's effect be quality that it carries.
# The votes stay the same all the way, and so do both rankings. Only the truth moves.

# %%
percents = np.arange(0, 101, 10)
errors = {"raw": [], "adjusted": []}
for arena in range(n_arenas):
    truth = World(models=30, battles=10_000).simulate((seed, arena))
    for name, fit in both_fits(truth).items():
        errors[name].append([rank_error(truth, fit, percent / 100) for percent in percents])
errors = {name: pd.DataFrame(rows, columns=percents) for name, rows in errors.items()}

# %% tags=["hide-input"]
means = {}
for name, table in errors.items():
    mean, margin = table.mean(), stdtrit(n_arenas - 1, 0.975) * table.sem()
    means[name] = pd.DataFrame({"mean_ranks": mean, "low": mean - margin, "high": mean + margin})
helps = 100 * (errors["adjusted"] < errors["raw"]).mean().rename("percent")
harm = (errors["adjusted"] - errors["raw"]).mean().to_numpy()
after = np.argmax(harm > 0)
crossing = np.interp(0, harm[after - 1 : after + 1], percents[after - 1 : after + 1]) if after else np.nan
study.record("truth.mixtures", means | {"helps": helps})
study.record("truth.mixtures.break_even", crossing, "percent")


def at(percent):
    raw, adjusted = (sv.estimate(rows, percent, interval=False) for rows in means.values())
    return f"from {raw} places to {adjusted}, and helps in {helps[percent]:.0f}% of the arenas"


verdict = (
    f"The curves cross at {crossing:.0f}%: with less quality than that the adjusted ranking is the better one, and "
    "with more the raw."
    if after
    else "The two curves do not cross in this run."
)
sv.say(
    f"Where the simulated effect is all bias, adjusting takes the mean error {at(0)}. Where it is all quality, it "
    f"takes the error {at(100)} ({sv.ref('truth-mixtures')}). {verdict}"
)
curves = pd.concat(
    x.assign(x=x.index, y=x["mean_ranks"], series=f"{name.title()} ranking") for name, x in means.items()
)
sv.figure(
    charts.lines(curves, "Share of formatting's effect that is quality, %", "Mean places from the true rank"),
    f"Which ranking is nearer the truth? Means of {n_arenas:,} arenas of 30 models and 10,000 battles, with 95% bands "
    "for the simulation's error. Lower is better.",
    f"The error of the raw and of the adjusted ranking, from pure bias to pure quality. {verdict}",
    name="truth-mixtures",
    whose=SIMULATED,
)

# %% [markdown]
# The exact figures belong to these simulated arenas. The lesson is general: the choice between the two rankings rests
# on a share that votes do not reveal. That is the reason to publish both, and to run
# [an experiment](15_experiment.ipynb).
#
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
short = [f"{TARGETS[target].lower()} ({SETTINGS[x].lower()})" for x, target in covered.index[covered["high"] < 95]]
sv.say(
    f"With independent simulated votes, the intervals hold {rate['independent', 'coefficients']} of the true "
    f"coefficients and {rate['independent', 'ratings']} of the true ratings. With returning voters, they hold "
    f"{rate['voters_plain', 'ratings']} of the ratings if each vote is taken as independent, and "
    f"{rate['voters_clustered', 'ratings']} if they are clustered on voters ({sv.ref('truth-coverage')}).",
    f"Coverage is detectably below 95% for {words.listing(short)}."
    if short
    else "At this size, no coverage is detectably below 95%.",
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
