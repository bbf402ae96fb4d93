"""A published figure's id, such as `depth.joint.multi.bold`, in a reader's words."""

from stylevote.report import words
from stylevote.report.chapters.external import benchmark_name

# A part of an id that is not here reads well enough as it is.
_PARTS = {
    "multi_turn": "battles of several turns",
    "continued_after_vote": "conversations that went on after the vote",
    "readability_side_a_pct": "side A's answers with a readability score",
    "all_language_pct": "battles with every language measure",
    "dropped": "lost from the formatting sample",
    "joint_dropped": "lost from the joint sample",
    "blank_with_reasoning": "blank answers after reasoning",
    "think_rule": "the rule for reasoning tags",
    "models_changed": "ratings that change significantly",
    "position": "side of the screen",
    "a_win_pct": "wins of side A",
    "p": "p-value",
    "main": "main effect",
    "lr_statistic": "likelihood-ratio statistic",
    "joint": "joint model",
    "full": "all features",
    "pooled": "no model terms",
    "pearson": "Pearson's r",
    "spearman": "rank correlation",
    "moved_10": "models that move ten ranks or more",
    "single": "one turn",
    "multi": "several turns",
    "delta": "δ",
    "with_topics": "with topic slopes",
    "weekly": "whole weeks",
    "q25": "lower quartile",
    "q75": "upper quartile",
    "diversity": "word variety",
    "missing_pct": "answers with no MATTR",
    "length_spearman": "MATTR's rank correlation with length",
    "short": "short half",
    "long": "long half",
    "odds": "odds change",
    "matches": "matched models",
    "formatting_minus_raw": "change with formatting",
    "joint_minus_raw": "change with all features",
    "controlled": "adjusted",
    "pct": "share of battles",
    "list_table": "lists and tables",
}


def _part(part: str) -> str:
    plain = " × ".join(map(words.term, benchmark_name(part).split("_x_"))).removesuffix("_pct").replace("_", " ")
    return _PARTS.get(part, plain)


def described(result_id: str) -> str:
    path, moves, model = result_id.partition(".rank_change.")
    analysis, *details = map(_part, path.split("."))
    if moves:
        details.append(f"ranks gained by {model}")
    return f"{words.capital(analysis)}: {', '.join(details)}"
