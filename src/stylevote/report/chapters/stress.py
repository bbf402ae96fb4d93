"""The stress tests of the paper's findings: depth, vocabulary and pairs of features."""

from collections.abc import Iterator

import pandas as pd

from stylevote.analyses.controls import MIN_SHARE
from stylevote.analyses.stress.interactions import Interactions, Pairs
from stylevote.analyses.stress.scale import DepthScales
from stylevote.analyses.stress.vocabulary import LOG_LENGTH, Vocabulary
from stylevote.report import charts, estimates, words
from stylevote.report.blocks import Block, Figure, Table, Text
from stylevote.report.chapters.depth import DELTA_AXIS
from stylevote.report.context import Context
from stylevote.report.markup import ref
from stylevote.report.words import paper as p

LEVEL = 0.05
_SHRUNK = 0.75  # of an estimate, below which the loss is worth a sentence
_SCALES = {"difference": "total", "uncapped": "uncapped", "per_turn": "per-turn", "relative": "relative"}
_VARIANTS = {
    "joint": "in the joint model",
    "without_ttr": "without TTR",
    "log_length": "with log length",
    "both": "with log length in place of TTR",
}
_KINDS = {"of_contrasts": "The paper's term", "within_answers": "The symmetric term"}


def standing(context: Context) -> Iterator[Block]:
    if context.is_papers_arena and not context.provenance.simulated:
        yield Text("These votes come from the paper's arena, so the answers below bear on its findings.")
        return
    yield Text(
        "The answers below hold for this run's votes only. For the paper, each remains an open question until this "
        "page is built on the authors' data, with `stylevote build --source paper`."
    )
    if context.planted:
        yield Text(
            "The demo's voters give the tests a known answer. At every depth alike, they add up the plain differences "
            f"in {words.terms(name for name, effect in context.planted.items() if effect)}, with no interaction."
        )


def depth(context: Context, result: DepthScales) -> Iterator[Block]:
    totals = result.slopes["difference"]
    feature = "bold" if "bold" in totals.delta.index else totals.delta.index[0]
    yield Text(
        f"The paper reports {p('depth.formatting.single.bold')} for bold after one turn and "
        f"{p('depth.formatting.multi.bold')} after several. In this run, differences in {words.terms([feature])} are "
        f"on average {words.number(result.widening[feature], 1)} times as large after several turns as after one. "
        f"{ref('stress-depth')} gives its two slopes on each scale, and {ref('stress-depth-deltas')} every feature's δ."
    )
    yield Text(f"{_depth_found(result)} {_depth_answer(result)}")
    rows = {
        scale: {
            "One turn": words.odds(slopes.single.at[feature, "value"]),
            "Several": words.odds(slopes.multi.at[feature, "value"]),
            "δ": words.estimate(slopes.delta.loc[feature], lambda value: words.signed(value, 2)),
        }
        for scale, slopes in result.slopes.items()
        if feature in slopes.delta.index
    }
    table = pd.DataFrame(rows).T.reindex(result.slopes)
    table["All δ zero"] = [words.p_value(slopes.p) for slopes in result.slopes.values()]
    table["Log-likelihood lost"] = estimates.cells(result.behind, words.number).drop(result.best)
    yield Table(
        "stress-depth",
        estimates.labelled(table.fillna({"Log-likelihood lost": "best"}), "Scale", _scale_label),
        f"Odds changes for one standard deviation of {words.terms([feature])}, and their gap δ in log-odds. The Wald "
        "test and the log-likelihood, counted from the best scale's, cover all the formatting features. "
        f"{estimates.basis(result.estimate)}; {estimates.interval_source(result.estimate)}.",
    )
    marks = [estimates.chart_rows(own.delta, series=_scale_label(scale)) for scale, own in result.slopes.items()]
    yield Figure(
        "stress-depth-deltas",
        charts.intervals(pd.concat(marks), DELTA_AXIS),
        "The change of each slope with depth, on each scale. A hollow mark has an interval that holds zero.",
        "For each formatting feature, the change of its slope with depth on each scale, with intervals.",
    )


def _scale_label(scale: str) -> str:
    return words.capital(_SCALES[scale])


def _on(scales: list[str]) -> str:
    return f"the {words.listing(_SCALES[scale] for scale in scales)} scale{'s' if len(scales) > 1 else ''}"


def _depth_found(result: DepthScales) -> str:
    shown = [scale for scale, slopes in result.slopes.items() if slopes.p < LEVEL]
    hidden = [scale for scale in result.slopes if scale not in shown]
    if shown and hidden:
        return f"The slopes change detectably with depth on {_on(shown)}, but not on {_on(hidden)}."
    return f"On {'every' if shown else 'no'} scale {'' if shown else 'do '}the slopes change detectably with depth."


def _depth_answer(result: DepthScales) -> str:
    """Judge the effect on the scales that the votes do not rule out."""
    rivals = [scale for scale, row in result.behind.drop(result.best).iterrows() if row["low"] <= 0]
    fit = f"The {_SCALES[result.best]} scale fits best, " + (
        f"though the votes cannot tell it from {_on(rivals)}." if rivals else "by more than chance would give."
    )
    shown = [result.slopes[scale].p < LEVEL for scale in (result.best, *rivals)]
    if all(shown):
        return f"{fit} So **these scales do not explain the depth effect away**, though another might."
    if any(shown):
        return f"{fit} So **the votes leave it open** whether voters change with depth or only the yardstick does."
    if any(slopes.p < LEVEL for slopes in result.slopes.values()):
        return f"{fit} So **a depth effect appears only on a scale that fits worse**: voters need not change at all."
    return f"{fit} So **there is no depth effect to explain**, at the precision of these votes."


def vocabulary(context: Context, result: Vocabulary) -> Iterator[Block]:
    odds = result.odds("mattr")
    first, last = odds.index[0], odds.index[-1]
    full = result.estimates["mattr"][first]
    links = [f"{words.number(r, 2)} for {words.term(name)}" for name, r in result.with_length.items()]
    yield Text(
        f"The paper reports {p('joint.full.mattr')} for MATTR, beside {p('joint.full.ttr')} for TTR. "
        + (f"Only {words.share(full.share)} of this run's votes have every measure. " if full.share < MIN_SHARE else "")
        + (f"In this run, the correlation with the contrast in log length is {words.listing(links)}. " if links else "")
        + f"MATTR's estimate is {words.estimate(odds.loc[first])} in the joint model"
        + (f", and {words.estimate(odds.loc[last])} {_VARIANTS[last]}" if len(odds) > 1 else "")
        + f" ({ref('stress-vocabulary')}). {_vocabulary_answer(odds)}"
    )
    yield Text(_hdd(result))
    rows = [
        {
            "Model": f"{words.term(measure)} {_VARIANTS[variant]}",
            "MATTR or HD-D": words.estimate(estimate.odds.loc[measure]),
            **estimates.starred(estimate.odds).filter(["ttr", "length", LOG_LENGTH]),
        }
        for measure, variants in result.estimates.items()
        for variant, estimate in variants.items()
    ]
    yield Table(
        "stress-vocabulary",
        pd.DataFrame(rows).rename(columns={"ttr": "TTR", "length": "Length", LOG_LENGTH: "Log length"}),
        "Odds changes per standard deviation, with the rest of the joint model held equal. A star marks an interval "
        f"that excludes zero. {estimates.basis(full)} for MATTR; {estimates.interval_source(full)}.",
    )


def _vocabulary_answer(odds: pd.DataFrame) -> str:
    clear, sizes = odds["significant"].astype(bool), odds["value"]
    if not clear.any():
        return "**No variant tells MATTR from zero**, so there is no association to explain."
    if sizes[clear].min() < 0 < sizes[clear].max():
        return "**Its sign depends on its neighbours**, so it should not be read as a taste for varied words."
    if not clear.all():
        lost = words.listing((_VARIANTS[variant] for variant in odds.index[~clear]), "or")
        return f"**The association depends on its neighbours**: it cannot be told from zero {lost}."
    weakest = sizes.abs().idxmin()
    kept = sizes[weakest] / sizes.iloc[0]
    return (
        f"**Length, in these forms, does not explain it away**: every variant finds a "
        f"{'positive' if sizes.iloc[0] > 0 else 'negative'} association, and the weakest is "
        f"{words.odds(sizes[weakest])}."
        + (
            f" Its size is less secure: that is {words.amount(100 * kept, 'percent', 0)} of the joint model's."
            if kept < _SHRUNK
            else ""
        )
    )


def _hdd(result: Vocabulary) -> str:
    if "hdd" not in result.estimates:
        return "HD-D is not tested: it needs the answers' text, with enough answers of 50 words or more."
    odds, mattr = result.odds("hdd"), result.odds("mattr")
    alike = odds["significant"].astype(bool) & (odds["value"] * mattr["value"].iloc[0] > 0)
    return (
        f"Put in MATTR's place, HD-D gives {words.estimate(odds.iloc[0])}. It is significant, with MATTR's sign, in "
        f"{words.out_of(alike.sum(), len(odds), 'variant')}."
    )


def pairs(context: Context, result: Interactions) -> Iterator[Block]:
    def pair(name: str) -> str:
        return " × ".join(map(words.term, result.features[name]))

    def finding(kind: str, found: Pairs) -> str:
        clear = found.odds[found.odds["significant"]]
        named = words.listing(f"{pair(name)} ({words.odds(value)})" for name, value in clear["value"].items())
        return (
            f"{_KINDS[kind]} {'improves' if found.p < LEVEL else 'does not detectably improve'} the fit "
            f"({words.p_value(found.p)}), and singles out {named if len(clear) else 'no pair'}."
        )

    findings = " ".join(finding(kind, found) for kind, found in result.kinds.items())
    yield Text(
        f"In this run, {words.count(len(result.features), 'pair')} of features can be tested ({ref('stress-pairs')}). "
        f"{findings} {_pairs_answer(result)}"
    )
    columns = {
        _KINDS[kind]: estimates.cells(found.odds) + found.odds["significant"].map({True: "*", False: ""})
        for kind, found in result.kinds.items()
    }
    yield Table(
        "stress-pairs",
        estimates.labelled(pd.DataFrame(columns), "Pair", lambda name: words.capital(pair(name))),
        "Odds changes for one standard deviation of each product; a star marks those that pass Benjamini-Hochberg. "
        "The p-values in the text are the larger of a Wald test's and a likelihood-ratio test's. "
        f"{estimates.basis(result.additive)}; {estimates.interval_source(result.additive)}.",
    )


def _pairs_answer(result: Interactions) -> str:
    if result.kinds["within_answers"].p < LEVEL:
        missed = ", and the paper's term misses it" if result.kinds["of_contrasts"].p >= LEVEL else ""
        return (
            f"So **the counts do not simply add up**{missed}. That need not mean that voters weigh pairs: counts rise "
            "together, so their product also picks up diminishing returns, and length, which this model omits."
        )
    if result.kinds["of_contrasts"].p < LEVEL:
        return (
            "So **there is no clear sign of interaction**. What the paper's term finds favours one side of the screen, "
            "and may come from the way answers are placed or from a few extreme battles."
        )
    return "So **there is no clear sign of interaction**, as far as tests on such skewed counts can see."
