"""From text to numbers: what a voter saw, its measures, and the task that a prompt sets."""

from stylevote.text.measures import MAX_CHARACTERS, measure
from stylevote.text.reasoning import reasoning_tags, visible_text
from stylevote.text.tasks import classify_tasks

__all__ = ["MAX_CHARACTERS", "classify_tasks", "measure", "reasoning_tags", "visible_text"]
