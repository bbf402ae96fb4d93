"""A matplotlib figure that keeps the book's style wherever it is saved or shown."""

from typing import Any

from matplotlib.figure import Figure

from stylevote.report.charts.look import styled, to_svg


class Chart(Figure):
    def savefig(self, *args: Any, **options: Any) -> None:
        with styled():  # matplotlib makes the ticks only now
            super().savefig(*args, **options)

    def _repr_svg_(self) -> str:
        return to_svg(self)
