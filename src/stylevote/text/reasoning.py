"""Reasoning that a model leaves between `<think>` tags, which voters do not see."""

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from stylevote.features import Method
from stylevote.text.columns import Texts, as_column

# Arrow's regular expressions never backtrack, so a flood of unclosed tags takes linear time.
_SPAN = r"(?is)<think>.*?</think>"
_UNMATCHED = {
    "paper": r"(?is)</?think>.*",
    "corrected": r"(?is)^.*</think>|<think>.*",
}


def visible_text(messages: Texts, method: Method) -> pa.Array:
    """Each message without its reasoning, stripped.

    Complete spans go, and so does all that follows a tag that is never closed. At a closing tag that was never opened,
    `paper` keeps what comes before, and `corrected` what comes after.
    """
    column = as_column(messages)
    tagged = pc.match_substring_regex(column, r"<(?i:/?think>)")
    if tagged.true_count:
        cleaned = _without(_UNMATCHED[method], _without(_SPAN, column.filter(tagged)))
        column = pc.replace_with_mask(column, tagged, cleaned)
    return pc.utf8_trim_whitespace(column)


def reasoning_tags(messages: Texts) -> pd.DataFrame:
    """Whether each message holds a `paired` span, an `unclosed` opening tag, and an `unopened` closing tag."""
    column = as_column(messages)
    rest = _without(_SPAN, column)
    found = {
        "paired": pc.less(pc.binary_length(rest), pc.binary_length(column)),
        "unclosed": pc.match_substring_regex(rest, r"<(?i:think>)"),
        "unopened": pc.match_substring_regex(rest, r"<(?i:/think>)"),
    }
    return pa.table(found).to_pandas()


def _without(pattern: str, column: pa.Array) -> pa.Array:
    return pc.replace_substring_regex(column, pattern, "")
