# ---
# jupyter:
#   kernelspec:
#     display_name: Python (stylevote)
#     language: python
#     name: stylevote
# ---

# %% [markdown]
# # 4.4 Topic and task
#
# A table suits a comparison and spoils a poem. Might the pooled estimates be the work of a few subjects, or hide
# opposite tastes?

# %% tags=["parameters"]
source = "demo"  # or "paper", "vicuna80", a file, a folder, an hf:// address
features = {"paper": "formatting", "corrected": "formatting,length"}
min_stratum = {"paper": 2500, "corrected": 300}  # battles that a topic or a task needs
min_topic_slope = 1500  # battles that a topic needs for slopes of its own beside depth
cap = {"topic": True, "depth": True, "task": {"paper": False, "corrected": True}}
n_bootstrap = {"topic": 400, "depth": 1000, "task": 400}
seed = 0

# %% tags=["hide-input"]
import stylevote as sv
from stylevote import paper
from stylevote.estimates import slugs
from stylevote.report import charts, sentences, words

study = sv.Study(globals())
battles = study.battles


def task_name(task):
    return {"list_table": "Lists and tables", "summarization": "Summaries", "math": "Mathematics"}.get(
        task, words.capital(task)
    )


def depth_chart(before, after):
    return charts.estimates({"Depth alone": before, "With topic slopes": after}, "δ: several turns minus one, log-odds")


def report(odds, unit, labels=None):
    group = odds.index.names[0]
    by_id = odds.rename(slugs(odds.index.unique(group), taken=["all"]), level=group)
    study.record(group, by_id)
    study.record(f"{group}.{{}}.battles", by_id["battles"].groupby(level=group).first())
    sv.table(
        sv.by_feature(odds) | {"Paper, bold": sv.published(f"{group}.{{}}.bold")},
        f"Odds changes for one standard step within each {group}; {unit}. A star marks an interval that excludes zero, "
        f"with no correction for the number of tests. {words.basis(odds)}"
        + (
            " *Left out* counts battles with a missing value or a model that is too rare there."
            if odds["left_out"].any()
            else ""
        ),
        name=f"{group}-odds",
        labels=labels,
    )
    sv.cautions(odds)


# %% [markdown] tags=["paper"]
# ## What the paper found

# %% tags=["paper", "hide-input"]
their_bold = sv.published("topic.{}.bold", "topic").drop("all").sort_values("value", ascending=False)
sv.say(
    f"The paper reports a positive estimate for bold in all {len(their_bold)} topics that it fits, from "
    f"{paper('topic.education.bold')} in education to {paper('topic.politics_government.bold')} in politics "
    f"({sv.ref('paper-topics')} and {sv.ref('paper-topic-odds')}). Allowing each topic its own slopes leaves bold's "
    "depth effect at "
    f"δ = {paper('depth.with_topics.delta.bold')} ({sv.ref('paper-topic-depth')}). "
    "By task, code blocks go with winning in coding "
    f"({paper('task.code.code_blocks')}) and with losing in writing ({paper('task.writing.code_blocks')}; "
    f"{sv.ref('paper-tasks')})."
)
short = {"natural": "Science and technology", "personal": "Personal development and career", "daily": "Daily life"}
topic_names = {slug: short.get(word := slug.partition("_")[0], word.title()) for slug in their_bold.index}
sv.figure(
    charts.estimates(their_bold, labels=topic_names, line=sv.published("topic.all").at["bold", "value"]),
    "The left half of the paper's Figure 3: bold within each topic. The dashed line is the estimate for all topics.",
    "Bold's published odds change in each topic. All are positive, and politics has the largest.",
    name="paper-topics",
    whose=words.PUBLISHED,
)
sv.figure(
    depth_chart(sv.published("depth.formatting.delta"), sv.published("depth.with_topics.delta")),
    "The right half of the paper's Figure 3: the differences with depth, with and without slopes for each topic.",
    "Each feature's published depth difference in the two models. They nearly coincide.",
    name="paper-topic-depth",
    whose=words.PUBLISHED,
)
for group, name, labels in (
    ("topic", "paper-topic-odds", topic_names | {"all": "All"}),
    ("task", "paper-tasks", task_name),
):
    theirs = sv.published(f"{group}.{{}}.{{}}", [group, "feature"]).drop("battles", level="feature")
    sv.table(
        {"Battles": sv.published(f"{group}.{{}}.battles", group)} | sv.by_feature(theirs),
        f"The paper's odds changes within each {group}. A star marks an interval that excludes zero.",
        name=name,
        labels=labels,
        whose=words.PUBLISHED,
    )

# %% [markdown]
# ## Does it hold within each topic?
#
# We refit the formatting model inside each large topic, with strengths of its own. All topics share one unit, so that
# their estimates can be compared. Small topics give noisy estimates, and the highest and lowest of many will look
# further apart than they are. The paper fits formatting alone. Under `corrected` we add length, or lists would take
# the credit for it.

# %%
with_topic = battles[study.column("topic").notna()]
counts, topic_cap = study.terms(features), study.pick(cap, "topic")

topics = sv.fit_within(
    with_topic, "topic", counts, cap=topic_cap, shared_scale=True, min_stratum=study.pick(min_stratum)
)
all_topics = sv.fit(with_topic, counts, cap=topic_cap, scale=with_topic)
topic_odds = topics.summary(study.pick(n_bootstrap, "topic"))
overall = all_topics.summary(study.pick(n_bootstrap, "topic"))

# %% tags=["hide-input"]
study.record("topic.all", overall)
study.record("topic.all.battles", len(all_topics.sample))

featured = sentences.featured(topic_odds)
sv.answer(
    *sentences.spread(topic_odds),
    f"{sv.ref('topic-featured')} shows these estimates, and {sv.ref('topic-odds')} adds the other features. A topic "
    f"needs {words.count(study.pick(min_stratum), 'battle')}, counted before any model is set aside: "
    f"{len(topics)} of the {with_topic['topic'].nunique()} are fitted.",
)
ordered = topic_odds.xs(featured, level="feature").sort_values("odds_pct", ascending=False)
sv.figure(
    charts.estimates(ordered, line=overall["odds_pct"].get(featured)),
    f"{sv.label(featured)} within each topic, as in {sv.ref('paper-topics')}. "
    "The dashed line is the estimate for all topics.",
    f"The odds change for {words.term(featured)} in each topic, with its interval.",
    name="topic-featured",
)
report(topic_odds, "all share one unit")

# %% [markdown] tags=["demo"]
# On the demo, the simulated voters treat all topics alike, so these gaps are chance.

# %% [markdown]
# ## Is depth just topic?
#
# Some subjects invite longer conversations. If that were behind the differences of [section 4.3](06_depth.ipynb),
# they would shrink once each topic has slopes of its own. Small topics share theirs.

# %%
by_depth = battles.assign(depth=study.depth())
depth_alone = sv.fit(by_depth, study.terms(features), cap=study.pick(cap, "depth"), slopes_by="depth")

# Topics are counted among the battles that such a fit keeps. At most 30 get slopes, to keep the model small.
sample = depth_alone.refit(by_depth[study.column("topic").notna()]).battles
large = sample["topic"].value_counts().loc[lambda sizes: sizes >= min_topic_slope].head(30)
topic = sample["topic"].where(sample["topic"].isin(large.index), "Other")
sv.need(topic.nunique() > 1, f"This needs a `topic` with {min_topic_slope:,} battles or more, beside other topics.")
with_topics = depth_alone.refit(sample.assign(topic=topic), slopes_by=["depth", "topic"])

before, after = (
    fit.slope_differences(study.pick(n_bootstrap, "depth"), adjust="fdr_bh").loc["multi"]
    for fit in (depth_alone, with_topics)
)

# %% tags=["hide-input"]
study.record("depth.with_topics.delta", after)
lost = before.index[before["significant"] & ~after["significant"].reindex(before.index, fill_value=False)]
if not before["significant"].any():
    finding = "There is no significant difference with depth for topics to explain."
elif len(lost):
    finding = f"With topic slopes, the difference with depth is no longer significant for {words.terms(lost)}."
else:
    finding = "No: each significant difference with depth remains."
largest = (after["log_odds"] - before["log_odds"]).abs().max()
sv.answer(finding, f"In this run, topic slopes change no δ by more than {largest:.3f} ({sv.ref('topic-depth')}).")
sv.figure(
    depth_chart(before, after),
    f"The differences with depth, with and without topic slopes, as in {sv.ref('paper-topic-depth')}.",
    "Each feature's depth difference, in the plain model and in the model with topic slopes.",
    name="topic-depth",
)

# %% [markdown]
# ## Does it hold within each task?
#
# A topic is what a prompt is about; a task is what it asks for. Unless the data names the task, we guess it from
# keywords in the opening prompt. Nobody has validated that guess, so treat this part as exploratory.

# %%
task = study.column("task")
with_task = battles[task.notna()].assign(task=task.where(task != "other"))

tasks = sv.fit_within(
    with_task, "task", study.terms(features), cap=study.pick(cap, "task"), min_stratum=study.pick(min_stratum)
)
task_odds = tasks.summary(study.pick(n_bootstrap, "task"))

# %% tags=["hide-input"]
sv.answer(
    *sentences.spread(task_odds, task_name),
    f"{sv.ref('task-odds')} has every estimate.",
    f"Of {with_task['task'].nunique()} tasks, {len(tasks)} could be fitted.",
)
units = {"paper": "each has its own unit, so compare signs more than sizes", "corrected": "all share one unit"}
report(task_odds, units[study.method], task_name)

# %% [markdown]
# ## Try it
#
# Let smaller topics in, with wider intervals. Few of their models have the 50 battles that the paper asks for, so lower
# that minimum too. Set `min_stratum = 1000` and `min_battles = 10` in this notebook's first cell, or run:
#
# ```console
# stylevote build --source demo --only topics --out _build/try -p min_stratum 1000 -p min_battles 10
# ```
