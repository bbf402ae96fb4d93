"""The stress test of prediction: does style help with votes that the fit has not seen?"""

from collections.abc import Iterator
from math import log

import pandas as pd

from stylevote.analyses.stress.prediction import Prediction
from stylevote.report import charts, estimates, words
from stylevote.report.blocks import Block, Figure, Table, Text
from stylevote.report.context import Context
from stylevote.report.markup import escape, ref


def folds(context: Context, result: Prediction) -> Iterator[Block]:
    unit = escape(result.clusters.unit)
    opening = f"In this run, the {unit} are dealt into {result.splits} folds, each predicted from the others."
    yield from _scores(result, opening, "held-out")
    for few, count in result.clusters.too_few.items():
        if few != result.clusters.unit:
            yield Text(f"The same {count} {few} occur across the folds, so this says nothing about new {few}.")


def forward(context: Context, result: Prediction) -> Iterator[Block]:
    opening = (
        f"In this run, the votes are cut into {result.splits + 1} periods, and each after the first is predicted from "
        "all those before it."
    )
    yield from _scores(result, opening, "later")


def _scores(result: Prediction, opening: str, unseen: str) -> Iterator[Block]:
    name, scores, gain = f"stress-prediction-{result.scheme}", result.scores, result.gains.iloc[-1]
    before, after = scores.iloc[0], scores.iloc[-1]
    if result.unscored:
        share = words.share(result.unscored / (result.unscored + result.scored))
        opening += (
            f" We skip {words.count(result.unscored, 'test battle')} ({share}) with a model that the training votes "
            "do not rate."
        )
    if gain["low"] > 0:
        answer = f"**Style helps to predict {unseen} votes.**"
    elif gain["high"] < 0:
        answer = f"**Style makes the prediction of {unseen} votes worse.**"
    else:
        answer = f"**Style does not detectably help to predict {unseen} votes.**"
    yield Text(
        f"{opening} {answer} Adding {words.listing(result.gains.index)} to the ratings takes the log-loss from "
        f"{_loss(before['log_loss'])} to {_loss(after['log_loss'])}, where a coin scores {_loss(log(2))}, and the "
        f"accuracy from {words.share(before['accuracy'])} to {words.share(after['accuracy'])} ({ref(name)})."
    )
    columns = {
        "Log-loss": scores["log_loss"].map(_loss),
        "Saved by style": estimates.cells(result.gains, _loss),
        "Accuracy": scores["accuracy"].map(words.share),
        "Calibration error": scores["calibration_error"].map(words.share),
    }
    yield Table(
        name,
        estimates.labelled(pd.DataFrame(columns, scores.index), "Model", _step),
        f"Scores on {words.count(result.scored, f'{unseen} battle')}; each model adds to the one above. The saving "
        f"over ratings alone has a paired 95% interval over {escape(result.clusters.unit)}, which takes the fits as "
        "given. Accuracy counts decisive battles. Calibration error is the mean gap between the predicted and the "
        "observed share of wins, over tenths of the predictions.",
        data=scores.join(result.gains.add_prefix("saved_")).reset_index(names="model"),
    )


def calibration(context: Context, held_out: Prediction, later: Prediction | None = None) -> Iterator[Block]:
    results = {"Across the folds": held_out} | ({"Forward in time": later} if later else {})
    fullest = held_out.scores.index[-1]
    curves = pd.concat(result.calibration.assign(series=name) for name, result in results.items())
    curves = curves[curves["step"] == fullest].assign(x=lambda c: 100 * c["predicted"], y=lambda c: 100 * c["observed"])
    gaps = [
        f"{words.number(100 * result.scores.at[fullest, 'calibration_error'], 1)} points {name.lower()}"
        for name, result in results.items()
    ]
    yield Text(
        "A forecast of 70% should come true seven times in ten. For the fullest model, the average miss is "
        f"{words.listing(gaps)}, sampling noise included ({ref('stress-calibration')})."
    )
    yield Figure(
        "stress-calibration",
        charts.lines(curves, "Predicted chance that A wins, %", "Observed share, %", diagonal=True),
        "Calibration of the fullest model, by tenths of its predictions. A curve flatter than the diagonal is "
        "overconfident.",
        "Observed against predicted shares of wins, beside the diagonal of perfect calibration.",
    )


def _loss(value: float) -> str:
    return words.number(value, 4)


def _step(step: str) -> str:
    return "Ratings alone" if step == "ratings" else f"With {step}"
