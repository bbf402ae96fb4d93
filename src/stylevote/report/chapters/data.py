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
    steps = {
        "Decisive French battles": "data.battles",
        "Formatting sample: less those of rare models": "data.dropped.rare_models",
        "Joint sample: less those with no readability score": "data.joint_dropped.readability",
        "Joint sample: less those with no TTR": "data.joint_dropped.ttr",
        "Joint sample: less those with no MATTR": "data.joint_dropped.mattr",
        "Joint sample: less those of rare models": "data.joint_dropped.rare_models",
    }
    frame = pd.DataFrame({"Step": list(steps), "Battles": [p(key) for key in steps.values()]})
    yield Table("paper-flow", frame, f"The paper's samples. {words.CREDIT}")


def contents(context: Context, data: Data) -> Iterator[Block]:
    exposure = data.battles_by_model
    fate = "count as half a win for each side" if data.battles == data.table else "are dropped before any fit"
    sentences = [
        f"In this run, the table holds {words.count(data.table, 'battle')} among "
        f"{words.count(len(exposure), 'model')}.",
        f"Ties make up {words.share(data.ties / data.table)} and {fate}." if data.ties else "None is a tie.",
        f"The models' battles run from {words.number(exposure.min())} to {words.number(exposure.max())}, with a "
        f"median of {words.number(exposure.median())}.",
    ]
    if data.groups:
        units = {"voter": "voter", "prompt_id": "distinct prompt"}
        counted = words.listing(words.count(count, units[name]) for name, count in data.groups.items())
        sentences.append(f"The votes involve {counted}.")
    if context.provenance.length_unit:
        sentences.append(f"Length is counted in {context.length_unit}.")
    if context.provenance.measured_with == "corrected" and context.provenance.text_language:
        sentences.append(f"Syllables follow the rules of the language `{context.provenance.text_language}`.")
    if len(modes := data.shares.get("mode", ())) > 1:
        shares = (f"{escape(mode)} {words.percent(share)}" for mode, share in modes.head(6).items())
        sentences.append(f"Pairs were chosen in these modes: {words.listing(shares)}.")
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
        f"the {name} sample keeps {words.number(kept.battles)} ({words.share(kept.battles / data.battles)}), among "
        f"{words.count(kept.models, 'model')}"
        for name, kept in data.samples.items()
    ]
    yield Text(
        f"In this run, {words.count(provenance.rows, 'row')} give {words.count(data.battles, 'battle')} that count"
        + (f". Of these, {'; '.join(sizes)}" if sizes else "")
        + f". {ref('data-flow')} accounts for every row."
    )
    frame = pd.DataFrame(rows, columns=["Step", "Removed", "Left"]).astype({"Removed": "Int64"})
    yield Table("data-flow", frame, "From the rows of the input to each sample, in the order that the rules apply.")
    for name, kept in data.samples.items():
        by_reason = pd.Series(list(kept.set_aside), dtype=object).groupby(list(kept.set_aside.values())).agg(list)
        if len(by_reason):
            lists = "; ".join(f"{words.names(models)} ({reason})" for reason, models in by_reason.items())
            yield Text(f"Set aside from the {name} sample: {lists}.")


def timing(context: Context, data: Data) -> Iterator[Block]:
    if data.multi_turn is None:
        yield Text("*Not computed in this run.* This needs turn rows or a `turns` column, and the data has neither.")
    else:
        sentence = f"In this run, {_of_all(data, data.multi_turn)} were judged after two turns or more."
        if data.continued_after_vote is not None:
            sentence += f" In {_of_all(data, data.continued_after_vote)}, the conversation went on after the vote."
        yield Text(sentence)
    yield Text(
        f"The paper reports {p('data.multi_turn')} battles judged after several turns, and "
        f"{p('data.continued_after_vote')} that went on after the vote, out of {p('data.battles')}."
    )


def reasoning(context: Context, data: Data) -> Iterator[Block]:
    if data.from_turn_rows:
        audit = {name: words.number(count) for name, count in data.provenance.audit.items()}
        yield Text(
            f"In this run, the voted conversations with a complete span of reasoning number {audit['think_paired']}; "
            f"with a tag that is never closed, {audit['think_unclosed']}; and with one that was never opened, "
            f"{audit['think_unopened']}. Those whose last answer is blank beside some hidden reasoning number "
            f"{audit['blank_with_reasoning']}."
        )
    else:
        yield Text("*Not computed in this run.* The audit needs turn rows, and this input has none.")
    yield Text(
        f"The paper reports {p('data.blank_with_reasoning')} battles whose last answer is blank beside hidden "
        "reasoning. Against a rule that it gave up, which dropped every answer with a tag, its own rule gains "
        f"{p('data.think_rule.gained')} battles and loses {p('data.think_rule.lost')}."
    )


def _of_all(data: Data, count: int) -> str:
    return f"{words.count(count, 'battle')} ({words.share(count / max(data.battles, 1))})"
