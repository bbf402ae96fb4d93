# ---
# jupyter:
#   kernelspec:
#     display_name: Python (stylevote)
#     language: python
#     name: stylevote
# ---

# %% [markdown]
# # What wins a vote?
#
# Does a chatbot win votes by its substance, or by its bold type and its length? This book independently repeats the
# study by [Zilinskas, Farzana and Benavent (2026)](../book/references.md#zilinskas2026), and runs it on any arena's
# votes. What it finds are associations, not causes.

# %% tags=["parameters", "hide-input"]
source = "demo"  # or "paper", "vicuna80", a file, a folder, an hf:// address
controls = {"paper": "formatting,length", "corrected": "formatting,length,position"}
recipe = None  # or "lmarena", "comparia", "arena_hard", "alpaca_eval"
cap = {"controls": True, "recipe": False, "joint": True}
features = "joint"
n_bootstrap = 1000
seed = 0

# %% tags=["hide-input"]
import stylevote as sv
from stylevote import paper
from stylevote.analyses.verdicts import obstacle
from stylevote.paper_figures import published_ratings
from stylevote.report import charts, sentences, words

study = sv.Study(globals())
battles = study.battles

# %% [markdown] tags=["paper"]
# ## What the paper found

# %% tags=["paper", "hide-input"]
index = "external.epoch_capabilities_index"
sv.say(
    f"From {paper('data.battles')} votes in the French arena Compar:IA, the paper reports:\n\n"
    "- **Bold and a varied vocabulary go with winning.** With the other features equal, the odds change by "
    f"{paper('joint.full.bold')} for a standard deviation more bold, and by {paper('joint.full.mattr')} for variety "
    "([all thirteen estimates](05_language.ipynb#exhibit-paper-joint)).\n"
    f"- **Bold counts for less in longer conversations:** {paper('depth.joint.single.bold')} after one turn, and "
    f"{paper('depth.joint.multi.bold')} after several ([by depth](06_depth.ipynb#exhibit-paper-depth-joint)).\n"
    f"- **Adjusting for style reshuffles the ranking.** With every feature, {paper('joint.moved_10')} of "
    f"{paper('joint.models')} models move by ten ranks or more ([the largest moves]"
    "(05_language.ipynb#exhibit-paper-joint-moves)).\n"
    "- **The adjusted ranking is not shown to be better.** Its correlation with a capability index is "
    f"{paper(f'{index}.joint')}, against {paper(f'{index}.raw')} for the raw one ([every benchmark]"
    "(09_external.ipynb#exhibit-paper-benchmarks))."
)
sv.say(f"The authors advise showing both rankings. {sv.ref('paper-ranking')} does so, with their ratings.")
theirs = published_ratings()
sv.ranking(
    {
        title: theirs[[name]].assign(rank=theirs[name].rank(ascending=False))
        for name, title in {"raw": "Raw", "formatting": "Adjusted for formatting"}.items()
    },
    f"Compar:IA's {paper('formatting.models')} models, from {paper('formatting.battles')} battles. The adjusted "
    "ranking controls for the five kinds of markup. The authors give no intervals for these ratings.",
    f"The models in order of rating. {theirs['raw'].idxmax()} leads the raw ranking.",
    name="paper-ranking",
    whose=words.PUBLISHED,
)
sv.say(
    "**What has been checked.** We have [recomputed the comparison with benchmarks](09_external.ipynb) from the",
    "authors' ratings.",
    "The battle-level results in this book have **not yet been run on the authors' tables**: that takes"
    if obstacle(study.provenance, study.given)
    else "This book was built on the paper's verified data, with",
    "`stylevote build --source paper`. The [scorecard](11_scorecard.ipynb) compares every figure.",
    "\n\n**What this book adds.** On three other sets of real votes, it asks whether the findings",
    "[hold elsewhere](16_elsewhere.ipynb), and whether [model judges share the taste](17_judges.ipynb).",
)

# %% [markdown] tags=["not-demo"]
# ## Who leads in this run?

# %% tags=["not-demo"]
board = sv.leaderboard(battles, study.pick(controls), recipe, cap=study.pick(cap, "recipe" if recipe else "controls"))
study.record("leaderboard", board.results())


# %% tags=["not-demo", "hide-input"]
def view(shown, which):
    return shown.with_interval(f"rating_{which}").assign(rank=shown.rated[f"rank_{which}"])


def adjusted_for(wanted):
    return sv.leaderboard(
        battles, [*study.available(wanted, required=False), *study.controls], cap=study.pick(cap, "joint")
    )


sv.need(not study.is_demo, "The demo's models are invented, so their ranking is left to the leaderboard page.")
views, seen = {which.title(): view(board, which) for which in board.views}, [(), study.controls, board.controls]
titles = {"formatting": "Formatting only", features: "Every feature"}
for wanted, other in sv.each(titles, adjusted_for).items():
    if other.controls not in seen and other.adjusted.sample.share >= 0.5:
        views[titles[wanted]] = view(other, "adjusted")
        seen.append(other.controls)

sv.answer(
    *sentences.leaders(board),
    sentences.large_moves(board.rated["rank_change"]) if board.controls else "",
    f"{sv.ref('ranking')} has every model, and the [leaderboard](12_leaderboard.ipynb) says which moves are real.",
)
sv.ranking(
    views,
    f"This run's ranking. {words.message(board.adjusted.intervals().basis)}."
    + (f" The adjusted ranking controls for {sentences.adjustment(board)}." if board.controls else ""),
    f"The models in order of rating, each with its interval. {board.rated.index[0]} is first.",
)
sv.note("Reading this ranking", board.notes)

# %% [markdown] tags=["not-demo"]
# ## What goes with winning in this run?

# %% tags=["not-demo"]
joint = sv.fit(battles, study.terms(features), cap=study.pick(cap, "joint"))
odds = joint.summary(n_bootstrap, adjust="fdr_bh")

# %% tags=["not-demo", "hide-input"]
headlines = [f"{sv.estimate(odds, name)} for {words.term(name)}" for name in words.HEADLINE if name in odds.index]
sv.answer(
    sentences.verdicts(odds),
    f"That is in the [joint model](05_language.ipynb), which fits every measure at once, on the "
    f"{words.share(joint.sample.share)} of the votes that have them all.",
    f"One standard step changes the odds of winning by {words.listing(headlines)}." if headlines else "",
    sentences.near_misses(odds),
)

# %% [markdown] tags=["demo"]
# ## Does the method find what was planted?
#
# The paper's votes are a download away, so by default each chapter repeats its analysis on a *demo*. Its voters are
# simulated, and follow the paper's own estimates: bold and headers count for less after several turns, and no
# difference is capped. The study sees only their conversations and their votes.

# %% tags=["demo"]
sv.need(study.is_demo, "Only the demo has planted values to recover.")
true_model = sv.fit(battles.assign(depth=study.depth()), sv.JOINT, cap=False, slopes_by="depth")
fitted, planted = true_model.slopes().loc["single"], study.planted(true_model, "single")

# %% tags=["demo", "hide-input"]
from stylevote.sources import demo

missed = fitted.index[~planted.between(fitted["low"], fitted["high"])]
pearson = true_model.ratings.corr(demo.planted(study.provenance).strengths)
study.record("recovery", {"fitted": fitted, "planted": planted})
study.record("recovery.strength_pearson", pearson, "correlation")
sv.answer(
    f"The 95% intervals hold the planted value for {words.out_of(len(fitted) - len(missed), len(fitted), 'feature')}.",
    f"Chance makes one interval in twenty miss, and here it does so for {words.terms(missed)}." if len(missed) else "",
    f"{sv.ref('recovery')} shows them. The ratings correlate with the true strengths at r = "
    f"{words.correlation(pearson)}.",
)
sv.figure(
    charts.estimates({"Fitted": fitted, "Planted": planted}),
    "Fitted and planted odds changes, for votes after one turn, with 95% intervals.",
    "Each feature's fitted odds change and its interval, beside the value that was planted.",
    name="recovery",
)

# %% [markdown]
# ## Where to go next
#
# - **To understand the paper,** start at the [introduction](01_introduction.ipynb). Every page is a notebook that
#   shows its models. *Code* unfolds the cells that only word or draw a result.
# - **To check it,** run `stylevote build --source paper` and read the [scorecard](11_scorecard.ipynb), then the
#   [stress tests](13_stress_tests.ipynb).
# - **To study your own votes,** read [the manual](../book/manual/own-votes.md). It also shows how to
#   [audit a judge](../book/manual/audit-a-judge.md) or [a preference data set](../book/manual/audit-preferences.md).
#
# **Try it.** Put real votes in the demo's place. These come with the package. Set `source = "vicuna80"` and
# `where = "judge=human"` in this notebook's first cell, or run:
#
# ```console
# stylevote build --source vicuna80 --only overview --out _build/try -p where judge=human
# ```
