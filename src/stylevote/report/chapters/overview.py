"""The front page."""

from collections.abc import Iterator

import pandas as pd

from stylevote.analyses.estimate import LARGE_MOVE
from stylevote.analyses.joint import Joint
from stylevote.analyses.leaderboard import MIN_SHARE, Rankings
from stylevote.analyses.recovery import Recovery
from stylevote.published import published_under
from stylevote.report import charts, estimates, words
from stylevote.report.blocks import Block, Figure, Text
from stylevote.report.chapters import leaderboard
from stylevote.report.chapters.language import joint_figure
from stylevote.report.context import Context
from stylevote.report.markup import ref
from stylevote.report.words import paper as p


def paper(context: Context) -> Iterator[Block]:
    index = "external.epoch_capabilities_index"
    yield Text(
        f"From {p('data.battles')} votes in the French arena Compar:IA, the paper reports:\n\n"
        f"- **Bold and a varied vocabulary go with winning.** One standard deviation more of each goes with "
        f"{p('joint.full.bold')} and {p('joint.full.mattr')} in the odds, with length and ten other features held "
        "equal.\n"
        f"- **Bold counts for less in longer conversations:** {p('depth.joint.single.bold')} after one turn, and "
        f"{p('depth.joint.multi.bold')} after several.\n"
        f"- **Adjusting for style reshuffles the ranking.** {p('joint.moved_10')} of {p('joint.models')} models move "
        "by ten ranks or more.\n"
        f"- **The adjusted ranking is not shown to be better.** Its correlation with a capability index is "
        f"{p(f'{index}.joint')}, against {p(f'{index}.raw')} for the raw one. So publish both."
    )
    yield Text(f"{ref('paper-features')} sets all thirteen features side by side.")
    yield joint_figure(
        "paper-features",
        published_under("joint.full"),
        "The published joint model, with intervals where the paper prints them. Hollow marks are not significant. TTR "
        f"falls as a text grows, so its estimate is largely one of length. {words.CREDIT}",
    )


def findings(context: Context, rankings: Rankings, joint: Joint | None) -> Iterator[Block]:
    board = rankings.board
    points = [f"**The lead.** {leaderboard.leaders(board)}"]
    if board.controls:
        moved = len(board.large_moves)
        points.append(
            f"**The moves.** {moved or 'No'} {'models move' if moved > 1 else 'model moves'} by {LARGE_MOVE} ranks or "
            f"more. {estimates.movers(board.rated['rank_change'], most=1)}"
        )
        odds = board.estimate.odds
        first = odds["value"].abs().idxmax()
        points.append(
            f"**The features.** In that adjustment the strongest estimate is for {words.terms([first])}: "
            f"{words.estimate(odds.loc[first])} in the odds of winning, per standard deviation."
        )
    if joint and joint.full.share >= MIN_SHARE and (named := [n for n in words.HEADLINE if n in joint.full.odds.index]):
        found = [
            f"{words.term(name)} has {words.estimate(joint.full.odds.loc[name])}"
            + (f" (the paper: {p(f'joint.full.{name}')})" if context.is_papers_arena else "")
            for name in named
        ]
        points.append(f"**The paper's joint model.** With vocabulary and readability too, {words.listing(found)}.")
    title = "What the simulated votes show" if context.provenance.simulated else "What these votes show"
    yield Text(f"## {title}\n\n" + "\n".join(f"- {point}" for point in points))
    cautions = "".join(f" {words.message(note)}" for note in board.notes)
    yield Text(
        f"{ref('ranking')} shows the ranking, and the [leaderboard](12_leaderboard.ipynb) every model.{cautions}"
    )
    yield leaderboard.figure(context, rankings)


def recovered(context: Context, recovery: Recovery | None) -> Iterator[Block]:
    if recovery is None:
        return
    odds = recovery.estimate.odds
    yield Text(
        "## Does the method find what was planted?\n\n"
        "The demo's voters follow a known rule. From their raw conversations, the fit's 95% intervals hold the "
        f"planted value for {recovery.covered} of {words.count(len(odds), 'feature')} ({ref('recovery')}), and its "
        f"ratings correlate with the true strengths at r = {words.correlation(recovery.strength_pearson)}."
    )
    rows = [
        estimates.chart_rows(odds, series="Fitted"),
        estimates.chart_rows(recovery.planted.to_frame("value"), series="Planted"),
    ]
    yield Figure(
        "recovery",
        charts.intervals(pd.concat(rows).assign(muted=False), words.ODDS_AXIS),
        f"Simulated votes: fitted and planted effects in the joint model. {estimates.basis(recovery.estimate)}; "
        f"{estimates.interval_source(recovery.estimate)}.",
        "Each feature's fitted odds change and its interval, beside the value that was planted.",
    )
