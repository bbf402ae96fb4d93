"""Sentences that depend on a count must read well at none, one and all."""

import pandas as pd
import pytest

from stylevote.report import sentences, words


@pytest.mark.parametrize(
    ("part", "whole", "named", "referred"),
    [
        (0, 1, "no topic", "none"),
        (1, 1, "the one topic", "that one"),
        (0, 2, "neither topic", "neither"),
        (2, 2, "both topics", "both"),
        (0, 5, "none of the 5 topics", "none"),
        (1, 5, "1 of 5 topics", "1 of them"),
        (5, 5, "all 5 topics", "all of them"),
    ],
)
def test_a_part_of_a_whole(part, whole, named, referred):
    assert (words.out_of(part, whole, "topic"), words.of_them(part, whole)) == (named, referred)


@pytest.mark.parametrize(
    ("moved", "models", "subject"),
    [(0, 11, "None of the 11 models moves"), (1, 60, "1 of 60 models moves"), (2, 60, "2 of 60 models move")],
)
def test_large_moves_agree_with_their_count(moved, models, subject):
    changes = pd.Series([-10] * moved + [9] * (models - moved))
    assert sentences.large_moves(changes) == f"{subject} by 10 ranks or more when adjusted."


def test_a_short_ranking_says_nothing_of_large_moves():
    assert sentences.large_moves(pd.Series([0] * 10)) == ""


def test_verdicts_follow_sign_and_significance():
    odds = pd.DataFrame(
        {"value": [9, -5, 2, 1], "significant": [True, True, False, False]}, ["bold", "lists", "emoji", "headers"]
    )
    assert sentences.verdicts(odds).endswith("significantly positive for bold, and negative for lists.")
    assert sentences.verdicts(odds.tail(2)) == "No feature's association with winning is significant."


def test_a_near_miss_and_a_false_alarm_are_named():
    odds = pd.DataFrame({"low": [1, 1, -1], "high": 5, "significant": [True, False, False]}, ["bold", "lists", "emoji"])
    assert sentences.near_misses(odds).startswith("For lists the interval excludes zero")
    assert "zero for bold" in sentences.false_alarms(odds, pd.Series({"bold": 0.0, "lists": 0.0}))
    assert sentences.false_alarms(odds, pd.Series({"bold": 3.0})) == ""
