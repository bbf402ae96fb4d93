"""Section 4.4."""

from collections.abc import Callable, Iterator

import pandas as pd

from stylevote.analyses.depth import Depth
from stylevote.analyses.results import slugs
from stylevote.analyses.strata import Strata
from stylevote.features import FORMATTING
from stylevote.published import published_under
from stylevote.report import charts, estimates, words
from stylevote.report.blocks import Block, Figure, Table, Text
from stylevote.report.chapters.depth import DELTA_AXIS, differences
from stylevote.report.context import Context
from stylevote.report.markup import escape, ref
from stylevote.report.words import paper as p

_TASKS = {"list_table": "Lists and tables", "summarization": "Summaries", "math": "Mathematics"}
_PAPER_TOPICS = {
    "natural_science_formal_science_technology": "Science and technology",
    "personal_development_human_resources_career": "Personal development and career",
    "daily_life_home_lifestyle": "Daily life",
}


def _paper_topic(slug: str) -> str:
    return _PAPER_TOPICS.get(slug, words.capital(slug.partition("_")[0]))


def task_name(task: str) -> str:
    return _TASKS.get(task, words.capital(task))


def paper(context: Context) -> Iterator[Block]:
    bold = published_under("topic", ".bold").sort_values("value", ascending=False)
    yield Text(
        f"The paper reports a positive estimate for bold in all {len(bold)} topics that it fits, from "
        f"{p('topic.education.bold')} in education to {p('topic.politics_government.bold')} in politics. Allowing "
        f"each topic its own slopes leaves bold's depth effect at δ = {p('depth.with_topics.delta.bold')}. By task, "
        f"code blocks go with winning in coding ({p('task.code.code_blocks')}) and with losing in writing "
        f"({p('task.writing.code_blocks')})."
    )
    yield Text(f"{ref('paper-topics')} shows the topics, and {ref('paper-tasks')} the tasks.")
    yield Figure(
        "paper-topics",
        charts.intervals(estimates.chart_rows(bold, _paper_topic), words.ODDS_AXIS),
        f"Published estimates for bold within each topic. {words.CREDIT}",
        "Bold's published odds change in each topic. All are positive, and politics has the largest.",
    )
    columns = {"Battles": published_under("task", ".battles")["value"]}
    columns |= {words.label(name): estimates.starred(published_under("task", f".{name}")) for name in FORMATTING}
    yield Table(
        "paper-tasks",
        estimates.labelled(pd.DataFrame(columns, columns["Battles"].index), "Task", task_name),
        f"Published odds changes within each task. A star marks an interval that excludes zero. {words.CREDIT}",
    )


def _featured(strata: Strata) -> tuple[str, pd.DataFrame]:
    """Bold, or else the feature that most strata can estimate, and its odds change in each."""
    stacked = pd.concat(
        {name: estimate.odds for name, estimate in strata.estimates.items()}, names=["stratum", "feature"]
    )
    counts = stacked.groupby("feature", sort=False).size()
    feature = "bold" if "bold" in counts else counts.idxmax()
    return feature, stacked.xs(feature, level="feature").sort_values("value", ascending=False)


def spread(strata: Strata, write: Callable[[str], str] = str) -> str:
    """Markdown: how the featured estimate varies between strata."""
    feature, odds = _featured(strata)
    ends = [f"{words.odds(odds.at[name, 'value'])} ({escape(write(name))})" for name in (odds.index[-1], odds.index[0])]
    if len(odds) == 1:
        return f"In this run, {words.terms([feature])} can be estimated in one {strata.prefix} only: {ends[0]}."
    return (
        f"In this run, the estimate for {words.terms([feature])} runs from {ends[0]} to {ends[1]}. It is positive in "
        f"{(odds['value'] > 0).sum()} of {words.count(len(odds), strata.prefix)}, and its interval excludes zero in "
        f"{odds['significant'].sum()}."
    )


def strata_table(context: Context, strata: Strata, write: Callable[[str], str] = str) -> Iterator[Block]:
    """Every feature in every stratum, and the strata that have no fit."""
    found, first = strata.estimates, next(iter(strata.estimates.values()))
    frame = pd.DataFrame({name: estimates.starred(estimate.odds) for name, estimate in found.items()}).T
    frame = frame[[name for name in FORMATTING if name in frame]].rename(columns=words.label)
    frame.insert(0, "Battles", [estimate.battles for estimate in found.values()])
    if context.is_papers_arena:
        ids = pd.Index([slugs(found)[name] for name in found])
        frame["Bold in the paper"] = estimates.paper_cells(f"{strata.prefix}.{{}}.bold", ids).to_numpy()
    unit = "all share one unit" if strata.shared_scale else "each has its own unit, so compare signs more than sizes"
    yield Table(
        f"{strata.prefix}-odds",
        estimates.labelled(frame, words.capital(strata.prefix), write),
        f"Odds changes per standard deviation within each {strata.prefix}; {unit}. A star marks those whose interval "
        f"excludes zero ({estimates.interval_source(first)}, not corrected for the number of tests)."
        + (" A dash is a feature with no estimate there." if frame.iloc[:, 1:6].isna().any(axis=None) else ""),
        data=pd.concat({name: e.odds for name, e in found.items()}, names=[strata.prefix, "feature"]).reset_index(),
    )
    if strata.failed:
        yield Text(f"These have too little to fit: {words.names(map(write, strata.failed))}.")


def by_topic(context: Context, strata: Strata) -> Iterator[Block]:
    feature, odds = _featured(strata)
    overall = strata.overall.odds["value"].get(feature) if strata.overall else None
    yield Text(
        f"{spread(strata)} {ref('topic-featured')} shows it, and {ref('topic-odds')} every feature, for the topics "
        f"with {words.number(strata.minimum)} battles or more."
    )
    yield Figure(
        "topic-featured",
        charts.intervals(estimates.chart_rows(odds, str), words.ODDS_AXIS, line=overall),
        f"{words.label(feature)} within each topic, as in the left half of the paper's Figure 3. Hollow marks have an "
        "interval that includes zero."
        + ("" if overall is None else " The dashed line is the estimate for all topics."),
        f"The odds change for {words.term(feature)} in each topic, with its interval.",
    )
    yield from strata_table(context, strata)
    if context.planted:
        yield Text("The simulated voters treat all topics alike, so this is how much topics can differ with no cause.")


def depth_and_topic(context: Context, plain: Depth, with_topics: Depth) -> Iterator[Block]:
    gaps = (with_topics.delta["value"] - plain.delta["value"]).abs().dropna()
    sentence = f"In this run, no δ changes by more than {words.number(gaps.max(), 3)} ({ref('topic-depth')}). "
    if context.is_papers_arena and "bold" in gaps:
        sentence += (
            f"Bold's is {words.amount(with_topics.delta.at['bold', 'value'], 'log_odds')}, where the paper has "
            f"{p('depth.with_topics.delta.bold')}. "
        )
    yield Text(sentence + differences(with_topics))
    rows = [
        estimates.chart_rows(plain.delta, series="Depth alone"),
        estimates.chart_rows(with_topics.delta, series="With slopes for each topic"),
    ]
    yield Figure(
        "topic-depth",
        charts.intervals(pd.concat(rows), DELTA_AXIS),
        "The depth differences with and without topic slopes, as in the right half of the paper's Figure 3.",
        "Each feature's depth difference, in the plain model and in the model with topic slopes.",
    )


def by_task(context: Context, strata: Strata) -> Iterator[Block]:
    yield Text(f"{spread(strata, task_name)} {ref('task-odds')} has every feature.")
    yield from strata_table(context, strata, task_name)
