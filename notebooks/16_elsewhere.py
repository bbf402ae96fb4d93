# ---
# jupyter:
#   kernelspec:
#     display_name: Python (stylevote)
#     language: python
#     name: stylevote
# ---

# %% [markdown]
# # Does it hold elsewhere?
#
# The paper's votes come from one arena, in French. Its authors say that a true replication needs the answers and the
# votes of another population. Three public sets have both, and come with this book. All three date from 2023, when
# answers had little markdown, so they say most about length, less about vocabulary, and little about bold. We say that
# an estimate *replicates* if it is significant with the paper's sign, whatever its size.
#
# **Everything on this page is computed from real votes by people**, whatever the rest of the book is built on.
#
# - **LLMFAO:** crowd workers on 59 models and 13 prompts ([Ustalov 2023](../book/references.md#ustalov2023)).
# - **Vicuna-80:** raters on five models and 80 prompts ([Li et al. 2023](../book/references.md#li2023)).
# - **PandaLM:** three annotators on five small models ([Wang et al. 2024](../book/references.md#wang2024)). Only the
#   pairs on which they largely agreed were kept.

# %% tags=["parameters"]
source = "demo"  # not used here
elsewhere = ["llmfao", "vicuna80", "pandalm"]  # add a file, a folder or an hf:// address

# %% tags=["hide-input"]
import pandas as pd

import stylevote as sv
from stylevote import paper
from stylevote.provenance import Provenance
from stylevote.report import charts, words

study = sv.Study(globals(), reads_votes=False)

# %% [markdown]
# ## The same models, on other people's votes
#
# To be comparable with the paper's, a fit must drop ties, cap the contrasts, and count each in its own standard step.
# So an estimate answers the same question everywhere: how much do the odds change with a typical difference between
# two answers *in that set*? We fit two of the paper's models, formatting with length and the joint one. Unlike the
# paper, we allow for the side and for repeated voters and prompts
# ([Cameron et al. 2011](../book/references.md#cameron2011)), and leave out a feature that few answers have.


# %%
def human_votes(source):
    battles = sv.load(source, "corrected")
    battles = battles[~battles.get("judge", pd.Series("", battles.index)).isin(Provenance.of(battles).model_judges)]
    sv.need(len(battles) > Provenance.of(battles).model_labelled, "Its votes are model-labelled.")
    return battles


def fit_like_the_paper(battles, features):
    measured = [name for name in features if f"{name}_a" in battles and battles[f"{name}_a"].notna().any()]
    return sv.fit(battles, [*measured, "position"], cap=True, ties=False)


votes = sv.each(elsewhere, human_votes)
models = {"with_length": [*sv.FORMATTING, "length"], "full": sv.JOINT}
fits = {
    model: sv.each(votes, lambda source, features=features: fit_like_the_paper(votes[source], features), "source")
    for model, features in models.items()
}

# %% tags=["hide-input"]
origins = {source: Provenance.of(battles) for source, battles in votes.items()}
names = {source: words.source(origin) for source, origin in origins.items()}
WHOSE = words.credits(origins.values())
WITH_PAPER = f"{words.PAPERS_PART}. {WHOSE}"
odds = {model: found.summary() for model, found in fits.items()}
for model, rows in odds.items():
    study.record(f"elsewhere.{model}", rows.rename({x: origin.name for x, origin in origins.items()}, level="source"))

sizes = {
    "Votes": pd.Series({source: len(battles) for source, battles in votes.items()}).rename_axis("source"),
    "Decisive": odds["with_length"]["battles"].groupby(level="source").first(),
    "With every measure": odds["full"]["battles"].groupby(level="source").first(),
    "Clustered on": pd.Series({x: fit.clusters.counted or None for x, fit in fits["with_length"].items()}),
}
sv.say(
    f"{sv.ref('elsewhere-sizes')} shows how much smaller these sets are than the paper's {paper('joint.battles')} "
    "battles. The language measures need a few dozen words, which many of their answers lack.",
    *(f"We leave out {sv.escape(source)}. {reason}" for source, reason in votes.failed.items()),
)
sv.table(sizes, "The human votes in each set.", name="elsewhere-sizes", labels=names, whose=WHOSE)
sv.note("About these sets", [note for origin in origins.values() for note in origin.notes if "judge" not in note])


def outcome(model, feature, source):
    theirs = sv.published(f"joint.{model}").at[feature, "value"]
    if (source, feature) not in odds[model].index:
        return "no estimate"
    row = odds[model].loc[source, feature]
    if row["significant"]:
        return "replicates" if row["odds_pct"] * theirs > 0 else "opposite sign"
    return "cannot tell" if row["low"] <= theirs <= row["high"] else "smaller"


def report(model, feature):
    found = pd.Series({names[source]: outcome(model, feature, source) for source in votes})
    phrases = {
        "replicates": "it replicates in {}",
        "opposite sign": "it is significant with the opposite sign in {}",
        "smaller": "it is significantly weaker than the paper's in {}",
        "cannot tell": "{} cannot tell the paper's estimate from zero",
        "no estimate": "{} cannot test it",
    }
    parts = [text.format(words.names(found.index[found == x])) for x, text in phrases.items() if (found == x).any()]
    rows = odds[model][odds[model].index.get_level_values("feature") == feature].droplevel("feature")
    ours = [f"{sv.estimate(rows, source)} in {sv.escape(names[source])}" for source in rows.index]
    sv.answer(
        f"{words.capital('; '.join(parts))}.",
        f"The paper reports {paper(f'joint.{model}.{feature}', interval=True)} for {words.term(feature)}.",
        f"We find {words.listing(ours)}." if ours else "",
    )


def draw(model, features, caption):
    theirs = {"Compar:IA, published": sv.published(f"joint.{model}").loc[features]}
    ours = {
        names[source]: odds[model].loc[source].filter(features, axis=0).rename_axis("feature") for source in fits[model]
    }
    alt = f"The odds changes for {words.listing(map(words.term, features))} in the paper and in each set."
    sv.figure(charts.estimates(theirs | ours), caption, alt, name=f"elsewhere-{model}", whose=WITH_PAPER)


# %% [markdown]
# ## Do longer answers win?

# %% tags=["hide-input"]
report("with_length", "length")
sv.say(
    "That is with formatting in the model, and without the language measures, which take much of length's credit in",
    f"the paper ({sv.ref('elsewhere-with_length')}). Where models differ widely in skill, a short answer is often a",
    "failed one, so a larger estimate need not mean a stronger taste for length.",
)
draw(
    "with_length",
    ["length", "bold", "lists", "headers"],
    "Formatting with length, with 95% intervals. The authors give no intervals for this model.",
)

# %% [markdown]
# ## Does bold?

# %% tags=["hide-input"]
report("with_length", "bold")
for source, battles in votes.items():
    if (source, "bold") in odds["with_length"].index:
        answers = pd.concat(
            battles[f"bold_{side}"].set_axis(battles.get(f"model_{side}", battles.index)) for side in "ab"
        )
        writers = answers.index[answers > 0].value_counts(normalize=True)
        sv.say(
            f"In {sv.escape(names[source])}, {words.share((answers > 0).mean())} of the answers shown have any bold.",
            f"Of those, {words.share(writers.iloc[0])} are by {sv.escape(writers.index[0])}, so the estimate is mostly "
            "about that model's answers, and is weak evidence on the paper's."
            if writers.iloc[0] > 0.5
            else "",
        )

# %% [markdown]
# ## Does a varied vocabulary?

# %% tags=["hide-input"]
report("full", "mattr")
sv.say(f"That is in the joint model ({sv.ref('elsewhere-full')}). {sv.ref('elsewhere-all')} has every estimate.")
draw("full", ["mattr", "ttr", "length"], "The joint model's vocabulary and length, with 95% intervals.")
MODELS = {"with_length": "With length", "full": "Joint"}
theirs = pd.concat({model: sv.published(f"joint.{model}") for model in models}, names=["model"])
both = pd.concat(odds, names=["model"])
estimated = both.index.droplevel("source")
order = dict.fromkeys([*words.HEADLINE, *estimated.unique("feature")])
rows = pd.MultiIndex.from_tuples([(m, x) for m in models for x in order if (m, x) in estimated], names=estimated.names)
sv.table(
    {names[x]: both.xs(x, level="source").reindex(rows) for x in fits["with_length"]} | {"Paper": theirs},
    "Odds changes for one standard step, with 95% intervals and no correction for the number of tests.",
    name="elsewhere-all",
    labels=lambda name: MODELS.get(name, words.label(name)),
    whose=WITH_PAPER,
)

# %% [markdown]
# ## What these votes cannot test
#
# Each of the shipped votes was cast after one turn, so they say nothing about conversation depth. They have too few
# prompts to be split by topic, and two of the sets have too few models for a ranking to move ten places. And the
# voters were given the prompts, where an arena's visitors bring their own.
#
# ## Try it
#
# A recent arena is the better test of bold. With a network, add LMArena's release of 140,000 votes with
# `-p elsewhere +hf://datasets/lmarena-ai/arena-human-preference-140k`. Your own files can go there too. This keeps one
# set alone:
#
# ```console
# stylevote build --only elsewhere --out _build/try -p elsewhere vicuna80
# ```
