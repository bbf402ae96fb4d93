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
# Show a voter one answer twice: once with its headings, bullets and bold, and once stripped of them. Toss a coin for
# the sides. The words and the model are the same, so a preference that outlasts chance is caused by the markup. Take
# one vote from each person, so that the votes are independent, and fix their number in advance.
#
# There are two questions. Does markup win votes? And does its pull fade in longer conversations, as the paper's
# signalling hypothesis predicts? The effect here is that of all the markup against none, not of one standard step.
#
# The analysis needs no ratings and no controls. With $m$ votes for the marked-up version and $p$ for the plain one, the
# log-odds are $\ln(m/p)$, with a standard error of $\sqrt{1/m + 1/p}$. We compute them at each depth and take the
# difference.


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
# We take the share of ties and of longer conversations from this run's data, and the fading from the paper's bold.

# %%
theirs = sv.published()["value"]
ties = (battles["winner"] == "tie").mean()
sv.need(ties < 1, "Every vote here is a tie, so no number of such votes could show an effect.")
own_depth = (battles.get("turns", pd.Series()).dropna() >= 2).mean()
deep = own_depth if 0 < own_depth < 1 else theirs["data.multi_turn"] / theirs["data.battles"]
fading = np.log1p(theirs["depth.formatting.multi.bold"] / 100) / np.log1p(theirs["depth.formatting.single.bold"] / 100)


def chances(kept):
    """Of each depth and vote, if this share of the log-odds is kept after several turns."""
    wins = expit(np.log1p(effect / 100) * np.array([1, kept]))
    return np.column_stack([(1 - ties) * wins, (1 - ties) * (1 - wins), [ties, ties]]) * [[1 - deep], [deep]]


designs = {"effect": chances(kept=1), "depth": chances(kept=fading)}
sizes = {question: abs(np.divide(*analyse(design)[question])) for question, design in designs.items()}
sv.need(
    min(sizes.values()) > 3e-6, "With so small an `effect`, the experiment would need about a trillion votes or more."
)
votes = {question: int(np.ceil(normal_sample_size_one_tail(size, 0.8, 0.025))) for question, size in sizes.items()}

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

sv.say(
    f"Suppose that markup raises the odds of being preferred by {effect:g}%. To detect that 80% of the time, with a "
    f"two-sided test at the 5% level, takes **{words.count(votes['effect'], 'vote')}**. Now suppose that the effect "
    f"has this size after one turn, and keeps {fading:.0%} of its log-odds after several, as bold does in the paper "
    f"({paper('depth.formatting.single.bold')}, then {paper('depth.formatting.multi.bold')}). To detect the fading "
    f"takes **{words.count(votes['depth'], 'vote')}** ({sv.ref('experiment-power')})."
)
sv.say(
    f"The plan expects {words.share(deep)} of the votes to come after several turns,",
    "as in this run's data." if deep == own_depth else "as in the paper, because this run's data cannot say.",
    f"It allows for the data's {words.share(ties)} of ties. Two versions of one answer may well draw more."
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
    verdict = "This trial detects the fading"
elif trial.at["depth", "low"] > 0:
    verdict = "By bad luck, this trial finds a growth"
else:
    verdict = "The fading was planted, but this trial misses it, as one such trial in five is expected to"
sv.say(
    f"In one simulated trial of {words.count(counts.sum(), 'vote')}, markup changes the odds by "
    f"{sv.estimate(trial, 'single')} after one turn and by {sv.estimate(trial, 'multi')} after several. {verdict}: the "
    f"second odds differ from the first by {sv.estimate(trial, 'depth')} ({sv.ref('experiment-trial')})."
)
cast = pd.DataFrame(counts, pd.Index(["single", "multi"], name="votes"))
sv.table(
    {
        "For markup": cast[0],
        "For plain": cast[1],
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
