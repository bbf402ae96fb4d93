"""Section 4.3."""

from collections.abc import Iterator

import pandas as pd

from stylevote.analyses.depth import Depth
from stylevote.published import published_under
from stylevote.report import charts, estimates, words
from stylevote.report.blocks import Block, Figure, Table, Text
from stylevote.report.context import Context
from stylevote.report.markup import ref
from stylevote.report.words import paper as p

DELTA_AXIS = "δ: several turns minus one, log-odds per SD"


def paper(context: Context) -> Iterator[Block]:
    def change(model: str, feature: str) -> str:
        return f"from {p(f'depth.{model}.single.{feature}')} to {p(f'depth.{model}.multi.{feature}')}"

    yield Text(
        f"The paper reports that bold's estimate falls {change('formatting', 'bold')} between votes cast after one "
        f"turn and after several. In the joint model it falls {change('joint', 'bold')}, while MATTR's goes "
        f"{change('joint', 'mattr')} and length's {change('joint', 'length')}, neither change being significant."
    )
    yield Text(f"{ref('paper-depth')} shows the five formatting features.")
    single, multi = (published_under(f"depth.formatting.{group}") for group in ("single", "multi"))
    yield _groups_figure("paper-depth", single, multi, f"Published estimates by depth. {words.CREDIT}")


def _groups_figure(name: str, single: pd.DataFrame, multi: pd.DataFrame, caption: str) -> Figure:
    rows = [estimates.chart_rows(single, series="One turn"), estimates.chart_rows(multi, series="Several turns")]
    chart = charts.intervals(pd.concat(rows).assign(muted=False), words.ODDS_AXIS)
    return Figure(name, chart, caption, "Each feature's odds change after one turn, beside that after several turns.")


def differences(depth: Depth) -> str:
    """Markdown: the features whose slope differs significantly with depth."""
    clear = depth.delta[depth.delta["significant"]]
    parts = {"lower": clear.index[clear["value"] < 0], "higher": clear.index[clear["value"] > 0]}
    found = [f"{word} for {words.terms(names)}" for word, names in parts.items() if len(names)]
    if not found:
        return "No feature's slope differs significantly with depth, after correction."
    return f"After correction, the slope in longer conversations is significantly {', and '.join(found)}."


def _changes(depth: Depth, features: list[str]) -> str:
    return "the estimate goes " + words.listing(
        f"from {words.odds(depth.single.at[name, 'value'])} to {words.odds(depth.multi.at[name, 'value'])} for "
        f"{words.term(name)}"
        for name in features
    )


def formatting(context: Context, depth: Depth) -> Iterator[Block]:
    estimate = depth.estimate
    yield Text(
        f"In this run, {words.share(depth.multi_turn / estimate.battles)} of the battles were judged after several "
        f"turns. Between one turn and several, {_changes(depth, [depth.delta['value'].abs().idxmax()])}, "
        f"which has the largest δ ({ref('depth-groups')}). {differences(depth)} "
        f"{ref('depth-deltas')} shows those tests, and {ref('depth-table')} the numbers."
    )
    source = f"{estimates.basis(estimate)}; {estimates.interval_source(estimate)}."
    caption = f"Formatting by depth, as in the left half of the paper's Figure 2. {source}"
    yield _groups_figure("depth-groups", depth.single, depth.multi, caption)
    yield Figure(
        "depth-deltas",
        charts.intervals(estimates.chart_rows(depth.delta), DELTA_AXIS),
        "The differences δ, as in the right half of that figure. Hollow marks are not significant after correction.",
        "Each feature's difference in slope between longer and single-turn conversations, with its interval.",
    )
    yield _table(context, "depth-table", depth)
    if context.planted:
        yield Text(
            "The simulated voters act the same at every depth, so the planted δ is zero. Any gap here comes from "
            "chance or from the model: counts add up over turns, and the cap and the omitted length then act "
            "differently on the two groups. The [stress tests](13_stress_tests.ipynb) follow this up."
        )
    yield from estimates.cautions(estimate)


def joint(context: Context, depth: Depth) -> Iterator[Block]:
    features = [name for name in words.HEADLINE if name in depth.delta.index] or [depth.delta.index[0]]
    yield Text(
        f"In this run, the joint model keeps {words.share(depth.estimate.share)} of the votes. Between one turn and "
        f"several, {_changes(depth, features)} ({ref('depth-joint')}). {differences(depth)}"
    )
    yield _table(context, "depth-joint", depth)


def _table(context: Context, name: str, depth: Depth) -> Table:
    features = depth.delta.index
    columns = {
        "One turn": depth.single["value"].map(words.odds),
        "Several": depth.multi["value"].map(words.odds),
        "δ": estimates.cells(depth.delta, lambda value: words.amount(value, "log_odds")),
        "Significant": depth.delta["significant"],
    }
    apart = [estimate.odds["value"].map(words.odds) for estimate in depth.separate.values()]
    if len(apart) == 2:
        columns["Fitted apart"] = apart[0] + " → " + apart[1]
    if context.is_papers_arena:
        single, multi = (
            estimates.paper_cells(f"{depth.prefix}.{group}.{{}}", features) for group in ("single", "multi")
        )
        delta = " (δ\N{NO-BREAK SPACE}" + estimates.paper_cells(f"{depth.prefix}.delta.{{}}", features).dropna() + ")"
        columns["Paper"] = (single.dropna() + " → " + multi.dropna()).add(delta, fill_value="")
    return Table(
        name,
        estimates.labelled(pd.DataFrame(columns, features)),
        "Odds changes per standard deviation at each depth, and their difference δ in log-odds. Significance allows "
        "for the number of tests, and the intervals do not."
        + (" *Fitted apart* gives each group its own model and its own unit." if len(apart) == 2 else ""),
        data=pd.concat(
            {"single": depth.single, "multi": depth.multi, "delta": depth.delta}, names=["part", "feature"]
        ).reset_index(),
    )
