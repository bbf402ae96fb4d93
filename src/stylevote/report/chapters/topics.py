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
    yield published_strata("task", task_name)


def published_strata(prefix: str, write: Callable[[str], str]) -> Table:
    """The paper's estimates within each task or tier."""
    battles = published_under(prefix, ".battles")["value"]
    found = {words.label(name): published_under(prefix, f".{name}") for name in FORMATTING}
    frame = pd.DataFrame(
        {"Battles": battles} | {name: estimates.starred(odds) for name, odds in found.items() if len(odds)},
        battles.index,
    )
    stars = " A star marks an interval that excludes zero." if found["Bold"]["significant"].any() else ""
    return Table(
        f"paper-{prefix}s",
        estimates.labelled(frame, words.capital(prefix), write),
        f"Published odds changes within each {prefix}.{stars} {words.CREDIT}",
    )


def _featured(strata: Strata) -> tuple[str, pd.DataFrame]:
    """Bold, or else the feature that most strata can estimate, and its odds change in each."""
    stacked = pd.concat(
        {name: estimate.odds for name, estimate in strata.estimates.items()}, names=["stratum", "feature"]
    )
    counts = stacked.groupby("feature", sort=False).size()
    feature = "bold" if "bold" in counts else counts.idxmax()
    return feature, stacked.xs(feature, level="feature").sort_values("value", ascending=False)


def _spread(strata: Strata, write: Callable[[str], str]) -> str:
    """Markdown: how the featured estimate varies between strata."""
    feature, odds = _featured(strata)
    ends = [f"{words.odds(odds.at[name, 'value'])} ({escape(write(name))})" for name in (odds.index[-1], odds.index[0])]
    if len(odds) == 1:
        return f"In this run, only one {strata.prefix} gives an estimate for {words.terms([feature])}: {ends[0]}."
    return (
        f"In this run, the estimate for {words.terms([feature])} runs from {ends[0]} to {ends[1]}. It is positive in "
        f"{words.out_of((odds['value'] > 0).sum(), len(odds), strata.prefix)}, and its interval excludes zero in "
        f"{words.of_them(odds['significant'].sum(), len(odds))}."
    )


def within(context: Context, strata: Strata, write: Callable[[str], str]) -> Iterator[Block]:
    """The estimates within each task or tier and, on the paper's arena, the paper's."""
    theirs = f", and {ref(f'paper-{strata.prefix}s')} the paper's" if context.is_papers_arena else ""
    yield Text(f"{_spread(strata, write)} {ref(f'{strata.prefix}-odds')} has every estimate{theirs}.")
    yield from _table(context, strata, write)
    if context.is_papers_arena:
        yield published_strata(strata.prefix, write)


def _table(context: Context, strata: Strata, write: Callable[[str], str]) -> Iterator[Block]:
    """Every feature in every stratum, and the strata that have no fit."""
    found = strata.estimates
    source = words.listing(dict.fromkeys(map(estimates.interval_source, found.values())), "or")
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
        f"excludes zero ({source}, not corrected for the number of tests)."
        + (" A dash is a feature with no estimate there." if frame.iloc[:, 1:6].isna().any(axis=None) else ""),
        data=pd.concat({name: e.odds for name, e in found.items()}, names=[strata.prefix, "feature"]).reset_index(),
    )
    yield from estimates.cautions_within({write(name): estimate for name, estimate in found.items()})
    if strata.failed:
        yield Text(f"There is too little to fit in {words.names(map(write, strata.failed))}.")


def by_topic(context: Context, strata: Strata) -> Iterator[Block]:
    feature, odds = _featured(strata)
    overall = strata.overall.odds["value"].get(feature) if strata.overall else None
    yield Text(
        f"{_spread(strata, str)} {ref('topic-featured')} shows these estimates, and {ref('topic-odds')} adds the other "
        f"features. A topic needs {words.count(strata.minimum, 'battle')} to be fitted."
    )
    yield Figure(
        "topic-featured",
        charts.intervals(estimates.chart_rows(odds, str), words.ODDS_AXIS, line=overall),
        f"{words.label(feature)} within each topic, as in the left half of the paper's Figure 3. Hollow marks have an "
        "interval that includes zero."
        + ("" if overall is None else " The dashed line is the estimate for all topics."),
        f"The odds change for {words.term(feature)} in each topic, with its interval.",
    )
    yield from _table(context, strata, str)
    if context.planted:
        yield Text("The simulated voters treat all topics alike, so none of these gaps is a difference in taste.")


def depth_and_topic(context: Context, plain: Depth, with_topics: Depth) -> Iterator[Block]:
    gaps = (with_topics.delta["value"] - plain.delta["value"]).abs().dropna()
    yield Text(
        f"In this run, topic slopes change no δ by more than {words.number(gaps.max(), 3)} ({ref('topic-depth')}). "
        + differences(with_topics)
    )
    rows = [
        estimates.chart_rows(plain.delta, series="Depth alone"),
        estimates.chart_rows(with_topics.delta, series="With topic slopes"),
    ]
    if context.is_papers_arena:
        rows.append(estimates.chart_rows(published_under("depth.with_topics.delta"), series="The paper's, with them"))
    yield Figure(
        "topic-depth",
        charts.intervals(pd.concat(rows), DELTA_AXIS),
        "The depth differences with and without topic slopes, as in the right half of the paper's Figure 3.",
        "Each feature's depth difference, in the plain model and in the model with topic slopes.",
    )


def by_task(context: Context, strata: Strata) -> Iterator[Block]:
    yield from within(context, strata, task_name)
