"""The `stylevote` command. Each command imports its own work, so that `--help` answers at once."""

import gc
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from stylevote.console import printable, say
from stylevote.errors import ParameterError, StylevoteError
from stylevote.features import POSITION, STYLE

if TYPE_CHECKING:
    import pandas as pd

    from stylevote.parameters import Parameters
    from stylevote.report.printed.document import Document

Pairs = tuple[tuple[str, str], ...]
FORMATS = ("table", "csv", "json", "markdown", "html")
PATH = click.Path(path_type=Path)
_OBJECTS_BETWEEN_COLLECTIONS = 200_000  # imports make many objects and no garbage, so searching often is wasted


def takes_parameters(command: Callable[..., None]) -> Callable[..., None]:
    typed = click.option("-p", "pairs", nargs=2, multiple=True, metavar="NAME VALUE", help="Set a parameter.")
    saved = click.option("--params", type=PATH, metavar="FILE.yml", help="Read parameters from a file; -p wins.")
    return typed(saved(command))


takes_format = click.option("--format", "form", type=click.Choice(FORMATS), default="table", show_default=True)


def _read_parameter_file(path: Path) -> dict[str, Any]:
    import yaml

    try:
        # Every scalar stays text, as under -p: YAML would read the language `no` as false and the label `01` as 1.
        values = yaml.load(path.read_bytes(), yaml.BaseLoader) or {}
    except OSError as error:
        raise ParameterError(f"Cannot read {path}: {error.strerror}.") from None
    except yaml.YAMLError as error:
        raise ParameterError(f"{path} is not YAML: {' '.join(str(error).split())}") from None
    if not isinstance(values, dict):
        raise ParameterError(f"{path} must hold lines of the form `name: value`.")
    return {name: value for name, value in values.items() if value not in ("", "~", "null")}


def _typed(source: str | None, pairs: Pairs, file: Path | None) -> dict[str, Any]:
    typed: dict[str, str] = {}
    for name, value in pairs if source is None else (("source", source), *pairs):
        if typed.setdefault(name, value) != value:
            raise ParameterError(f"Parameter {name} is given twice, as {typed[name]!r} and as {value!r}.")
    return (_read_parameter_file(file) if file else {}) | typed


def _parameters(source: str | None, pairs: Pairs, file: Path | None) -> "Parameters":
    from stylevote.parameters import Parameters

    return Parameters.parse(_typed(source, pairs, file))


def _refuse_unread(parameters: "Parameters", command: str, read: tuple[str, ...]) -> None:
    if unread := sorted(parameters.model_fields_set - set(read)):
        raise ParameterError(f"`{command}` does not read {', '.join(unread)}. It reads {', '.join(read)}.")


def _fitting() -> tuple[str, ...]:
    """The parameters of every command that fits a model."""
    from stylevote.parameters import READING

    return (*READING, "min_battles", "cap", "cluster", "reference")


def _battles(parameters: "Parameters", features: tuple[str, ...] | None) -> "pd.DataFrame":
    """Measuring text is the slow step, so only the features to fit are measured."""
    if parameters.reference and not parameters.by:
        raise ParameterError("Parameter reference names a group, so it needs `by` too.")
    from stylevote import sources
    from stylevote.model.defaults import with_defaults

    battles = sources.load_with(parameters, STYLE if features is None else features)
    return with_defaults(sources.with_own_checksum(battles, parameters.source), parameters)


def _print(document: "Document", form: str) -> None:
    from stylevote.report.printed.document import FORMATS

    text = FORMATS[form](document)
    if sys.stdout.isatty():
        text = "".join(f"{printable(line)}\n" for line in text.rstrip("\n").split("\n"))
    sys.stdout.buffer.write(text.encode())  # UTF-8, whatever the locale
    sys.stdout.flush()
    for sentence in dict.fromkeys(document.account):
        say(sentence)


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="stylevote")
def stylevote() -> None:
    """How formatting, length and vocabulary go with winning in an LLM arena.

    A SOURCE is demo (simulated), llmfao, vicuna80, pandalm, paper, comparia, a file, a folder or an hf:// address.
    """


@stylevote.command()
@click.option("--source", metavar="SOURCE", help="The votes to study.  [default: demo]")
@click.option("--out", type=PATH, metavar="DIR", help="Where to write.  [default: _build/<source name>]")
@click.option("--only", multiple=True, metavar="SECTION", help="Run this section: a name, a number or part of a name.")
@takes_parameters
def build(source: str | None, out: Path | None, only: tuple[str, ...], pairs: Pairs, params: Path | None) -> None:
    """Run the notebooks, make the book, and print the page to open."""
    from stylevote.build.book import build_book

    print(build_book(_typed(source, pairs, params), out, only))


@stylevote.command()
@click.argument("source")
@takes_format
@takes_parameters
def rank(source: str, form: str, pairs: Pairs, params: Path | None) -> None:
    """Rank the models, raw and adjusted for style."""
    parameters = _parameters(source, pairs, params)
    _refuse_unread(parameters, "rank", (*_fitting(), "controls", "recipe", "anchor"))
    battles = _battles(parameters, parameters.controls)
    from stylevote.analyses.group_boards import leaderboards
    from stylevote.analyses.leaderboard import leaderboard
    from stylevote.report.printed import rank as printed

    options = parameters.model_dump(include={"controls", "recipe", "cap", "anchor"})
    if by := parameters.by:
        groups = leaderboards(battles, by, parameters.reference, **options)
        board, document = groups.overall, printed.by_group(groups, battles, by)
    else:
        document = printed.document(board := leaderboard(battles, **options), battles)
    if parameters.cap is not None and not set(board.adjusted.specification.features) - {POSITION}:
        raise ParameterError("Parameter cap cannot act: there is no feature to control for.")
    _print(document, form)


@stylevote.command()
@click.argument("source")
@takes_format
@takes_parameters
def effects(source: str, form: str, pairs: Pairs, params: Path | None) -> None:
    """Show how each feature of style goes with winning."""
    parameters = _parameters(source, pairs, params)
    _refuse_unread(parameters, "effects", (*_fitting(), "features"))
    features = parameters.features
    if features and features[0].startswith("+"):
        features = (*STYLE, features[0][1:], *features[1:])
    battles = _battles(parameters, features)
    from stylevote.analyses import style_effects
    from stylevote.report.printed import effects as printed

    found = style_effects.effects(battles, features, parameters.by, parameters.reference, parameters.cap is not False)
    _print(printed.document(found, battles, parameters.by), form)


@stylevote.command()
@click.argument("source")
@click.option("--out", type=PATH, metavar="FILE.parquet", required=True, help="Where to write.")
@takes_parameters
def prepare(source: str, out: Path, pairs: Pairs, params: Path | None) -> None:
    """Write the battle table: votes and measures, with no text."""
    from stylevote import sources
    from stylevote.parameters import READING

    parameters = _parameters(source, pairs, params)
    _refuse_unread(parameters, "prepare", READING)
    sources.prepare(parameters, out)
    print(out)


@stylevote.command()
@click.option("--out", type=PATH, metavar="FILE.parquet", required=True, help="Where to write.")
@takes_parameters
def simulate(out: Path, pairs: Pairs, params: Path | None) -> None:
    """Write the demo's simulated conversations, a row per turn."""
    from stylevote import sources

    parameters = _parameters(None, pairs, params)
    _refuse_unread(parameters, "simulate", ("seed", "demo_battles"))
    sources.simulate(parameters, out)
    print(out)


@stylevote.command()
@click.argument("folder", type=PATH, metavar="DIR")
def init(folder: Path) -> None:
    """Copy the book's sources into a new or empty folder, to edit."""
    from stylevote.build.manuscript import copy_manuscript

    copy_manuscript(folder)
    say(f"Copied the book's sources. Edit them, then run `stylevote build` in {folder}.")
    print(folder)


def main() -> None:
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    try:
        stylevote(prog_name="stylevote")
    except (StylevoteError, OSError) as error:
        say(f"Error: {error}")
        sys.exit(1)
    finally:
        gc.freeze()  # or Python would search them all again as it exits
