"""The computed sentences that more than one page needs. Each is Markdown."""

import pandas as pd

from stylevote.analyses.leaderboard import LARGE_MOVE, PROVISIONAL_BELOW, Leaderboard
from stylevote.estimates import tidy
from stylevote.features import POSITION
from stylevote.report import words
from stylevote.report.markup import escape
from stylevote.report.words import Labels

_MOST_NAMED = 4  # features that a sentence lists before it counts them


def verdicts(odds: pd.DataFrame) -> str:
    """Which features go with winning, which with losing, and which with neither."""
    ordered = tidy(odds).sort_values("value", key=abs, ascending=False)
    clear = ordered["significant"].astype(bool)
    after = " after correction for the number of tests" if "p_adjusted" in odds and len(odds) > 1 else ""
    if not clear.any():
        return f"{'No estimate is' if len(odds) > 1 else 'The estimate is not'} significant{after}."
    signs = {"positive": clear & (ordered["value"] > 0), "negative": clear & (ordered["value"] < 0)}
    found = [f"{sign} for {words.terms(ordered.index[chosen])}" for sign, chosen in signs.items() if chosen.any()]
    sentence = f"The association with winning is significantly {', and '.join(found)}."
    if clear.all():
        return sentence
    rest = ordered.index[~clear]
    others = words.terms(rest, "or") if len(rest) <= _MOST_NAMED else f"the other {len(rest)}"
    return f"{sentence} It is not significant for {others}{after}."


def depth_verdicts(deltas: pd.DataFrame) -> str:
    """The features whose slope differs significantly with depth."""
    clear = deltas.loc[deltas["significant"], "log_odds"]
    parts = {"lower": clear.index[clear < 0], "higher": clear.index[clear > 0]}
    if found := [f"{word} for {words.terms(names)}" for word, names in parts.items() if len(names)]:
        return f"After correction, the slope in longer conversations is significantly {', and '.join(found)}."
    return "No feature's slope differs significantly with depth, after correction."


def featured(stacked: pd.DataFrame) -> str:
    """Of estimates by group and feature, the feature to talk about: bold, or else the one that most groups have."""
    counts = stacked.groupby(level="feature", sort=False).size().drop(POSITION, errors="ignore")
    return "bold" if "bold" in counts else counts.idxmax()


def spread(stacked: pd.DataFrame, labels: Labels | None = None) -> str:
    """How the featured estimate varies between groups."""
    feature, group = featured(stacked), stacked.index.names[0]
    odds = stacked.xs(feature, level="feature").rename(lambda name: words.row_label(name, group, labels))
    values = odds["odds_pct"]
    low, high = (f"{words.odds(values[name])} ({escape(name)})" for name in (values.idxmin(), values.idxmax()))
    if len(odds) == 1:
        return f"In this run, only one {group} gives an estimate for {words.terms([feature])}: {low}."
    above, below = (odds["low"] > 0).sum(), (odds["high"] < 0).sum()
    return (
        f"In this run, the estimate for {words.terms([feature])} runs from {low} to {high}. Its interval lies above "
        f"zero in {words.out_of(above, len(odds), group)}, and below zero in {words.of_them(below, len(odds))}."
    )


def large_moves(rank_changes: pd.Series) -> str:
    """How many models move far. Nothing, if the ranking is too short for such a move."""
    if len(rank_changes) <= LARGE_MOVE:
        return ""
    moved = int((rank_changes.abs() >= LARGE_MOVE).sum())
    subject = words.capital(words.out_of(moved, len(rank_changes), "model"))
    return f"{subject} {'move' if moved > 1 else 'moves'} by {LARGE_MOVE} ranks or more."


def movers(moves: pd.DataFrame, most: int = 3) -> str:
    """The models that fall and rise furthest in ranks, given `rank_change` and `battles`."""
    few = {
        model: f", on only {words.count(n, 'battle')}" for model, n in moves["battles"].items() if n < PROVISIONAL_BELOW
    }
    ordered = moves["rank_change"].sort_index().sort_values(kind="stable")
    ends = {"fall": ordered[ordered < 0].head(most), "rise": ordered[ordered > 0][::-1].head(most)}
    clauses = [
        f"the furthest to {verb} {'are' if len(found) > 1 else 'is'} "
        + words.listing(
            f"{escape(model)} ({words.signed(change)}{few.get(model, '')})" for model, change in found.items()
        )
        for verb, found in ends.items()
        if len(found)
    ]
    return words.capital(f"{'; '.join(clauses)}.") if clauses else "No model changes rank."


def adjustment(board: Leaderboard) -> str:
    """What a leaderboard controls for, to follow "adjusting for"."""
    return words.terms(board.controls) + (f", by the recipe `{board.recipe}`" if board.recipe else "")


def leaders(board: Leaderboard) -> str:
    """Who leads, before and after adjusting, and how sure that is."""
    raw, final = (list(board.rated.index[board.rated[f"rank_{view}"] == 1]) for view in ("raw", board.views[-1]))
    sentence = f"The raw ranking of {words.count(len(board.rated), 'model')} is led by {words.names(raw)}."
    if board.controls:
        after = "does not change" if raw == final else f"passes to {words.names(final)}"
        sentence += f" After adjusting for {adjustment(board)}, the lead {after}."
    contenders = board.rated["could_be_first"].sum()
    if contenders > 1:
        sentence += f" Allowing for chance, {'either' if contenders == 2 else 'any'} of {contenders} could be first."
    elif not board.rated.at[final[0], "note"]:
        sentence += " The lead is larger than chance would give."
    remarks = (f" A caution on {escape(model)} ({note})." for model in final if (note := board.rated.at[model, "note"]))
    return sentence + "".join(remarks)
