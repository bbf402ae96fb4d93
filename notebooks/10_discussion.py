# ---
# jupyter:
#   kernelspec:
#     display_name: Python (stylevote)
#     language: python
#     name: stylevote
# ---

# %% [markdown]
# # 5 Discussion and conclusion
#
# Suppose that well-formatted answers win. Perhaps voters are taken in by the look, and adjusting corrects their
# mistake. Or perhaps a tidy answer is a better answer, and adjusting robs good models of credit that they earned. Can
# the votes tell us which story is true?

# %% tags=["parameters"]
source = "demo"  # or "paper", "vicuna80", a file, a folder, an hf:// address
features = "headers,lists,bold,code_blocks,emoji"
n_bootstrap = 1000
cap = {"formatting": False, "joint": True, "tier": {"paper": False, "corrected": True}}
seed = 0

# %% tags=["hide-input"]
import numpy as np
import pandas as pd

import stylevote as sv
from stylevote import paper
from stylevote.analyses.habits import habits, markup, tiers
from stylevote.report import charts, sentences, words

study = sv.Study(globals())
battles = study.battles

# %% [markdown] tags=["paper"]
# ## What the paper found

# %% tags=["paper", "hide-input"]
sv.say(
    f"The paper reports that a model's use of markup rises with its rating (r = {paper('habits.pearson.raw')} raw, and "
    f"{paper('habits.pearson.controlled')} adjusted), and nearly determines what it loses by adjustment "
    f"(r = {paper('habits.pearson.change')}). Bold's estimate is {paper('tier.bottom.bold')} among the weakest third "
    f"of the models and {paper('tier.top.bold')} among the strongest ({sv.ref('paper-tiers')}). Adjusting reverses the "
    f"order of the two models in {paper('flips.battles')} battles ({paper('flips.pct')}). The winner has more markup "
    f"in {paper('flips.winner_formats_more_pct')} of those, and the loser in {paper('flips.loser_formats_more_pct')}. "
    "The authors conclude that none of this separates bias from quality."
)
sv.table(
    {sv.label(name): sv.published(f"tier.{{}}.{name}", "tier") for name in ("battles", "headers", "lists", "bold")},
    "The paper's odds changes within each tier.",
    name="paper-tiers",
    labels=words.capital,
    whose=words.PUBLISHED,
)

# %% [markdown]
# ## Can three descriptive tests tell bias from quality?
#
# Call a model's *habit* its mean number of headers, list items and bold spans in an answer. Two of the paper's tests
# use it. Test 1 asks whether the habit rises with the rating, as it could under either story. Test 3 asks whether it
# predicts a model's change under adjustment, which shows only that the adjustment does what it says.

# %%
controlled = sv.fit(battles, study.terms(features), cap=study.pick(cap, "formatting"))
controlled.require_estimate()
raw = sv.fit(controlled.battles)

# %%
habit = habits(controlled)
ratings = pd.DataFrame({"raw": raw.ratings, "controlled": controlled.ratings})
ratings["change"] = ratings["controlled"] - ratings["raw"]
pearson, spearman = ratings.corrwith(habit), ratings.rank().corrwith(habit.rank())

# %% tags=["hide-input"]
study.record("habits", {"pearson": pearson, "spearman": spearman}, "correlation")
r = pearson.map(words.correlation)
sv.answer(
    f"No. A model's habit of markup correlates with its raw rating at r = {r['raw']}, as either story allows.",
    f"In this run, that is {words.correlation(spearman['raw'])} in ranks, and {r['controlled']} once adjusted. "
    f"{sv.ref('habits')} plots the habit against the change between the two, where the correlation is {r['change']}.",
)
points = pd.DataFrame({"x": habit, "y": ratings["change"]}).sort_values("y", key=abs, ascending=False)
sv.figure(
    charts.scatter(
        points.assign(label=points.index.to_series()[: 0 if study.is_demo else 4]),
        "Headers, list items and bold spans per answer",
        "Change in rating, points",
    ),
    "Each model's formatting habit, and what formatting control does to its rating.",
    f"A point for each model: its habit against its change in rating. They correlate at {r['change']}.",
    name="habits",
)

# %% [markdown]
# Test 2 cuts the raw ranking into three tiers, and asks whether formatting counts for more among the weak models,
# where there may be little else to choose by. But the tiers come from the same votes, so this is a description too.

# %%
by_tier = controlled.battles.assign(tier=tiers(raw))
tier_odds = sv.fit_within(
    by_tier, "tier", study.terms(features), cap=study.pick(cap, "tier"), min_stratum=0, min_battles=0
).summary()

# %% tags=["hide-input"]
study.record("tier", tier_odds)
study.record("tier.{}.battles", tier_odds["battles"].groupby(level="tier").first())
sv.say(*sentences.spread(tier_odds), f"{sv.ref('tier-odds')} has every estimate.")
sv.table(
    sv.by_feature(tier_odds),
    "Odds changes for one standard step within each tier. A star marks an interval that excludes zero, with no "
    f"correction for the number of tests. {words.basis(tier_odds)}",
    name="tier-odds",
    labels=words.capital,
)
sv.cautions(tier_odds)

# %% [markdown]
# ## How often does adjusting change the favourite?
#
# Sometimes the raw and the adjusted ratings disagree on which of a battle's two models is the stronger.

# %%
decisive = controlled.battles.query("winner != 'tie'")
raw_order, adjusted_order = (
    np.sign(decisive["model_a"].map(fit.ranks) - decisive["model_b"].map(fit.ranks)) for fit in (raw, controlled)
)
flipped = decisive[raw_order != adjusted_order]
sv.need(len(flipped), "No two models that met change order under formatting control, so no battle flips.")
winners_lead = (markup(flipped, "a") - markup(flipped, "b")) * np.where(flipped["winner"] == "model_a", 1, -1)

# %% tags=["hide-input"]
shares = {
    "pct": 100 * len(flipped) / len(decisive),
    "winner_formats_more_pct": 100 * (winners_lead > 0).mean(),
    "loser_formats_more_pct": 100 * (winners_lead < 0).mean(),
}
study.record("flips.battles", len(flipped))
study.record("flips", shares, "percent")
flips, wins, loses = map(words.percent, shares.values())
sv.answer(
    f"In {words.count(len(flipped), 'battle')}, or {flips} of the decisive ones.",
    "In this run, the answer "
    f"with more headers, list items and bold wins {wins} of them and loses {loses}. In any others, the two answers "
    "have the same count.",
)

# %% [markdown]
# None of this chooses between the stories. In [known truth](14_known_truth.ipynb) we build a world for each and run
# the same tests in both.
#
# ## Limitations
#
# - **Nothing was randomised.** A refusal is short and plain, and so is many a wrong answer, and we measure neither
#   refusing nor being wrong. So no estimate here predicts what editing an answer would do.
# - **The measures are rough.** MATTR rises with jargon as well as with eloquence. Two of the readability formulas
#   were made for English. Tasks are guessed from keywords, and fluency is not measured at all.
# - **Features overlap.** Length, bold, lists and TTR move together, so the division of credit among them depends on
#   the model.
# - **Voters are not independent, nor a sample of anyone.** Compar:IA's release does not say which votes come from the
#   same person, and its visitors chose to come.
# - **Benchmarks cover few models,** and one name can hide different settings of a model.
#
# ## The paper's four recommendations
#
# 1. **Show both rankings.** Where a model stands far apart in the two, its place depends on how style is treated. Our
#    [leaderboard](12_leaderboard.ipynb) shows both.
# 2. **Be open about the price of adjusting.** A thorough answer is a long one, so controlling for length can cost a
#    model the credit for being thorough. Readers of a leaderboard should be told.
# 3. **Randomise.** Let a coin decide whether an answer keeps its markup. We [plan such a trial](15_experiment.ipynb).
# 4. **Expect developers to respond.** If they train for the leaderboard, whatever style it rewards may spread.
#
# ## The signalling hypothesis
#
# In teaching materials, headings and emphasis guide attention and help people to learn ([Schneider et al.
# 2018](../book/references.md#schneider2018)). The authors suggest that markdown is such a signal, and that a signal
# matters most when the reader has little else to go on. That would explain why they find bold weaker in longer
# conversations, and no clear change in MATTR, which is met only by reading.
#
# They are careful to call it a hypothesis. The research is about learning, not choosing; it did not find that signals
# help novices more; and the number of turns is no measure of attention. But it makes a prediction that can fail: in
# an experiment, removing markup should cost more votes after one turn than after several.
#
# ## Conclusion

# %%
joint = sv.fit(battles, study.terms("joint"), cap=study.pick(cap, "joint"))
odds = joint.summary(n_bootstrap, adjust="fdr_bh")

# %% tags=["hide-input"]
sv.say(
    f"**This run** has every measure for {words.share(joint.sample.share)} of its",
    "simulated votes." if study.provenance.simulated else "votes.",
    sentences.verdicts(odds),
    sentences.large_moves(sv.fit(joint.battles).ranks - joint.ranks) if study.has("model_a") else "",
)

# %% [markdown]
# **The paper** finds that presentation goes with winning, that bold and variety of words are its steadiest correlates,
# and that adjusting for style moves many models without being shown to rank them better.
#
# A raw ranking says what voters chose. An adjusted one says what they chose between answers that were alike in the
# measured features. Neither is quality itself, and a reader is best served by both.
#
# ## Data and ethics
#
# Compar:IA publishes its conversations under the Licence Ouverte 2.0 and CC BY 4.0, behind terms that each user must
# accept. The authors publish their code and tables, which hold no text, under the Licence Ouverte 2.0. The paper's
# votes are the work of Compar:IA's visitors.
#
# Prompts can hold personal details. So stylevote measures the text and discards it: no prompt, answer or voter's
# identifier reaches its tables, its cache or this book. A model's fall under adjustment is no evidence that its
# makers gamed an arena. The works cited are listed under [references](../book/references.md).

# %% [markdown]
# ## Try it
#
# Do the correlations owe anything to models with few votes? Add `min_battles = 500` to this notebook's first cell, or
# run:
#
# ```console
# stylevote build --source demo --only discussion --out _build/try -p min_battles 500
# ```
