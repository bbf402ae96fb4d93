"""The one definition of every parameter: its name, type, default and help."""

import difflib
import os
import re
from collections.abc import Iterable, Mapping
from datetime import date
from typing import Annotated, Any, Literal, Self

import yaml
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, FiniteFloat, ValidationError

from stylevote.errors import ParameterError
from stylevote.features import Method


def _as_text(value: Any) -> Any:
    return os.fspath(value) if isinstance(value, os.PathLike) else value


def _as_names(value: Any) -> Any:
    """Accept `bold,length`, and the `('bold', 'length')` that papermill makes of a tuple."""
    if not isinstance(value, str):
        return value
    names = (name.strip(" '\"") for name in value.strip("()[] ").split(","))
    return [] if value.lower() == "none" else [name for name in names if name]


def _as_mapping(value: Any) -> Any:
    """Accept `old=new,other=name`, and JSON."""
    if not isinstance(value, str):
        return value
    if value.lstrip().startswith("{"):
        return _from_braces(value)
    pairs = [pair.rpartition("=") for pair in value.split(",")]
    return {key.strip(): item.strip() for key, _, item in pairs} if all(sign for _, sign, _ in pairs) else value


def _as_one_pair(value: Any) -> Any:
    """Accept `name=value`, where the name can hold anything."""
    if isinstance(value, str) and "=" not in value:
        raise ValueError("write MODEL=RATING")
    return dict([map(str.strip, value.rsplit("=", 1))]) if isinstance(value, str) else value  # type: ignore[list-item]


def _as_patterns(value: Any) -> Any:
    """Accept `name=pattern,other=pattern`, and JSON. A pattern can hold `=`, and a comma that no `name=` follows."""
    if not isinstance(value, str):
        return value
    if value.lstrip().startswith("{"):
        return _from_braces(value)
    pairs = [pair.partition("=") for pair in re.split(r",(?=\s*[^\W\d]\w*=)", value)]
    return {name.strip(): pattern for name, _, pattern in pairs} if all(sign for _, sign, _ in pairs) else value


def _as_conditions(value: Any) -> Any:
    """Accept `judge=ann,judge=bob,topic=code`, or `judge=ann,bob`, and JSON with a value or a list for each column."""
    if isinstance(value, str) and not value.lstrip().startswith("{"):
        conditions: dict[str, list[str]] = {}
        for condition in re.split(r",(?=[^,]*=)", value):
            column, sign, values = condition.partition("=")
            if not sign or not re.search(r"[^\s!<>~]\s*$", column) or values.startswith("="):
                raise ValueError("write COLUMN=VALUE, with no other comparison")
            conditions.setdefault(column.strip(), []).extend(values.split(","))
        value = conditions
    value = _from_braces(value) if isinstance(value, str) else value
    if not isinstance(value, Mapping):
        return value
    lists = {name: item if isinstance(item, list | tuple | set) else [item] for name, item in value.items()}
    return {name: ["" if item is None else str(item).strip() for item in items] for name, items in lists.items()}


def _as_day(value: Any) -> Any:
    """Accept a date, or `2025-01-31`. Anything else could mean another day."""
    if not isinstance(value, date) and not re.fullmatch(r"\d{4}-\d\d-\d\d", str(value).strip()):
        raise ValueError("write a date as 2025-01-31")
    return value if isinstance(value, date) else value.strip()


def _from_braces(text: str) -> Any:
    try:
        return yaml.load(text, yaml.BaseLoader)  # every scalar stays text
    except yaml.YAMLError:
        return text


Text = Annotated[str, BeforeValidator(_as_text)]
Names = Annotated[tuple[str, ...], BeforeValidator(_as_names)]
Renames = Annotated[dict[str, str], BeforeValidator(_as_mapping)]
Patterns = Annotated[dict[str, str], BeforeValidator(_as_patterns)]
Conditions = Annotated[dict[str, tuple[str, ...]], BeforeValidator(_as_conditions)]
Day = Annotated[date, BeforeValidator(_as_day)]
Anchor = Annotated[dict[str, FiniteFloat], Field(min_length=1, max_length=1), BeforeValidator(_as_one_pair)]
Recipe = Literal["lmarena", "comparia", "arena_hard", "alpaca_eval"]


class Reading(BaseModel):
    """The parameters that shape the battle table."""

    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True)

    source: Text = Field(
        default="demo",
        description="A named source, such as `paper` or `llmfao`, a file, a folder or an `hf://` address.",
    )
    method: Method | None = Field(
        default=None,
        description="`paper` or `corrected`. Default: `paper` for Compar:IA data and the demo, else `corrected`.",
    )
    seed: int = Field(default=0, ge=0, description="Seed of the demo, the resamples and the simulations.")

    demo_battles: int = Field(default=50_000, ge=100, le=2_000_000, description="Battles that the demo simulates.")
    keep_language: str | None = Field(
        default=None,
        description="Keep conversations in this language, or `all`. Default: `fr` for Compar:IA, else `all`.",
    )
    text_language: str | None = Field(
        default=None, description="Language of the answers. Default: for Compar:IA the language kept, else `en`."
    )
    mattr_window: int = Field(
        default=50, ge=2, le=10_000, description="Tokens in a MATTR window. Needs a source with text."
    )
    columns: Renames | None = Field(
        default=None, description="Your headers and what they hold, as `vote=winner,left=model_a`."
    )
    labels: Renames | None = Field(default=None, description="Your words for a vote, as `gauche=model_a,nul=tie`.")
    measures: Patterns | None = Field(
        default=None, description="Patterns to count in each answer, as `apology=(?i)sorry,question=[?]`."
    )
    where: Conditions | None = Field(
        default=None, description="Keep the rows with these values, as `judge=ann,judge=bob,topic=code`."
    )
    since: Day | None = Field(default=None, description="Keep the votes from this day on, as `2025-01-31`, in UTC.")
    until: Day | None = Field(default=None, description="Keep the votes up to the end of this day, in UTC.")
    by: str | None = Field(
        default=None, pattern=r"\w", description="The column whose labels group the votes, or `week` or `month`."
    )
    repository: str | None = Field(default=None, description="Another Hugging Face repository for `comparia`.")
    revision: str | None = Field(default=None, description="Another revision for `comparia`.")

    def named_columns(self) -> tuple[str, ...]:
        """The columns that `where` and `by` name."""
        return (*(self.where or ()), *filter(None, [self.by]))


class Parameters(Reading):
    """The parameters of the commands and of the book's notebooks. `None` leaves the default to its reader."""

    min_battles: int | None = Field(
        default=None,
        ge=0,
        description="Battles that a model needs. Default: 100 under `paper` (50 in a stratum), else 0.",
    )
    cluster: str | None = Field(
        default=None,
        description="One or two columns whose groups are the independent units, or `none`. Default: the method's rule.",
    )
    results: Text | None = Field(default=None, description="A CSV file where a notebook writes its results.")

    features: Names | None = Field(
        default=None,
        description="What a section or `effects` fits, as `bold,length`. With `+apology`, its own and that too.",
    )
    cap: bool | None = Field(default=None, description="Cap extreme contrasts in every fit, or in none.")
    n_bootstrap: int | None = Field(default=None, ge=20, le=100_000, description="Resamples in each bootstrap.")
    min_stratum: int | None = Field(default=None, ge=1, description="Battles that a topic or a task needs.")
    benchmarks: Text | None = Field(
        default=None, description="A table of `model`, `benchmark`, `score` and optionally `provider`."
    )
    aliases: Renames | None = Field(
        default=None, description="Benchmark names and the models they mean, as `theirs=ours`."
    )
    controls: Names | None = Field(
        default=None,
        description="Features that the leaderboard adjusts for, as `bold,length`. "
        "Default: `formatting,length`, and `position` under `corrected`.",
    )
    recipe: Recipe | None = Field(
        default=None,
        description="Adjust as another leaderboard does: `lmarena`, `comparia`, `arena_hard` or `alpaca_eval`.",
    )
    anchor: Anchor | None = Field(
        default=None, description="For `rank`: a model and the rating to pin it at, as `heron=1000`."
    )
    reference: str | None = Field(
        default=None,
        description="With `by`: the group to compare the others with. "
        "Default: the period before, `human`, or the largest.",
    )
    elsewhere: Names | None = Field(
        default=None, description="Sources of human votes to set beside the paper's. With `+votes.csv`, that one too."
    )
    n_arenas: int | None = Field(
        default=None, ge=10, le=10_000, description="Simulated arenas behind each known-truth result."
    )
    effect: float | None = Field(
        default=None, gt=0, le=500, description="Odds change, in percent, that the experiment must detect."
    )

    @classmethod
    def parse(cls, values: Mapping[str, Any]) -> Self:
        """Validate what a user typed, with a one-line error that names the parameter."""
        for name in values:
            if name not in cls.model_fields:
                raise unknown_parameter(name)
        try:
            return cls(**values)
        except ValidationError as error:
            first = error.errors()[0]
            name = str(first["loc"][0])
            meaning, cause = cls.model_fields[name].description, first["msg"].removeprefix("Value error, ")
            raise ParameterError(f"Parameter {name} cannot be {values[name]!r}: {cause}. {meaning}") from None

    @classmethod
    def among(cls, variables: Mapping[str, Any]) -> Self:
        """Validate those of a notebook's variables that are parameters of ours, and hold one value for all cases."""
        ours = {name: value for name, value in variables.items() if name in cls.model_fields and value is not None}
        return cls.parse({name: x for name, x in ours.items() if not (name in BY_CASE and isinstance(x, Mapping))})

    def changed(self) -> dict[str, Any]:
        """The parameters that differ from their defaults."""
        return self.model_dump(mode="json", exclude_defaults=True)


READING = tuple(Reading.model_fields)
RUN_WIDE = (*READING, "min_battles", "cluster", "results")  # every notebook takes these without declaring them
# A notebook can give each of these a dictionary, with a default for each of its models or for each method.
BY_CASE = ("features", "controls", "cap", "n_bootstrap", "min_stratum")


def unknown_parameter(name: object, also_known: Iterable[str] = ()) -> ParameterError:
    known = list(dict.fromkeys([*Parameters.model_fields, *also_known]))
    close = difflib.get_close_matches(str(name), known, n=1)
    hint = f"Did you mean {close[0]!r}?" if close else f"Known: {', '.join(known)}."
    return ParameterError(f"Unknown parameter {name!r}. {hint}")
