# ---
# jupyter:
#   kernelspec:
#     display_name: Python (stylevote)
#     language: python
#     name: stylevote
# ---

# %% [markdown]
# # 2 Data
#
# The paper's votes come from [Compar:IA](../book/references.md#comparia2026), an arena run by the French state. A
# visitor talks with two unnamed models for as many turns as they like, may vote at any turn, and learns the names
# afterwards. The arena usually draws the pair at random, but visitors can also choose it.

# %% tags=["parameters"]
source = "demo"  # or "paper", "vicuna80", a file, a folder, an hf:// address
features = {"formatting": "formatting", "joint": "formatting,length,language"}

# %% tags=["hide-input"]
import pandas as pd

import stylevote as sv
from stylevote import paper
from stylevote.model.sample import RARE_MODEL, TIE, missing
from stylevote.report import charts, words

study = sv.Study(globals())
battles = study.battles

# %% [markdown] tags=["paper"]
# ## What the paper found

# %% tags=["paper", "hide-input"]
sv.say(
    f"The paper reports {paper('data.turn_rows')} turn rows in Compar:IA's release of July 2026, which give "
    f"{paper('data.battles')} decisive battles in French. Setting rare models aside leaves "
    f"{paper('formatting.battles')} battles among {paper('formatting.models')} models. All the language measures exist "
    f"for {paper('data.all_language_pct')} of the battles, and the joint model uses {paper('joint.battles')} "
    f"({sv.ref('paper-flow')})."
)
sv.say(
    f"The vote came after several turns in {paper('data.multi_turn')} battles, and the conversation went on after the "
    f"vote in {paper('data.continued_after_vote')}. "
    "The number in which a model reasoned and then left its last "
    f"answer blank is {paper('data.blank_with_reasoning')}. Had the authors discarded every answer that holds a "
    "reasoning tag, they would have "
    f"lost {paper('data.think_rule.gained')} of their battles and kept {paper('data.think_rule.lost')} others."
)
steps = {
    "data.turn_rows": "Turn rows in the release",
    "data.battles": "Decisive French battles",
    "data.dropped.rare_models": "Formatting sample, less: a rare model",
    "formatting.battles": "Formatting sample",
    "data.joint_dropped.readability": "Joint sample, less: no readability score",
    "data.joint_dropped.ttr": "Joint sample, less: no TTR",
    "data.joint_dropped.mattr": "Joint sample, less: no MATTR",
    "data.joint_dropped.rare_models": "Joint sample, less: a model that is then rare",
    "joint.battles": "Joint sample",
    "joint.models": "Models in each sample",
}
flow = sv.published(rows="step").loc[list(steps)]
sv.table({"Number": flow}, "The paper's two samples.", name="paper-flow", labels=steps, whose=words.PUBLISHED)

# %% [markdown]
# ## What is in the table?
#
# Whatever the source, `sv.load` turns it into one table with a row for each battle: two models, a winner, and the
# measures of each side's answers. The table holds no text. Here it reads two votes of our own, held as they would
# come from the Hugging Face Hub:

# %%
from datasets import Dataset

example = {
    "model_a": ["heron", "finch"],
    "model_b": ["finch", "heron"],
    "response_a": ["**Yes**, twice a **day**.", "Perhaps."],
    "response_b": ["Yes.", "It **depends**."],
    "winner": ["model_a", "tie"],
}
sv.load(Dataset.from_dict(example)).filter(regex="model|winner|bold")

# %% tags=["hide-input"]
votes, provenance = study.votes, study.provenance
ties = int((battles["winner"] == "tie").sum())
exposure = battles.filter(["model_a", "model_b"]).stack().value_counts()
study.record("data", {"battles": len(votes), "ties": ties})

fate = "count as half a win for each side" if len(votes) == len(battles) else "are dropped before any fit"
units = {"voter": "voter", "prompt_id": "distinct prompt"}
groups = [words.count(battles[column].nunique(), unit) for column, unit in units.items() if study.has(column)]
modes = battles.get("mode", pd.Series()).value_counts(normalize=True).head(6)
shares = [f"{sv.escape(mode)} ({words.share(share)})" for mode, share in modes.items()]
sv.answer(
    f"This run has {words.count(len(battles), 'battle')}"
    + (f" among {words.count(len(exposure), 'model')}." if len(exposure) else ", and no names of models."),
    f"Ties make up {words.share(ties / len(battles))} and {fate}." if ties else "There are no ties.",
    f"The median model took part in {words.count(exposure.median(), 'battle')}, the rarest in "
    f"{words.number(exposure.min())} and the busiest in {words.number(exposure.max())}."
    if len(exposure)
    else "",
    f"The votes involve {words.listing(groups)}." if groups else "",
    f"Length is counted in {provenance.length_unit}." if provenance.length_unit else "",
    f"Syllables are counted with `text_language` set to `{provenance.text_language}`."
    if provenance.measured_with == "corrected"
    else "",
    f"Pairs were chosen in the modes {words.listing(shares)}." if len(shares) > 1 else "",
)
sv.note("About this input", list(provenance.notes))

# %% [markdown]
# ## What are the conversations about?

# %% tags=["hide-input"]
topics = 100 * study.column("topic").value_counts(normalize=True).head(20)
sv.answer(
    f"The commonest topic is {sv.escape(topics.index[0])}.",
    f"It has {words.percent(topics.iloc[0])} of the battles that have a topic ({sv.ref('data-topics')}).",
)
sv.figure(
    charts.bars(pd.DataFrame({"label": topics.index, "value": topics.to_numpy()}), "Share of battles, %"),
    "The commonest topics.",
    f"Bars of each topic's share of the battles. {topics.index[0]} is the largest.",
    name="data-topics",
)

# %% [markdown]
# ## From rows to samples
#
# A fit uses the battles that have all of its features on both sides. The language measures need a few dozen words, so
# the *joint* model, which includes them, loses the short answers. Every fit keeps the count of what it left out.

# %%
samples = sv.each(
    ["formatting", "joint"],
    lambda model: sv.fit(battles, study.available(features, model)).sample,
)

# %% tags=["hide-input"]
rows = [("Rows read", None, provenance.rows)]


def remove(dropped, left):
    for reason, count in dropped.items():
        left -= count
        rows.append((f"less: {reason}", count, left))


remove(provenance.dropped | ({TIE: ties} if len(votes) < len(battles) else {}), provenance.rows)
for model, sample in samples.items():
    rows.append((f"The {model} sample starts from", None, len(votes)))
    remove({reason: count for reason, count in sample.dropped.items() if reason != TIE}, len(votes))

sv.say(
    f"In this run, {words.count(provenance.rows, 'row')} give {words.count(len(votes), 'battle')} that a fit can use.",
    *(
        f"The {model} sample keeps {words.share(sample.share)} of them"
        + (f", among {len(sample.models):,} models." if study.has("model_a") else ".")
        for model, sample in samples.items()
    ),
    f"{sv.ref('data-flow')} accounts for every row.",
)
sv.table(
    pd.DataFrame(rows, columns=["stage", "removed", "left"]).astype({"removed": "Int64"}),
    "From the rows of the input to each sample, in the order that the rules apply.",
    name="data-flow",
)
for model, sample in samples.items():
    for reason, models in pd.Series(sample.set_aside, dtype="str").pipe(lambda found: found.groupby(found)):
        sv.say(f"Set aside from the {model} sample ({reason}): {words.names(models.index)}.")

counted_as = {
    "formatting": {"dropped.rare_models": [RARE_MODEL]},
    "joint": {
        "joint_dropped.readability": [missing("rel"), missing("cli"), missing("fkg")],
        "joint_dropped.ttr": [missing("ttr")],
        "joint_dropped.mattr": [missing("mattr")],
        "joint_dropped.rare_models": [RARE_MODEL],
    },
}
for model, sample in samples.items():
    for name, reasons in counted_as[model].items():
        study.record(f"data.{name}", sum(sample.dropped.get(reason, 0) for reason in reasons))

language = [f"{name}_{side}" for name in sv.LANGUAGE for side in "ab"]
for name, needed in {"readability_side_a_pct": ["rel_a"], "all_language_pct": language}.items():
    if set(needed) <= set(votes):
        study.record(f"data.{name}", 100 * votes[needed].notna().all(axis=1).mean(), "percent")

# %% [markdown]
# ## What had the voter seen?
#
# Compar:IA's release has a row for each turn, and every row repeats the whole conversation, even what was said after
# the vote. Measuring all of it would explain a vote by text that did not yet exist. So we keep a conversation's last
# decisive vote, cut both sides at that turn, and add up the token counts only that far.

# %% tags=["hide-input"]
counts = {"multi_turn": int((study.column("turns")[votes.index] >= 2).sum())}
if study.has("post_vote_turns"):
    counts["continued_after_vote"] = int((votes["post_vote_turns"] > 0).sum())
study.record("data", counts)

events = {"multi_turn": "the vote came after two turns or more", "continued_after_vote": "the talk went on after it"}
parts = [f"{events[name]} in {count:,} battles ({words.share(count / len(votes))})" for name, count in counts.items()]
sv.answer(f"{words.capital(', and '.join(parts))}.")

# %% [markdown]
# ## Hidden reasoning
#
# Some models think aloud between `<think>` tags, or in a field of their own, and voters do not read that as the
# answer. We never measure the field, and we remove each complete span. Reasoning that carries no tag cannot be
# recognised, and stays.

# %% tags=["hide-input"]
sv.need("blank_with_reasoning" in provenance.audit, "The audit needs turn rows, and this input has none.")
study.record("data", {"turn_rows": provenance.rows, "blank_with_reasoning": provenance.audit["blank_with_reasoning"]})
audit = {name: words.number(count) if count else "none" for name, count in provenance.audit.items()}
sv.say(
    "In this run, among the conversations with a vote, we find a complete span of reasoning in "
    f"{audit['think_paired']}, a tag that is never closed in {audit['think_unclosed']}, and one that was never opened "
    f"in {audit['think_unopened']}. In {audit['blank_with_reasoning']}, a model reasoned and then left its last answer "
    "blank."
)

# %% [markdown]
# Compar:IA's release has two further limits. Token counts can include hidden reasoning, and some older
# votes were derived from a like or a dislike of one answer, not from a choice between two. Both come from a reading
# of the platform's code, and neither is confirmed on the data.

# %% [markdown]
# ## Try it
#
# Ask for more battles of each model, and watch models leave the samples. Add `min_battles = 500` to this notebook's
# first cell, or run:
#
# ```console
# stylevote build --source demo --only data --out _build/try -p min_battles 500
# ```
