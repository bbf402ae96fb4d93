# ---
# jupyter:
#   kernelspec:
#     display_name: Python (stylevote)
#     language: python
#     name: stylevote
# ---

# %% [markdown]
# # 5 Discussion and conclusion
#
# Suppose that well-formatted answers win. Perhaps voters are taken in by the look, and adjusting corrects their
# mistake. Or perhaps a tidy answer is a better answer, and adjusting robs good models of credit that they earned. Can
# the votes tell us which story is true?

# %% tags=["parameters"]
source = "demo"  # or "paper", "comparia", a file, a folder, an hf:// address
method = None  # "paper" or "corrected"; None: the source's own
seed = 0
min_battles = None  # battles that a model needs
cap = None  # True or False: cap extreme contrasts in every fit, or in none
cluster = None  # a column whose groups are resampled whole, or "none"

# How the source is read
demo_battles = 50000
keep_language = None
text_language = None
mattr_window = 50
columns = None
labels = None
repository = None
revision = None

results = None  # a CSV file to write this page's figures to

# %%
import stylevote as sv
from stylevote.analyses.discussion import flips, habits, tiers
from stylevote.report.chapters import discussion as chapter

page = sv.Page(globals())
page.lead(chapter.paper)

# %% [markdown]
# ## Three descriptive tests
#
# Call a model's *habit* its mean number of headers, list items and bold spans in an answer. Two of the paper's tests
# use it. Test 1 asks whether the habit rises with the rating, as it could under either story. Test 3 asks whether it
# predicts a model's change under adjustment, which shows only that the adjustment does what it says.

# %%
page.show(chapter.habits, page.run(habits))

# %% [markdown]
# Test 2 cuts the raw ranking into three tiers, and asks whether formatting counts for more among the weak models,
# where there may be little else to choose by. But the tiers come from the same votes, so this is a description too.

# %%
page.show(chapter.tiers, page.run(tiers))

# %% [markdown]
# ## Battles that flip
#
# Sometimes the raw and the adjusted ratings disagree on which of a battle's two models is the stronger.

# %%
page.show(chapter.flips, page.run(flips))
page.recall(chapter.paper)

# %% [markdown]
# None of this chooses between the stories. In [known truth](14_known_truth.ipynb) we build a world for each and run
# the same tests in both.
#
# ## Limitations
#
# - **Nothing was randomised.** A refusal is short and plain, and so is many a wrong answer, and we measure neither
#   refusing nor being wrong. So no estimate here predicts what editing an answer would do.
# - **The measures are rough.** MATTR rises with jargon as well as with eloquence. Two of the readability formulas
#   were made for English. Tasks are guessed from keywords, and fluency is not measured at all.
# - **Features overlap.** Length, bold, lists and TTR move together, so the division of credit among them depends on
#   the model.
# - **Voters are not independent, nor a sample of anyone.** Compar:IA's release does not say which votes come from the
#   same person, and its visitors chose to come.
# - **Benchmarks cover few models,** and one name can hide different settings of a model.
#
# ## The paper's four recommendations
#
# 1. **Show both rankings.** A model that stands far apart in the two owes much of its place to style, whichever place
#    it deserves. Our [leaderboard](12_leaderboard.ipynb) shows both.
# 2. **Be open about the price of adjusting.** A thorough answer is a long one, so holding length equal can cost a model
#    the credit for being thorough. Readers of a leaderboard should be told.
# 3. **Randomise.** Let a coin decide whether an answer keeps its markup. We [plan such a trial](15_experiment.ipynb).
# 4. **Expect developers to respond.** If they train for the leaderboard, whatever style it rewards may spread.
#
# ## The signalling hypothesis
#
# In teaching materials, headings and emphasis guide attention and help people to learn ([Schneider et al.
# 2018](../book/references.md#schneider2018)). The authors suggest that markdown is such a signal, and that a signal
# matters most when the reader has little else to go on. That would explain why they find bold weaker in longer
# conversations, and no clear change in MATTR, which is met only by reading.
#
# They are careful to call it a hypothesis. The research is about learning, not choosing; it did not find that signals
# help novices more; and the number of turns is no measure of attention. But it makes a prediction that can fail: in
# an experiment, removing markup should cost more votes after one turn than after several.
#
# ## Conclusion
#
# The paper finds that presentation goes with winning, that bold and variety of words are its steadiest correlates,
# and that adjusting for style moves many models without being shown to rank them better. A raw ranking says what
# voters chose. An adjusted one says what they might choose if the measured features were equal. Neither is quality
# itself, and a reader is best served by both.
#
# ## Data and ethics
#
# Compar:IA publishes its conversations under the Licence Ouverte 2.0 and CC BY 4.0, behind terms that each user must
# accept. The authors publish their code and tables, which hold no text, under the Licence Ouverte 2.0. The paper's
# votes are the work of Compar:IA's visitors.
#
# Prompts can hold personal details. So stylevote measures the text and discards it: no prompt, answer or voter's
# identifier reaches its tables, its cache or this book. A model's fall under adjustment is no evidence that its
# makers gamed an arena. The works cited are listed under [references](../book/references.md).
#
# ## Try it
#
# Set `min_battles` to 500, and see whether the correlations owe anything to models with few votes.

# %%
page.finish()
