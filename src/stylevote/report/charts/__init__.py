"""The book's charts, in one style. Each takes a tidy DataFrame and returns a matplotlib figure for `Figure`.

Labels are plain text. matplotlib and seaborn are imported when a chart first needs them.
"""

from stylevote.report.charts.curves import lines, specification_curve
from stylevote.report.charts.points import scatter
from stylevote.report.charts.rows import bars, intervals

__all__ = ["bars", "intervals", "lines", "scatter", "specification_curve"]
