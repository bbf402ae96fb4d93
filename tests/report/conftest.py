import pytest


@pytest.fixture(scope="session")
def awkward_names():
    """Names that mean something to HTML, Markdown, MyST, TeX, a spreadsheet or a font."""
    return [
        "<script>alert(1)</script>",
        "a|b",
        "*x*",
        "$1$",
        r"$\frac$",
        r"\(x\)",
        "{ref}`x`",
        "=1+1",
        "a--b",
        '"q"',
        "it's...",
        "www.x.com",
        "1. x",
        "# x",
        "[x](#exhibit-x)",
        "&amp;",
        ":::::::::",
        "_x_",
        "通义千问 😀",
    ]
