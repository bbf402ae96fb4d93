"""Section 4.5."""

from collections.abc import Iterator

import pandas as pd

from stylevote.analyses.diversity import Alternatives, Halves, Lengths
from stylevote.analyses.formatting import Formatting
from stylevote.analyses.joint import Joint
from stylevote.analyses.robustness import Check
from stylevote.report import estimates, words
from stylevote.report.blocks import Block, Table, Text
from stylevote.report.context import Context
from stylevote.report.markup import ref
from stylevote.report.words import paper as p

_MODELS = {"formatting": "formatting model", "joint": "joint model"}


def paper(context: Context) -> Iterator[Block]:
    yield Text(
        "The paper reports that its main estimates survive each check. On randomly paired models, the joint model "
        f"gives {p('random_pairs.joint.bold')} for bold and {p('random_pairs.joint.mattr')} for MATTR. With whole "
        f"weeks resampled, it gives {p('weekly.joint.bold', with_interval=True)} and "
        f"{p('weekly.joint.mattr', with_interval=True)}. MATTR's rank correlation with length is only "
        f"{p('diversity.length_spearman.all')}, though its estimate is {p('diversity.short.mattr')} among short "
        f"answers and {p('diversity.long.mattr')} among long ones."
    )
    yield Text(f"Three other measures of variety point the same way ({ref('paper-diversity')}).")
    measures = pd.Index(["mattr", "mtld", "cwmattr", "nocapmattr"])
    columns = {
        "Battles": estimates.paper_cells("diversity.{}.battles", measures),
        "Odds change": estimates.paper_cells("diversity.{}.odds", measures),
    }
    caption = f"Published estimates with each measure in MATTR's place. {words.CREDIT}"
    yield Table("paper-diversity", estimates.labelled(pd.DataFrame(columns), "Measure"), caption)


def _against_main(
    check: Check, formatting: Formatting | None, joint: Joint | None
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The main fits' estimates and the check's, on one index of ids such as `joint.bold`."""
    main = {"formatting": formatting and formatting.together, "joint": joint and joint.full}
    before = pd.concat({model: estimate.odds for model, estimate in main.items() if estimate})
    after = pd.concat({model: estimate.odds for model, estimate in check.estimates.items()})
    shared = after.index.intersection(before.index, sort=False)
    return before.loc[shared].set_axis(shared.map(".".join)), after.loc[shared].set_axis(shared.map(".".join))


def _row_name(key: str) -> str:
    model, _, feature = key.partition(".")
    return f"{words.label(feature)}, {_MODELS[model]}"


def _in_prose(key: str) -> str:
    model, _, feature = key.partition(".")
    return f"{words.term(feature)} in the {_MODELS[model]}"


def _check_table(
    context: Context, check: Check, before: pd.DataFrame, after: pd.DataFrame, headers: tuple[str, str]
) -> Table:
    columns = dict(zip(headers, (estimates.cells(before), estimates.cells(after)), strict=True))
    columns |= estimates.beside(context, f"{check.prefix}.{{}}", after.index)
    sizes = words.listing(
        f"{words.count(estimate.battles, 'battle')} for the {_MODELS[model]}"
        + context.in_paper(f"{check.prefix}.{model}.battles")
        for model, estimate in check.estimates.items()
    )
    return Table(
        check.prefix.replace("_", "-"),
        estimates.labelled(pd.DataFrame(columns), "Estimate", _row_name),
        f"Odds changes per standard deviation. The check rests on {sizes}, with "
        f"{estimates.interval_source(next(iter(check.estimates.values())))}.",
        data=before.join(after.add_suffix("_check")).reset_index(names="estimate"),
    )


def random_pairs(context: Context, check: Check, formatting: Formatting | None, joint: Joint | None) -> Iterator[Block]:
    before, after = _against_main(check, formatting, joint)
    furthest = (after["value"] - before["value"]).abs().idxmax()
    inside = after["value"].between(before["low"], before["high"]).sum()
    yield Text(
        f"In this run, the interval from all battles still holds {words.out_of(inside, len(after), 'estimate')} "
        f"({ref('random-pairs')}). The largest change is for {_in_prose(furthest)}, from "
        f"{words.odds(before.at[furthest, 'value'])} to {words.odds(after.at[furthest, 'value'])}."
    )
    yield _check_table(context, check, before, after, ("All battles", "Random pairs"))
    yield from estimates.cautions_within({_MODELS[model]: found for model, found in check.estimates.items()})


def weekly(context: Context, check: Check, formatting: Formatting | None, joint: Joint | None) -> Iterator[Block]:
    before, after = _against_main(check, formatting, joint)
    ratios = (after["high"] - after["low"]) / (before["high"] - before["low"])
    lost = after.index[((before["low"] > 0) | (before["high"] < 0)) & ~after["significant"]]
    yield Text(
        f"In this run, resampling the {check.weeks} weeks gives intervals that are typically "
        f"{words.number(ratios.median(), 2)} times as wide ({ref('weekly')}). "
        + (
            f"The interval comes to include zero for {words.listing(map(_in_prose, lost))}."
            if len(lost)
            else "No interval that excluded zero comes to include it."
        )
    )
    yield _check_table(context, check, before, after, ("Main interval", "Weeks resampled"))
    yield from estimates.cautions_within({_MODELS[model]: found for model, found in check.estimates.items()})


def lengths(context: Context, result: Lengths) -> Iterator[Block]:
    low, median, high = map(words.number, result.quartiles)
    sentence = (
        f"In this run, with length in {context.length_unit}, the median is {median} (quartiles {low} and {high}), and "
        f"{words.percent(result.missing_pct)} of the answers have no MATTR."
    )
    if "all" in result.spearman:
        sentence += f" Where it exists, its rank correlation with length is {words.correlation(result.spearman['all'])}"
        within = result.spearman.drop("all")
        ends = f"{words.correlation(within.min())} and {words.correlation(within.max())}"
        sentence += f", and between {ends} within the quartiles of length." if len(within) > 1 else "."
    if context.is_papers_arena:
        sentence += (
            f" The paper has a median of {p('length.median')} ({p('length.q25')} and {p('length.q75')}), "
            f"{p('diversity.missing_pct')} with no MATTR, and a correlation of {p('diversity.length_spearman.all')}."
        )
    yield Text(sentence)


def halves(context: Context, result: Halves) -> Iterator[Block]:
    short, long = (result.estimates[half].odds for half in ("short", "long"))
    shared = short.index.intersection(long.index)
    features = pd.Index([name for name in words.HEADLINE if name in shared] or shared)
    sentence = (
        f"We then split the battles in two, by whether the longer answer's length passes {words.number(result.median)} "
        f"({ref('halves')})."
    )
    if "mattr" in features:
        sentence += (
            f" MATTR's estimate is {words.estimate(short.loc['mattr'])} in the short half, and "
            f"{words.estimate(long.loc['mattr'])} in the long half."
        )
    yield Text(sentence)
    columns = {"Short half": estimates.cells(short), "Long half": estimates.cells(long)}
    for half in ("short", "long") if context.is_papers_arena else ():
        columns[f"Paper, {half}"] = estimates.paper_cells(f"diversity.{half}.{{}}", features)
    yield Table(
        "halves",
        estimates.labelled(pd.DataFrame(columns, features)),
        "The joint model in each half, on that half's own unit; "
        f"{estimates.interval_source(result.estimates['short'])}.",
        data=pd.concat({"short": short, "long": long}, names=["half", "feature"]).reset_index(),
    )


def alternatives(context: Context, result: Alternatives) -> Iterator[Block]:
    table = result.table
    sentence = f"{ref('diversity')} has this run's estimates. {estimates.verdicts(table)}"
    if context.is_papers_arena:
        sentence += f" The paper gives {p('diversity.mtld.spearman')} for MTLD's rank correlation with MATTR."
    yield Text(sentence)
    columns = {
        "Battles": table["battles"],
        "Odds change": estimates.cells(table),
        "Spearman with MATTR": table["spearman"].dropna().map(words.correlation),
    } | estimates.beside(context, "diversity.{}.odds", table.index)
    yield Table(
        "diversity",
        estimates.labelled(pd.DataFrame(columns, table.index), "Measure"),
        "Each measure in MATTR's place in the joint model, on the battles that have it, with 95% sandwich intervals."
        + (
            " The function words come from a library, and are not the authors' list."
            if context.provenance.measured_with
            else ""
        ),
        data=table.reset_index(names="measure"),
    )
