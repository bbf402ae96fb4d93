"""What a build has to run: each section's parameters, and a key that changes when its page could."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field, TypeAdapter, ValidationError

from stylevote.build.manuscript import tree_key
from stylevote.build.program import program_key
from stylevote.build.sections import Section, content
from stylevote.cache import digest
from stylevote.errors import InputError, ParameterError
from stylevote.parameters import READING, RUN_WIDE, Names, Parameters, Renames, unknown_parameter
from stylevote.sources import checksum, fingerprint

_IN_TURN = Field(union_mode="left_to_right")


@dataclass(frozen=True)
class Job:
    section: Section
    parameters: Parameters  # as the notebook will see them
    passed: dict[str, Any]  # those that override its `parameters` cell
    inputs: str  # a key of the content of the files that it reads
    code_key: str  # changes when its outputs could
    key: str  # changes with its prose too

    def check_inputs(self) -> None:
        """A page made while a file was being rewritten must not be kept under the old content's key."""
        if _inputs_key(self.parameters) != self.inputs:
            raise InputError(f"An input changed while {self.section.name} was running. Build again.")


def checked(typed: Mapping[str, Any], sections: list[Section]) -> dict[str, Any]:
    """What the user typed, as values for the notebooks. A section must read each one."""
    declared = {name: value for section in sections for name, value in section.declared.items()}
    ours = Parameters.parse({name: value for name, value in typed.items() if name in Parameters.model_fields})
    if ours.results:
        raise ParameterError("Parameter results is for one notebook under papermill; `build` writes DIR/results.csv.")
    for name in typed:
        if name not in (*declared, *RUN_WIDE):
            if name not in Parameters.model_fields:
                raise unknown_parameter(name, declared)
            names = ", ".join(section.name for section in sections)
            raise ParameterError(f"Parameter {name} is not read by the sections to run ({names}).")
    own = {
        name: _like(declared[name], name, value) for name, value in typed.items() if name not in ours.model_fields_set
    }
    # A book has one source, whichever was last tried in a notebook.
    return ours.model_dump(mode="json", include=ours.model_fields_set | {"source"}, exclude_none=True) | own


def _like(default: Any, name: str, value: Any) -> Any:
    """A notebook's own parameter, read as the kind of value that its default is."""
    if not isinstance(value, str) or isinstance(default, str):
        return value
    kinds: dict[type, Any] = {bool: bool, int: int | float, float: float, list: Names, tuple: Names, dict: Renames}
    try:
        adapter: TypeAdapter[Any] = TypeAdapter(kinds.get(type(default), Annotated[int | float | bool | str, _IN_TURN]))
        return adapter.dump_python(adapter.validate_python(value), mode="json")
    except ValidationError:
        raise ParameterError(f"Parameter {name} cannot be {value!r}: its notebook has {name} = {default!r}.") from None


def plan(sections: list[Section], given: Mapping[str, Any]) -> dict[str, Job]:
    """A job for each section. A value edited in a `parameters` cell stands, unless the command sets it too."""
    inputs: dict[str, str] = {}
    jobs = {}
    for section in sections:
        defaults = Parameters().model_dump(include=set(RUN_WIDE)) | section.declared
        passed = {name: value for name, value in given.items() if name in defaults and value != defaults[name]}
        try:
            seen = Parameters.among(section.declared | passed)
        except ParameterError as error:
            raise ParameterError(f"In {section.name}: {error}") from None
        reads = seen.model_dump_json(include={*READING, "benchmarks", "elsewhere"})
        if reads not in inputs:
            inputs[reads] = _inputs_key(seen)
        cells = content(section.notebook)
        code = [(source, metadata) for kind, source, metadata in cells if kind == "code"]
        code_key = digest(
            [section.name, code, section.notebook.metadata.get("mystnb"), passed, inputs[reads], program_key()]
        )
        jobs[section.name] = Job(section, seen, passed, inputs[reads], code_key, digest([code_key, cells]))
    return jobs


def reading_of(parameters: Parameters) -> Parameters:
    """Only the parameters that shape the battle table."""
    return Parameters.parse({name: value for name, value in parameters.changed().items() if name in READING})


def book_key(manuscript: Path, page_keys: dict[str, str]) -> str:
    return digest([page_keys, tree_key(manuscript, ["_config.yml", "_toc.yml", "book"])])


def _inputs_key(parameters: Parameters) -> str:
    benchmarks = parameters.benchmarks and _benchmarks_key(Path(parameters.benchmarks).expanduser())
    others = [fingerprint(Parameters(source=source.removeprefix("+"))) for source in parameters.elsewhere or ()]
    return digest([fingerprint(reading_of(parameters)), benchmarks, others])


def _benchmarks_key(path: Path) -> str:
    if not path.exists():
        raise InputError(f"The benchmarks table {path} does not exist.")
    return tree_key(path, ["."]) if path.is_dir() else checksum(path)
