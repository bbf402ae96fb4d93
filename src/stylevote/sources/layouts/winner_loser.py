"""Two columns of names, `winner` and `loser`. The winner becomes side A."""

import numpy as np

from stylevote.sources.files.row_batch import RowBatch
from stylevote.sources.layouts.shared.layout import A_WINS, TIE, Layout, Votes
from stylevote.sources.layouts.shared.winners import read_flags


def _restate(batch: RowBatch) -> Votes:
    tied = read_flags(batch, "draws") if "draws" in batch else np.zeros(len(batch), bool)
    return Votes(batch.renamed(winner="model_a", loser="model_b"), np.where(tied, TIE, A_WINS), sides=False)


LAYOUT = Layout(needs=("winner", "loser"), restate=_restate, optional=("draws",), winner_first=True)
