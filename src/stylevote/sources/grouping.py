"""The parameter `by`: the column `group`, and the column of labels that a stored table keeps for it."""

import pandas as pd

from stylevote.errors import ParameterError
from stylevote.features import as_name, paired_features
from stylevote.provenance import Provenance
from stylevote.sources import codes, labels
from stylevote.sources.columns_by_name import PERIODS, absent_from_table, find
from stylevote.sources.files.headers import as_digest, header_key, is_carried
from stylevote.sources.table import OPTIONAL, REQUIRED, finish

_TABLE_COLUMNS = (*REQUIRED, *OPTIONAL, "probability", "group")
_KEPT_AS_LABELS = (*REQUIRED, *labels.GROUPED, "turns")  # the table has these already, so they are not stored twice


def refuse_text(frame: pd.DataFrame, by: str | None) -> None:
    if by and as_digest(by) in frame:
        raise ParameterError(
            f"Parameter by cannot be {by!r}: that column holds prompts or answers, which stay out of every result."
            " Give them short labels in a column of their own."
        )


def finish_in_groups(frame: pd.DataFrame, provenance: Provenance, by: str) -> pd.DataFrame:
    """The battle table, as `finish` makes it, with the label of each battle in `group`."""
    column, name = find(frame, by), as_name(by)
    if column is None:
        raise absent_from_table("by", by, frame, provenance)
    written = labels.as_labels(column, by)
    if column.name in codes.CODED:  # a code would make the result depend on the secret
        written = f"{name} " + pd.Series(codes.numbered(column, by) + 1, frame.index).astype("str")
    stored = _new_label_column(frame, str(column.name), name, provenance)
    recorded = provenance.model_copy(update={"by": name, "labels": (*provenance.labels, *stored)})
    battles = finish(frame.assign(**dict.fromkeys(("group", *stored), written)), recorded)

    # Only now is it known how many battles share each label.
    _refuse_unfit(battles["group"], by)
    notes = [] if header_key(by) in PERIODS else labels.pool_rare(battles, {"group": name})
    battles = battles.assign(**dict.fromkeys(stored, battles["group"]))
    if blank := int(battles["group"].isna().sum()):
        notes.append(f"The group {labels.OTHER} has the battles with no {name}: {blank:,}.")
        battles["group"] = battles["group"].fillna(labels.OTHER)
    finished = Provenance.of(battles)
    return finished.model_copy(update={"notes": tuple(dict.fromkeys((*finished.notes, *notes)))}).attach(battles)


def _new_label_column(frame: pd.DataFrame, found: str, name: str, provenance: Provenance) -> tuple[str, ...]:
    """The name under which to store the labels, unless the table can give them again without that."""
    is_of_table = not is_carried(found)
    in_table = name in frame and (name in _KEPT_AS_LABELS or name[:-2] in paired_features(frame.columns))
    if is_of_table or in_table or not set(labels.stored_names(name)).isdisjoint(provenance.labels):
        return ()
    suffixed, plain = labels.stored_names(name)
    return (suffixed if name in _TABLE_COLUMNS or name.endswith(("_a", "_b")) else plain,)


def _refuse_unfit(groups: pd.Series, by: str) -> None:
    given, opening = groups.dropna(), f"Parameter by cannot be {by!r}:"
    if given.empty:
        raise ParameterError(f"{opening} no battle has a value there.")
    rare = labels.are_rare(given) & (header_key(by) not in PERIODS)
    if rare.mean() > 0.5:
        raise ParameterError(
            f"{opening} it has {given.nunique():,} values in {len(given):,} battles, and most battles must be in groups"
            f" of {labels.MIN_ROWS} or more. Its values are unique or nearly so, or the votes are too few."
        )
    if not all(map(labels.is_short, given[~rare].unique())):
        raise ParameterError(
            f"{opening} it holds text, not labels. A label is one line of up to {labels.MAX_CHARACTERS} characters."
        )
