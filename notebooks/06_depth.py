# ---
# jupyter:
#   kernelspec:
#     display_name: Python (stylevote)
#     language: python
#     name: stylevote
# ---

# %% [markdown]
# # 4.3 Conversation depth
#
# After one exchange, a voter has little to go on but the look of two answers. After several, they have seen each
# model follow up and take correction. Does formatting then count for less?

# %% tags=["parameters"]
source = "demo"  # or "paper", "vicuna80", a file, a folder, an hf:// address
features = {"formatting": "formatting", "joint": "formatting,length,language"}
cap = True
n_bootstrap = 1000
seed = 0

# %% tags=["hide-input"]
import stylevote as sv
from stylevote import paper
from stylevote.report import charts, sentences, words

study = sv.Study(globals())
battles = study.battles
DEPTHS = {"single": "One turn", "multi": "Several turns"}


def draw(name, slopes, deltas, captions, whose=None):
    alt = "Each feature's odds change after one turn, beside that after several turns."
    by_depth = charts.estimates({title: slopes[depth] for depth, title in DEPTHS.items()})
    sv.figure(by_depth, captions[0], alt, name=f"{name}-groups", whose=whose)
    alt = "Each feature's difference in slope between longer and single-turn conversations, with its interval."
    differences = charts.estimates(deltas, "δ: several turns minus one, log-odds per standard step")
    sv.figure(differences, captions[1], alt, name=f"{name}-deltas", whose=whose)


def tabulate(name, slopes, deltas, apart, caption, whose=None):
    shown = {title: slopes[depth] for depth, title in DEPTHS.items()}
    shown |= {"δ": deltas, "Significant": deltas["significant"]} | {f"{DEPTHS[x]}, apart": apart[x] for x in apart}
    meaning = "Odds changes for one standard step at each depth, and their difference δ in log-odds."
    tests = "Significance allows for the number of tests, and the intervals do not."
    sv.table(shown, f"{meaning} {tests} {caption}", name=name, whose=whose)


# %% [markdown] tags=["paper"]
# ## What the paper found


# %% tags=["paper", "hide-input"]
def published_change(model, feature):
    return f"from {paper(f'depth.{model}.single.{feature}')} to {paper(f'depth.{model}.multi.{feature}')}"


sv.say(
    f"The paper reports that bold's estimate falls {published_change('formatting', 'bold')} between votes cast after "
    f"one turn and after several ({sv.ref('paper-depth-groups')}, {sv.ref('paper-depth-deltas')} and "
    f"{sv.ref('paper-depth-formatting')}). In the joint model it falls {published_change('joint', 'bold')}, while "
    f"MATTR's goes {published_change('joint', 'mattr')} and length's {published_change('joint', 'length')}, neither "
    f"change being significant ({sv.ref('paper-depth-joint')})."
)
for model in ("formatting", "joint"):
    theirs = {depth: sv.published(f"depth.{model}.{depth}") for depth in DEPTHS}, sv.published(f"depth.{model}.delta")
    if model == "formatting":
        captions = "The left half of the paper's Figure 2: the slopes.", "The right half of that figure: their gaps δ."
        draw("paper-depth", *theirs, captions, words.PUBLISHED)
    apart = {depth: sv.published(f"depth.{model}.separate.{depth}") for depth in DEPTHS}
    caption = f"The paper's {model} model. *Apart* is a fit of that depth alone."
    tabulate(f"paper-depth-{model}", *theirs, apart, caption, words.PUBLISHED)

# %% [markdown]
# ## Does formatting count for less after several turns?
#
# We let each feature's slope change by $\delta$ when the vote came after two turns or more:
#
# $$ \text{log-odds} = \beta_A - \beta_B + \sum_f (\gamma_f + \delta_f \, [\text{turns} \ge 2]) \, z_f \tag{depth} $$
#
# In equation [(depth)](#equation-depth) both groups share the strengths and the unit of $z$, so a negative $\delta$
# means that the same difference in markup goes with less advantage in a longer conversation.

# %%
by_depth = battles.assign(depth=study.depth())

formatting = sv.fit(by_depth, study.terms(features, "formatting"), cap=cap, slopes_by="depth")
slopes = formatting.slopes(n_bootstrap)
deltas = formatting.slope_differences(n_bootstrap, adjust="fdr_bh").loc["multi"]

# %% [markdown]
# As a check, we also fit each depth apart, with strengths of its own. It keeps the unit of the shared fit: longer
# conversations hold larger differences, so on a unit of their own an unchanged slope would look steeper.


# %%
def fitted_apart(shared):
    def fit_one(group):
        rows = by_depth[by_depth["depth"] == group]
        return shared.refit(rows, slopes_by=None, scale=shared)

    return sv.each(["single", "multi"], fit_one, name="depth").summary()


apart = fitted_apart(formatting)


# %% tags=["hide-input"]
def report(model, slopes, deltas, apart):
    study.record(f"depth.{model}", slopes)
    study.record(f"depth.{model}", {"delta": deltas, "separate": apart})
    by_group = (
        {group: rows.loc[group, "odds_pct"] for group in rows.index.unique("depth")} for rows in (slopes, apart)
    )
    tabulate(f"depth-{model}", next(by_group), deltas, next(by_group), words.basis(deltas))
    sv.cautions(deltas)


def changes(slopes, names):
    def at(group, name):
        return words.odds(slopes.at[(group, name), "odds_pct"])

    return words.listing(f"from {at('single', x)} to {at('multi', x)} for {words.terms([x])}" for x in names)


sv.answer(
    sentences.depth_verdicts(deltas),
    f"In this run, {words.share((formatting.battles['depth'] == 'multi').mean())} of the battles were judged after "
    f"several turns. The largest δ takes the estimate {changes(slopes, [deltas['log_odds'].abs().idxmax()])}. "
    f"{sv.ref('depth-groups')} shows the slopes, {sv.ref('depth-deltas')} their differences, and "
    f"{sv.ref('depth-formatting')} the numbers.",
    sentences.near_misses(deltas),
)
captions = [f"This run's counterpart of {sv.ref(f'paper-depth-{part}')}." for part in ("groups", "deltas")]
draw("depth", {depth: slopes.loc[depth] for depth in DEPTHS}, deltas, captions)
report("formatting", slopes, deltas, apart)

# %% [markdown] tags=["demo"]
# On the demo, only bold and headers are planted to fade. A δ for any other feature is chance, or borrowed from the
# length that this model omits.

# %% [markdown]
# ## Does that hold with length and language in the model?
#
# A longer conversation holds more text as well as more markup. So we ask again in the joint model, where every
# feature has a δ of its own.

# %%
joint = sv.fit(by_depth, study.terms(features, "joint"), cap=cap, slopes_by="depth")
joint_slopes = joint.slopes(n_bootstrap)
joint_deltas = joint.slope_differences(n_bootstrap, adjust="fdr_bh").loc["multi"]
joint_apart = fitted_apart(joint)

# %% tags=["hide-input"]
headlines = [name for name in words.HEADLINE if name in joint_deltas.index] or joint_deltas.index[:1]
sv.answer(
    sentences.depth_verdicts(joint_deltas),
    f"In this run, between one turn and several, the estimate goes {changes(joint_slopes, headlines)} "
    f"({sv.ref('depth-joint')}).",
    sentences.near_misses(joint_deltas),
    sentences.false_alarms(joint_deltas, study.planted(joint, "multi") - study.planted(joint, "single")),
)
report("joint", joint_slopes, joint_deltas, joint_apart)

# %% [markdown] tags=["demo"]
# The demo has about a third of the paper's battles. So a fade that was planted can fall short of significance here,
# once we allow for thirteen tests.

# %% [markdown]
# Nobody is assigned a depth. People go on talking because of their task, or because the first answers fell short, so
# a difference between the groups does not show that talking longer changes a voter. The
# [stress tests](13_stress_tests.ipynb) ask whether it could be mere arithmetic.

# %% [markdown]
# ## Try it
#
# Counts add up over turns, so the cap falls hardest on long conversations. To see how much of $\delta$ depends on it,
# set `cap = False` in this notebook's first cell, or run:
#
# ```console
# stylevote build --source demo --only depth --out _build/try -p cap False
# ```
