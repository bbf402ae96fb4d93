# ---
# jupyter:
#   kernelspec:
#     display_name: Python (stylevote)
#     language: python
#     name: stylevote
# ---

# %% [markdown]
# # Do model judges share the taste?
#
# Many leaderboards ask a model to vote in the place of people. Such judges have been found to favour long answers, one
# side, and themselves ([Zheng et al. 2023](../book/references.md#zheng2023)). In the three sets of
# [the last page](16_elsewhere.ipynb), people and model judges compared the same answers, so we can measure the gap.
#
# **These are real votes, whatever the rest of the book is built on. Those of the judges are model-labelled.** The
# judges are the models of 2023, each with its study's own prompt, and say nothing about later ones.

# %% tags=["parameters"]
source = "demo"  # not used here
judged_features = "formatting,length"

# %% tags=["hide-input"]
import pandas as pd

import stylevote as sv
from stylevote.provenance import Provenance
from stylevote.report import charts, words

study = sv.Study(globals(), reads_votes=False)

# %% [markdown]
# ## One fit for each judge
#
# `sv.effects` fits each judge's votes apart, with strengths of its own and a term for the side, and all on one scale.
# Each judge's difference from the people is *paired*: its interval allows for their having seen the same prompts. The
# command `stylevote effects vicuna80 -p by judge` prints the same.

# %%
sets = {name: sv.load(name) for name in ("llmfao", "vicuna80", "pandalm")}
effects = {name: sv.effects(battles, judged_features, by="judge") for name, battles in sets.items()}

# %% tags=["hide-input"]
origins = {name: Provenance.of(battles) for name, battles in sets.items()}
WHOSE = f"Judges' votes are model-labelled. {words.credits(origins.values())}"
table = pd.concat({name: found.table for name, found in effects.items()}, names=["set"]).reset_index("set")
table["judge"] = table["group"].replace("human", "People") + ", " + table["set"].map(origins).map(words.source)
table["significant"] = table["p"] < 0.05
study.record("judges", table.set_index(["set", "group", "feature"])[["odds_pct", "low", "high", "significant"]])
sv.note("About these sets", [note for origin in origins.values() for note in origin.notes])


def estimates(feature, prefix=""):
    """By judge. With the prefix "difference_", each model judge's odds ratio against the people's."""
    columns = [f"{prefix}pct" if prefix else "odds_pct", f"{prefix}low", f"{prefix}high"]
    rows = table[table["feature"] == feature].set_index("judge")
    sv.need(len(rows), f"No judge has an estimate for `{feature}`.")
    return rows[columns].set_axis(["odds_pct", "low", "high"], axis=1).dropna()


def above_and_below(rows):
    return rows.index[rows["low"] > 0], rows.index[rows["high"] < 0]


def with_values(judges, rows):
    return "; ".join(f"{sv.escape(judge)}: {sv.estimate(rows, judge)}" for judge in judges)


def draw(rows, name, caption, xlabel="Change in the odds of winning, %"):
    alt = f"An estimate and its interval for each judge. The highest is for {rows['odds_pct'].idxmax()}."
    sv.figure(charts.estimates(rows, xlabel), f"{caption}, with 95% intervals.", alt, name=name, whose=WHOSE)


# %% [markdown]
# ## Do they like length more than people do?

# %% tags=["hide-input"]
gaps = estimates("length", "difference_")
more, less = above_and_below(gaps)
sv.answer(
    f"Some do: {words.out_of(len(more), len(gaps), 'judge')} favour length significantly more than the people in "
    f"their set, and {len(less) or 'none'} significantly less."
    if len(more)
    else "No judge favours length significantly more than the people in its set.",
    f"{sv.ref('judges-length')} has each voter's own estimate, and {sv.ref('judges-table')} the differences. An "
    "interval",
    "here is for one comparison, with no correction for their number.",
)
draw(estimates("length"), "judges-length", "One standard step more length")
shares = pd.concat({name: found.groups for name, found in effects.items()}).set_axis(table["judge"].unique())
sv.table(
    {
        "Length": estimates("length"),
        "Against people": gaps,
        "Longer answer wins": shares["longer_wins_pct"].rename("percent"),
        "Votes": shares["battles"],
    },
    "The change in the odds for one standard step more length, and the percentage by which that odds ratio exceeds "
    "the people's. The longer answer's share is of the decisive votes, with no adjustment.",
    name="judges-table",
    whose=WHOSE,
)

# %% [markdown]
# ## Do they like markup more?

# %% tags=["hide-input"]
markup = [name for name in sv.FORMATTING if name in set(table["feature"])]
sv.need(markup, "No kind of markup has an estimate.")
gaps = pd.concat({name: estimates(name, "difference_") for name in markup}, names=["feature"])
more, less = above_and_below(gaps)
sv.answer(
    "A judge favours a kind of markup significantly more than people do in "
    f"{words.out_of(len(more), len(gaps), 'comparison')}, "
    f"and less in {len(less) or 'none'}.",
    f"Chance alone would single out about {words.number(0.05 * len(gaps), 1)} of them in all "
    f"({sv.ref('judges-markup')}).",
    "These answers have little markup, so this is a weak test.",
)
own = pd.concat({name: estimates(name) for name in markup}, names=["feature"])
sv.table(
    {"Odds change": own, "Against people": gaps},
    "The change in the odds for one standard step more markup, and its excess over the people's.",
    name="judges-markup",
    labels=lambda name: words.label(name) if name in markup else name,
    whose=WHOSE,
)

# %% [markdown]
# ## Do they favour a side?

# %% tags=["hide-input"]
sides = estimates("position")
by_models, by_people = sides[~sides.index.str.startswith("People")], sides[sides.index.str.startswith("People")]
first, second = above_and_below(by_models)
strongest = by_models["odds_pct"].idxmax()
sv.answer(
    f"{words.capital(words.out_of(len(first), len(by_models), 'judge'))} significantly favour the first answer, and "
    f"{len(second) or 'none'} the second.",
    f"Being first changes the odds most for {with_values([strongest], sides)}. Compare "
    f"{with_values(by_people.index, sides)} ({sv.ref('judges-side')}).",
    "PandaLM does not say in which order its answers were shown.",
)
draw(sides, "judges-side", "Being the first answer")

# %% [markdown]
# ## Do they favour themselves?
#
# Six of the judges are also contestants. A judge may rate itself highly because it is good, because it likes its own
# length, or because it widens every gap between good and bad. So we take the ratings that it gives the other models,
# adjusted for style, and draw a line through them against the people's. Self-preference is its height above that line.

# %% tags=["hide-input"]
vanity = estimates("self_preference")
vain, _ = above_and_below(vanity)
sv.answer(
    f"{words.capital(words.out_of(len(vain), len(vanity), 'judge'))} that can be tested "
    f"{'favour' if len(vain) > 1 else 'favours'} {'themselves' if len(vain) > 1 else 'itself'} significantly.",
    f"That is {with_values(vain, vanity)}." if len(vain) else "",
    f"{sv.ref('judges-self')} shows them all.",
    *(words.message(note) for found in effects.values() for note in found.notes if "self-preference" in note),
)
draw(vanity, "judges-self", "Having been written by the judge")

# %% [markdown]
# A judge that differs from people is not thereby wrong: they have tastes too. But a ranking by that judge is then a
# ranking of something else. The manual shows how to [audit a judge of your own](../book/manual/audit-a-judge.md).
#
# ## Try it
#
# Do the gaps in length survive a control for vocabulary? Set `judged_features = "formatting,length,mattr"` in this
# notebook's first cell, or run:
#
# ```console
# stylevote build --only judges --out _build/try -p judged_features formatting,length,mattr
# ```
