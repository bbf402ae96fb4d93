"""Rewrite the table in the manual's page of parameters from their definition: `make sync`."""

import re
from pathlib import Path

from stylevote.parameters import Parameters

PAGE = Path(__file__).parent.parent / "book" / "manual" / "parameters.md"


def current_page():
    rows = ["| Name | Meaning |", "|---|---|"]
    for name, field in Parameters.model_fields.items():
        default = "" if field.default is None else f" Default: `{field.default}`."
        rows.append(f"| `{name}` | {field.description}{default} |")
    return re.sub(r"(?m)(^\|.*\n)+", lambda _: "\n".join(rows) + "\n", PAGE.read_text(encoding="utf-8"), count=1)


if __name__ == "__main__":
    PAGE.write_text(current_page(), encoding="utf-8")
