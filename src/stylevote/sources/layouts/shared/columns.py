"""The standard columns of a table of votes, as the manual lists them. Any layout can have them."""

from stylevote.sources.table import BUILT_IN_FEATURES, OPTIONAL, REQUIRED

WEIGHTS = ("count", "weight")  # read only to be refused
ANSWERS = ("response_a", "response_b", "conversation_a", "conversation_b")
NUMERIC_PAIRS = (*BUILT_IN_FEATURES, "tokens")
PAIRS = ("response", "conversation", *NUMERIC_PAIRS)
STANDARD = (
    *(*REQUIRED, *OPTIONAL, *WEIGHTS, "prompt", "language", "turn"),
    *(f"{name}_{side}" for name in PAIRS for side in "ab"),
)
# In order of preference: a person before a session, which may be one of several that they had. `judge` comes late,
# since beside a person it says only what kind of voter that is.
_VOTERS = ["judge_hash", "voter_id", "annotator_id", "annotator", "rater", "worker_id", "worker", "user_id", "user"]
_VOTERS += ["judge", "visitor_id", "evaluation_session_id", "session_id"]
ALIASES = {
    **dict.fromkeys(_VOTERS, "voter"),
    **dict.fromkeys(("question", "instruction"), "prompt"),
    "question_id": "prompt_id",
    "category": "topic",
    "tstamp": "timestamp",
    "model_a_name": "model_a",
    "model_b_name": "model_b",
}
