"""The replication scorecard, and the record of the run."""

import json
import os
import platform
from collections.abc import Iterator
from importlib.metadata import version
from typing import Any

import pandas as pd

from stylevote.analyses.scorecard import CLOSE, CLOSE_WITHIN, DIFFERS, SAME, Scorecard
from stylevote.report import estimates, words
from stylevote.report.blocks import Block, Note, Table, Text
from stylevote.report.chapters.result_names import described
from stylevote.report.context import SECTION_SECONDS, Context
from stylevote.report.markup import escape, ref

_SECTIONS = {
    "2": ("data",),
    "4.1": ("formatting", "position", "products"),
    "4.2": ("joint",),
    "4.4": ("topic", "task", "depth.with_topics"),
    "4.3": ("depth",),
    "4.5": ("random_pairs", "weekly", "length", "diversity"),
    "4.6": ("external",),
    "5": ("habits", "tier", "flips"),
}
_KINDS = {
    "odds_pct": "Odds change, in percentage points",
    "percent": "Percentage, in points",
    "log_odds": "Depth difference δ",
    "ranks": "Rank change",
    "correlation": "Correlation",
    "proportion": "Proportion",
    "chi2": "χ² statistic",
}
_UNJUDGED = "no verdict"
_LIBRARIES = ("stylevote", "numpy", "scipy", "pandas", "pyarrow", "scikit-learn", "statsmodels", "textstat")


def _section(result_id: str) -> str:
    return next(number for number, prefixes in _SECTIONS.items() if result_id.startswith(prefixes))


def _ours(row: Any) -> str | None:
    if pd.isna(row.run):
        return None
    value, low, high = (words.amount(number, row.unit, row.decimals) for number in (row.run, row.run_low, row.run_high))
    return f"{value} [{low}, {high}]" if pd.notna(row.low) and pd.notna(row.run_low) else value


def summary(context: Context, card: Scorecard) -> Iterator[Block]:
    table = card.table
    if card.obstacle:
        yield Note(
            f"No verdict is given, because {escape(card.obstacle)}. To run the replication, use "
            "`stylevote build --source paper` with no other parameter. It needs no account, and downloads 29 MB once.",
            "The replication was not run",
            "warning",
        )
        return
    counts, tested = table["verdict"].value_counts(), table["agrees"].dropna()
    yield Text(
        f"Of the paper's {len(table)} figures, **{counts.get(SAME, 0)} came back the same, "
        f"{words.count(counts.get(CLOSE, 0), 'is close', 'are close')} and "
        f"{words.count(counts.get(DIFFERS, 0), 'differs', 'differ')}**. This input gives no verdict on "
        f"{words.count(table['verdict'].isna().sum(), 'other')}. On what is significant, this run agrees with the "
        f"paper in {words.out_of(tested.sum(), len(tested), 'case')}. {ref('scorecard-summary')} counts the verdicts "
        "by section."
    )
    if card.gaps:
        yield Note("\n".join(f"- {words.message(gap)}" for gap in card.gaps), "Why some figures have no verdict")
    by_section = pd.crosstab(table.index.map(_section), table["verdict"].fillna(_UNJUDGED).to_numpy())
    by_section = by_section.reindex(columns=[SAME, CLOSE, DIFFERS, _UNJUDGED], fill_value=0)
    frame = by_section.rename(columns=words.capital).rename_axis(index="Section", columns=None).reset_index()
    yield Table("scorecard-summary", frame, "Published figures by verdict.")


def margins(context: Context) -> Iterator[Block]:
    yield Text(
        "A figure is the *same* if it is equal as printed, with both ends of its interval if it has one. It is *close* "
        f"within the margins of {ref('scorecard-margins')}, and otherwise it *differs*. Each end of an interval may be "
        "off by 15% of the published width. A count must be the same unless it depends on a fit, when it may be off "
        "by 2, or by 2%."
    )
    frame = pd.Series(CLOSE_WITHIN).map("{:g}".format).to_frame("Close within")
    frame = estimates.labelled(frame, "Kind of figure", _KINDS.__getitem__)
    yield Table("scorecard-margins", frame, "How far a figure may be from the published one, and still be close.")


def figures(context: Context, card: Scorecard) -> Iterator[Block]:
    table = card.table
    frame = pd.DataFrame(
        {
            "Section": table.index.map(_section),
            "Figure": table.index.map(described),
            "Paper": [words.paper(result_id, with_interval=True) for result_id in table.index],
            "This run" + " (simulated)" * context.provenance.simulated: [_ours(row) for row in table.itertuples()],
        },
        table.index,
    )
    if card.obstacle:
        yield Text(
            f"{ref('scorecard')} lists the paper's {len(table)} figures. This run has a counterpart for "
            f"{table['run'].notna().sum()} of them, but these need not match."
        )
    else:
        frame["Verdict"] = table["verdict"].fillna(_UNJUDGED)
        frame["Significance"] = table["agrees"].map({True: "agrees", False: "disagrees"})
        refits = table.dropna(subset="as_authors")
        if len(refits):
            shown = [words.amount(row.as_authors, row.unit, row.decimals) for row in refits.itertuples()]
            frame["Authors' optimiser"] = pd.Series(shown, refits.index)
        yield Text(
            f"{ref('scorecard')} has every figure, with those that differ first."
            + " Where one of the main models differs, it also gives our refit with the authors' optimiser."
            * bool(len(refits))
        )
        frame = frame.sort_values("Verdict", key=lambda verdicts: verdicts != DIFFERS, kind="stable")
    caption = f"Each published figure beside this run's. {words.CREDIT}"
    yield Table("scorecard", frame, caption, data=table.drop(columns="decimals").reset_index())


def record(context: Context) -> Iterator[Block]:
    provenance = context.provenance
    rows = [
        (
            "Input",
            provenance.name,
            "verified as the paper's data" if provenance.verified else "not the paper's data, or not verified",
        )
    ]
    rows += [("SHA-256", name, checksum) for name, checksum in provenance.checksums.items()]
    settings = context.parameters.model_dump(
        mode="json", exclude={"source", "results", "benchmarks"}, exclude_none=True
    )
    settings = {
        name: value for name, value in settings.items() if name == "seed" or name in context.parameters.changed()
    }
    settings |= provenance.settings | {"method": context.method}
    rows += [("Parameter", name, str(value)) for name, value in settings.items()]
    rows += [
        ("Version", "Python", platform.python_version()),
        *(("Version", name, version(name)) for name in _LIBRARIES),
    ]
    seconds = json.loads(os.environ.get(SECTION_SECONDS, "{}"))
    rows += [("Seconds", name, words.number(taken, 1)) for name, taken in sorted(seconds.items())]
    yield Text(
        f"{ref('record')} holds what is needed to repeat this run. Any parameter that it omits has its default."
        + ("" if seconds else " `stylevote build` adds the time that each section took.")
    )
    yield Table("record", pd.DataFrame(rows, columns=["Kind", "Name", "Value"]), "The record of this run.")
