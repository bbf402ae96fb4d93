"""The front page."""

from collections.abc import Iterator

import pandas as pd

from stylevote.analyses.controls import MIN_SHARE
from stylevote.analyses.joint import Joint
from stylevote.analyses.leaderboard import Leaderboard, Rankings
from stylevote.analyses.recovery import Recovery
from stylevote.published import published_under
from stylevote.report import charts, estimates, words
from stylevote.report.blocks import Block, Figure, Text
from stylevote.report.chapters import language, leaderboard
from stylevote.report.context import Context
from stylevote.report.markup import ref
from stylevote.report.words import paper as p


def paper(context: Context) -> Iterator[Block]:
    index = "external.epoch_capabilities_index"
    yield Text(
        f"From {p('data.battles')} votes in the French arena Compar:IA, the paper reports:\n\n"
        "- **Bold and a varied vocabulary go with winning.** Other features being equal, the odds change by "
        f"{p('joint.full.bold')} for a standard deviation more bold, and by {p('joint.full.mattr')} for variety.\n"
        f"- **Bold counts for less in longer conversations:** {p('depth.joint.single.bold')} after one turn, and "
        f"{p('depth.joint.multi.bold')} after several.\n"
        f"- **Adjusting for style reshuffles the ranking.** {p('joint.moved_10')} of {p('joint.models')} models move "
        "by ten ranks or more.\n"
        f"- **The adjusted ranking is not shown to be better.** Its correlation with a capability index is "
        f"{p(f'{index}.joint')}, against {p(f'{index}.raw')} for the raw one. The authors advise showing both."
    )
    yield Text(f"{ref('paper-features')} sets bold and variety beside length.")
    yield Figure(
        "paper-features",
        charts.intervals(
            estimates.chart_rows(published_under("joint.full").loc[list(words.HEADLINE)]), words.ODDS_AXIS
        ),
        f"Three of the thirteen published estimates, with 95% intervals. {words.CREDIT}",
        "The published odds changes for bold, length and variety of words. All three intervals lie above zero.",
    )


def findings(context: Context, rankings: Rankings, joint: Joint | None) -> Iterator[Block]:
    board = rankings.board
    where = f"{ref('ranking')} shows the leaders, and the [leaderboard](12_leaderboard.ipynb) has every model."
    if context.is_demo:
        yield Text(f"## The same study on simulated votes\n\n{leaderboard.leaders(board)} {where}")
    else:
        title = "What the simulated votes show" if context.provenance.simulated else "What these votes show"
        yield Text(f"## {title}\n\n" + "\n".join(f"- {point}" for point in _points(context, board, joint)))
        yield Text(where)
    yield leaderboard.figure(context, rankings)
    yield from leaderboard.notes(board)


def _points(context: Context, board: Leaderboard, joint: Joint | None) -> Iterator[str]:
    yield f"**Who leads?** {leaderboard.leaders(board)}"
    if board.controls:
        moved = estimates.large_moves("Under that adjustment", len(board.large_moves), len(board.rated))
        yield f"**Who moves?** {moved}{estimates.movers(board.rated['rank_change'], most=1)}"
        odds = board.estimate.odds
        first = odds["value"].abs().idxmax()
        yield (
            f"**What counts most?** The adjustment's largest estimate is for {words.terms([first])}: a standard "
            f"deviation more goes with a change of {words.estimate(odds.loc[first])} in the odds of winning."
        )
    if joint and joint.full.share >= MIN_SHARE and (found := language.headlines(context, joint)):
        yield (
            f"**And in the paper's joint model?** With its language measures held equal too, {found}. "
            + language.large_moves(context, joint, "There")
        ).rstrip()


def recovered(context: Context, recovery: Recovery | None) -> Iterator[Block]:
    if recovery is None:
        return
    odds = recovery.estimate.odds
    yield Text(
        "## Does the method find what was planted?\n\n"
        "The demo's voters follow a known rule, and the study sees only their conversations and their votes. Its 95% "
        f"intervals hold the planted value for {words.out_of(recovery.covered, len(odds), 'feature')} "
        f"({ref('recovery')}), and its ratings correlate with the true strengths at "
        f"r = {words.correlation(recovery.strength_pearson)}."
    )
    rows = [
        estimates.chart_rows(odds, series="Fitted"),
        estimates.chart_rows(recovery.planted.to_frame("value"), series="Planted"),
    ]
    yield Figure(
        "recovery",
        charts.intervals(pd.concat(rows).assign(muted=False), words.ODDS_AXIS),
        f"Simulated votes: fitted and planted effects in the joint model, with no cap on extreme values. "
        f"{estimates.basis(recovery.estimate)}; {estimates.interval_source(recovery.estimate)}.",
        "Each feature's fitted odds change and its interval, beside the value that was planted.",
    )
