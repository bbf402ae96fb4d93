"""The study's own data.

`paper` reads the authors' public tables, which `paper_files` finds. `turn_rows` reads the gated release, which
`release` downloads, or any file of its layout: `cut` measures what each voter saw, and `merge` keeps one battle for
each conversation.
"""

from collections.abc import Iterable


def are_turn_rows(column_names: Iterable[str]) -> bool:
    return {"comparison_id", "turn", "full_conversation_a"} <= set(column_names)
