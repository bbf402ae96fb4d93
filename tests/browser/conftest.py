import shutil
from contextlib import contextmanager

import numpy as np
import pandas as pd
import pytest
from nbformat import v4
from playwright.sync_api import sync_playwright
from rendered_book import render_book, showing, shown_by

import stylevote as sv
from stylevote.provenance import Provenance


@pytest.fixture(scope="session")
def chromium():
    """The browser's path. Every test asks for it first, so that no book is built for tests that are skipped."""
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if path is None:
        pytest.skip("there is no chromium on the PATH")
    return path


@pytest.fixture(scope="session")
def site(chromium, built_book):
    return built_book / "html"


@pytest.fixture(scope="session")
def views(awkward_names):
    """116 models in three views. The last has no intervals and leaves a model out, and one interval has no end."""
    alike = [f"FuseAI/FuseChat-Llama-3.{size}-Instruct" for size in ("1-8B", "2-3B", "2-1B")]
    names = [*alike, *awkward_names]
    names += [f"model-{number}" for number in range(116 - len(names))]
    ratings = 1163.0 - 3 * np.arange(116)

    def view(order):
        return pd.DataFrame({"rating": ratings, "rank": range(1, 117)}, pd.Index(order, name="model"))

    raw, adjusted, every = view(names), *(view(np.random.default_rng(seed).permutation(names)) for seed in (0, 1))
    raw = raw.assign(low=ratings - 20, high=[ratings[0] + 20, np.inf, *(ratings[2:] + 20)])
    adjusted = adjusted.assign(low=ratings - 10, high=ratings + 10)
    return {"Raw": raw, "Adjusted": adjusted, "Every feature": every.drop("model-7")}


@pytest.fixture(scope="session")
def arena(chromium, views, tmp_path_factory):
    """The folder of pages of a book on a user's votes: a ranking, and a table that is long and wide."""
    raw = views["Raw"]
    columns = {"Rank": raw[["rank"]].assign(low=raw["rank"], high=raw["rank"] + 6)}
    columns |= {f"{title} rating": view.drop(columns="rank") for title, view in views.items()}
    two_names = pd.concat({"formatting": raw.head(3).drop(columns="rank")}, names=["fit"])
    pages = {
        "00_overview": [
            v4.new_markdown_cell("# Front\n\nSee the [leaderboard](12_leaderboard.ipynb). Its zest is high."),
            showing(shown_by(sv.ranking, views, "Every model.", "A ranking.")),
        ],
        "12_leaderboard": [
            v4.new_markdown_cell("# Leaderboard\n\n" + "Go [back](00_overview.ipynb).\n\n" * 12),
            showing(
                shown_by(sv.table, columns, "Ranks with their sets.", name="leaderboard"),
                shown_by(sv.table, dict.fromkeys("ABCD", two_names), "Two columns of names.", name="pairs"),
            ),
            v4.new_markdown_cell("## Terms\n\nThe *zest* of an answer is its share of verbs.\n\n" + "More.\n\n" * 30),
        ],
    }
    votes = Provenance(name="<b>R&D</b>.csv")
    return render_book(tmp_path_factory.mktemp("arena"), pages, votes) / "html" / "notebooks"


# Not for the session: Playwright keeps an event loop running, which would get in the way of tests that run notebooks.
@pytest.fixture(scope="module")
def browser(chromium):
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@contextmanager
def watched(page):
    """Script errors, dialogs and failed requests, which any outside one is, fail the test."""
    problems = []
    page.on("pageerror", lambda error: problems.append((page.url, error.message)))
    page.on("console", lambda line: line.type == "error" and problems.append((page.url, line.text)))
    page.on("dialog", lambda dialog: (problems.append((page.url, dialog.message)), dialog.dismiss()))
    page.on("request", lambda sent: sent.url.startswith(("file:", "data:")) or problems.append((page.url, sent.url)))
    yield page
    page.close()
    assert problems == []


@pytest.fixture
def tab(browser):
    """A laptop's tab, with no network."""
    with watched(browser.new_page(offline=True, viewport={"width": 1280, "height": 900})) as page:
        yield page


@pytest.fixture
def phone(browser):
    screen = {"viewport": {"width": 390, "height": 800}, "has_touch": True}
    with watched(browser.new_page(offline=True, **screen)) as page:
        yield page
