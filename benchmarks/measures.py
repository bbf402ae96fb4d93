"""The baseline for `stylevote.measure`: the `paper` measures as a plain loop over texts, with `re` and textstat.

It is written straight from the definitions, so the tests also use it as their oracle.
"""

import gzip
import re
import tempfile
from functools import cache
from pathlib import Path

import nltk
import pandas as pd
import textstat

from stylevote.resources import DATA

NAN = float("nan")
HEADER = re.compile(r"^ {0,3}#{1,6}\s", re.MULTILINE)
ITEM = re.compile(r"^ {0,3}(?:[-*+]|\d+[.)])\s", re.MULTILINE)
BOLD = re.compile(r"\*\*[^*]+\*\*")
FENCE = re.compile(r"```|~~~")
EMOJI = re.compile(
    "[\u2600-\u27bf\U0001f1e0-\U0001f1ff\U0001f300-\U0001f64f\U0001f680-\U0001f6ff\U0001f900-\U0001faff]+"
)
TOKEN = re.compile(r"[\w']+")
VOWELS = re.compile("[aeiouyàâäéèêëîïôùûüœæ]+")
STOPS = re.compile(r"[.!?]+")


def plain_loop(texts):
    """The fourteen measures that the paper defines exactly, a row for each text. `cwmattr` and `hdd` are left out."""
    give_textstat_its_dictionary()
    return pd.DataFrame([formatting(text) | language(text) | diversity(text) for text in texts], dtype=float)


@cache
def give_textstat_its_dictionary():
    """Put the shipped dictionary where NLTK looks first, so that textstat does not download one."""
    folder = tempfile.TemporaryDirectory()
    corpus = Path(folder.name, "corpora", "cmudict")
    corpus.mkdir(parents=True)
    (corpus / "cmudict").write_bytes(gzip.decompress((DATA / "cmudict" / "cmudict.gz").read_bytes()))
    nltk.data.path.insert(0, folder.name)
    return folder  # the cache keeps it until exit


def formatting(text):
    return {
        "headers": len(HEADER.findall(text)),
        "lists": len(ITEM.findall(text)),
        "bold": len(BOLD.findall(text)),
        "code_blocks": len(FENCE.findall(text)) // 2,
        "emoji": len(EMOJI.findall(text)),
    }


def language(text):
    chunks = text.split()
    if len(chunks) < 30:
        return dict.fromkeys(["rel", "cli", "fkg", "ttr", "mattr", "asl", "long_sent_ratio"], NAN)
    sentences = max(textstat.sentence_count(text), 1)
    syllables = sum(max(len(VOWELS.findall(chunk.lower())), 1) for chunk in chunks)
    tokens = TOKEN.findall(text.lower())
    pieces = [size for piece in STOPS.split(text) if (size := len(piece.split()))]
    return {
        "rel": 207 - 1.015 * len(chunks) / sentences - 73.6 * syllables / len(chunks),
        "cli": textstat.coleman_liau_index(text),
        "fkg": textstat.flesch_kincaid_grade(text),
        "ttr": len(set(tokens)) / len(tokens) if len(tokens) >= 30 else NAN,
        "mattr": mattr(tokens),
        "asl": sum(pieces) / len(pieces) if pieces else NAN,
        "long_sent_ratio": sum(size > 25 for size in pieces) / len(pieces) if pieces else NAN,
    }


def diversity(text):
    tokens = TOKEN.findall(text.lower())
    return {
        "mtld": (mtld_walk(tokens) + mtld_walk(tokens[::-1])) / 2 if len(tokens) >= 50 else NAN,
        "nocapmattr": mattr([token.lower() for token in TOKEN.findall(text) if not token[0].isupper()]),
    }


def mattr(tokens, window=50):
    windows = len(tokens) - window + 1
    if windows < 1:
        return NAN
    return sum(len(set(tokens[start : start + window])) for start in range(windows)) / (window * windows)


def mtld_walk(tokens):
    factors, types, count = 0.0, set(), 0
    for token in tokens:
        types.add(token)
        count += 1
        if len(types) / count <= 0.72:
            factors, types, count = factors + 1, set(), 0
    if count:
        factors += (1 - len(types) / count) / 0.28
    return len(tokens) / factors if factors else len(tokens)
