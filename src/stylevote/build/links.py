"""From the Markdown that reads well in JupyterLab (see `stylevote.report`) to MyST's numbered references."""

import posixpath
import re
from collections.abc import Collection

# Code and backslashed marks come first, so that nothing inside them is taken for a link.
_MARKUP = re.compile(
    r"(?P<ticks>`+)(?!`).*?(?<!`)(?P=ticks)(?!`)|\\."
    r"|\$\$(?P<maths>.+?)\$\$"
    r"|\[(?P<words>(?:\\.|[^\[\]\\])*)\]\((?P<path>[^()\s#]*)(?:#(?P<fragment>[^()\s]+))?\)",
    re.DOTALL,
)
_TAG = re.compile(r"\\tag\{([\w.-]+)\}")
REFERENCES = "book/references"


def label(page: str, name: str) -> str:
    """What a page's table, figure or equation is called in the whole book, and in its file's name."""
    return f"{posixpath.basename(page)}-{name}"


def for_book(markdown: str, page: str, absent: Collection[str]) -> str:
    """The MyST for `page`, where a link to one of the `absent` pages is plain text. Pages are named as in _toc.yml."""

    def rewrite(match: re.Match[str]) -> str:
        if match["maths"] and (tag := _TAG.search(match["maths"])):
            return f"$${_TAG.sub('', match['maths']).rstrip()}\n$$ ({label(page, tag[1])})"
        if match["words"] is None or "://" in match["path"]:
            return match[0]
        kind, _, name = (match["fragment"] or "").partition("-")
        if not match["path"] and kind in ("exhibit", "equation"):
            return f"{{{'numref' if kind == 'exhibit' else 'eq'}}}`{label(page, name)}`"
        target = posixpath.normpath(posixpath.join(posixpath.dirname(page), posixpath.splitext(match["path"])[0]))
        if kind == "exhibit" and target not in absent:
            return f"[{match['words']}](#{label(target, name)})"
        if target == REFERENCES and match["fragment"]:
            return f"[{match['words']}](#cite-{match['fragment']})"
        return match["words"] if target in absent else match[0]

    return _MARKUP.sub(rewrite, markdown)
