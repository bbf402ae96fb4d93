import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import stylevote as sv
from stylevote.errors import InputError
from stylevote.provenance import Provenance
from stylevote.sources import parallel
from stylevote.sources.comparia import turn_rows


def conversation(name, answers, choices, *, other="Une réponse.", tokens=None, languages=("fr",), prompt="Bonjour"):
    """Turn rows in which side A gives `answers`. An answer is a text, or the fields of a message."""

    def messages(replies):
        blank = dict.fromkeys(("content", "user_content", "reasoning_content"))
        found = [blank | {"role": "system", "content": "Consigne"}]
        for turn, reply in enumerate(replies):
            found.append(blank | {"role": "user", "content": "Et ensuite ?" if turn else prompt})
            found.append(blank | {"role": "assistant"} | (reply if isinstance(reply, dict) else {"content": reply}))
        return found

    return [
        {
            "comparison_id": name,
            "turn": turn,
            "choice": choice,
            "model_a": "x",
            "model_b": "y",
            "full_conversation_a": messages(answers),
            "full_conversation_b": messages([other] * len(choices)),
            "metadata": {"tokens_a": (tokens or [10] * 9)[turn], "tokens_b": 1, "languages": list(languages)},
        }
        for turn, choice in enumerate(choices)
    ]


@pytest.fixture
def load(tmp_path):
    def load(*conversations, **parameters):
        path = tmp_path / "turns.parquet"
        pq.write_table(pa.Table.from_pylist([row for rows in conversations for row in rows]), path)
        battles = sv.load(path, **parameters)
        return battles.set_index("id"), Provenance.of(battles)

    return load


@pytest.fixture(scope="module")
def reference(fixtures):
    return sv.load(fixtures / "turns.parquet")


def test_the_reference_rows_give_the_expected_battles(reference, fixtures):
    expected = pd.read_csv(fixtures / "turns-expected.csv")
    decisive = reference[reference["winner"] != "tie"].reset_index(drop=True)
    pd.testing.assert_frame_equal(decisive[expected.columns], expected, check_dtype=False, rtol=1e-6, atol=1e-6)
    provenance = Provenance.of(reference)
    assert (provenance.simulated, provenance.verified, provenance.method) == (True, False, "paper")
    assert provenance.rows == 1493


@pytest.mark.parametrize(("seed", "group_rows"), [(0, 37), (1, 5000)])
def test_order_and_row_groups_change_nothing(reference, fixtures, tmp_path, monkeypatch, seed, group_rows):
    monkeypatch.setattr(turn_rows, "JOB_ROWS", 400)
    monkeypatch.setattr(parallel, "cpu_count", lambda: 1)
    rows = pq.read_table(fixtures / "turns.parquet")
    shuffled = rows.take(np.random.default_rng(seed).permutation(len(rows)))
    pq.write_table(shuffled, tmp_path / "shuffled.parquet", row_group_size=group_rows)
    battles = sv.load(tmp_path / "shuffled.parquet")
    pd.testing.assert_frame_equal(battles, reference)
    for field in ("dropped", "audit"):
        assert getattr(Provenance.of(battles), field) == getattr(Provenance.of(reference), field)


def test_a_killed_run_goes_on_from_its_finished_jobs(reference, fixtures, tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("STYLEVOTE_CACHE", str(tmp_path))
    monkeypatch.setattr(turn_rows, "JOB_ROWS", 400)
    monkeypatch.setattr(parallel, "cpu_count", lambda: 1)
    examined, examine = [], turn_rows.examine

    def killed_once(rows, settings):
        examined.append(len(rows))
        if len(examined) == 3:
            raise KeyboardInterrupt
        return examine(rows, settings)

    monkeypatch.setattr(turn_rows, "examine", killed_once)
    with pytest.raises(KeyboardInterrupt):
        sv.load(fixtures / "turns.parquet")
    pd.testing.assert_frame_equal(sv.load(fixtures / "turns.parquet"), reference)
    assert sum(examined) - examined[2] == 1493
    assert "4/4" in capsys.readouterr().err


def test_only_what_the_voter_saw_counts(load):
    answers = ["**un**", "**deux**", "**trois**", "**après** **coup**"]
    battles, provenance = load(conversation("c", answers, ["b_better", None, "a_better", "idk"], tokens=[1, 2, 4, 8]))
    assert battles.loc["c", ["winner", "bold_a", "length_a", "turns", "post_vote_turns"]].tolist() == [
        "model_a",
        3,
        7,
        3,
        1,
    ]
    assert provenance.dropped == {"no vote": 2, "replaced by a later vote": 1}
    assert provenance.audit["continued_after_vote"] == 1


def test_each_rule_counts_what_it_removes(load):
    battles, provenance = load(
        conversation("english", ["Yes"], ["a_better"], languages=["en"]),
        conversation("short", ["Oui"], ["b_better", "a_better"]),
        conversation("blank", ["<think>rien</think> "], ["a_better"]),
        conversation("decided", ["Oui", "Non"], ["a_better", "both_bad"]),
        conversation("tied", ["Oui", "Non"], ["both_good", "both_bad"]) * 2,
        conversation(None, ["Oui"], ["a_better"]),
    )
    assert battles[["winner", "turns", "length_a"]].T.to_dict("list") == {
        "decided": ["model_a", 1, 10],
        "short": ["model_b", 1, 10],
        "tied": ["tie", 2, 20],
    }
    assert provenance.dropped == {
        "no conversation id or turn": 1,
        "repeated row": 2,
        "another language": 1,
        "tie beside a decisive vote": 1,
        "conversation does not match the turn": 1,
        "blank answer": 1,
        "replaced by a later vote": 1,
    }


def test_an_unknown_or_absent_count_leaves_the_length_missing(load):
    battles, _ = load(
        conversation("null", ["a", "b"], [None, "a_better"], tokens=[None, 5]),
        conversation("gap", ["a", "b"], [None, "a_better"])[1:],
        conversation("later", ["a", "b"], ["a_better", None], tokens=[5, None]),
    )
    assert battles["length_a"].dropna().to_dict() == {"later": 5}


def test_rows_without_metadata_are_measured_in_characters(load):
    rows = conversation("c", ["été", "hiver"], [None, "a_better"])
    battles, provenance = load([{name: row[name] for name in row if name != "metadata"} for row in rows])
    assert (battles.loc["c", "length_a"], provenance.length_unit) == (9, "characters")


def test_corrected_keeps_a_blank_answer_and_the_text_after_a_draft(load):
    rows = conversation("blank", [" "], ["b_better"]) + conversation(
        "draft", ["**a**</think>**b** **c**"], ["a_better"]
    )
    assert load(rows)[0]["bold_a"].to_dict() == {"draft": 1}
    corrected, _ = load(rows, method="corrected")
    assert corrected[["bold_a", "length_a"]].T.to_dict("list") == {"blank": [0, 0], "draft": [2, 10]}


def test_corrected_takes_a_null_answer_and_an_unconfirmed_count_of_zero_as_unknown(load):
    rows = (
        conversation("null", [None, "**a**"], [None, "a_better"]),
        conversation("uncounted", ["a", "**b**"], [None, "a_better"], tokens=[0, 5]),
        conversation("blank turn", ["", "**b**"], [None, "a_better"], tokens=[0, 5]),
        conversation("blank", [""], ["a_better"], tokens=[0]),
    )
    battles, provenance = load(*rows, method="corrected")
    expected = {"blank": [0, 0], "blank turn": [5, 1], "null": [-1, -1], "uncounted": [-1, 1]}
    assert battles[["length_a", "bold_a"]].fillna(-1).T.to_dict("list") == expected
    assert (provenance.blank_answers, provenance.unknown_answers) == ({"x": 1}, {"x": 1})
    assert load(*rows)[0]["length_a"].to_dict() == {"blank turn": 5, "null": 20, "uncounted": 5}


def test_the_audit_counts_decisive_battles_up_to_the_vote(load):
    thought = {"content": "", "reasoning_content": "**caché**"}
    battles, provenance = load(
        conversation("paired", ["<THINK>a</think>b"], ["a_better"], other="<think>a</think>b"),
        conversation("unclosed", ["a<think>b"], ["a_better"]),
        conversation("unopened", ["a</think>b"], ["a_better"]),
        conversation("silent", ["a", thought], [None, "a_better"]),
        conversation("after", ["a", "<think>b", thought], ["a_better", None, None]),
        conversation("tie", ["a<think>b"], ["both_good"]),
    )
    assert len(provenance.audit) == 5 and set(provenance.audit.values()) == {1}
    assert battles["bold_a"].sum() == 0


def test_the_opening_prompt_gives_codes_and_no_text_is_kept(load, tmp_path, monkeypatch):
    monkeypatch.setenv("STYLEVOTE_CACHE", str(tmp_path / "cache"))
    prompts = {"a": "Traduis en anglais zibeline", "b": "Traduis en anglais zibeline", "c": "zibeline", "d": " "}
    battles, _ = load(*(conversation(n, ["zibeline"] * 2, [None, "a_better"], prompt=p) for n, p in prompts.items()))
    assert battles["task"].tolist() == ["translation", "translation", "other", "other"]
    assert battles["prompt_id"].factorize()[0].tolist() == [0, 0, 1, -1]
    stored = [path.read_bytes() for path in (tmp_path / "cache").rglob("*") if path.is_file()]
    assert any(stored) and not any(b"zibeline" in content for content in stored)


def test_another_arena_keeps_every_language_and_is_corrected(load):
    rows = [conversation(f"da{number}", ["Ja"], ["a_better"], languages=["da"]) for number in range(9)]
    rows.append(conversation("fr", ["Oui"], ["a_better"]))
    battles, provenance = load(*rows)
    assert (len(battles), provenance.method, provenance.kind) == (10, "corrected", "votes")
    danish, provenance = load(*rows, keep_language="da")
    assert (len(danish), provenance.text_language) == (9, "da")
    with pytest.raises(InputError, match="another language: 10.*keep_language"):
        load(*rows, keep_language="de")


def test_bad_rows_name_their_fault(load):
    with pytest.raises(InputError, match="Unknown choice 'a_beter' in conversation 'c'"):
        load(conversation("c", ["Oui"], ["a_beter"]))
    (row,) = conversation("c", ["Oui"], ["a_better"])
    with pytest.raises(InputError, match="lacks the column 'choice'"):
        load([{name: row[name] for name in row if name != "choice"}])
    with pytest.raises(InputError, match="as turn rows"):
        load([row | {"full_conversation_b": "plain text"}])
    with pytest.raises(InputError, match="no vote: 1"):
        load([row | {"choice": None}])
