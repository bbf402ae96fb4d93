"""From text to numbers. `registry` lists the built-in measures, and `measuring` computes them."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from stylevote.text.measuring import measure

__all__ = ["measure"]


def __getattr__(name: str) -> Any:
    """Import `measure` on first use, so that reading a label from `registry` loads no parser or dictionary."""
    if name != "measure":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from stylevote.text.measuring import measure

    return measure
