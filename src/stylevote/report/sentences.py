"""The computed sentences that more than one page needs. Each is Markdown."""

import pandas as pd

from stylevote.analyses.leaderboard import LARGE_MOVE, PROVISIONAL_BELOW, Leaderboard
from stylevote.estimates import tidy
from stylevote.features import POSITION
from stylevote.report import words
from stylevote.report.markup import escape
from stylevote.report.words import Labels


def verdicts(odds: pd.DataFrame) -> str:
    """Which features go with winning, and which with losing."""
    ordered = tidy(odds).sort_values("value", key=abs, ascending=False)
    clear = ordered["significant"].astype(bool)
    if not clear.any():
        return "No feature's association with winning is significant."
    signs = {"positive": clear & (ordered["value"] > 0), "negative": clear & (ordered["value"] < 0)}
    found = [f"{sign} for {words.terms(ordered.index[chosen])}" for sign, chosen in signs.items() if chosen.any()]
    return f"The association with winning is significantly {', and '.join(found)}."


def depth_verdicts(deltas: pd.DataFrame) -> str:
    """The features whose slope differs with depth, after correction for the number of tests."""
    clear = deltas.loc[deltas["significant"], "log_odds"]
    parts = {"lower": clear.index[clear < 0], "higher": clear.index[clear > 0]}
    if found := [f"{word} for {words.terms(names)}" for word, names in parts.items() if len(names)]:
        return f"In longer conversations the slope is significantly {', and '.join(found)}."
    return "No feature's slope differs significantly with depth."


def near_misses(odds: pd.DataFrame) -> str:
    """For rows whose interval excludes zero, yet which the correction for the number of tests does not pass."""
    rows = odds.index[((odds["low"] > 0) | (odds["high"] < 0)) & ~odds["significant"]]
    if rows.empty:
        return ""
    return f"For {words.terms(rows)} the interval excludes zero, but not by enough to allow for the number of tests."


def false_alarms(odds: pd.DataFrame, planted: pd.Series) -> str:
    """On the demo, for significant rows whose `planted` value is zero."""
    rows = odds.index[odds["significant"] & (planted.reindex(odds.index) == 0)]
    if rows.empty:
        return ""
    return f"The planted value is zero for {words.terms(rows)}, so what is significant there is chance."


def featured(stacked: pd.DataFrame) -> str:
    """Of estimates by group and feature, the feature to talk about: bold, or else the one that most groups have."""
    counts = stacked.groupby(level="feature", sort=False).size().drop(POSITION, errors="ignore")
    return "bold" if "bold" in counts else counts.idxmax()


def spread(stacked: pd.DataFrame, labels: Labels | None = None) -> tuple[str, str]:
    """For `answer`: in how many groups the featured estimate is significant, and then how it varies."""
    feature, group = featured(stacked), stacked.index.names[0]
    odds = stacked.xs(feature, level="feature").rename(lambda name: words.row_label(name, group, labels))
    values, above, below = odds["odds_pct"], (odds["low"] > 0).sum(), (odds["high"] < 0).sum()
    low, high = (
        f"{words.odds(values[name])} ({escape(name)}, {words.count(odds.at[name, 'battles'], 'battle')})"
        for name in (values.idxmin(), values.idxmax())
    )
    positive = words.out_of(above, len(odds), group)
    finding = f"The estimate for {words.terms([feature])} is significantly positive in {positive}"
    finding += f", and significantly negative in {words.of_them(below, len(odds))}." if below else "."
    return finding, f"In this run, it runs from {low} to {high}." if len(odds) > 1 else f"In this run, it is {low}."


def large_moves(rank_changes: pd.Series) -> str:
    """How many models move far. Nothing, if the ranking is too short for such a move."""
    if len(rank_changes) <= LARGE_MOVE:
        return ""
    moved = int((rank_changes.abs() >= LARGE_MOVE).sum())
    subject = words.capital(words.out_of(moved, len(rank_changes), "model"))
    return f"{subject} {'move' if moved > 1 else 'moves'} by {LARGE_MOVE} ranks or more when adjusted."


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


def leaders(board: Leaderboard) -> tuple[str, str]:
    """For `answer`: who leads and how sure that is, and then what adjusting changes."""
    raw, final = (list(board.rated.index[board.rated[f"rank_{view}"] == 1]) for view in ("raw", board.views[-1]))
    contenders, notes = board.rated["could_be_first"].sum(), board.rated.loc[final, "note"]
    finding = f"First place goes to {words.names(final)}"
    if contenders > 1:
        finding += f", but allowing for chance {'either' if contenders == 2 else 'any'} of {contenders} could be first."
    else:
        finding += ", by more than chance would give." if board.has_clear_leader else ", with a caution."
    sentences = [f"The caution on {escape(model)} is this: {note}." for model, note in notes.items() if note]
    sentences += map(words.message, board.doubts)
    if board.controls:
        before = (
            "The raw ranking has the same leader" if raw == final else f"The raw ranking is led by {words.names(raw)}"
        )
        sentences.insert(0, f"This ranking adjusts for {adjustment(board)}. {before}.")
    if contenders > 1:
        sentences.insert(0, f"Those are {words.names(board.rated.index[board.rated['could_be_first']])}.")
    if (board.rated[f"rank_{board.views[-1]}_best"] == 1).sum() > contenders:
        sentences.append(
            "More models have a rank set that reaches 1, because those sets compare every pair, and the test for "
            "first place only each model with its rivals."
        )
    if board.adjusted.set_aside:
        sentences.append(f"There is no rating for {words.names(board.adjusted.set_aside)}.")
    return finding, " ".join(sentences)
