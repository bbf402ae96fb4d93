"""Section 4.6."""

from collections.abc import Iterator

import pandas as pd

from stylevote.analyses.external import MIN_MATCHES, External
from stylevote.analyses.results import slugs
from stylevote.published import published_under
from stylevote.report import charts, estimates, words
from stylevote.report.blocks import Block, Figure, Table, Text
from stylevote.report.context import Context
from stylevote.report.markup import ref
from stylevote.report.words import paper as p

_ADJUSTMENTS = {"formatting": "Adjusted for formatting", "joint": "Adjusted for everything"}
_CHANGE_AXIS = "Change in Spearman correlation, adjusted minus raw"
_NAMES = {
    "epoch_capabilities_index": "Epoch Capabilities Index",
    "gpqa_diamond": "GPQA Diamond",
    "frontiermath": "FrontierMath",
    "swe_bench_verified": "SWE-bench Verified",
    "livebench": "LiveBench",
    "arc_agi_2": "ARC-AGI-2",
    "scicode": "SciCode",
    "aider_polyglot": "Aider Polyglot",
    "lmarena_raw_overall": "LMArena, raw",
    "lmarena_raw_french": "LMArena French, raw",
    "lmarena_style_controlled_overall": "LMArena, adjusted",
    "lmarena_style_controlled_french": "LMArena French, adjusted",
}
# Observed by the paper's authors on Compar:IA's live leaderboard, 27 July 2026: raw rank, controlled rank.
_LIVE = {
    "GPT-5.3": (47, 1),
    "Mistral Medium 2508": (2, 28),
    "Gemini 3.1 Flash Lite": (4, 4),
    "Gemini 2.5 Flash": (5, 12),
    "Gemini 3.1 Pro": (15, 27),
}


def benchmark_name(name: str) -> str:
    return _NAMES.get(name, name)


def _change(value: float) -> str:
    return words.signed(value, 3)


def paper(context: Context) -> Iterator[Block]:
    index = "external.epoch_capabilities_index"
    yield Text(
        "The paper reports no sign that adjusted rankings measure capability better. With the Epoch Capabilities "
        f"Index, on {p(f'{index}.matches')} models, Spearman's correlation is {p(f'{index}.raw')} for the raw ranking, "
        f"{p(f'{index}.formatting')} after formatting control and {p(f'{index}.joint')} after full control. Formatting "
        "control lowers the correlation with every capability benchmark and raises it with each LMArena ranking, but "
        "every one of those intervals includes zero. Only one change is clear of zero: that of full control against "
        f"LMArena's raw ranking, {p('external.lmarena_raw_overall.joint_minus_raw', with_interval=True)}."
    )
    yield Text(f"{ref('paper-external')} shows the changes.")
    yield _published_changes()


def _published_changes() -> Figure:
    changes = {name: published_under("external", f".{name}_minus_raw") for name in _ADJUSTMENTS}
    return _changes_figure("paper-external", changes, f"Published changes, with 95% intervals. {words.CREDIT}")


def _changes_figure(name: str, changes: dict[str, pd.DataFrame], caption: str) -> Figure:
    rows = [estimates.chart_rows(changes[key], benchmark_name, series=title) for key, title in _ADJUSTMENTS.items()]
    alt = "For each benchmark, the change in correlation under each adjustment, with its interval, around zero."
    return Figure(name, charts.intervals(pd.concat(rows), _CHANGE_AXIS), caption, alt)


def _changes(result: External) -> dict[str, pd.DataFrame]:
    return {
        key: pd.DataFrame({name: agreement.change.loc[key] for name, agreement in result.agreements.items()}).T
        for key in _ADJUSTMENTS
    }


def live(context: Context) -> Iterator[Block]:
    yield Text(
        f"The authors also record what the style switch did on Compar:IA's own site ({ref('live')}). Such moves can "
        "look like corrections to someone who already expects an order, but that is no test. Nor can the capability "
        "index judge them: it has no match for the first three of these models."
    )
    frame = pd.DataFrame(
        [(name, *ranks) for name, ranks in _LIVE.items()], columns=["Model", "Raw rank", "Adjusted rank"]
    )
    yield Table("live", frame, f"Ranks observed on 27 July 2026, quoted and not recomputed. {words.CREDIT}")


def _summary(result: External) -> str:
    """Markdown: which way the correlations move, and how many moves are clear."""
    if not result.agreements:
        return f"In this run, no benchmark has the {MIN_MATCHES} matched models that a comparison needs."
    sentences: list[str] = []
    changes = _changes(result)
    for kind in dict.fromkeys(result.kinds[name] for name in result.agreements):
        names = [name for name in result.agreements if result.kinds[name] == kind]
        higher = {key: (frame.loc[names, "value"] > 0).sum() for key, frame in changes.items()}
        sentences.append(
            f"{'Adjusting' if sentences else 'In this run, adjusting'} for formatting raises the correlation with "
            f"{words.out_of(higher['formatting'], len(names), f'{kind} benchmark')}, and adjusting for everything "
            f"raises it with {words.of_them(higher['joint'], len(names))}."
        )
    stacked = pd.concat(changes)
    up, down = (stacked["low"] > 0).sum(), (stacked["high"] < 0).sum()
    if not up and not down:
        return " ".join([*sentences, "Every change has an interval that includes zero."])
    above = f"{up or 'none'} {'lie' if up > 1 else 'lies'} above zero"
    clear = f"Of the {len(stacked)} intervals, {above} and {down or 'none'} below."
    return " ".join([*sentences, clear])


def agreement(context: Context, result: External) -> Iterator[Block]:
    if not result.agreements:
        yield Text(_summary(result))
        return
    yield Text(
        f"{_summary(result)} {ref('external-changes')} shows the changes, and {ref('external-spearman')} the "
        f"correlations. All three rankings come from the same {words.share(result.share)} of the votes."
    )
    yield _changes_figure(
        "external-changes",
        _changes(result),
        "What each adjustment does to the correlations, as in the paper's Figure 4, with 95% intervals from "
        f"{words.number(result.resamples)} paired resamples of the models.",
    )
    spearman = pd.DataFrame({name: found.spearman for name, found in result.agreements.items()}).T
    frame = spearman.map(words.correlation).set_axis(["Raw", "Formatting", "Everything"], axis=1)
    frame.insert(0, "Models", [len(result.matches[name].scores) for name in frame.index])
    if context.is_papers_arena:
        ids = frame.index.map(slugs(result.matches))
        raw, *adjusted = (estimates.paper_cells(f"external.{{}}.{key}", ids).astype("str") for key in spearman)
        frame["Paper"] = raw.str.cat(adjusted, sep=" / ").to_numpy()
    yield Table(
        "external-spearman",
        estimates.labelled(frame, "Benchmark", benchmark_name),
        "Spearman's correlation of each benchmark with the raw ranking and with the two adjusted ones.",
        data=pd.concat(_changes(result), names=["adjustment", "benchmark"])
        .join(spearman, on="benchmark")
        .reset_index(),
    )
    if context.is_papers_arena:
        yield Text(f"{ref('paper-external')} draws the paper's own changes and intervals in the same way.")
        yield _published_changes()
    if context.planted:
        yield Text("The demo's benchmarks are simulated too, so they show how the comparison works and nothing more.")


def sensitivity(context: Context, result: External) -> Iterator[Block]:
    if not result.agreements:
        return
    changes = pd.concat(_changes(result))
    kendall = pd.DataFrame({name: found.kendall for name, found in result.agreements.items()}).T
    moves = kendall[list(_ADJUSTMENTS)].sub(kendall["raw"], axis=0).unstack().round(12)
    opposed, tested = (moves * changes["value"] < 0).sum(), changes.dropna(subset="least")
    sentence = (
        "Would another measure of agreement say otherwise? Kendall's τ moves the opposite way in "
        f"{words.out_of(opposed, len(changes), 'comparison')}. "
    )
    if len(tested):
        turns = ((tested["least"] < 0) & (tested["most"] > 0)).sum()
        sentence += "When each provider's models are left out in turn, the change takes both signs in " + words.out_of(
            turns, len(tested), "comparison"
        )
    else:
        sentence += "Leaving out each provider in turn needs a `provider` column in `benchmarks`"
    yield Text(f"{sentence} ({ref('external-checks')}).")
    columns = {"Kendall: raw / formatting / everything": kendall.map(words.correlation).agg(" / ".join, axis=1)}
    for key, title in {"formatting": "Formatting", "joint": "Everything"}.items() if len(tested) else ():
        ranges = changes.loc[key].dropna(subset="least")
        columns[f"{title}, less one provider"] = ranges["least"].map(_change) + " to " + ranges["most"].map(_change)
    yield Table(
        "external-checks",
        estimates.labelled(pd.DataFrame(columns, kendall.index), "Benchmark", benchmark_name),
        "Kendall's τ-b, and the range of the change in Spearman's correlation when each provider is left out in turn.",
    )


def matches(context: Context, result: External) -> Iterator[Block]:
    rows = []
    for benchmark, found in result.matches.items():
        rows += [(benchmark, name, model, "matched") for model, name in found.scores["name"].items()]
        rows += [(benchmark, name, None, reason) for name, reason in found.unmatched.items()]
    frame = pd.DataFrame(rows, columns=["Benchmark", "Name there", "Model here", "Outcome"])
    matched = words.out_of(frame["Model here"].notna().sum(), len(frame), "benchmark score")
    sentence = f"We found a rated model for {matched} ({ref('external-matches')})."
    if few := [benchmark_name(name) for name in result.matches if name not in result.agreements]:
        sentence += f" We leave out {words.names(few)}, for want of {MIN_MATCHES} matched models with differing scores."
    yield Text(sentence)
    frame = frame.assign(Benchmark=frame["Benchmark"].map(benchmark_name))
    frame = frame.sort_values("Model here", key=pd.notna, kind="stable")
    yield Table("external-matches", frame, "Every name in the benchmarks, with those that did not match first.")
