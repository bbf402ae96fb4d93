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
source = "demo"  # or "paper", "comparia", a file, a folder, an hf:// address
controls = {"paper": "formatting,length", "corrected": "formatting,length,position"}
recipe = None  # or "lmarena", "comparia", "arena_hard", "alpaca_eval"
cap = {"controls": True, "recipe": False, "joint": True}
features = "joint"
n_bootstrap = 1000
seed = 0

# %% tags=["hide-input"]
import stylevote as sv
from stylevote import paper
from stylevote.report import charts, sentences, words

study = sv.Study(globals())
battles = study.battles

# %% [markdown] tags=["paper"]
# ## What the paper found

# %% tags=["paper", "hide-input"]
index = "external.epoch_capabilities_index"
sv.say(
    f"From {paper('data.battles')} votes in the French arena Compar:IA, the paper reports:\n\n"
    "- **Bold and a varied vocabulary go with winning.** Other features being equal, the odds change by "
    f"{paper('joint.full.bold')} for a standard deviation more bold, and by {paper('joint.full.mattr')} for variety "
    f"({sv.ref('paper-features')}).\n"
    f"- **Bold counts for less in longer conversations:** {paper('depth.joint.single.bold')} after one turn, and "
    f"{paper('depth.joint.multi.bold')} after several.\n"
    f"- **Adjusting for style reshuffles the ranking.** {paper('joint.moved_10')} of {paper('joint.models')} models "
    "move by ten ranks or more.\n"
    "- **The adjusted ranking is not shown to be better.** Its correlation with a capability index is "
    f"{paper(f'{index}.joint')}, against {paper(f'{index}.raw')} for the raw one. The authors advise showing both."
)
sv.figure(
    charts.estimates(sv.published("joint.full").loc[list(words.HEADLINE)]),
    "Three of the paper's thirteen estimates, with 95% intervals.",
    "The published odds changes for bold, length and variety of words. All three intervals lie above zero.",
    name="paper-features",
    whose=words.PUBLISHED,
)

# %% [markdown]
# ## Who leads in this run?

# %%
board = sv.leaderboard(battles, study.pick(controls), recipe, cap=study.pick(cap, "recipe" if recipe else "controls"))
study.record("leaderboard", board.results())


# %% tags=["hide-input"]
def view(shown, which):
    return shown.with_interval(f"rating_{which}").assign(rank=shown.rated[f"rank_{which}"])


def adjusted_for(wanted):
    return sv.leaderboard(
        battles, [*study.available(wanted, required=False), *study.controls], cap=study.pick(cap, "joint")
    )


views, seen = {which.title(): view(board, which) for which in board.views}, [(), study.controls, board.controls]
titles = {"formatting": "Formatting only", features: "Every feature"}
for wanted, other in sv.each(titles, adjusted_for).items():
    if other.controls not in seen and other.adjusted.sample.share >= 0.5:
        views[titles[wanted]] = view(other, "adjusted")
        seen.append(other.controls)

sv.say(
    sentences.leaders(board),
    sentences.large_moves(board.rated["rank_change"]) if board.controls else "",
    f"{sv.ref('ranking')} shows the leaders, and the [leaderboard](12_leaderboard.ipynb) has every model.",
)
sv.ranking(
    views,
    f"The leading models. {words.message(board.adjusted.intervals().basis)}."
    + (f" The adjusted ranking controls for {sentences.adjustment(board)}." if board.controls else ""),
    f"The models in order of rating, each with its interval. {board.rated.index[0]} is first.",
)
sv.note("Reading this ranking", board.notes)

# %% [markdown]
# ## What goes with winning in this run?

# %%
joint = sv.fit(battles, study.terms(features), cap=study.pick(cap, "joint"))
odds = joint.summary(n_bootstrap, adjust="fdr_bh")

# %% tags=["hide-input"]
headlines = [f"{sv.estimate(odds, name)} for {words.term(name)}" for name in words.HEADLINE if name in odds.index]
sv.say(
    f"The [joint model](05_language.ipynb) fits every measure at once, on the {words.share(joint.sample.share)} of "
    "the votes that have them all.",
    f"One standard step changes the odds of winning by {words.listing(headlines)}." if headlines else "",
    sentences.verdicts(odds),
)

# %% [markdown] tags=["demo"]
# ## Does the method find what was planted?
#
# The demo's voters follow a known rule: every feature counts in full, with no cap. The study sees only their
# conversations and their votes.

# %% tags=["demo"]
sv.need(study.provenance.kind == "demo", "Only the demo has planted values to recover.")
true_model = sv.fit(battles, sv.JOINT, cap=False)
fitted, planted = true_model.summary(), study.planted(true_model)

# %% tags=["demo", "hide-input"]
from stylevote.sources import demo

held = planted.between(fitted["low"], fitted["high"]).sum()
pearson = true_model.ratings.corr(demo.planted(study.provenance).strengths)
study.record("recovery", {"fitted": fitted, "planted": planted})
study.record("recovery.strength_pearson", pearson, "correlation")
sv.say(
    f"The 95% intervals hold the planted value for {words.out_of(held, len(fitted), 'feature')} "
    f"({sv.ref('recovery')}), and the ratings correlate with the true strengths at r = {words.correlation(pearson)}."
)
sv.figure(
    charts.estimates({"Fitted": fitted, "Planted": planted}),
    f"Fitted and planted effects. Hollow marks are not significant. {words.basis(fitted)}",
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
# - **To see how much of your own leaderboard is presentation,** read [your own votes](../book/manual/own-votes.md).
#
# **Try it.** How much of the adjustment does length make by itself? Set `controls = "length"` in this notebook's
# first cell, or run:
#
# ```console
# stylevote build --source demo --only overview --out _build/try -p controls length
# ```
