"""Each notebook's code, run in this process on awkward inputs, must give a page that is true and readable."""

import re

import jupytext
import numpy as np
import pandas as pd
import pytest

import stylevote as sv
from stylevote.analyses.worlds import World
from stylevote.report.blocks import BLOCK_MIME, Ranking, Table
from stylevote.report.markup import escape
from stylevote.resources import ROOT

NOTEBOOKS = sorted(path.stem for path in ROOT.glob("notebooks/*.py"))
ODD_NAMES = ["<script>x()</script>", "a|b", "*x*", "$1$", "{ref}", "=1+1"]


@pytest.fixture
def run(monkeypatch):
    """The blocks that a notebook displays, given parameters as papermill injects them."""

    def run(name, **injected):
        shown, namespace = [], {"In": []}
        monkeypatch.setattr("stylevote.notebook.display", lambda block, raw=False: raw or shown.append(block))
        for cell in jupytext.read(ROOT / "notebooks" / f"{name}.py").cells:
            sources = [cell.source] * (cell.cell_type == "code")
            if "parameters" in cell.metadata.get("tags", ()):
                few = {key: value for key, value in {"n_bootstrap": 20, "n_arenas": 10}.items() if key in cell.source}
                sources.append(
                    "# Parameters\n" + "\n".join(f"{key} = {value!r}" for key, value in (few | injected).items())
                )
            for source in sources:
                namespace["In"].append(source)
                exec(source, namespace)
        return shown

    return run


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder, full = tmp_path_factory.mktemp("votes"), World(6, 2500, sv.JOINT, ties=0.1).simulate().battles
    names = dict(zip(sorted(set(full.model_a)), ODD_NAMES, strict=True))
    odd = full.replace({"model_a": names, "model_b": names}).assign(
        turns=1 + np.arange(2500) % 3,
        topic=np.take(ODD_NAMES[:2], np.arange(2500) % 2),
        mode="random",
        timestamp=pd.date_range("2025-01-01", periods=2500, freq="4h"),
    )
    votes = full[["model_a", "model_b", "winner"]]
    tables = {
        "odd": odd,
        "bare": votes,
        "length": votes.join(full[["length_a", "length_b"]]),
        "tiny": odd[odd.model_a.isin(ODD_NAMES[:3]) & odd.model_b.isin(ODD_NAMES[:3])].head(25),
    }
    for name, table in tables.items():
        table.to_csv(folder / f"{name}.csv", index=False)
    return {name: str(folder / f"{name}.csv") for name in tables}


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("source", ["odd", "bare", "length", "tiny"])
@pytest.mark.parametrize("name", NOTEBOOKS[:14])
def test_a_page_reads_cleanly(run, files, name, source):
    blocks = run(name, source=files[source])
    prose = " ".join(getattr(block, "markdown", None) or block.caption for block in blocks)
    assert not re.search(r"\b(nan|None|NA|inf|undefined)\b(?! is)", prose), prose
    assert not any(odd in prose for odd in ODD_NAMES), prose
    exhibits = {block.name for block in blocks if hasattr(block, "name")}
    assert set(re.findall(r"#exhibit-([\w.-]+)", prose)) == exhibits
    for table in (block for block in blocks if isinstance(block, Table)):
        assert len(table.frame) and not re.search(r"\bnan\b|<script>", table._repr_mimebundle_()[BLOCK_MIME]["html"])


def test_a_changed_parameter_changes_the_results(run, files, tmp_path):
    def bold(**parameters):
        run("04_formatting", source=files["odd"], results=str(tmp_path / "sweep.csv"), **parameters)
        return pd.read_csv(tmp_path / "sweep.csv", index_col="id").at["formatting.together.bold", "value"]

    assert len({bold(), bold(cap=True), bold(method="paper")}) == 3


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"n_boostrap": 50}, "Did you mean 'n_bootstrap'"),
        ({"recipe": "lmarena"}, "does not read the parameter recipe"),
        ({"mattr_window": 30}, "mattr_window"),
        ({"method": "mended"}, "method cannot be 'mended'"),
    ],
)
def test_a_parameter_that_cannot_act_is_an_error(run, files, parameters, message):
    with pytest.raises(sv.ParameterError, match=message):
        run("04_formatting", source=files["odd"], **parameters)


def test_results_never_replace_the_votes(run, files):
    for target in ("odd", "bare"):
        with pytest.raises(sv.StylevoteError, match="Will not"):
            run("02_data", source=files["odd"], results=files[target])


def test_rank_and_both_pages_show_one_fit(run, files, command, tmp_path):
    (tmp_path / "rank.csv").write_text(command("rank", files["odd"], "--format", "csv").stdout, encoding="utf-8")
    printed = pd.read_csv(tmp_path / "rank.csv")
    page = next(block for block in run("12_leaderboard", source=files["odd"]) if isinstance(block, Table)).data
    front = run("00_overview", source=files["odd"])
    ranking = next(block for block in front if isinstance(block, Ranking)).frame
    for fit in ("raw", "adjusted"):
        view = ranking[ranking.view == fit.title()]
        for ends, column in (("", "rating"), ("_low", "low")):
            np.testing.assert_allclose(page[f"rating_{fit}{ends}"], printed[f"rating_{fit}{ends}"])
            np.testing.assert_allclose(view[column], printed[f"rating_{fit}{ends}"])
    assert escape(page.model[0]) in front[1].markdown
