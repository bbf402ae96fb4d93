"""What a battle table records about where it came from."""

from typing import TYPE_CHECKING, Literal, Self

from pydantic import BaseModel, ConfigDict

from stylevote.features import Method

if TYPE_CHECKING:
    import pandas as pd

JUDGE = "judge"  # the column of labels that says who voted: `HUMAN`, or a model's name
HUMAN = "human"


class Provenance(BaseModel):
    """Travels in `battles.attrs` and in a prepared file's metadata. It holds no prompt, answer or path."""

    model_config = ConfigDict(frozen=True)

    name: str = "votes"  # what the pages call the data: "demo", or a file's name
    kind: Literal["demo", "paper", "comparia", "votes"] = "votes"
    method: Method = "corrected"  # the default for fits
    measured_with: Method | None = None  # the method behind the measures; None when the user brought them
    simulated: bool = False
    credit: str | None = None  # one line of plain text: who made and labelled the votes, and their licence
    model_judges: tuple[str, ...] = ()  # the labels in the column `judge` that are models
    model_labelled: int = 0  # battles of this table whose vote is a model's
    verified: bool = False  # the checksums are those of the paper's data
    length_unit: Literal["tokens", "characters"] | None = None
    text_language: str | None = None
    sides: bool = True  # A and B are the sides that the voter saw
    code_key: str | None = None  # tables with the same one give a voter or a prompt the same code. None matches nothing
    by: str | None = None  # where the labels in the column `group` came from
    labels: tuple[str, ...] = ()  # further columns of labels, such as `judge`, which `by` and `where` can name
    settings: dict[str, int | str] = {}  # reading parameters that shaped the table, such as the demo's seed
    checksums: dict[str, str] = {}  # file name -> SHA-256
    rows: int = 0  # rows of the input
    dropped: dict[str, int] = {}  # reason -> rows left out, in the order applied
    blank_answers: dict[str, int] = {}  # model -> its answers that show no text, kept at length 0
    unknown_answers: dict[str, int] = {}  # model -> its answers that the input lacks, which have no measures
    audit: dict[str, int] = {}  # counts that only turn rows can give
    notes: tuple[str, ...] = ()  # whole sentences in plain text

    @classmethod
    def of(cls, battles: "pd.DataFrame") -> Self:
        """The provenance of a battle table, or the defaults for a table that records none."""
        recorded = battles.attrs.get("provenance")
        return cls.model_validate_json(recorded)._recounted(battles) if recorded else cls(rows=len(battles))

    def attach(self, battles: "pd.DataFrame") -> "pd.DataFrame":
        """Record this in `battles.attrs`, and return `battles`."""
        # As text, because pandas copies `attrs` deeply at every operation.
        battles.attrs = {"method": self.method, "provenance": self._recounted(battles).model_dump_json()}
        return battles

    def _recounted(self, battles: "pd.DataFrame") -> Self:
        """With the model judges of these rows, since `attrs` outlive a selection made in pandas."""
        if not self.model_judges:
            return self
        if JUDGE not in battles:  # the rows no longer tell, so assume that the models' votes are those that remain
            return self.model_copy(update={"model_labelled": min(self.model_labelled, len(battles))})
        votes = battles[JUDGE].value_counts()
        judges = tuple(judge for judge in self.model_judges if votes.get(judge))
        return self.model_copy(update={"model_judges": judges, "model_labelled": int(votes[list(judges)].sum())})
