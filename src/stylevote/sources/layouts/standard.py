"""A row for each vote, with a label in the column `winner`. It is already in the standard columns."""

from stylevote.sources.layouts.shared.layout import Layout, Votes

LAYOUT = Layout(needs=("model_a", "model_b", "winner"), restate=Votes)
