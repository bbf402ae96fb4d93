"""The largest votes that are read. Past these, an input is more likely misread than real."""

from stylevote.errors import InputError

MAX_MODELS = 2_000
MAX_BATTLES = 20_000_000
MAX_NAME_CHARACTERS = 300


def refuse_too_many_battles(count: float) -> None:
    if count > MAX_BATTLES:
        raise InputError(f"The votes hold {count:,.0f} battles or more; the limit is {MAX_BATTLES:,}.")
