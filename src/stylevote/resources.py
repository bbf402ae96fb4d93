"""Where the files that ship beside the code are: `data/`, `book/`, `notebooks/` and the book's settings."""

from pathlib import Path

PACKAGE = Path(__file__).parent

# A wheel carries them inside the package; a checkout keeps them at its top.
ROOT = PACKAGE / "bundled" if (PACKAGE / "bundled").is_dir() else PACKAGE.parent.parent
DATA = ROOT / "data"
