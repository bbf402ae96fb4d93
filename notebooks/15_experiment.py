# ---
# jupyter:
#   kernelspec:
#     display_name: Python (stylevote)
#     language: python
#     name: stylevote
# ---

# %% [markdown]
# # An experiment
#
# Everything so far is association: answers with more markup differ in other ways too. The paper's third recommendation
# is to randomise. This page plans that experiment, and rehearses it on simulated voters. **It has not been run on
# people.**

# %% tags=["parameters"]
source = "demo"  # or "paper", "vicuna80", a file, a folder, an hf:// address
effect = 10.0  # the change in odds, in percent, that the experiment must detect
seed = 0

# %% tags=["hide-input"]
import numpy as np
import pandas as pd
from scipy.special import expit, ndtri
from statsmodels.stats.power import normal_power, normal_sample_size_one_tail

import stylevote as sv
from stylevote import paper
from stylevote.report import charts, words

study = sv.Study(globals())
battles = study.battles

# %% [markdown]
# ## The design
#
# Showing the same words twice would give the game away. So we use ordinary battles. Just before two answers are shown,
# a coin picks one of them, and its headings, bullets and bold are stripped. The other is left alone. The coin does not
# know which model is the better, so the stripped side must win half of the time unless markup *causes* votes. Count the
# vote cast on that turn, take one from each person so that they are independent, and fix their number in advance.
#
# There are two questions. Does markup win votes? And does its pull fade in longer conversations, as the paper's
# signalling hypothesis predicts? For the second we want as many votes on later turns as on first ones. Later turns are
# scarce, so the trial takes all of those that it can, and only a few of the first.
#
# The analysis needs no ratings and no controls. With $m$ votes for the answer that kept its markup and $p$ for the
# stripped one, the log-odds are $\ln(m/p)$, with a standard error of $\sqrt{1/m + 1/p}$. We compute them at each depth
# and take the difference. This is the effect of all of an answer's markup, averaged over battles, and not that of one
# standard step. An answer with none to strip dilutes it.


# %%
def analyse(counts):
    """Each log-odds and its standard error. `counts` is by depth, then by vote: marked up, plain or tie."""

    def log_odds(votes):
        marked, plain = votes[..., 0], votes[..., 1]
        return np.log(marked / plain), np.sqrt(1 / marked + 1 / plain)

    single, multi = log_odds(counts[..., 0, :]), log_odds(counts[..., 1, :])
    depth = multi[0] - single[0], np.hypot(single[1], multi[1])
    return {"effect": log_odds(counts.sum(axis=-2)), "single": single, "multi": multi, "depth": depth}


# %% [markdown]
# ## How many votes?
#
# We take the share of ties from this run's data, and the fading from the paper's bold. The share of later turns says
# how much of the arena's traffic must pass before there are enough of them.

# %%
theirs = sv.published()["value"]
ties = (battles["winner"] == "tie").mean()
sv.need(ties < 1, "Every vote here is a tie, so no number of such votes could show an effect.")
own_depth = (battles.get("turns", pd.Series()).dropna() >= 2).mean()
deep = own_depth if 0 < own_depth < 1 else theirs["data.multi_turn"] / theirs["data.battles"]
fading = np.log1p(theirs["depth.formatting.multi.bold"] / 100) / np.log1p(theirs["depth.formatting.single.bold"] / 100)


def designs_for(effect):
    """For each question, the chance of each depth and vote. Half of the votes are at each depth."""
    found = {}
    for question, kept in {"effect": 1, "depth": fading}.items():
        wins = expit(np.log1p(effect / 100) * np.array([1, kept]))
        found[question] = np.column_stack([(1 - ties) * wins, (1 - ties) * (1 - wins), [ties, ties]]) / 2
    return found


def sizes_for(effect):
    return {question: abs(np.divide(*analyse(design)[question])) for question, design in designs_for(effect).items()}


def votes_for(effect):
    return {x: int(np.ceil(normal_sample_size_one_tail(size, 0.8, 0.025))) for x, size in sizes_for(effect).items()}


designs, sizes = designs_for(effect), sizes_for(effect)
sv.need(min(sizes.values()) > 3e-6, "So small an `effect` would need about a trillion votes or more.")
votes = votes_for(effect)
plans = pd.DataFrame({size: votes_for(size) for size in sorted({5, 10, 20, 30, effect})}).T

# %% [markdown]
# Those sizes come from a normal approximation, so we also run each experiment 20,000 times on simulated voters. An
# empty cell counts as half a vote, so that every log-odds is finite.


# %%
def simulate(question, trials, seed):
    drawn = np.random.default_rng(seed).multinomial(votes[question], designs[question].ravel(), trials)
    return drawn.reshape(trials, 2, 3)


power = {}
for question in votes:
    value, error = analyse(simulate(question, 20_000, seed).clip(min=0.5))[question]
    power[question] = 100 * np.mean(np.abs(value) > ndtri(0.975) * error)

# %% tags=["hide-input"]
QUESTIONS = {"effect": "Does markup win votes?", "depth": "Does that fade with depth?"}
study.record("experiment.{}.simulated_power", power, "percent")
study.record("experiment.{}.votes", votes)

sv.answer(
    f"For a {effect:g}% change in the odds: {words.count(votes['effect'], 'vote')} to detect it, and "
    f"{words.number(votes['depth'])} to detect its fading.",
    "That is to succeed 80% of the time, with a two-sided test at the 5% level. The second figure supposes that the "
    f"effect keeps {fading:.0%} of its log-odds after several turns, as bold does in the paper "
    f"({paper('depth.formatting.single.bold')}, then {paper('depth.formatting.multi.bold')}). "
    f"{sv.ref('experiment-sizes')} has other sizes of effect, and {sv.ref('experiment-power')} other numbers of votes.",
)
sv.table(
    {
        QUESTIONS["effect"]: plans["effect"].rename_axis("change in the odds"),
        QUESTIONS["depth"]: plans["depth"],
        "Arena votes meanwhile": np.ceil(plans["depth"] / 2 / min(deep, 1 - deep)),
    },
    "The votes that each question needs, and those that the arena must collect to supply the second.",
    name="experiment-sizes",
    labels=lambda size: f"{size:g}%",
    whose="A plan, not a result",
)
sv.say(
    f"The plan expects {words.share(deep)} of the arena's votes to come after several turns,",
    "as in this run's data." if deep == own_depth else "as in the paper, because this run's data cannot say.",
    f"It allows for the data's {words.share(ties)} of ties."
    if ties
    else "The data holds no ties, so the counts are of decisive votes: the ties come on top.",
    f"The simulated experiments found the effect in {words.percent(power['effect'])} of the runs, and the fading in "
    f"{words.percent(power['depth'])}.",
    "With so few votes the approximation is rough: trust these two figures over the curves."
    if any(abs(found - 80) > 3 for found in power.values())
    else "",
)
curves = []
for question, title in QUESTIONS.items():
    x = np.unique(np.ceil(votes[question] * np.geomspace(1 / 20, 4, 60)))
    curves.append(pd.DataFrame({"x": x, "y": 100 * normal_power(sizes[question], x, 0.05), "series": title}))
sv.figure(
    charts.lines(pd.concat(curves), "Votes in the experiment", "Chance of detecting it, %", reference=80, logx=True),
    f"Planned power for a {effect:g}% change in the odds. The line marks 80%.",
    f"Two rising curves. One reaches 80% at {votes['effect']:,} votes, and the one for depth at {votes['depth']:,}.",
    name="experiment-power",
    whose="A plan, not a result",
)

# %% [markdown]
# ## What would the result look like?

# %%
(counts,) = simulate("depth", 1, [seed, 1])
found, planted = (
    pd.DataFrame(analyse(table), ["value", "error"], dtype=float).T.drop("effect")
    for table in (counts.clip(min=0.5), designs["depth"])
)
value, margin = found["value"], ndtri(0.975) * found["error"]
trial = 100 * np.expm1(pd.DataFrame({"odds_pct": value, "low": value - margin, "high": value + margin}))

# %% tags=["hide-input"]
study.record("experiment.trial", trial)
if trial.at["depth", "high"] < 0:
    verdict = "One simulated trial detects the fading"
elif trial.at["depth", "low"] > 0:
    verdict = "By bad luck, this trial finds a growth"
else:
    verdict = "The fading was planted, but this trial misses it, as one such trial in five is expected to"
sv.answer(
    f"{verdict}.",
    f"In one simulated trial of {words.count(counts.sum(), 'vote')}, markup changes the odds by "
    f"{sv.estimate(trial, 'single')} after one turn and by {sv.estimate(trial, 'multi')} after several. The "
    f"second odds differ from the first by {sv.estimate(trial, 'depth')} ({sv.ref('experiment-trial')}).",
)
cast = pd.DataFrame(counts, pd.Index(["single", "multi"], name="votes"))
sv.table(
    {
        "For the marked-up side": cast[0],
        "For the stripped side": cast[1],
        "Odds change": trial,
        "Planted": 100 * np.expm1(planted["value"]).rename("odds_pct"),
    },
    "The decisive votes of one trial, and the change in odds with its 95% interval.",
    name="experiment-trial",
    labels={"single": "After one turn", "multi": "After several turns", "depth": "Several against one"},
    whose="A simulated trial",
)

# %% [markdown]
# Two questions would stay open. The coin chooses the markup but voters choose the depth, so a fading effect could
# reflect who stays for a second turn. And a vote caused by markup may still be a good vote. The trial can show that
# markup is more than a [sign of quality](14_known_truth.ipynb). To tell bias from real help, it must also measure
# something beyond the vote, such as what the reader understood.

# %% [markdown]
# ## Try it
#
# For modest effects, half the size takes nearly four times the votes. Set `effect = 5` in this notebook's first cell,
# or run:
#
# ```console
# stylevote build --source demo --only experiment --out _build/try -p effect 5
# ```
