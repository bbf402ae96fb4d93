"""`jupyter-book build`, typed in the book's own folder: run the notebooks first, and point Sphinx at the result."""

from pathlib import Path

from sphinx.application import Sphinx
from sphinx.config import Config

from stylevote.build.stage import Stage
from stylevote.console import printable
from stylevote.errors import StylevoteError


def _stage_the_demo(app: Sphinx, config: Config) -> None:
    manuscript = Path(app.srcdir)
    if Stage.made(manuscript):
        return
    from stylevote.build.book import stage_demo

    stage = Stage(Path(app.doctreedir).with_name(".stage"))
    try:
        contents = Path(getattr(config, "external_toc_path", "")).resolve()
        if contents != (manuscript / "_toc.yml").resolve():
            raise StylevoteError(
                "This book is built whole, from its _toc.yml. For a part, use `stylevote build --only`."
            )
        stage_demo(manuscript, stage)
    except StylevoteError as error:
        raise SystemExit(printable(f"Error: {error}")) from None  # Jupyter Book would bury it under a traceback
    app.srcdir = app.confdir = type(app.srcdir)(stage.pages)
    config.external_toc_path = (stage.pages / "_toc.yml").as_posix()


def setup(app: Sphinx) -> None:
    app.connect("config-inited", _stage_the_demo, priority=0)  # before any extension looks at the sources
