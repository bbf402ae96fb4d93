"""The stress tests, on votes whose answer is known."""

import re

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

import stylevote as sv
from stylevote.analyses.recipes import RECIPES
from stylevote.analyses.simulation import World
from stylevote.parameters import Parameters
from stylevote.sources import prepare

PAGE = "13_stress_tests"


def voted(log_odds, **columns):
    """Battles between six equal models, whose voters follow the log-odds."""
    random, size = np.random.default_rng(99), len(log_odds)
    a = random.integers(6, size=size)
    b = (a + random.integers(1, 6, size=size)) % 6
    winner = np.where(random.random(size) < expit(log_odds), "model_a", "model_b")
    sides = {f"{name}_{side}": pair[at].astype(float) for name, pair in columns.items() for at, side in enumerate("ab")}
    names = np.array(list("uvwxyz"))
    return pd.DataFrame({"model_a": names[a], "model_b": names[b], "winner": winner} | sides)


def gap(pair):
    return pair[0] - pair[1]


@pytest.fixture(scope="module")
def full():
    """Every feature, with ties, voters, depth and time."""
    battles = World(models=8, battles=3000, features=sv.JOINT, ties=0.2, voters=150).simulate(1).battles
    days = pd.to_timedelta(np.random.default_rng(0).integers(40, size=3000), "D")
    return battles.assign(timestamp=pd.Timestamp("2025-01-01", tz="UTC") + days, turns=1 + np.arange(3000) % 3)


@pytest.fixture
def by_depth(run):
    def page(scale, fading=0.0):
        random = np.random.default_rng(0)
        turns = random.choice([1, 1, 2, 6], 40_000)
        bold = random.poisson(turns * random.gamma(2, 2, (2, len(turns))))
        seen = {
            "difference": 0.03 * gap(bold),
            "per_turn": 0.12 * gap(bold) / turns,
            "relative": gap(bold) / np.maximum(bold.sum(axis=0), 1),
        }[scale]
        battles = voted(seen * (1 - fading * (turns > 1)), bold=bold).assign(turns=turns)
        return run(PAGE, battles, "depth effect", method="paper")

    return page


@pytest.mark.parametrize("scale", ["per_turn", "relative"])
def test_unchanging_voters_show_a_depth_effect_on_the_papers_scale_but_not_on_their_own(by_depth, scale):
    page = by_depth(scale)
    found = page.under("stress.depth")
    assert found.at["difference.delta.bold", "high"] < 0
    assert found.at["difference.p", "value"] < 0.001
    assert not found.at[f"{scale}.delta.bold", "significant"]
    assert found.at[f"behind.{scale}", "value"] == 0
    assert "only on a scale that fits worse" in page.prose


def test_voters_who_follow_the_totals_show_no_depth_effect_on_them(by_depth):
    page = by_depth("difference")
    assert page.under("stress.depth.behind")["value"].idxmin() in ("difference", "uncapped")
    assert page.value("stress.depth.uncapped.p") > 0.05
    assert page.results.at["stress.depth.per_turn.delta.bold", "low"] > 0


def test_voters_who_do_change_with_depth_show_it_on_every_scale(by_depth):
    page = by_depth("relative", fading=0.7)
    assert (page.results.filter(like=".delta.bold", axis=0)["high"] < 0).tolist() == [True] * 4
    assert "do not explain the depth effect away" in page.prose


def wordy(taste):
    """Voters follow log length, and TTR is MATTR less a term in log length."""
    random = np.random.default_rng(0)
    size, mattr = random.normal(6, 1, (2, 20_000)), random.normal(0.8, 0.05, (2, 20_000))
    ttr = mattr - 0.05 * size + random.normal(0, 0.01, size.shape)
    hdd = mattr + random.normal(0, 0.01, size.shape)
    return voted(0.6 * gap(size) + taste * gap(mattr), length=np.exp(size), ttr=ttr, mattr=mattr, hdd=hdd)


def test_mattr_that_only_stands_in_for_length_vanishes_without_ttr_and_with_log_length(run):
    page = run(PAGE, wordy(0), "MATTR", method="paper")
    for measure in ("mattr", "hdd"):
        verdicts = page.under(f"stress.{measure}")["significant"]
        assert verdicts[f"joint.{measure}"]
        assert not verdicts[[f"without_ttr.{measure}", f"both.{measure}"]].any()
    assert "MATTR is not significant" in page.prose


def test_a_taste_for_mattr_survives_every_variant(run):
    page = run(PAGE, wordy(4).drop(columns=["hdd_a", "hdd_b"]), "MATTR", method="paper")
    assert (page.under("stress.mattr").filter(like=".mattr", axis=0)["low"] > 0).tolist() == [True] * 4
    assert "Not in these forms" in page.prose and "HD-D" not in page.prose


@pytest.mark.parametrize("method", ["paper", "corrected"])
def test_the_symmetric_term_finds_an_interaction_that_the_papers_term_misses(run, method):
    headers, bold = np.random.default_rng(0).poisson(3, (2, 2, 10_000))
    page = run(PAGE, voted(0.06 * gap(headers * bold), headers=headers, bold=bold), "interact", method=method)
    found = page.under("stress.products")
    assert found.at["within_answers.p", "value"] < 0.001
    assert found.at["within_answers.headers_x_bold", "low"] > 0
    assert found.at["of_contrasts.p", "value"] > 0.05
    assert not found.at["of_contrasts.headers_x_bold", "significant"]
    assert "Products of the counts improve" in page.prose and "The paper's term does not detectably" in page.prose


def test_long_tails_do_not_invent_interactions():
    found = []
    for seed in range(20):
        random = np.random.default_rng(seed)
        counts = random.poisson(np.exp(1.6 * random.normal(size=(2, 1500)) + random.normal(size=(5, 2, 1500))))
        battles = voted(0.001 * gap(counts[0]), **dict(zip(sv.FORMATTING, counts, strict=True)))
        additive = sv.fit(battles, sv.FORMATTING, "paper", cap=False)
        for kind in ("of_contrasts", "within_answers"):
            paired = sv.fit(additive.battles, sv.FORMATTING, cap=False, products=kind)
            found.append(sv.added_terms(additive, paired).p < 0.05)
    assert np.mean(found) <= 0.15


def test_the_curve_has_96_fits_and_its_recipes_are_the_leaderboards(run, full):
    page = run(PAGE, full, "recipe")
    curve, ranks = page.variables["curve"], page.variables["ranks"]
    assert curve["recipe"].isna().sum() == 96
    for recipe in RECIPES:
        board, (row,) = sv.leaderboard(full, recipe=recipe), curve.index[curve["recipe"] == recipe]
        np.testing.assert_allclose(
            curve.at[row, "ratings"][board.rated.index], board.rated["rating_adjusted"], atol=1e-9
        )
        assert ranks.loc[board.rated.index, row].tolist() == board.rated["rank_adjusted"].tolist()
        pd.testing.assert_frame_equal(curve.at[row, "odds"], board.adjusted.summary())


def test_the_curve_has_48_distinct_fits_without_ties_whatever_the_cap(run, full):
    curve = run(PAGE, full.query("winner != 'tie'").drop(columns="voter"), "recipe", cap=True).variables["curve"]
    grid = curve.loc[curve["recipe"].isna(), "odds"]
    assert len(grid) == len({odds.at["bold", "odds_pct"] for odds in grid}) == 48


def test_a_fit_on_few_of_the_votes_gives_no_rank(run, full):
    battles = full[["model_a", "model_b", "winner", "bold_a", "bold_b", "mattr_a", "mattr_b"]]
    page = run(PAGE, battles.assign(mattr_a=battles["mattr_a"].where(battles.index < 1000)), "recipe")
    with_mattr = page.variables["curve"]["terms"].map(lambda terms: "mattr" in terms)
    assert with_mattr.sum() == 8
    assert list(page.variables["ranks"]) == list(with_mattr.index[~with_mattr])


def test_folds_keep_clusters_whole_under_either_method_and_test_each_battle_once(run, full):
    page = run(PAGE, full, "unseen", method="paper")
    fullest, folds = page.variables["fullest"], page.variables["folds"]
    splits, voters = list(folds.split(fullest.units, groups=fullest.units)), fullest.battles["voter"].to_numpy()
    assert page.value("stress.prediction.folds.battles") == len(voters)
    assert all(set(voters[train]).isdisjoint(voters[test]) for train, test in splits)


def test_style_helps_only_where_voters_follow_it(run):
    bold, *noise = np.random.default_rng(0).poisson(5, (5, 2, 4000))
    columns = dict(zip(sv.FORMATTING, [bold, *noise], strict=True))
    followed, ignored = (
        run(PAGE, voted(size * gap(bold), **columns), "unseen").under("stress.prediction.folds") for size in (0.3, 0)
    )
    assert followed.at["gain.formatting", "low"] > 0
    assert followed.at["calibration_error.formatting", "value"] < 0.04
    assert ignored.at["gain.formatting", "low"] < 0
    assert ignored.at["log_loss.formatting", "value"] == pytest.approx(np.log(2), abs=0.005)


def test_the_gain_is_the_gap_between_scikit_learns_scores_with_ties_too(run, full):
    page = run(PAGE, full, "unseen")
    gain, loss = (page.under(f"stress.prediction.folds.{name}")["value"] for name in ("gain", "log_loss"))
    np.testing.assert_allclose(gain, loss["ratings"] - loss.drop("ratings"), atol=1e-12)


def test_a_model_that_arrives_late_is_counted_and_not_predicted(run, full):
    last = full["timestamp"] == full["timestamp"].max()
    page = run(PAGE, full.assign(model_a=full["model_a"].mask(last, "newcomer")), "unseen")
    assert page.variables["later"].unscored == last.sum()


@pytest.fixture
def with_text():
    """Voters like `__bold__`, which only the corrected method counts."""
    bold, items = np.random.default_rng(0).poisson(2, (2, 2, 900))
    table = voted(0.7 * gap(bold))
    for at, side in enumerate("ab"):
        answers = zip(bold[at], items[at], strict=True)
        table[f"response_{side}"] = ["So " + "__yes__ " * spans + "\n- no" * lines for spans, lines in answers]
    return table


def test_a_source_with_text_is_measured_under_each_method(run, with_text):
    page = run(PAGE, with_text, "converge", "method matter")
    found = page.under("stress.method.formatting")
    assert "paper.bold" not in found.index and found.at["corrected.bold", "low"] > 0
    assert "bold in the formatting fit (left out, then positive)" in page.prose


@pytest.mark.parametrize("reason", ["large", "prepared"])
def test_a_large_or_prepared_source_is_only_refitted_and_says_so(run, with_text, tmp_path, monkeypatch, reason):
    with_text.to_parquet(source := tmp_path / "text.parquet")
    if reason == "large":
        monkeypatch.setattr("stylevote.sources.text_bytes", lambda _: 10**9)
    else:
        prepare(Parameters(source=source), source := tmp_path / "battles.parquet")
    page = run(PAGE, source, "converge", "method matter")
    assert "stress.method.formatting.paper.bold" in page.rows
    assert "only the fits differ" in page.prose


def test_a_table_with_no_text_is_refitted_under_each_method_and_never_taken_for_the_demo(run, full):
    page = run(PAGE, full, "converge", "method matter")
    assert page.under("stress.method.small_demo").empty
    for method in ("paper", "corrected"):
        odds = page.under(f"stress.method.joint.{method}")["value"].drop("battles")
        np.testing.assert_allclose(
            odds, sv.fit(full, [*sv.JOINT, *["position"] * (method == "corrected")], method).odds
        )


def only(*features):
    return lambda b: b.filter(regex=f"^(model_.|winner|turns|timestamp|({'|'.join(features)})_.)$")


TESTS = ["depth", "mattr", "products", "convergence", "method", "curve", "prediction.folds", "prediction.forward"]


@pytest.mark.parametrize(
    ("shape", "answered"),
    [
        (only("bold", "lists", "length", "ttr", "mattr"), 8),
        (only(), 1),
        (only("length"), 5),
        (lambda b: only("bold", "length")(b).head(12), 1),
        (lambda b: only("bold", "lists")(b).assign(bold_a=0.0, bold_b=0.0, turns=1, timestamp=b["timestamp"].min()), 4),
        (lambda b: only("bold", "lists")(b).assign(model_a="one", model_b="other"), 7),
    ],
    ids=["most", "no features", "length only", "a dozen votes", "constants", "two models"],
)
def test_any_table_gets_clean_prose_or_a_plain_reason(run, full, shape, answered):
    page = run(PAGE, shape(full))
    assert sum(any(re.match(rf"(stress\.)?{test}\.", name) for name in page.rows) for test in TESTS) == answered
    shown = page.prose + " ".join(table["html"] for table in page.tables.values())
    assert not re.search(r"\b(nan|None|undefined|inf)\b", shown)
