"""Each notebook, run on awkward inputs, must give a page that is true and readable, and do as its reader asks."""

import io
import re
import shlex

import jupytext
import numpy as np
import pandas as pd
import pytest
from notebook_runner import cells_of, run_cells, run_notebook

import stylevote as sv
from stylevote.analyses.simulation import World
from stylevote.build.plan import checked
from stylevote.build.sections import choose, read_sections
from stylevote.report.markup import escape
from stylevote.resources import ROOT

SECTIONS = {section.name: section for section in read_sections(ROOT)}
# The scorecard runs other notebooks, and three pages bring their own data.
ON_VOTES = sorted(SECTIONS.keys() - {"11_scorecard", "14_known_truth", "16_elsewhere", "17_judges"})
ODD_NAMES = ["<script>x()</script>", "a|b", "*x*", "$1$", "{ref}", "=1+1"]


def quickly(name):
    return {key: value for key, value in {"n_bootstrap": 20, "n_arenas": 10}.items() if key in SECTIONS[name].declared}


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
    sizes = np.random.default_rng(0).integers(1, 40, (600, 3))
    answers = [
        f"{'Some plain words. ' * plain}{'**Bold** ' * bold}\n" + "- item\n" * items for plain, bold, items in sizes
    ]
    tables = {
        "odd": odd,
        "bare": votes,
        "pairs": pd.DataFrame({"chosen": answers[:300], "rejected": answers[300:]}),
        "soft": odd.drop(columns="winner").assign(probability=np.random.default_rng(0).random(2500)),
        "length": votes.join(full[["length_a", "length_b"]]),
        "tiny": odd[odd.model_a.isin(ODD_NAMES[:3]) & odd.model_b.isin(ODD_NAMES[:3])].head(25),
    }
    for name, table in tables.items():
        table.to_csv(folder / f"{name}.csv", index=False)
    return {name: str(folder / f"{name}.csv") for name in tables}


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("source", ["odd", "bare", "length", "tiny", "pairs", "soft"])
@pytest.mark.parametrize("name", ON_VOTES)
def test_a_page_reads_cleanly(run, files, name, source):
    page = run(name, files[source], **quickly(name))
    assert not re.search(r"\b(nan|None|NA|inf|undefined)\b(?! is)", page.prose), page.prose
    assert not any(odd in page.prose for odd in ODD_NAMES), page.prose
    exhibits = {block["name"] for block in page.blocks if "name" in block}
    assert set(re.findall(r"\(#exhibit-([\w.-]+)", page.prose)) == exhibits
    for table in page.tables.values():
        assert "<td" in table["html"] and not re.search(r"\b(nan|undefined)\b|<script>", table["html"])


@pytest.mark.parametrize("name", sorted(SECTIONS.keys() - {"11_scorecard"}))
def test_each_pages_suggestion_changes_a_result(name):
    section, given = suggestion(name)
    small = {"demo_battles": 8000}
    before = run_notebook(section, **small | quickly(name))
    after = run_notebook(section, **(small if given["source"] == "demo" else {}) | quickly(name) | given)
    assert section == name
    if given["source"] == "demo" and "elsewhere" not in given:  # on the same votes, most results must remain
        assert len(after.rows) >= len(before.rows) / 2
    if name in ("01_introduction", "03_methods"):  # what they suggest changes an example, which is not recorded
        assert [table["csv"] for table in after.tables.values()] != [table["csv"] for table in before.tables.values()]
    else:
        assert not after.results["value"].equals(before.results["value"])


def suggestion(name):
    """The section and the parameters in the command that ends a page."""
    last = jupytext.read(ROOT / "notebooks" / f"{name}.py").cells[-1].source
    assert "Try it" in last
    words = shlex.split(re.search(r"(?m)^stylevote build .*", last.replace("\\\n", ""))[0])
    (section, *_) = choose(list(SECTIONS.values()), [words[words.index("--only") + 1]])[::-1]
    typed = {words[at + 1]: words[at + 2] for at, word in enumerate(words) if word == "-p"}
    if "--source" in words:
        typed["source"] = words[words.index("--source") + 1]
    return section.name, checked(typed, [section])


def test_the_scorecards_suggestion_changes_this_runs_figures(monkeypatch):
    monkeypatch.setattr("stylevote.build.recorded.is_scored", "02_data".__eq__)
    section, given = suggestion("11_scorecard")
    before, after = (run_notebook(section, demo_battles=2000, **changes).tables["scorecard"] for changes in ({}, given))
    assert before["csv"] != after["csv"]


def test_a_changed_parameter_changes_the_results(run, files, tmp_path):
    def bold(**parameters):
        run("04_formatting", files["odd"], n_bootstrap=20, results=str(tmp_path / "sweep.csv"), **parameters)
        return pd.read_csv(tmp_path / "sweep.csv", index_col="id").at["formatting.together.bold", "value"]

    assert len({bold(), bold(cap=True), bold(method="paper")}) == 3
    assert bold(cap="false") == bold(cap=None) == bold()


@pytest.mark.parametrize(
    ("name", "value"),
    [("cap", True), ("features", "bold"), ("n_bootstrap", 30), ("seed", 1), ("method", "paper"), ("min_battles", 600)],
)
def test_a_variable_set_in_a_later_cell_acts_as_the_parameter_does(files, name, value):
    def results(*later, **given):
        cells = cells_of("04_formatting", ["Which features"], **{"source": files["odd"], "n_bootstrap": 20} | given)
        return run_cells([*cells[:3], *later, *cells[3:]]).results

    late = results(f"{name} = {value!r}")
    assert late.equals(results(**{name: value})) and not late.equals(results())


def test_a_readers_own_variable_is_not_taken_for_a_parameter(files):
    cells = cells_of("02_data", ["none"], source=files["odd"])
    assert len(run_cells([*cells, "labels = [1, 2]; columns = 3; results = {}"]).blocks) == 1
    with pytest.raises(sv.InputError, match="no such file"):
        run_cells([*cells, "source = 'absent.csv'"])


def test_a_skipped_cell_defines_nothing_and_real_mistakes_still_fail(files):
    cells = [*cells_of("02_data", ["none"], source=files["bare"]), "fit = 'from an earlier run'"]
    cells += ["import math\nlimit = 3\nfit = sv.fit(battles, 'bold')", "odds = fit.summary()", "sv.say(str(odds))"]
    page = run_cells([*cells, "sv.say(str(math.floor(limit)))"])
    assert [block["markdown"][:13] for block in page.blocks[1:]] == ["*Not computed", "3"]
    with pytest.raises(NameError, match="oods"):
        run_cells([*cells, "oods"])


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
        run("04_formatting", files["odd"], **parameters)


def test_results_never_replace_the_votes(run, files):
    for target in ("odd", "bare"):
        with pytest.raises(sv.StylevoteError, match="Will not"):
            run("02_data", files["odd"], results=files[target])


def test_rank_and_both_pages_show_one_fit(run, files, command):
    printed = pd.read_csv(io.StringIO(command("rank", files["odd"], "--format", "csv").stdout))
    page = pd.read_csv(io.StringIO(run("12_leaderboard", files["odd"]).tables["leaderboard"]["csv"]))
    front = run("00_overview", files["odd"], "Who leads")
    for fit in ("raw", "adjusted"):
        view = front.variables["views"][fit.title()]
        for end, header, column in (("", " (rating points)", f"rating_{fit}"), ("_low", ", low", "low")):
            np.testing.assert_allclose(page[f"{fit.title()} rating{header}"], printed[f"rating_{fit}{end}"])
            np.testing.assert_allclose(view[column], printed[f"rating_{fit}{end}"])
    assert escape(view.index[0]) in front.blocks[1]["markdown"]
