"""The largest votes that are read. Past these, an input is more likely misread than real."""

from stylevote.errors import InputError

MAX_MODELS = 2_000
MAX_BATTLES = 20_000_000
MAX_NAME_CHARACTERS = 300
MAX_EXPANSION = 100  # real votes unpack to less than a fifth of this many times their size
HARMLESS_BYTES = 100_000_000  # up to here, a file may expand as it likes


def refuse_too_many_battles(count: float) -> None:
    if count > MAX_BATTLES:
        raise InputError(f"The votes hold {count:,.0f} battles or more; the limit is {MAX_BATTLES:,}.")


def refuse_expansion(where: str, packed: int, unpacked: int) -> None:
    if unpacked > max(HARMLESS_BYTES, MAX_EXPANSION * packed):
        raise InputError(
            f"{where} unpacks to more than {MAX_EXPANSION} times its size, which is the limit."
            " If it does hold votes, save them uncompressed, as CSV or JSON Lines."
        )
