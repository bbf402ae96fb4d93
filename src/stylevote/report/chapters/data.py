"""Section 2."""

from collections.abc import Iterator

import pandas as pd

from stylevote.analyses.data import Data
from stylevote.report import charts, words
from stylevote.report.blocks import Block, Figure, Note, Table, Text
from stylevote.report.context import Context
from stylevote.report.markup import escape, ref
from stylevote.report.words import paper as p

_SAMPLES = {"formatting": "Formatting sample (4.1)", "joint": "Joint sample (4.2)"}
_CATEGORIES_SHOWN = 20


def paper(context: Context) -> Iterator[Block]:
    yield Text(
        f"The paper reports {p('data.turn_rows')} turn rows in Compar:IA's release of July 2026, which give "
        f"{p('data.battles')} decisive battles in French. Setting rare models aside leaves {p('formatting.battles')} "
        f"battles among {p('formatting.models')} models. All the language measures exist for "
        f"{p('data.all_language_pct')} of the battles, and the joint model uses {p('joint.battles')}."
    )
    yield Text(f"{ref('paper-flow')} follows those losses.")
    yield _published_flow()


def _published_flow() -> Table:
    steps = {
        "Decisive French battles": "data.battles",
        "less: a rare model": "data.dropped.rare_models",
        _SAMPLES["formatting"]: "formatting.battles",
        "Decisive French battles, again": "data.battles",
        "less: no readability score": "data.joint_dropped.readability",
        "less: no TTR": "data.joint_dropped.ttr",
        "less: no MATTR": "data.joint_dropped.mattr",
        "less: a model that is then rare": "data.joint_dropped.rare_models",
        _SAMPLES["joint"]: "joint.battles",
    }
    frame = pd.DataFrame({"Step": list(steps), "Battles": [p(key) for key in steps.values()]})
    return Table("paper-flow", frame, f"The paper's samples. {words.CREDIT}")


def contents(context: Context, data: Data) -> Iterator[Block]:
    exposure = data.battles_by_model
    fate = "count as half a win for each side" if data.battles == data.table else "are dropped before any fit"
    sentences = [
        f"In this run, the table holds {words.count(data.table, 'battle')} among "
        f"{words.count(len(exposure), 'model')}.",
        f"Ties make up {words.share(data.ties / data.table)} and {fate}." if data.ties else "There are no ties.",
        f"The median model took part in {words.count(exposure.median(), 'battle')}, the rarest in "
        f"{words.number(exposure.min())} and the busiest in {words.number(exposure.max())}.",
    ]
    if data.groups:
        units = {"voter": "voter", "prompt_id": "distinct prompt"}
        counted = words.listing(words.count(count, units[name]) for name, count in data.groups.items())
        sentences.append(f"The votes involve {counted}.")
    if context.provenance.length_unit:
        sentences.append(f"Length is counted in {context.length_unit}.")
    if context.provenance.measured_with == "corrected" and context.provenance.text_language:
        sentences.append(f"Syllables are counted with `text_language` set to `{context.provenance.text_language}`.")
    if len(modes := data.shares.get("mode", ())) > 1:
        shares = (f"{escape(mode)} ({words.percent(share)})" for mode, share in modes.head(6).items())
        sentences.append(f"Pairs were chosen in the modes {words.listing(shares)}.")
    yield Text(" ".join(sentences))
    if context.provenance.notes:
        yield Note("\n".join(f"- {words.message(note)}" for note in context.provenance.notes), "About this input")
    if len(topics := data.shares.get("topic", ())) > 1:
        topics = topics.head(_CATEGORIES_SHOWN)
        leader = f"{escape(topics.index[0])}, with {words.percent(topics.iloc[0])} of the battles"
        yield Text(f"The commonest topic is {leader} ({ref('data-topics')}).")
        yield Figure(
            "data-topics",
            charts.bars(pd.DataFrame({"label": topics.index, "value": topics.to_numpy()}), "Share of battles, %"),
            "What the conversations are about"
            + (": the commonest topics." if len(topics) == _CATEGORIES_SHOWN else "."),
            f"Bars of each topic's share of the battles. {topics.index[0]} is the largest.",
        )


def flow(context: Context, data: Data) -> Iterator[Block]:
    provenance = data.provenance
    rows: list[tuple[str, int | None, int]] = [("Rows read", None, provenance.rows)]

    def remove(dropped: dict[str, int], left: int) -> None:
        for reason, count in dropped.items():
            left -= count
            feature = reason.rpartition(" ")[2]
            rows.append((f"less: {reason.removesuffix(feature)}{words.term(feature)}", count, left))

    remove({reason: count for reason, count in provenance.dropped.items() if count}, provenance.rows)
    remove({"tie": data.table - data.battles} if data.battles < data.table else {}, data.table)
    for name, kept in data.samples.items():
        rows.append((f"{_SAMPLES[name]} starts from", None, data.battles))
        remove(kept.dropped, data.battles)
    sizes = [
        f" The {name} sample keeps {_part(kept.battles, data.battles)}, among {words.count(kept.models, 'model')}."
        for name, kept in data.samples.items()
    ]
    usable = f"{words.count(provenance.rows, 'row')} yield {words.count(data.battles, 'battle')} that a fit can use"
    yield Text(
        f"In this run, {'every row is a battle that a fit can use' if provenance.rows == data.battles else usable}."
        f"{''.join(sizes)} {ref('data-flow')} accounts for every row."
    )
    frame = pd.DataFrame(rows, columns=["Step", "Removed", "Left"]).astype({"Removed": "Int64"})
    yield Table("data-flow", frame, "From the rows of the input to each sample, in the order that the rules apply.")
    for name, kept in data.samples.items():
        by_reason = pd.Series(list(kept.set_aside), dtype=object).groupby(list(kept.set_aside.values())).agg(list)
        if len(by_reason):
            lists = "; ".join(f"{words.names(models)} ({reason})" for reason, models in by_reason.items())
            yield Text(f"Set aside from the {name} sample: {lists}.")
    if context.is_papers_arena:
        yield Text(f"{ref('paper-flow')} has the paper's own count.")
        yield _published_flow()


def timing(context: Context, data: Data) -> Iterator[Block]:
    if data.multi_turn is None:
        yield Text("*Not computed in this run.* This needs turn rows or a `turns` column, and the data has neither.")
    else:
        sentence = f"In this run, the vote came after two turns or more in {_part(data.multi_turn, data.battles)}."
        if data.continued_after_vote is not None:
            sentence += f" The conversation went on after the vote in {_part(data.continued_after_vote, data.battles)}."
        yield Text(sentence)
    yield Text(
        f"The paper reports {p('data.multi_turn')} battles judged after several turns, and "
        f"{p('data.continued_after_vote')} that went on after the vote, out of {p('data.battles')}."
    )


def reasoning(context: Context, data: Data) -> Iterator[Block]:
    if data.from_turn_rows:
        audit = {name: words.number(count) if count else "none" for name, count in data.provenance.audit.items()}
        yield Text(
            "In this run, among the conversations with a vote, we find a complete span of reasoning in "
            f"{audit['think_paired']}, a tag that is never closed in {audit['think_unclosed']}, and one that was never "
            f"opened in {audit['think_unopened']}. In {audit['blank_with_reasoning']}, a model reasoned and then left "
            "its last answer blank."
        )
    else:
        yield Text("*Not computed in this run.* The audit needs turn rows, and this input has none.")
    yield Text(
        f"The paper reports {p('data.blank_with_reasoning')} battles in which a model reasoned and then left its "
        "last answer blank. Had the authors discarded every answer that holds a tag, they would have lost "
        f"{p('data.think_rule.gained')} of their battles and kept {p('data.think_rule.lost')} others."
    )


def _part(part: int, whole: int) -> str:
    if part in (0, whole):
        return "every battle" if part else "no battle"
    return f"{words.count(part, 'battle')} ({words.share(part / whole)})"
