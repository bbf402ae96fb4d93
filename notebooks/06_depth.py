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
source = "demo"  # or "paper", "comparia", a file, a folder, an hf:// address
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

# %% [markdown] tags=["paper"]
# ## What the paper found


# %% tags=["paper", "hide-input"]
def published_change(model, feature):
    return f"from {paper(f'depth.{model}.single.{feature}')} to {paper(f'depth.{model}.multi.{feature}')}"


sv.say(
    f"The paper reports that bold's estimate falls {published_change('formatting', 'bold')} between votes cast after "
    f"one turn and after several ({sv.ref('paper-depth')}). In the joint model it falls "
    f"{published_change('joint', 'bold')}, while MATTR's goes {published_change('joint', 'mattr')} and length's "
    f"{published_change('joint', 'length')}, neither change being significant."
)
sv.figure(
    charts.estimates({title: sv.published(f"depth.formatting.{depth}") for depth, title in DEPTHS.items()}),
    "The paper's formatting estimates at each depth.",
    "Each feature's published odds change after one turn, beside that after several turns.",
    name="paper-depth",
    whose=words.PUBLISHED,
)

# %% [markdown]
# ## One turn against several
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
    shown = {title: slopes.loc[group, "odds_pct"] for group, title in DEPTHS.items()}
    shown |= {"δ": deltas, "Significant": deltas["significant"]}
    shown |= {f"{DEPTHS[group]}, apart": apart.loc[group, "odds_pct"] for group in apart.index.unique("depth")}
    sv.table(
        shown,
        "Odds changes for one standard step at each depth, and their difference δ in log-odds. Significance allows "
        f"for the number of tests, and the intervals do not. {words.basis(deltas)}",
        name=f"depth-{model}",
    )
    sv.cautions(deltas)


def changes(slopes, names):
    def at(group, name):
        return words.odds(slopes.at[(group, name), "odds_pct"])

    return words.listing(f"from {at('single', x)} to {at('multi', x)} for {words.terms([x])}" for x in names)


sv.say(
    f"In this run, {words.share((formatting.battles['depth'] == 'multi').mean())} of the battles were judged after "
    "several turns.",
    sentences.depth_verdicts(deltas),
    f"The largest δ takes the estimate {changes(slopes, [deltas['log_odds'].abs().idxmax()])}. "
    f"{sv.ref('depth-groups')} shows the slopes, {sv.ref('depth-deltas')} their differences, and "
    f"{sv.ref('depth-formatting')} the numbers.",
)
sv.figure(
    charts.estimates({title: slopes.loc[group] for group, title in DEPTHS.items()}),
    "The slopes at each depth, as in the left half of the paper's Figure 2. Hollow marks are not significant.",
    "Each feature's odds change after one turn, beside that after several turns.",
    name="depth-groups",
)
sv.figure(
    charts.estimates(deltas, "δ: several turns minus one, log-odds per standard step"),
    "The differences δ, as in the right half of that figure. Hollow marks are not significant after correction.",
    "Each feature's difference in slope between longer and single-turn conversations, with its interval.",
    name="depth-deltas",
)
report("formatting", slopes, deltas, apart)

# %% [markdown] tags=["demo"]
# On the demo, the simulated voters act the same at every depth, so the planted δ is zero. Any gap here comes from
# chance or from the model: counts add up over turns, and the cap and the omitted length then act differently on the
# two groups. The [stress tests](13_stress_tests.ipynb) follow this up.

# %% [markdown]
# ## With length and language as well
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
sv.say(
    f"In this run, between one turn and several, the estimate goes {changes(joint_slopes, headlines)} "
    f"({sv.ref('depth-joint')}).",
    sentences.depth_verdicts(joint_deltas),
)
report("joint", joint_slopes, joint_deltas, joint_apart)

# %% [markdown]
# Nobody is assigned a depth. People go on talking because of their task, or because the first answers fell short, so
# a difference between the groups does not show that talking longer changes a voter.

# %% [markdown]
# ## Try it
#
# Counts add up over turns, so the cap falls hardest on long conversations. To see how much of $\delta$ depends on it,
# set `cap = False` in this notebook's first cell, or run:
#
# ```console
# stylevote build --source demo --only depth --out _build/try -p cap False
# ```
