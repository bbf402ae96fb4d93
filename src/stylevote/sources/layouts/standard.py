"""A row for each vote, with a label in the column `winner`. It is already in the standard columns."""

from stylevote.sources.layouts.shared.layout import Layout, Votes

_CHATBOT_ARENA = ("anony", "openai_moderation", "toxic_chat_tag")  # LMArena's first release has this layout

LAYOUT = Layout(needs=("model_a", "model_b", "winner"), restate=Votes, extras=_CHATBOT_ARENA)
