"""What `stylevote rank` prints."""

from typing import Any

import pandas as pd

from stylevote.analyses.group_boards import GroupBoards
from stylevote.analyses.leaderboard import PROVISIONAL, Leaderboard
from stylevote.analyses.style_effects import ALL, Effects, effects_of
from stylevote.listing import listing, some
from stylevote.report.printed import effects
from stylevote.report.printed.document import Document, Grid, Heading, Part, with_intervals
from stylevote.report.printed.origin import Origin
from stylevote.report.words import count


def document(board: Leaderboard, battles: pd.DataFrame) -> Document:
    sample, found = board.adjusted.sample, effects_of({ALL: board.adjusted}, battles)
    origin = Origin(battles, len(sample), [sample.dropped], board.notes)
    parts = [*_board(board), _legend([board])]
    if board.controls:
        parts += [Heading("What goes with winning"), *effects.parts_of(found, ALL), effects.explained(found)]
    return _document(board, origin, parts, board.table, _record(board, found, ALL))


def by_group(groups: GroupBoards, battles: pd.DataFrame, by: str) -> Document:
    fits = {group: board.adjusted for group, board in groups.boards.items()}
    samples, found = [fit.sample for fit in fits.values()], effects_of(fits, battles)
    origin = Origin(battles, sum(map(len, samples)), [sample.dropped for sample in samples], groups.notes)
    parts: list[Part] = []
    records = []
    for group, board in groups.boards.items():
        reference = groups.references[group]
        parts += [effects.heading(by, group, len(fits[group].sample)), *_board(board, reference)]
        parts += effects.parts_of(found, group) if board.controls else []
        record = {"group": group, "reference": reference, "battles": len(fits[group].sample)}
        records.append(record | _record(board, found, group))
    change = "A change is from the rating in the reference group, taking the anchor or most models to stand still."
    parts.append([*_legend(list(groups.boards.values())), change, *effects.explained(found)])
    overall = _record(groups.overall, effects_of({ALL: groups.overall.adjusted}, battles), ALL)
    return _document(groups.overall, origin, parts, groups.table, overall | {"by": by, "groups": records})


def _document(
    board: Leaderboard, origin: Origin, parts: list[Part], table: pd.DataFrame, own: dict[str, Any]
) -> Document:
    provenance, settings, anchor = origin.provenance, [_adjustment(board, origin)], None
    if board.anchor:
        anchor = {"model": board.anchor, "rating": board.rated.at[board.anchor, "rating_raw"]}
        settings.append(f"{board.anchor} is pinned at {anchor['rating']:g}. Intervals are of the distance from it.")
        settings += [note for note in origin.notes if note.startswith("The anchor has no rating")]
    return Document(
        f"{provenance.name}: {count(len(board.rated), 'model')}, {count(origin.fitted, 'battle')}",
        [[*origin.warnings, *settings], *parts],
        origin.account(*settings),
        origin.sentences(),
        table.assign(simulated=provenance.simulated),
        origin.record() | {"recipe": board.recipe, "anchor": anchor} | own,
    )


def _record(board: Leaderboard, found: Effects, group: str) -> dict[str, Any]:
    shares = found.groups.loc[group, ["longer_wins_pct", "a_wins_pct"]]
    return {
        "controls": list(board.controls),
        "could_be_first": _contenders(board),
        "models": board.table,
        "effects": found.table[found.table["group"] == group].loc[:, "feature":"unit_high"],
    } | {name: None if pd.isna(share) else share for name, share in shares.items()}


def _board(board: Leaderboard, reference: str | None = None) -> list[Part]:
    rated, views = board.rated, board.views[::-1]
    level = rated["could_be_first"] & (rated["could_be_first"].sum() > 1)
    marks = [
        flags.map({True: mark, False: " "})
        for mark, flags in (("=", level), ("?", rated["provisional"]))
        if flags.any()
    ]
    names = [" ".join(filter(None, ["".join(signs), name])) for name, *signs in zip(rated.index, *marks, strict=True)]

    def column(name: str, form: str = "{:.0f}") -> list[str]:
        return with_intervals(board.with_interval(name), form.format)

    ranks = {f"{view.title()} rank": column(f"rank_{view}") for view in views}
    ranks |= {"Move": column("move", "{:+z.0f}")} if board.controls else {}
    ratings = {f"{view.title()} rating": column(f"rating_{view}") for view in views}
    blocks = [ranks, ratings | {"Battles": [f"{battles:,}" for battles in rated["battles"]]}]
    findings = [_first_place(board), *board.doubts]
    if reference and rated["change"].notna().any():
        blocks.append({f"Change from {reference}": column("change", "{:+z.0f}")})
        moved = [f"{model} ({change:+.0f})" for model, change in rated["change"][rated["moved"]].items()]
        findings.append(f"Moved by more than chance from {reference}: {listing(moved)}.")
    notes = board.table.set_index("model")["note"].str.replace(f"(; )?{PROVISIONAL}", "", regex=True).str.lstrip("; ")
    return [Grid("Model", names, blocks), [*findings, *(f"{model}: {note}" for model, note in notes.items() if note)]]


def _contenders(board: Leaderboard) -> list[str]:
    return list(board.rated.index[board.rated["could_be_first"]])


def _first_place(board: Leaderboard) -> str:
    contenders, unrated = _contenders(board), list(board.adjusted.set_aside)
    if board.has_clear_leader:
        sentence = f"First by more than chance: {contenders[0]}."
    elif len(contenders) == 1:
        sentence = f"{contenders[0]} is in first place, but see the cautions that follow."
    else:
        sentence = f"Could be first: {listing(contenders, most=20)}."
    return sentence + (f" With no rating, {some(unrated)} cannot be placed." if unrated else "")


def _legend(boards: list[Leaderboard]) -> list[str]:
    lines = {
        "In brackets: 95% intervals. Those of ranks hold for all models at once.": True,
        "The test for first place makes fewer comparisons than the ranks do, so it rules out more models.": any(
            ((board.rated[f"rank_{board.views[-1]}_best"] == 1) & ~board.rated["could_be_first"]).any()
            for board in boards
        ),
        "Move is the adjusted rating minus the raw one.": any(board.controls for board in boards),
        "= marks the leader and the models that are level with it: no model is clearly ahead of them.": any(
            board.rated["could_be_first"].sum() > 1 for board in boards
        ),
        f"? marks a rating that is {PROVISIONAL}.": any(board.rated["provisional"].any() for board in boards),
    }
    return [line for line, applies in lines.items() if applies]


def _adjustment(board: Leaderboard, origin: Origin) -> str:
    if not board.controls:
        return "Raw ratings only: no feature was adjusted for."
    unit = f" (in {origin.provenance.length_unit})" if origin.provenance.length_unit else ""
    recipe = f", by the recipe {board.recipe}" if board.recipe else ""
    return f"Adjusted for {', '.join(name + unit * (name == 'length') for name in board.controls)}{recipe}."
