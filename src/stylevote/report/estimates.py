"""The sentences, table columns and chart rows that every chapter makes from an estimate."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping

import pandas as pd

from stylevote.analyses.estimate import LARGE_MOVE, Estimate, Shift
from stylevote.published import published
from stylevote.report import words
from stylevote.report.blocks import Block, Note, Table
from stylevote.report.context import Context
from stylevote.report.markup import escape

THIN_SUPPORT = 0.9
_NAMED = 4  # features that a sentence lists before it counts them


def basis(estimate: Estimate) -> str:
    """For a caption: the sample."""
    return f"{words.count(estimate.battles, 'battle')}, {words.count(len(estimate.ratings), 'model')}"


def interval_source(estimate: Estimate) -> str:
    """For a caption: where the intervals come from."""
    unit = escape(estimate.clusters.unit)
    if estimate.resamples:
        return f"95% intervals from {words.number(estimate.resamples)} resamples of {unit}"
    return "95% sandwich intervals" + (f", clustered on {unit}" if estimate.clusters.column else "")


def verdicts(odds: pd.DataFrame) -> str:
    """Markdown: which features go with winning, which with losing, and which with neither."""
    ordered = odds.sort_values("value", key=abs, ascending=False)
    clear = ordered["significant"].astype(bool)
    if not clear.any():
        finding = "No estimate is significant" if len(odds) > 1 else "The estimate is not significant"
        return finding + (" after correction." if "p_adjusted" in odds and len(odds) > 1 else ".")
    signs = {"positive": clear & (ordered["value"] > 0), "negative": clear & (ordered["value"] < 0)}
    found = [f"{sign} for {words.terms(ordered.index[chosen])}" for sign, chosen in signs.items() if chosen.any()]
    sentence = f"The association with winning is significantly {', and '.join(found)}."
    if clear.all():
        return sentence
    rest = ordered.index[~clear]
    unclear = words.terms(rest, "or") if len(rest) <= _NAMED else f"the other {len(rest)}"
    return f"{sentence} It cannot be told from zero for {unclear}."


def cautions(estimate: Estimate) -> Iterator[Block]:
    """What a reader must know before trusting a fit, if anything."""
    points = [
        f"The term for {_term(name)} is left out, because {reason}."
        for name, reason in estimate.left_out.items()
        if "_x_" not in name
    ]
    if estimate.counts_ties:
        points.append(
            "Ties count as half a win, which pulls the estimates towards zero. The paper drops them, so its odds are "
            "not comparable with these."
        )
    family = estimate.coefficients.get("p_adjusted", pd.Series()).count()
    # No p-value is below 2 / (B + 1), and the correction multiplies the smallest by the size of the family.
    if estimate.resamples < (needed := 40 * family - 1):
        points.append(
            f"With only {estimate.resamples} resamples, even a strong association can fail the correction for "
            f"{words.count(family, 'test')}. Set `n_bootstrap` to {needed + 1} or more."
        )
    yield from _boxed("Reading this fit", [*points, *_doubts(estimate)])


def cautions_within(parts: Mapping[str, Estimate]) -> Iterator[Block]:
    """The doubts about the fits of several parts of the data. Each is given once, with the parts that it concerns."""
    concerned = defaultdict(list)
    for name, estimate in parts.items():
        for doubt in _doubts(estimate):
            concerned[doubt].append(name)
    points = [
        doubt if len(names) == len(parts) else f"{doubt} This concerns {words.names(names)}."
        for doubt, names in concerned.items()
    ]
    yield from _boxed("Reading these fits", points)


def _doubts(estimate: Estimate) -> Iterator[str]:
    for unit in map(escape, estimate.clusters.too_few):
        yield f"The {unit} are too few to stand for others, so the intervals hold for these {unit} only."
    if estimate.sparse:
        yield "There are so few battles for each model that the estimates are likely to be too large."
    support = estimate.coefficients.get("support", pd.Series(dtype=float))
    if len(thin := support.index[support < THIN_SUPPORT]):
        yield f"For {words.listing(map(_term, thin))}, the interval rests on fewer than 90% of the resamples."


def _term(name: str) -> str:
    """Markdown for a feature, or for its slope in the model of depth."""
    feature, slope, _ = name.partition(":")
    return words.terms([feature]) + " after several turns" * bool(slope)


def _boxed(title: str, points: list[str]) -> Iterator[Block]:
    if points:
        yield Note("\n".join(f"- {point}" for point in points), title)


def cells(frame: pd.DataFrame, write: Callable[[float], str] = words.odds) -> pd.Series:
    """A table column: each value with its interval."""
    return pd.Series([words.estimate(row, write) for row in frame.itertuples()], frame.index, dtype=object)


def starred(frame: pd.DataFrame) -> pd.Series:
    """A narrow table column: each odds change, with a star where it is significant."""
    marks = frame["significant"].map({True: "*"}).fillna("")
    return pd.Series([words.odds(value) + mark for value, mark in zip(frame["value"], marks, strict=True)], frame.index)


def paper_cells(pattern: str, names: pd.Index) -> pd.Series:
    """A table column: the published figure whose id is `pattern` filled with each name, if there is one."""
    ids = [pattern.format(name) for name in names]
    found = [words.paper(key, with_interval=True) if key in published().index else None for key in ids]
    return pd.Series(found, names, dtype=object)


def beside(context: Context, pattern: str, names: pd.Index, estimate: Estimate | None = None) -> dict[str, pd.Series]:
    """The column to compare with: the paper's figures on its own arena, or the planted values on the demo."""
    if context.is_papers_arena:
        return {"Paper": paper_cells(pattern, names)}
    if context.planted and estimate:
        return {"Planted": estimate.odds_of(context.planted).reindex(names).dropna().map(words.odds)}
    return {}


def labelled(frame: pd.DataFrame, header: str = "Feature", write: Callable[[str], str] = words.label) -> pd.DataFrame:
    """The frame with its index as a first column of readable names."""
    return frame.set_axis(frame.index.map(write)).rename_axis(header).reset_index()


def chart_rows(frame: pd.DataFrame, write: Callable[[str], str] = words.label, **columns: object) -> pd.DataFrame:
    """Estimates as `charts.intervals` takes them, hollow where they are not significant."""
    muted = frame["significant"].eq(False) if "significant" in frame else False
    return frame.assign(label=frame.index.map(write), muted=muted, **columns)


def large_moves(opening: str, moved: int, models: int, aside: str = "") -> str:
    """A sentence on how many models move far, and a space. Nothing if the ranking is too short for such a move."""
    if models <= LARGE_MOVE:
        return ""
    verb = "move" if moved > 1 else "moves"
    return f"{opening}, {words.out_of(moved, models, 'model')} {verb} by {LARGE_MOVE} ranks or more{aside}. "


def movers(changes: pd.Series, most: int = 3) -> str:
    """Markdown: the models that fall and rise furthest, in ranks."""
    ordered = changes.sort_index().sort_values(kind="stable")
    ends = {"fall": ordered[ordered < 0].head(most), "rise": ordered[ordered > 0][::-1].head(most)}
    clauses = [
        f"the furthest to {verb} {'are' if len(found) > 1 else 'is'} "
        + words.listing(f"{escape(model)} ({words.signed(change)})" for model, change in found.items())
        for verb, found in ends.items()
        if len(found)
    ]
    return words.capital(f"{'; '.join(clauses)}.") if clauses else "No model changes rank."


def moves_table(name: str, shift: Shift, caption: str, **more: pd.Series) -> Table:
    """Every model's two ranks, largest move first."""
    table = shift.table.sort_values("rank_change", key=abs, ascending=False, kind="stable")
    shown = {
        "Raw rank": table["rank_raw"],
        "Adjusted rank": table["rank_adjusted"],
        "Ranks gained": table["rank_change"],
    }
    frame = labelled(pd.DataFrame(shown).assign(**more), "Model", str)
    if "Paper" in more:
        caption += " The last column has the ranks gained in the paper, where it prints them."
    return Table(name, frame, caption, formats={"Ranks gained": words.signed}, data=table.reset_index())
