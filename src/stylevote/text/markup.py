"""The two ways to read markdown. `paper` looks for patterns in the source, and `corrected` parses it."""

import html
import re
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyromark
import regex


class Markup(NamedTuple):
    """Four counts for each text."""

    headers: np.ndarray
    lists: np.ndarray
    bold: np.ndarray
    code_blocks: np.ndarray


_HEADER = re.compile(r"\n {0,3}#{1,6}(?=\s)")
_ITEM = re.compile(r"\n {0,3}(?:[-*+]|\d+[.)])(?=\s)")
_BOLD = re.compile(r"\*\*[^*]+\*\*")
_EMOJI_RUN = "[\u2600-\u27bf\U0001f1e0-\U0001f1ff\U0001f300-\U0001f64f\U0001f680-\U0001f6ff\U0001f900-\U0001faff]+"


def count_typed(texts: pa.Array) -> Markup:
    """Count patterns in the source."""
    return Markup(*np.array([_count_patterns("\n" + text) for text in texts.to_pylist()]).T)


def count_emoji_runs(texts: pa.Array) -> np.ndarray:
    return pc.count_substring_regex(texts, _EMOJI_RUN).to_numpy()


def _count_patterns(text: str) -> tuple[int, ...]:
    # A leading newline stands for "line start": `re` finds a literal far sooner than it tries `^` everywhere.
    fences = sum(text.count(mark * 3) for mark in "`~" if mark in text)
    return len(_HEADER.findall(text)), len(_ITEM.findall(text)), len(_BOLD.findall(text)), fences // 2


_PARSER = pyromark.Markdown(options=pyromark.Options.ENABLE_TABLES)
_INLINE = frozenset({"Emphasis", "Strong", "Link", "Image"})
_NOT_PROSE = frozenset({"CodeBlock", "Image"})
_SENTENCE_END = " . "
_HTML_CODE = re.compile(r"<!--.*?(?:-->|\Z)|<(script|style|pre|code)\b.*?(?:</\1>|\Z)", re.DOTALL | re.IGNORECASE)
_HTML_TAG = re.compile(r"<[^<>]*>")

# A pictograph below U+2600, such as © or ↔, is drawn as text unless U+FE0F follows; U+FE0E asks for text.
_PICTOGRAPH = r"(?:\p{Emoji_Presentation}|[\p{Emoji}--[\x00-\u25ff]]|[\p{Emoji}--\p{ASCII}](?=\ufe0f))(?!\ufe0e)"
_JOINED = rf"{_PICTOGRAPH}(?:[\ufe0f\p{{Emoji_Modifier}}]|\u200d\p{{Extended_Pictographic}})*+"
_EMOJI = regex.compile(rf"[#*0-9]\ufe0f?\u20e3|\p{{Regional_Indicator}}{{2}}|{_JOINED}", regex.VERSION1)
_MAYBE_EMOJI = "[\u20e3\u231a-\u2b55\ufe0f\U0001f000-\U0001faff\u3030\u303d\u3297\u3299]"


def count_rendered(texts: pa.Array) -> Markup:
    """Count what CommonMark with tables renders."""
    return Markup(*np.array([_count_elements(text) for text in texts.to_pylist()]).T)


def rendered_prose(texts: pa.Array) -> pa.Array:
    """What is left for the measures of language: no markup, no code and no image."""
    return pa.array(map(_prose, texts.to_pylist()), pa.large_string())


def count_displayed_emoji(texts: pa.Array) -> np.ndarray:
    counts = np.zeros(len(texts))
    # The exact pattern is slow, so it sees only the texts that could hold an emoji.
    candidates = pc.match_substring_regex(texts, _MAYBE_EMOJI).to_numpy(zero_copy_only=False)
    counts[candidates] = [len(_EMOJI.findall(text)) for text in texts.filter(candidates).to_pylist()]
    return counts


def _events(text: str) -> Iterable[Any]:
    return _PARSER.events(text.removeprefix("\ufeff"))


def _count_elements(text: str) -> tuple[int, ...]:
    elements = [event["Start"] for event in _events(text) if "Start" in event]
    detailed = [element for element in elements if isinstance(element, dict)]
    headers = sum("Heading" in element for element in detailed)
    fenced = sum("Fenced" in element.get("CodeBlock", ()) for element in detailed)
    return headers, elements.count("Item"), elements.count("Strong"), fenced


def _prose(text: str) -> str:
    prose: list[str] = []
    markup: list[str] = []  # the lines of the HTML block being read
    hidden = 0  # depth inside code blocks and images
    for event in _events(text):
        if isinstance(event, str):  # a line break or a rule
            prose.append(" ")
            continue
        ((kind, content),) = event.items()
        if kind == "Text":
            if not hidden:
                prose.append(content)
        elif kind in ("Start", "End"):
            tag = content if isinstance(content, str) else next(iter(content))
            if tag in _NOT_PROSE:
                hidden += 1 if kind == "Start" else -1
            elif markup:
                prose.append(html.unescape(_HTML_TAG.sub(" ", _HTML_CODE.sub(" ", "".join(markup)))))
                markup.clear()
            if tag not in _INLINE:
                prose.append(_SENTENCE_END)
        elif kind == "Html":
            markup.append(content)
        else:  # inline code, or an inline tag such as <br>
            prose.append(" ")
    return "".join(prose)
