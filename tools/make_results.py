"""Make data/authors/*.csv from the `results` folder of the authors' repository.

python tools/make_results.py path/to/style-control-analysis/results
"""

import json
import math
import sys
from pathlib import Path

import pandas as pd

from stylevote.estimates import slugs
from stylevote.resources import DATA
from stylevote.sources.comparia.paper import benchmark_scores

RANKINGS = {"raw": "raw", "formatting_controlled": "formatting", "joint_controlled": "joint"}
STEPS = {"formatting": "formatting_only", "formatting+length": "with_length", "joint": "full"}


def row(name, value, unit, interval=None, tested=None):
    """`tested` holds the authors' corrected test. With none, an interval that excludes zero is significant."""
    low, high = interval or (None, None)
    significant = tested["sig_bh"] if tested else interval and (low > 0 or high < 0)
    return name, value, low, high, unit, {True: "yes", False: "no"}.get(significant), tested and tested["p_bh"]


def odds(name, log_odds, interval=None, tested=None):
    value, *ends = (100 * math.expm1(one) for one in (log_odds, *(interval or ())))
    return row(name, value, "odds_pct", ends or None, tested)


def slug(name):
    return slugs([name])[name]


def core(found):
    yield row("formatting.battles", found["n_battles"], "count")
    yield row("formatting.models", found["n_models"], "count")
    for name, one in found["style_coefficients"].items():
        yield odds(f"formatting.together.{name}", one["coef"], one["ci"], one)
        yield odds(f"formatting.alone.{name}", found["ablation"][name]["coef"])
    yield row("formatting.pearson", found["bt_correlation"], "correlation")
    yield row("formatting.models_changed", found["n_sig_bh"], "count")
    yield row("position.a_win_pct", 100 * found["position_bias"]["a_win_rate"], "percent")
    yield row("position.p", found["position_bias"]["p_value"], "proportion")
    for mode, one in found["modes"].items():
        yield row(f"position.{slug(mode)}.a_win_pct", 100 * one["a_win_rate"], "percent")
    for one in found["rank_changes"]:
        yield row(f"formatting.rank_change.{one['model']}", one["rank_delta"], "ranks", tested=one)
        yield row(f"formatting.rating_change.{one['model']}", one["rating_delta"], "rating")
    for model, one in found["rankings"].items():
        yield row(f"formatting.rating.raw.{model}", one["rating_std"], "rating")
        yield row(f"formatting.rating.controlled.{model}", one["rating_ctrl"], "rating")


def formatting_interaction(found):
    for name, one in found["main_effects"].items():
        yield odds(f"products.main.{name}", one["coef"])
    for name, one in found["interactions"].items():
        yield odds(f"products.{name}", one["coef"], one["ci"], one)
    yield row("products.lr_statistic", found["model_comparison"]["lr_statistic"], "chi2")


def linguistic(found):
    for name, count in found["common_support"].items():
        yield row(f"joint.{name}", count, "count")
    for step in ("formatting", "formatting+length"):
        yield from (odds(f"joint.{STEPS[step]}.{name}", one) for name, one in found["bt_coefficients"][step].items())
    for name, one in found["joint_coefficients"].items():
        yield odds(f"joint.full.{name}", one["point"], one["ci"], one)
        yield odds(f"joint.pooled.{name}", found["pooled_vs_bt"][name]["pooled"])
    for step, one in found["model_fit"].items():
        yield row(f"joint.accuracy.{STEPS[step]}", one["acc"], "proportion")


def leaderboard_shift(found):
    yield row("joint.pearson.formatting_only", found["corr_standard_vs_formatting"], "correlation")
    yield row("joint.pearson.full", found["corr_standard_vs_joint_pearson"], "correlation")
    yield row("joint.spearman.full", found["corr_standard_vs_joint_spearman"], "correlation")
    yield row("joint.moved_10", found["n_move_ge_10_ranks"], "count")
    for model, change in (found["biggest_fallers"] | found["biggest_risers"]).items():
        yield row(f"joint.rank_change.{model}", change, "ranks")


def turn_depth(found):
    for key, model in {"primary": "formatting", "joint": "joint"}.items():
        for name, one in found[key]["features"].items():
            yield row(f"depth.{model}.delta.{name}", one["interaction"], "log_odds", one["interaction_ci"], one)
            for depth in ("single", "multi"):
                yield odds(f"depth.{model}.{depth}.{name}", one[f"interaction_model_{depth}"])
                yield odds(f"depth.{model}.separate.{depth}.{name}", one[f"separate_fit_{depth}"])


def topic(found):
    for group, fit in found["q1_topic_stratified"].items():
        yield row(f"topic.{slug(group)}.battles", fit["n_battles"], "count")
        yield from (odds(f"topic.{slug(group)}.{name}", one["beta"], one["ci"]) for name, one in fit["coef"].items())
    for name, one in found["q2_reading_depth_topic_controlled"]["interactions"].items():
        yield row(f"depth.with_topics.delta.{name}", one["interaction"], "log_odds", one["ci"], one)


def task(found):
    for group, fit in found["strata"].items():
        if group != "ALL":
            yield row(f"task.{group}.battles", fit["n_battles"], "count")
            for name, one in fit["coef"].items():
                yield row(f"task.{group}.{name}", one["odds_pct"], "odds_pct", one["odds_ci"])


def robustness_random(found):
    for model in ("formatting", "joint"):
        yield row(f"random_pairs.{model}.battles", found["random"][f"n_{model}"], "count")
        for name, value in found["random"][model].items():
            yield row(f"random_pairs.{model}.{name}", value, "odds_pct")


def time_block(found):
    yield row("weekly.weeks", found["n_weeks"], "count")
    for key, name in {"bold_fmt": "formatting.bold", "bold_joint": "joint.bold", "mattr_joint": "joint.mattr"}.items():
        yield row(f"weekly.{name}", found["coef"][key]["point"], "odds_pct", found["coef"][key]["block_ci"])


def mattr_stress(found):
    for name in ("q25", "median", "q75"):
        yield row(f"length.{name}", found["length_tokens"][name], "tokens")
    yield row("diversity.missing_pct", 100 * found["share_response_no_mattr"], "percent")
    for name, value in (
        {"all": found["mattr_length_spearman_overall"]} | found["mattr_length_spearman_by_bin"]
    ).items():
        yield row(f"diversity.length_spearman.{name.lower()}", value, "correlation")
    for half, fit in found["mattr_by_stratum"].items():
        yield row(f"diversity.{half}.battles", fit["n"], "count")
        yield from (row(f"diversity.{half}.{name}", fit[name], "odds_pct") for name in ("bold", "length", "mattr"))


def mattr_alt(found):
    for name, one in found["estimates"].items():
        yield row(f"diversity.{name}.odds", one["odds_pct"], "odds_pct")
        yield row(f"diversity.{name}.battles", one["n_battles"], "count")
    for name, value in found["spearman_with_mattr"].items():
        yield row(f"diversity.{name}.spearman", value, "correlation")


def external_leaderboard(found):
    for name, one in (found["capability_benchmarks"] | found["preference_comparisons"]).items():
        yield row(f"external.{name}.matches", one["n_models"], "count")
        for key, ranking in RANKINGS.items() if one["eligible"] else ():
            yield row(f"external.{name}.{ranking}", one["spearman"][key], "correlation")
            yield row(f"external.{name}.kendall.{ranking}", one["kendall_tau_b"][key], "correlation")
            if change := one["delta_vs_raw"].get(key):
                yield row(
                    f"external.{name}.{ranking}_minus_raw", change["point"], "correlation", change["bootstrap_95_ci"]
                )


def endogeneity(found):
    habits = found["quality_formatting"]
    yield row("habits.pearson.raw", habits["pearson_r"], "correlation")
    yield row("habits.spearman.raw", habits["spearman_rho"], "correlation")
    yield row("habits.pearson.controlled", habits["pearson_r_controlled"], "correlation")
    yield row("habits.pearson.change", found["rating_change_vs_formatting_r"], "correlation")
    for tier, fit in found["tiers"].items():
        yield row(f"tier.{tier}.battles", fit["n_battles"], "count")
        yield from (row(f"tier.{tier}.{name}", fit[name], "odds_pct") for name in ("headers", "lists", "bold"))


def qualitative(found):
    yield row("flips.battles", found["n_flips"], "count")
    yield row("flips.pct", found["flip_pct"], "percent")
    for name in ("winner_formats_more_pct", "loser_formats_more_pct"):
        yield row(f"flips.{name}", found[name], "percent")


def vote_timing_audit(found):
    yield row("data.battles", found["n_analyzed_battles"], "count")
    yield row("data.multi_turn", found["n_visible_multi_turn_at_vote"], "count")
    yield row("data.continued_after_vote", found["n_source_conversations_continuing_after_vote"], "count")


def reasoning_content_audit(found):
    yield row("data.blank_with_reasoning", found["n_missing_final_with_reasoning_content"], "count")
    yield row("data.think_rule.gained", found["n_newly_retained_by_span_parser"], "count")
    yield row("data.think_rule.lost", found["n_legacy_battles_removed_by_fail_closed_parser"], "count")


# Each function reads the file that is named after it. They are in the order of the paper's sections.
READERS = (vote_timing_audit, reasoning_content_audit, core, formatting_interaction, linguistic, leaderboard_shift)
READERS += (turn_depth, topic, task, robustness_random, time_block, mattr_stress, mattr_alt, external_leaderboard)
READERS += (endogeneity, qualitative)


def tables(folder):
    """The text of each CSV file, by name."""

    def read(name):
        return json.loads((folder / f"{name}.json").read_bytes())

    files = {f"{reader.__name__}_results": reader for reader in READERS}
    rows = [(*one, f"{name}.json") for name, reader in files.items() for one in reader(read(name))]
    live = pd.DataFrame(read("production_ranking_examples")["models"])
    headers = {"model": "model", "raw_rank": "rank_raw", "style_controlled_rank": "rank_adjusted"}
    headers["epoch_capabilities_index_score"] = "capability_index"
    found = {
        "results": pd.DataFrame(
            rows, columns=["id", "value", "low", "high", "unit", "significant", "p_adjusted", "file"]
        ),
        "benchmarks": benchmark_scores(read("external_leaderboard_results")),
        "live": live[list(headers)].rename(columns=headers),
    }
    return {
        f"{name}.csv": table.to_csv(index=False, float_format="%.10g", lineterminator="\n")
        for name, table in found.items()
    }


if __name__ == "__main__":
    for name, text in tables(Path(sys.argv[1])).items():
        (DATA / "authors" / name).write_text(text, encoding="utf-8", newline="")
