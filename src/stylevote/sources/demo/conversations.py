"""The demo's conversations, written out as turn rows in the layout of the Compar:IA release."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy.special import expit

from stylevote.sources.demo import words
from stylevote.sources.demo.prose import Manner, write_answers, write_prompts

_CODING = [number for number, request in enumerate(words.REQUESTS) if "Python" in request]
# Half of what real French has. Measuring takes time in proportion to the text, so the demo writes only half as much.
_CHARACTERS_PER_TOKEN = 1.7
_APOLOGIES = 0.03  # the share of answers that open with one, whatever the model


def write_rows(plan: pd.DataFrame, roster: pd.DataFrame, prefix: str, rng: np.random.Generator) -> pa.RecordBatch:
    """A row for each turn. Choices depend on strength alone; the last is drawn again once the answers are measured."""
    turns = plan.loc[plan.index.repeat(plan["turns"])].reset_index(names="conversation")
    turns["turn"] = turns.groupby("conversation").cumcount()
    conversation = turns["conversation"].to_numpy()
    opening = write_prompts(plan["topic"].to_numpy(), plan["request"].to_numpy(), rng).take(conversation)
    follow_ups = pa.array(words.FOLLOW_UPS).take(rng.integers(len(words.FOLLOW_UPS), size=len(turns)))
    prompts = pc.if_else(turns["turn"].to_numpy() == 0, opening, follow_ups)
    ids = prefix + turns["conversation"].astype("str").str.zfill(4)
    columns = {
        "comparison_id": pa.array(ids, pa.string()),
        "response_id": pa.array(ids + "-" + turns["turn"].astype("str"), pa.string()),
        "turn": pa.array(turns["turn"]),
        "choice": _choices(turns, roster, rng),
        "timestamp": pa.array(turns["timestamp"]).cast(pa.timestamp("us")),
    }
    metadata = {
        "mode": pa.array(turns["mode"], pa.string()),
        "categories": pa.array([[topic] for topic in words.TOPICS]).take(turns["topic"].to_numpy()),
        "languages": pa.array([["fr"], ["en"]]).take((turns["fate"] == "foreign").to_numpy(int)),
    }
    for number, side in enumerate("ab"):
        models = roster.iloc[turns[f"model_{side}"]]
        unlucky = (conversation % 2 == number) & (turns["turn"] >= turns["vote_turn"]).to_numpy()
        blank, cut = (unlucky & (turns["fate"] == fate).to_numpy() for fate in ("blank", "cut"))
        answers, tokens = _answers(turns, models, blank, rng)
        columns[f"model_{side}"] = pa.array(models.index, pa.string())
        columns[f"response_{side}"], columns[f"full_conversation_{side}"] = _conversations(turns, prompts, answers, cut)
        metadata[f"tokens_{side}"] = pa.array(tokens, mask=rng.random(len(turns)) < 0.0005)
        metadata[f"total_tokens_{side}"] = pa.array(np.bincount(conversation, tokens).astype(int)[conversation])
    return pa.record_batch(columns | {"metadata": pa.StructArray.from_arrays(metadata.values(), list(metadata))})


def _choices(turns: pd.DataFrame, roster: pd.DataFrame, rng: np.random.Generator) -> pa.Array:
    strength = roster["strength"].to_numpy()
    a_wins = rng.random(len(turns)) < expit(strength[turns["model_a"]] - strength[turns["model_b"]])
    a_wins = np.where(turns["fate"] == "blank", turns["conversation"] % 2 == 1, a_wins)
    earlier = (turns["turn"] < turns["vote_turn"]) & (turns["fate"] == "battle") & (rng.random(len(turns)) < 0.2)
    voted = ((turns["turn"] == turns["vote_turn"]) | earlier) & (turns["fate"] != "unvoted")
    chance = rng.random(len(turns))
    labels = pa.array(["idk", None, "both_good", "both_bad", "a_better", "b_better"])
    cases = [~voted & (chance < 0.1), ~voted, turns["tie"] & (chance < 0.6), turns["tie"], a_wins]
    return labels.take(np.select(cases, list(range(len(cases))), len(cases)))


def _manner(turns: pd.DataFrame, models: pd.DataFrame, rng: np.random.Generator) -> Manner:
    """A model keeps its manner through a conversation, so differences between the sides add up over the turns."""
    conversation = turns["conversation"].to_numpy()

    def whim(spread: float) -> np.ndarray:
        return rng.normal(0, spread, conversation[-1] + 1)[conversation]

    def habit(name: str, weight: float, spread: float) -> np.ndarray:
        return weight * models[name].to_numpy() + whim(spread)

    size = turns["size"].to_numpy() + habit("verbosity", 0.28, 0.26) + 0.12 * rng.standard_t(4, len(turns))
    layout = turns["layout"].to_numpy() + habit("formatting", 0.7, 0.6) + 0.3 * size.clip(max=1)
    return Manner(
        topic=turns["topic"].to_numpy(),
        sentences=np.ceil(10.2 * np.exp(size)).clip(1, 600).astype(int),
        vocabulary=1 + np.exp(2.6 + habit("variety", 0.3, 0.7)),
        novelty=np.exp(habit("variety", 0.2, 1.0) - 0.3),
        elaboration=expit(habit("elaboration", 0.6, 0.9) + 0.3),
        headers=expit(layout + whim(0.6) - 0.1),
        lists=expit(layout + whim(0.9) - 0.4),
        code=np.where(turns["request"].isin(_CODING), 0.3, 0.002),
        bold=expit(layout + whim(0.7) - 0.4),
        emoji=expit(habit("emoji", 1.2, 1.4) - 4.8),
    )


def _answers(
    turns: pd.DataFrame, models: pd.DataFrame, blank: np.ndarray, rng: np.random.Generator
) -> tuple[pa.Array, np.ndarray]:
    """Each turn's assistant message and its tokens. A few hold reasoning, in each of the forms that real ones have."""
    text = write_answers(_manner(turns, models, rng), rng)
    apology = pc.if_else(rng.random(len(turns)) < _APOLOGIES, f"{words.APOLOGY}\n\n", "")
    tokens = pc.utf8_length(text).to_numpy() / _CHARACTERS_PER_TOKEN * rng.lognormal(0, 0.08, len(turns))
    chance = np.where(models["reasons"], rng.random(len(turns)), 1)
    thought = words.REASONING
    before = pa.array([f"{thought}</think>", f"<think>{thought}</think>\n\n", ""]).take(
        np.digitize(chance, [0.005, 0.2])
    )
    after = pc.if_else((chance >= 0.2) & (chance < 0.205), f"\n<think>{thought}", "")
    # Only a later turn can lose its answer and still leave a battle.
    blank = blank | ((turns["turn"].to_numpy() > 0) & (chance > 0.99) & (chance < 1))
    content = pc.if_else(blank, "", pc.binary_join_element_wise(before, apology, text, after, ""))
    reasoning = pc.if_else((chance > 0.5) & (chance < 1), thought, None)
    return _messages("assistant", content, reasoning_content=reasoning), np.ceil(tokens * ~blank).astype(int)


def _conversations(
    turns: pd.DataFrame, prompts: pa.Array, answers: pa.Array, cut: np.ndarray
) -> tuple[pa.Array, pa.Array]:
    """For each row, the messages of its own turn and those of its whole conversation."""
    count, conversation = len(turns), turns["conversation"].to_numpy()
    system = _messages("system", pa.array([words.SYSTEM]))
    messages = pa.concat_arrays([_messages("user", prompts, user_content=prompts), answers, system])
    places = np.column_stack([np.full(count, 2 * count), np.arange(count), count + np.arange(count)])
    present = np.column_stack([turns["system"] & (turns["turn"] == 0), np.full(count, True), ~cut])

    def gather(present: np.ndarray, group: np.ndarray) -> pa.Array:
        ends = np.concatenate([[0], np.cumsum(np.bincount(group, present.sum(axis=1)))]).astype(np.int32)
        return pa.ListArray.from_arrays(ends, messages.take(places[present])).take(group)

    return gather(present & [False, True, True], np.arange(count)), gather(present, conversation)


def _messages(role: str, content: pa.Array, **others: pa.Array) -> pa.Array:
    absent = dict.fromkeys(("user_content", "reasoning_content"), pa.nulls(len(content), pa.string()))
    fields = {"role": pa.repeat(role, len(content)), "content": content} | absent | others
    return pa.StructArray.from_arrays(fields.values(), list(fields))
