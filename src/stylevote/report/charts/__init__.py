"""The book's charts, in one style. Each takes a tidy DataFrame and returns a matplotlib figure, to show or save.

Labels are plain text. matplotlib is imported when a chart first needs it.
"""

from stylevote.report.charts.curves import lines, specification_curve
from stylevote.report.charts.layout import blank
from stylevote.report.charts.points import scatter
from stylevote.report.charts.rows import bars, estimates, intervals

__all__ = ["bars", "blank", "estimates", "intervals", "lines", "scatter", "specification_curve"]
